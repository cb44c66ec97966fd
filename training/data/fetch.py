"""Downloads the public data, each file at its pinned commit."""

import shutil
from collections.abc import Iterator, Sequence
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from chatwarden.files import replacing
from chatwarden.scoring.model_folder import checksum
from chatwarden.toml_file import suggest

from ..errors import TrainingError
from ..progress import track
from .catalogue import PinnedFile, catalogue

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 60


def fetch(names: Sequence[str], data_dir: Path) -> None:
    for name in names:
        if name not in catalogue():
            raise TrainingError(f"No data set is called {name}. {suggest(name, catalogue())}")
    wanted = [(name, file) for name in names or catalogue() for file in catalogue()[name].files]
    for name, file in track(wanted, "Fetching", len(wanted)):
        download(file, data_dir / name / file.name)


def download(file: PinnedFile, path: Path, host: str = _HOST) -> None:
    if _state(file, path) == "ready":
        return
    if path.exists():
        raise TrainingError(f"{path} differs from the pinned file. Move it away, and fetch again.")
    url = f"{host}/{file.repo}/{file.commit}/{quote(file.path)}"
    with replacing(path) as partial, partial.open("wb") as target:
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                shutil.copyfileobj(response, target)
        except (OSError, HTTPException) as error:
            raise TrainingError(f"{url} could not be fetched ({error}). Try again.") from None
        target.close()
        if checksum(partial) != file.sha256:
            raise TrainingError(f"{url} does not match its checksum. Try again, or report it.")


def _state(file: PinnedFile, path: Path) -> str:
    if not path.is_file():
        return "missing"
    return "ready" if checksum(path) == file.sha256 else "changed"


def describe(data_dir: Path) -> Iterator[str]:
    for name, data_set in catalogue().items():
        # The worst state happens to sort first.
        state = min(_state(file, data_dir / name / file.name) for file in data_set.files)
        yield f"{name:<17} {state:<8} {data_set.credit}. Licence: {data_set.licence}."
