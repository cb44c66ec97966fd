"""Who may import which part, and that the `dev` extra can load the tests.

import-linter reads the checkout, where `chatwarden.worker` does not exist. It follows the
folders' names and the libraries, and this follows the parts under both of their names.
"""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from importlib.util import resolve_name
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
INSTALLED_AS = {
    folder: name for name, folder in PROJECT["tool"]["setuptools"]["package-dir"].items()
}
PARTS = INSTALLED_AS.keys() - {"chatwarden"}


def _files(*folders):
    return [
        file.relative_to(CHECKOUT) for each in folders for file in (CHECKOUT / each).rglob("*.py")
    ]


def _imports(node, package, is_deferred=False):
    """Yield each imported name in full, and whether loading the module leaves it unloaded."""
    match node:
        case ast.Import(names):
            yield from ((each.name, is_deferred) for each in names)
        case ast.ImportFrom(module, names, level):
            base = resolve_name("." * level + (module or ""), package)
            yield from ((f"{base}.{each.name}", is_deferred) for each in names)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.If(ast.Name("TYPE_CHECKING")):
            is_deferred = True
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _imports(child, package, is_deferred)


def _imports_of(file, source=None):
    top, *below = file.parent.parts
    tree = ast.parse(source or (CHECKOUT / file).read_bytes())
    return _imports(tree, ".".join([INSTALLED_AS.get(top, top), *below]))


def _breaches(file, source=None):
    for name, is_deferred in _imports_of(file, source):
        part = name.removeprefix("chatwarden.").partition(".")[0]
        is_for_a_command = is_deferred and file.is_relative_to("chatwarden/cli")
        # Once installed, no part goes by its folder's name.
        is_allowed = name.startswith("chatwarden.") and (part == file.parts[0] or is_for_a_command)
        if part in PARTS and not is_allowed:
            yield f"{file} imports {name}"


def test_no_part_imports_another_and_only_a_running_command_loads_one():
    files = _files(*INSTALLED_AS, "triton_models")

    assert {file.parts[0] for file in files} > PARTS
    assert [breach for file in files for breach in _breaches(file)] == []


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("bot/stream.py", "from chatwarden.worker.load import Trace"),
        ("bot/stream.py", "import worker.load"),
        ("bot/stream.py", "from ..worker import load"),
        ("api/console/app.py", "def f():\n from chatwarden import bot"),
        ("training/loop.py", "import chatwarden.api"),
        ("chatwarden/warden.py", "def f():\n from chatwarden.training import commands"),
        ("chatwarden/memory/case.py", "from .. import training"),
        ("chatwarden/cli/bot.py", "from chatwarden.bot.running import run"),
        ("chatwarden/cli/bot.py", "def f():\n from bot.running import run"),
        ("triton_models/chat/1/model.py", "import chatwarden.training"),
    ],
)
def test_a_breach_is_found_however_it_is_written(file, source):
    assert list(_breaches(Path(file), source))


def _brought_by(wanted):
    project, found, waiting = PROJECT["project"], set(), [Requirement(wanted)]
    own = {"": project["dependencies"], **project["optional-dependencies"]}
    while waiting:
        name = canonicalize_name((requirement := waiting.pop()).name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in found:
                found.add((name, extra))
                needs = map(
                    Requirement, own[extra] if name == "chatwarden" else requires(name) or ()
                )
                waiting += [n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})]
    return {name for name, _ in found}


def test_the_dev_extra_brings_what_every_test_outside_training_imports():
    files = [each for each in _files("tests", "services") if each.parts[1] != "training"]
    modules = {name.partition(".")[0] for file in files for name, _ in _imports_of(file)}
    modules -= {*sys.stdlib_module_names, "chatwarden", "services", "tests"}
    brought, sources = _brought_by("chatwarden[dev]"), packages_distributions()

    assert {
        each for each in modules if brought.isdisjoint(map(canonicalize_name, sources[each]))
    } == set()
