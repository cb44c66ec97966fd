"""The files of an exported chat model."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec

from ..errors import ModelError
from .blend import Blend, Gate

SHIPPED_CHAT_MODEL = Path(__file__).parent.parent / "models" / "chat"
FORMAT = 1

MANIFEST = "model.json"
NETWORK = "network.onnx"
TOKENIZER = "tokenizer.json"
LINEAR = "linear.safetensors"
CARD = "CARD.md"


class Manifest(msgspec.Struct, frozen=True):
    format: int
    version: str
    blend: Blend
    gate: Gate
    # What a torch model is rebuilt from.
    encoder_config: dict[str, Any]
    recipe: dict[str, Any]
    sha256: dict[str, str]


class _Header(msgspec.Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    try:
        content = (folder / MANIFEST).read_bytes()
        if (found := msgspec.json.decode(content, type=_Header).format) > FORMAT:
            raise ModelError(f"The model in {folder} has format {found}. Upgrade chatwarden.")
        return msgspec.json.decode(content, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise unusable(folder, error) from error


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unusable(folder: Path, cause: object) -> ModelError:
    return ModelError(
        f"The model in {folder} cannot be loaded ({' '.join(str(cause).split())}). "
        "Reinstall chatwarden, or make the folder again with `chatwarden export`."
    )
