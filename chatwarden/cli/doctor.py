import platform
from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import typer

from ..errors import ChatwardenError, NoStoreError
from ..events import Event
from ..policy.loading import load_policy
from ..scoring import model_folder
from ..scoring.runtime import usable_cores
from ..settings import Settings, load_settings
from ..warden import Warden
from . import options
from .display import printable

_INSULT = "fuck you, idiot"
_CHAT, _NAME = Event(_INSULT), Event(_INSULT, kind="name")
_GERMAN = Event("du bist so ein dummer hurensohn", language="de")


def doctor(
    store: options.Store = None,
    policy: options.Policy = None,
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
    german_model: options.GermanModel = None,
) -> None:
    """Check the set-up."""
    settings = load_settings(
        store=store,
        policy=policy,
        chat_model=chat_model,
        name_model=name_model,
        german_model=german_model,
    )
    checks: dict[str, Callable[[], str]] = {
        "install": _describe_install,
        "policy": lambda: load_policy(settings.policy).version,
        **_scoring_checks(settings),
        "store": lambda: _try_store(settings.store),
    }
    if settings.api_key or settings.moderator_keys:
        checks["API keys"] = lambda: _try_keys(settings)
    failed = []
    for name, run in checks.items():
        try:
            mark, finding = typer.style("ok  ", fg="green"), run()
        except ChatwardenError as error:
            mark, finding = typer.style("FAIL", fg="red"), str(error)
            failed.append(name)
        typer.echo(f"{mark} {name:<11} {printable(finding)}")
    if failed:
        raise ChatwardenError(f"Not working: {', '.join(failed)}. The report gives the remedy.")


def _describe_install() -> str:
    training = "installed" if find_spec("torch") and find_spec("transformers") else "not installed"
    return (
        f"chatwarden {version('chatwarden')}, Python {platform.python_version()}, "
        f"ONNX Runtime {version('onnxruntime')}, {usable_cores()} cores; training extra {training}"
    )


def _try_store(store: str) -> str:
    try:
        with options.memory_at(store, create=False) as memory:
            count = len(memory.communities.ids())
    except NoStoreError as error:
        return f"{error.place} will be made on first use"
    return f"{memory.store.backend.name}, key right, {count} communities"


def _try_keys(settings: Settings) -> str:
    from chatwarden.api.keys import configured_keys

    keys = configured_keys(settings)
    names = ", ".join(dict.fromkeys(caller.name for caller in keys.by_digest.values()))
    return f"set for {names}. {keys.warning}".removesuffix(". ")


def _scoring_checks(settings: Settings) -> dict[str, Callable[[], str]]:
    if settings.triton:
        return {"triton": lambda: _try_triton(settings)}
    return {
        "chat model": lambda: _try_model(settings, _CHAT, Path(settings.chat_model)),
        "German": lambda: _try_model(settings, _GERMAN, Path(settings.german_model)),
        "name model": lambda: _try_model(settings, _NAME, Path(settings.name_model)),
    }


def _try_triton(settings: Settings) -> str:
    """With real requests, since Triton reports ready even when its models cannot run."""
    warden = Warden("standard", triton=settings.triton)
    chat, german, name = warden.check_events([_CHAT, _GERMAN, _NAME])
    models = f"{chat.model}, {german.model} and {name.model}"
    return f"{settings.triton} serves {models}, a sample insult gets {chat.action}"


def _try_model(settings: Settings, sample: Event, folder: Path) -> str:
    warden = Warden(
        "standard",
        chat_model=settings.chat_model,
        name_model=settings.name_model,
        german_model=settings.german_model,
    )
    (verdict,) = warden.check_events([sample])
    for name, expected in model_folder.read_manifest(folder, model_folder.Manifest).sha256.items():
        if model_folder.checksum(folder / name) != expected:
            raise model_folder.unusable(folder, f"{name} differs from its checksum")
    return f"{verdict.model}, files whole, a sample insult gets {verdict.action}"
