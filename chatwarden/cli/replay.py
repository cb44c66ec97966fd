from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError, SettingsError, StreamError
from ..events import Event
from ..settings import load_settings
from . import options
from .display import echo_json
from .event_file import EventFile
from .extras import needing
from .options import OutputFormat

if TYPE_CHECKING:
    from chatwarden.worker.report import Report

_CHART_SUFFIXES = (".png", ".svg", ".pdf")
_FIRST_STEP_RATE = 500


def replay(
    file: Annotated[Path, typer.Argument(help="Text, CSV, TSV or JSON.")],
    rate: Annotated[
        float | None, typer.Option(min=0.001, help="Events a second. The default is flat out.")
    ] = None,
    pace: Annotated[
        float | None, typer.Option(min=0.001, help="The log's own pace, times this factor.")
    ] = None,
    find_limit: Annotated[
        float | None,
        typer.Option(metavar="MS", min=1, help="Step up from --rate until p99 passes this."),
    ] = None,
    step_seconds: Annotated[float, typer.Option(min=0.1, help="The length of a step.")] = 5,
    patience: Annotated[
        float, typer.Option(min=0.1, help="Seconds with no verdict, after which the rest are lost.")
    ] = 30,
    output_format: options.Format = OutputFormat.TABLE,
    chart: Annotated[Path | None, typer.Option(help="A PNG, SVG or PDF file to draw.")] = None,
    names: options.Names = False,
    dates: options.DateOrder = None,
    text_column: options.TextColumn = None,
    input_format: options.FileFormat = None,
    encoding: options.Encoding = "utf-8-sig",
    kafka: options.Kafka = None,
) -> None:
    """Send a chat log through Kafka as dry runs, and measure the workers."""
    import asyncio

    with needing("worker"):
        from chatwarden.worker import replay as replaying
        from chatwarden.worker.load import open_load
        from chatwarden.worker.report import summarise

        from .replay_progress import showing_progress
    if pace and (rate or find_limit):
        raise SettingsError("--pace sets the rate itself. Leave out --rate and --find-limit.")
    if chart and chart.suffix.lower() not in _CHART_SUFFIXES:
        raise SettingsError(f"A chart's name must end in {', '.join(_CHART_SUFFIXES)}. Rename it.")
    if not file.is_file():
        raise InputError(f"{file} is no file. Check the path; a replay cannot read a pipe.")
    settings = load_settings(kafka=kafka)
    log = EventFile(file, "name" if names else "chat", text_column, input_format, encoding, dates)

    def events(*, quietly: bool = False) -> Iterator[Event]:
        with log.opened() as stream:
            for item in log.read(stream, every_time=bool(pace)):
                if isinstance(item, Event):
                    yield replaying.harmless(item)
                elif not quietly:
                    log.report([item])

    async def run() -> Any:
        async with open_load(settings) as load:
            with showing_progress() as progress:
                if find_limit:
                    return await replaying.find_limit(
                        load,
                        chain.from_iterable(events(quietly=lap > 0) for lap in count()),
                        rate or _FIRST_STEP_RATE,
                        limit_ms=find_limit,
                        step_seconds=step_seconds,
                        patience=patience,
                        progress=progress,
                    )
                plan = (
                    replaying.at_own_pace(events(), pace)
                    if pace
                    else replaying.at_rate(events(), rate)
                )
                return [summarise(await load.run(plan, patience, progress), rate)]

    if next(events(quietly=True), None) is None:
        raise InputError(f"{file} holds no events. Check it with `chatwarden scan`.")
    reports: list[Report] = asyncio.run(run())
    _show(reports, find_limit, output_format)
    if chart:
        from chatwarden.worker.chart import draw

        draw(reports, find_limit, chart)
    log.raise_if_any_refused()
    if lost := sum(report.lost for report in reports):
        raise StreamError(
            f"{lost:,} events got no verdict. See the workers' logs and dead letters."
        )


def _show(reports: Sequence["Report"], limit_ms: float | None, output_format: OutputFormat) -> None:
    kept = [report.planned_rate for report in reports if limit_ms and report.keeps(limit_ms)]
    highest = kept[-1] if kept else None
    if output_format is OutputFormat.JSON:
        steps = {"limit_ms": limit_ms, "highest_rate": highest, "steps": reports}
        echo_json(steps if limit_ms else reports[0])
        return
    titles = "rate", "sent", "lost", "repeated", "a second", "p50 ms", "p95 ms", "p99 ms"
    typer.secho("".join(f"{title:>10}" for title in titles), bold=True)
    for each in reports:
        rate = f"{each.planned_rate:,.0f}" if each.planned_rate else "-"
        counts = (f"{n:10,.0f}" for n in (each.sent, each.lost, each.repeated, each.throughput))
        waits = (f"{ms:10,.1f}" for ms in (each.p50_ms, each.p95_ms, each.p99_ms))
        typer.echo(f"{rate:>10}{''.join(counts)}{''.join(waits)}")
    if highest:
        typer.echo(f"p99 stays within {limit_ms:g} ms up to {highest:,.0f} events a second.")
    elif limit_ms:
        typer.echo(f"The first step already passes {limit_ms:g} ms. Start from a lower --rate.")
