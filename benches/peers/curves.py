"""The picture of error against size."""

from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from .sets import TableSet, Task

ERRORS = {Task.TWO_CLASSES: "1 − AUC", Task.CLASSES: "log loss", Task.NUMBERS: "RMSE"}


@dataclass(frozen=True)
class Panel:
    table_set: TableSet
    ours: list[tuple[int, float]]
    theirs: list[tuple[int, float]]
    teacher: float


def draw(panels: list[Panel], picture: Path) -> None:
    figure = Figure(figsize=(4.8 * len(panels), 3.6), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        axes.plot(*zip(*panel.ours, strict=True), "o-", label="seedscan shrink --frontier")
        axes.plot(*zip(*panel.theirs, strict=True), "s-", label="LightGBM, best of 28")
        axes.axhline(panel.teacher, color="grey", linestyle="--", label="the default model")
        error = ERRORS[panel.table_set.task()]
        axes.set(
            xscale="log", title=panel.table_set.name, xlabel="weights, or splits and leaves", ylabel=f"test {error}"
        )
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(picture, dpi=100)
