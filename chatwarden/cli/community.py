from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import PolicyError, SettingsError
from ..policy.loading import load_policy
from ..toml_file import read_toml
from . import options
from .display import echo_fields, echo_json, printable, when
from .options import OutputFormat

if TYPE_CHECKING:
    from ..memory import Community

_SECTION_KINDS = {"channels": "channel", "profiles": "profile"}


def community(
    name: Annotated[
        str | None, typer.Argument(metavar="ID", help="Leave it out to list the communities.")
    ] = None,
    preset: Annotated[str | None, typer.Option(help="relaxed, standard or strict.")] = None,
    language: Annotated[
        str | None, typer.Option(help="de for German, another code, or auto to detect it.")
    ] = None,
    enforce: Annotated[
        bool | None,
        typer.Option("--enforce/--shadow", help="Act, or only keep what would be done."),
    ] = None,
    moderators: Annotated[
        str | None, typer.Option(metavar="CHANNEL_ID", help="Where moderators are told.")
    ] = None,
    allow: Annotated[list[str] | None, typer.Option(help="A term to allow.")] = None,
    block: Annotated[list[str] | None, typer.Option(help="A term to block.")] = None,
    unlist: Annotated[list[str] | None, typer.Option(help="A term to take off both lists.")] = None,
    exempt: Annotated[
        bool | None, typer.Option("--exempt/--moderate", help="Whether to act on nothing there.")
    ] = None,
    channel: Annotated[str | None, typer.Option(help="Change only this channel's rules.")] = None,
    profile: Annotated[str | None, typer.Option(help="Change only this role's rules.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Start these rules afresh.")] = False,
    policy: Annotated[
        Path | None, typer.Option(help="A policy file to take the place of all its rules.")
    ] = None,
    version: Annotated[int | None, typer.Option(help="Show an earlier version.")] = None,
    output_format: options.Format = OutputFormat.TABLE,
    store: options.Store = None,
) -> None:
    """Show or change a community's settings."""
    from ..memory.communities import set_term

    if channel and profile:
        raise SettingsError("--channel and --profile were both given. Change one at a time.")
    if (channel or profile) and (enforce is not None or moderators is not None or policy):
        raise SettingsError(
            "--enforce, --shadow, --moderators and --policy are for the whole community. Leave "
            "out --channel and --profile."
        )
    rules = {"preset": preset and preset.strip().lower(), "language": language, "exempt": exempt}
    terms = {"allowed_terms": allow, "blocked_terms": block, None: unlist}
    if policy:
        load_policy(str(policy.absolute()))

    def edit(settings: "Community") -> None:
        if policy:
            settings.policy = read_toml(policy, PolicyError)
        section = settings.section(channel, profile)
        if reset:
            section.clear()
        section.update({key: value for key, value in rules.items() if value is not None})
        for key, listed in terms.items():
            for term in listed or ():
                set_term(section, term, key)
        if enforce is not None:
            settings.choose_mode(shadow=not enforce)
        if moderators is not None:
            settings.moderators = moderators or None

    given = (*rules.values(), *terms.values(), enforce, moderators, policy, reset or None)
    is_change = any(each is not None for each in given)
    if is_change and (name is None or version is not None):
        raise SettingsError("A change needs the community's ID, and no --version. Correct that.")
    with options.memory_at(store) if is_change else options.memory_to_read(store) as memory:
        communities = memory.communities
        if name is None:
            typer.echo("".join(f"{printable(each)}\n" for each in communities.ids()), nl=False)
            return
        shown = communities.change(name, edit) if is_change else communities.get(name, version)
    if output_format is OutputFormat.JSON:
        echo_json(shown)
    else:
        echo_fields(_describe(shown))


def _describe(settings: "Community") -> Iterator[tuple[str, object]]:
    yield "community", settings.id
    changed = f"changed {when(settings.changed_at)}" if settings.changed_at else "never changed"
    yield "version", f"{settings.version}, {changed}"
    mode = "shadow: nothing is done" if settings.shadow else "enforcing"
    yield "mode", f"{mode}, but exempt as a whole" if settings.policy.get("exempt") else mode
    yield "moderators", settings.moderators
    top = {key: value for key, value in settings.policy.items() if key not in _SECTION_KINDS}
    yield "rules", _rules(top) or "those of the policy setting"
    for kind, title in _SECTION_KINDS.items():
        for name, section in settings.policy.get(kind, {}).items():
            yield title, f"{name}: {_rules(section)}"


def _rules(section: dict[str, Any]) -> str:
    return "; ".join(f"{key} = {value}" for key, value in section.items())
