"""Installs what the servers need under `.services/tools`, without root."""

import fcntl
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from .errors import NotInstalledError

CHECKOUT = Path(__file__).resolve().parent.parent
HOME = CHECKOUT / ".services"
TOOLS = HOME / "tools"
_STAMP = ".recipe"


@contextmanager
def exclusively(lock: Path) -> Iterator[None]:
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def installed(name: str, recipe: str, install: Callable[[Path], None]) -> Path:
    """Return the folder that `install` fills. It runs again only if the recipe has changed."""
    folder = TOOLS / name
    stamp = folder / _STAMP
    # A virtual environment holds its own path, so a checkout that has moved installs afresh.
    recipe = f"{folder}\n{recipe}"
    with exclusively(TOOLS / f"{name}.lock"):
        if not stamp.exists() or stamp.read_text() != recipe:
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            stamp.write_text(recipe)
    return folder


def run_installer(name: str, *command: str | Path, env: Mapping[str, str] | None = None) -> None:
    log = TOOLS / f"{name}.log"
    with log.open("a") as output:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=env
        )
    if result.returncode:
        raise NotInstalledError(f"Installing {name} failed. Check the network, and read {log}.")


def program(name: str, package: str, suits: Callable[[Path], bool] = lambda _: True) -> Path:
    """Return the program from PATH if it suits, or else from conda-forge's package."""
    # Once ours has run it stays in use, since an older one on PATH may not read its data.
    is_installed = (TOOLS / name / _STAMP).exists()
    if not is_installed and (found := shutil.which(name)) and suits(Path(found)):
        return Path(found)

    def install(folder: Path) -> None:
        if not (micromamba := shutil.which("micromamba")):
            raise NotInstalledError(
                f"{name} is missing or too old. Install {package}, "
                "or put micromamba on PATH to have it installed without root."
            )
        options = ["--yes", "--override-channels", "--channel", "conda-forge"]
        run_installer(name, micromamba, "create", *options, "--prefix", folder, package)

    return installed(name, package, install) / "bin" / name
