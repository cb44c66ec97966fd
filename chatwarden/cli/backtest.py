import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated, TextIO

import typer

from ..errors import InputError
from ..files import replacing
from ..garbage import collect_rarely
from ..policy.loading import load_policy
from ..settings import load_settings
from . import options
from .display import printable
from .event_file import EventFile

_LOWEST_RATE = Fraction(1, 1_000_000)


class ReportFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    HTML = "html"


_BY_SUFFIX = {".json": ReportFormat.JSON, ".html": ReportFormat.HTML, ".htm": ReportFormat.HTML}
_LIMITS = {ReportFormat.TABLE: 20, ReportFormat.HTML: 1000}


def backtest(
    file: Annotated[Path, typer.Argument(help="A chat log, as for scan; - for standard input.")],
    policy: Annotated[
        str | None, typer.Option(help="The policy to try: relaxed, standard, strict, or a file.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(help="The one to compare with. The default is the configured one.")
    ] = None,
    output_format: Annotated[
        ReportFormat | None,
        typer.Option("--format", help="The default follows the suffix of --output, or is table."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write the report to this file.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, max=10**9, metavar="N", help="List at most N messages, and N players."),
    ] = None,
    false_positive_rate: Annotated[
        str | None,
        typer.Option(metavar="RATE", help="Find thresholds that meet it, such as 0.01 or 1%."),
    ] = None,
    write_policy: Annotated[
        Path | None, typer.Option(help="The file for the policy with those thresholds.")
    ] = None,
    names: options.Names = False,
    dates: options.DateOrder = None,
    text_column: options.TextColumn = None,
    input_format: options.FileFormat = None,
    encoding: options.Encoding = "utf-8-sig",
    chat_model: options.ChatModel = None,
    name_model: options.NameModel = None,
    german_model: options.GermanModel = None,
) -> None:
    """Show what another policy would have done to a chat log. The store is left alone."""
    # Imported here, so that `check` starts without the store's and the report's libraries.
    from ..backtest.candidates import Candidates
    from ..backtest.ledger import Ledger
    from ..backtest.run import Backtest
    from ..backtest.scoring_once import ScoringOnce
    from .backtest_log import batches_of, with_progress
    from .backtest_output import WRITERS

    rate = None if false_positive_rate is None else _rate(false_positive_rate)
    if (rate is None) != (write_policy is None):
        raise InputError("--false-positive-rate and --write-policy go together. Give both.")
    if not policy and not rate:
        raise InputError("There is no policy to try. Name one, such as --policy strict.")
    settings = load_settings()
    in_use = [file, policy, against, settings.policy, Path(settings.store).expanduser()]
    _refuse_to_overwrite([output, write_policy], in_use)
    suffix = output.suffix.lower() if output else ""
    output_format = output_format or _BY_SUFFIX.get(suffix, ReportFormat.TABLE)
    warden = ScoringOnce(
        against, chat_model=chat_model, name_model=name_model, german_model=german_model
    )
    tried = load_policy(policy) if policy else warden.policy
    log = EventFile(file, "name" if names else "chat", text_column, input_format, encoding, dates)
    collect_rarely()
    with log.opened() as stream, closing(Ledger()) as ledger, ExitStack() as files:
        # Opened first, so that a bad path does not waste a long run.
        report = files.enter_context(_writing(output, 0o600)) if output else sys.stdout
        run, batches = Backtest(warden, ledger, with_progress), batches_of(log, stream)
        if rate and write_policy:
            with _writing(write_policy, 0o666) as policy_file:
                candidates = Candidates(tried, log.kind, write_policy.stem)
                text, summary = run.for_rate(batches, candidates, rate)
                policy_file.write(text)
        else:
            summary = run.of_policy(batches, tried)
        if log.refused:
            summary.notes.append(f"Refused, and in no figure: {log.refused:,} of the records.")
        limit = _LIMITS.get(output_format) if limit is None else limit
        WRITERS[output_format](report, log.name, summary, ledger, limit)
    if output or output_format is not ReportFormat.TABLE:
        for note in summary.notes:
            typer.echo(note, err=True)
    for written in filter(None, (write_policy, output)):
        typer.echo(printable(f"Wrote {written}."), err=True)
    log.raise_if_any_refused()


def _rate(written: str) -> Fraction:
    number = written.strip().replace(",", ".")
    with suppress(ValueError):
        # By way of a float, since a fraction would work out any exponent in full.
        rate = Fraction(str(float(number.removesuffix("%")))) / (100 if "%" in number else 1)
        if _LOWEST_RATE <= rate < 1:
            return rate
    raise InputError("--false-positive-rate must be from 0.000001 to under 1. Write 0.01 or 1%.")


def _refuse_to_overwrite(outputs: list[Path | None], inputs: list[Path | str | None]) -> None:
    taken = {Path(each).resolve() for each in inputs if each}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path} is in use as a log, policy, store or output. Name another.")
        taken.add(path.resolve())


@contextmanager
def _writing(path: Path, mode: int) -> Iterator[TextIO]:
    with replacing(path) as partial:
        partial.touch(mode)
        with partial.open("w", encoding="utf-8", errors="backslashreplace") as stream:
            yield stream
