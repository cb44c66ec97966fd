import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from chatwarden.names.spelling import Spelling
from chatwarden.triton.client import TritonChatScorer, TritonGermanScorer, TritonNameScorer

from .errors import NotInstalledError
from .installing import CHECKOUT, installed, program, run_installer
from .server import HOST, Server

REPOSITORY = CHECKOUT / "triton_models"
# NVIDIA's wheel holds the real server, with the Python backend alone.
_WHEEL = "nvidia-pytriton==0.7.0"
_OLDEST_GLIBC = (2, 35)
# Under numpy 2 the backend dies on its first request, and numpy 1 ends at this Python.
_NUMPY, _NEWEST_PYTHON = "numpy<2", (3, 12)
_SERVER = Path("wheel", "pytriton", "tritonserver")
_SHARED_MEMORY = Path("/dev/shm")


class Triton(Server):
    """`environment` is added to the server's, such as `CHATWARDEN_DEVICE`."""

    port_names = ("grpc", "http", "metrics")

    def __init__(
        self,
        folder: Path,
        repository: Path = REPOSITORY,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(folder)
        self.repository = repository.resolve()
        self._extra_environment = environment or {}
        self._memory_prefix = f"chatwarden-{hashlib.sha256(bytes(self.folder)).hexdigest()[:16]}"

    @classmethod
    def install(cls) -> Path:
        library, version = platform.libc_ver()
        glibc = tuple(map(int, version.split(".")[:2])) if library == "glibc" else ()
        if glibc < _OLDEST_GLIBC:
            raise NotInstalledError(
                "Triton's wheel needs Linux with glibc 2.35 or later. Use docker-compose.yml."
            )
        project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
        needs = [_WHEEL, _NUMPY, project["dependencies"], project["optional-dependencies"]["gpu"]]
        return installed("triton", repr(needs), _install)

    def kill(self) -> None:
        super().kill()
        self._free_shared_memory()

    def _free_shared_memory(self) -> None:
        # A backend that was killed leaves its blocks behind.
        for block in _SHARED_MEMORY.glob(f"{self._memory_prefix}*"):
            block.unlink(missing_ok=True)

    def _prepare(self) -> Sequence[str | Path]:
        self._free_shared_memory()
        server = self.install() / _SERVER
        return [
            server / "bin" / "tritonserver",
            f"--model-repository={self.repository}",
            f"--backend-directory={server / 'backends'}",
            f"--backend-config=python,shm-region-prefix-name={self._memory_prefix}",
            *(f"--{name}-address={HOST}" for name in self.ports),
            *(f"--{name}-port={port}" for name, port in self.ports.items()),
            "--allow-gpu-metrics=false",
            "--exit-timeout-secs=5",
        ]

    def _environment(self) -> Mapping[str, str]:
        programs = self.install() / "venv" / "bin"
        return {
            **os.environ,
            # The backend finds its Python by PATH, and would take the system's libpython.
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "LD_LIBRARY_PATH": _config_of(programs / "python", "LIBDIR"),
            "ORT_DISABLE_TELEMETRY": "1",
            **self._extra_environment,
        }

    def _probe(self) -> None:
        TritonChatScorer(self.address).score(["are you ready, idiot"])
        TritonGermanScorer(self.address).score(["bereit"])
        TritonNameScorer(self.address).score([Spelling("Ready")])


def _install(folder: Path) -> None:
    python = Path(sys.executable)
    if sys.version_info[:2] > _NEWEST_PYTHON:
        version = ".".join(map(str, _NEWEST_PYTHON))
        python = program(f"python{version}", f"python={version}", _runs)
    uv = [sys.executable, "-m", "uv"]
    run_installer("triton", *uv, "venv", "--python", python, folder / "venv")
    pip = [*uv, "pip", "install", "--python", str(folder / "venv")]
    run_installer("triton", *pip, "--editable", f"{CHECKOUT}[gpu]", _NUMPY)
    run_installer("triton", *pip, "--no-deps", "--target", folder / "wheel", _WHEEL)
    stubs = folder / _SERVER / "python_backend_stubs" / _config_of(python, "py_version_short")
    shutil.copy(stubs / "triton_python_backend_stub", folder / _SERVER / "backends" / "python")


def _runs(python: Path) -> bool:
    # A version manager puts a program on PATH even for a version that is not in use.
    return subprocess.run([python, "--version"], capture_output=True).returncode == 0


def _config_of(python: Path, name: str) -> str:
    script = f"import sysconfig; print(sysconfig.get_config_var({name!r}))"
    return subprocess.check_output([python, "-c", script], text=True).strip()
