"""The browser in which the console is tested."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import Browser, Playwright

from .errors import NotInstalledError
from .installing import TOOLS, exclusively, run_installer
from .server import HOST

_NAMES = ("chromium", "chromium-browser", "google-chrome")


def install() -> Path:
    """conda-forge has no Chromium, so this is Debian's, which only root can install."""
    with exclusively(TOOLS / "chromium.lock"):
        if not _on_path() and os.geteuid() == 0 and shutil.which("apt-get"):
            quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            for step in "update", "install --yes --no-install-recommends chromium":
                run_installer("chromium", "apt-get", *step.split(), env=quiet)
    if found := _on_path():
        return Path(found)
    raise NotInstalledError(
        "chromium is missing. Put Chromium or Chrome on PATH, as `apt-get install chromium` does."
    )


def launch(playwright: Playwright) -> Browser:
    """It can look up no name, so neither a page nor Chromium itself reaches another host."""
    only_loopback = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"
    return playwright.chromium.launch(executable_path=install(), args=[only_loopback])


def _on_path() -> str | None:
    return next(filter(None, map(shutil.which, _NAMES)), None)
