"""What passes between the client and the models.

A request holds one MessagePack document with all of its texts, and so does a response. Triton's
own strings cost microseconds each on both sides, which is as much as scoring most chat.
"""

from collections.abc import Iterable

import msgspec
import numpy as np
from numpy.typing import NDArray

# The names in `triton_models/`.
CHAT_MODEL, GERMAN_MODEL, NAME_MODEL = "chat", "german", "names"
INPUT, OUTPUT = "texts", "scores"


def as_tensor(document: bytes) -> NDArray[np.object_]:
    # Any other type would drop a trailing NUL.
    return np.array([[document]], dtype=object)


def pack_texts(texts: Iterable[str]) -> bytes:
    """As bytes, since a name is sent as it came, and may hold half of a surrogate pair."""
    return msgspec.msgpack.encode([text.encode("utf-8", "surrogatepass") for text in texts])


def unpack_texts(document: bytes) -> list[str]:
    texts = msgspec.msgpack.decode(document, type=list[bytes])
    return [text.decode("utf-8", "surrogatepass") for text in texts]
