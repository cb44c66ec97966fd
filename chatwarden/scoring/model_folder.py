"""The files of an exported model."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import ModelError
from .blend import Blend, Gate

_MODELS = Path(__file__).parent.parent / "models"
SHIPPED_CHAT_MODEL = _MODELS / "chat"
SHIPPED_NAME_MODEL = _MODELS / "names"
SHIPPED_GERMAN_MODEL = _MODELS / "german"
FORMAT = 2

MANIFEST = "model.json"
NETWORK = "network.onnx"
TOKENIZER = "tokenizer.json"
LINEAR = "linear.safetensors"
CARD = "CARD.md"


class Manifest(msgspec.Struct, frozen=True):
    format: int
    version: str
    recipe: dict[str, Any]
    sha256: dict[str, str]


class ChatManifest(Manifest, frozen=True):
    blend: Blend
    gate: Gate
    # What a torch model is rebuilt from.
    encoder_config: dict[str, Any]
    # Only the paper's design has these: the names of its two Detoxify models.
    guides: tuple[str, ...] = ()


class _Header(msgspec.Struct):
    format: int


AnyManifest = TypeVar("AnyManifest", bound=Manifest)


def read_manifest(folder: Path, kind: type[AnyManifest]) -> AnyManifest:
    with loading(folder):
        content = (folder / MANIFEST).read_bytes()
        if (found := msgspec.json.decode(content, type=_Header).format) <= FORMAT:
            return msgspec.json.decode(content, type=kind)
    raise ModelError(f"The model in {folder} has format {found}. Upgrade chatwarden.")


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The libraries that load a model share no narrower class.
        raise unusable(folder, error) from error


def guide_files(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / f"{name}-{NETWORK}", folder / f"{name}-{TOKENIZER}"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unusable(folder: Path, cause: object) -> ModelError:
    return ModelError(
        f"The model in {folder} cannot be loaded ({' '.join(str(cause).split())}). "
        "Reinstall chatwarden, or make the folder again with `chatwarden export`."
    )
