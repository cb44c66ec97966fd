"""A replay's latency as a picture: over time for one run, and over the rate for steps."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from chatwarden.files import replacing

from .report import Latency, Report


def draw(reports: Sequence[Report], limit_ms: float | None, file: Path) -> None:
    figure = Figure((8, 4.5), dpi=120, layout="constrained")
    axes = figure.subplots()
    points: Sequence[Latency]
    if limit_ms is None:
        (report,) = reports
        points, places = report.timeline, [point.second for point in report.timeline]
        title = f"{report.throughput:,.0f} verdicts a second, {report.lost:,} lost"
        axes.set(xlabel="planned send time (s)", title=title)
    else:
        points, places = reports, [report.planned_rate or 0 for report in reports]
        axes.axhline(limit_ms, color="grey", linestyle="--", label="limit")
        axes.set(xlabel="events a second", title="Latency as the rate rises")
    for field in reversed(Latency.__struct_fields__):
        values = [getattr(point, field) for point in points]
        axes.plot(places, values, marker=".", label=field.removesuffix("_ms"))
    axes.set(ylabel="event to verdict (ms)", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend()
    with replacing(file) as path:
        figure.savefig(path, format=file.suffix[1:].lower())
