"""The base install, from a wheel, outside the checkout, on the oldest numpy."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    source = shutil.copytree(
        CHECKOUT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "runs", "*.egg-*")
    )
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--out-dir", folder, source], check=True)
    shutil.rmtree(source)
    subprocess.run([*uv, "venv", "--python", sys.executable, folder / "env"], check=True)
    numpy = "numpy<2" if sys.version_info < (3, 13) else "numpy"
    wheel = next(folder.glob("*.whl"))
    subprocess.run([*uv, "pip", "install", "--python", folder / "env", wheel, numpy], check=True)

    def run(program, *arguments):
        command = [folder / "env" / "bin" / program, *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    return run


def test_the_wheel_judges_as_the_checkout_does(installed, warden):
    verdict = json.loads(installed("chatwarden", "check", "you 1d10t", "--format", "json").stdout)

    assert verdict["action"] == warden.check("you 1d10t").action != "allow"
    assert verdict["scores"] == pytest.approx(warden.check("you 1d10t").scores, abs=1e-3)
    assert installed("chatwarden", "demo").returncode == 0
    assert installed("chatwarden", "doctor").returncode == 0


def test_the_base_install_has_no_torch_and_says_how_to_get_it(installed):
    result = installed("chatwarden", "train")

    assert "No module named 'torch'" in installed("python", "-c", "import torch").stderr
    assert result.returncode == 1
    assert "chatwarden[training]" in result.stderr


@pytest.mark.parametrize(
    ("command", "part"), [("bot", "bot"), ("serve", "api"), ("worker", "worker")]
)
def test_the_base_install_says_how_to_get_a_part(installed, command, part):
    result = installed("chatwarden", command)

    assert result.returncode == 1
    assert f"chatwarden[{part}]" in result.stderr


def test_the_base_install_has_a_store(installed):
    assert installed("chatwarden", "community", "eu", "--shadow", "--store", "s.db").returncode == 0
    assert "shadow" in installed("chatwarden", "community", "eu", "--store", "s.db").stdout


def test_the_wheel_holds_every_module_and_script(installed):
    where = installed("python", "-c", "import chatwarden; print(chatwarden.__path__[0])").stdout
    parts = {"chatwarden": ""} | {part: part for part in ("api", "bot", "training", "worker")}

    missing = [
        file
        for part, place in parts.items()
        for file in (CHECKOUT / part).rglob("*")
        if file.suffix in {".py", ".lua", ".txt", ".html", ".css", ".js", ".svg"}
        and not Path(where.strip(), place, file.relative_to(CHECKOUT / part)).exists()
    ]

    assert missing == []
