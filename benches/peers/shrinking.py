"""`seedscan shrink` beside a small scan and a small LightGBM: error for the size, and one row's time in C."""

import io
import json
import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import lightgbm
import pandas as pd

from . import boosters, curves
from .loading import processor_seconds
from .one_row import nanoseconds
from .ours import Seedscan
from .record import Record
from .sets import Outcome, TableSet, Task
from .tables import print_table
from .targets import Lead

SIZE = 2000
FRONTIER = [100, 200, 500, 1000, 2000, 5000, 10_000]
# The fewer the trees, the higher their best learning rate.
LEAVES, RATES = [2, 4, 8, 16, 32, 64, 128], [0.1, 0.2, 0.4, 0.8]


def small_lightgbm(table_set: TableSet, size: int) -> tuple[Any, pd.DataFrame, float]:
    """The best on held-out rows of those with at most `size` splits and leaves; the test inputs; and its test error."""
    task, learned, held_out, (test, truth) = boosters.parts(table_set, 0)
    kind = lightgbm.LGBMRegressor if task is Task.NUMBERS else lightgbm.LGBMClassifier
    trees_a_round = learned[1].nunique() if task is Task.CLASSES else 1
    fits = []
    for leaves, rate in product(LEAVES, RATES):
        if rounds := size // ((2 * leaves - 1) * trees_a_round):
            trees = kind(num_leaves=leaves, learning_rate=rate, n_estimators=rounds, n_jobs=1, verbose=-1)
            trees.fit(
                learned[0], learned[1], eval_set=[held_out], callbacks=[lightgbm.early_stopping(50, verbose=False)]
            )
            fits.append((boosters.error(task, trees, *held_out), trees))
    _, best = min(fits, key=lambda fit: fit[0])
    return best, test, boosters.error(task, best, test, truth)


def measure(seedscan: Seedscan, record: Record[Outcome], table_set: TableSet, folder: Path) -> dict[str, Outcome]:
    model, train = folder / "teacher.json", table_set.train

    def timed(saved: Path, *arguments: object) -> Outcome:
        started = processor_seconds()
        seedscan.run(*arguments, "--model", saved)
        seconds = processor_seconds() - started
        return Outcome(seedscan.error(saved, table_set), seconds)

    def frontier() -> Outcome:
        started = processor_seconds()
        table = pd.read_csv(io.StringIO(seedscan.run("shrink", model, train, "--frontier", folder / "sizes")))
        seconds = processor_seconds() - started
        return Outcome(seedscan.error(table[table["model_weights"] <= SIZE]["model"].iloc[-1], table_set), seconds)

    runs = {"default": timed(model, "scan", train)}
    weights = sum(network["weights"] for network in json.loads(seedscan.run("inspect", model, "--json"))["networks"])
    shrink, small = ["shrink", model, train, "--max-weights"], folder / "small.json"
    runs["small scan"] = timed(small, "scan", train, "--max-weights", SIZE, "--validation-fraction", 0.2)
    runs["a tenth"] = timed(small, *shrink, weights // 10)
    runs["frontier"] = frontier()
    runs["shrunk"] = timed(small, *shrink, SIZE)
    fit = partial(small_lightgbm, table_set, SIZE)
    runs["LightGBM"] = record.get(f"LightGBM of {SIZE}", table_set.name, 0, lambda: Outcome(fit()[2], 0))
    return runs


def compare_sizes(sets: list[TableSet], seedscan: Seedscan, record: Record[Outcome]) -> list[Lead]:
    runs = []
    for table_set in sets:
        with tempfile.TemporaryDirectory() as folder:
            runs.append(measure(seedscan, record, table_set, Path(folder)))
    cells = [[f"{it.error:.4g} ({it.seconds:.1f})" for it in run.values()] for run in runs]
    print_table(["error (seconds)", *runs[0]], [[it.name, *row] for it, row in zip(sets, cells, strict=True)])

    pairs = [("shrunk", "small scan"), ("shrunk", "LightGBM"), ("frontier", "LightGBM"), ("a tenth", "default")]
    ratios = {pair: median(run[pair[0]].error / run[pair[1]].error for run in runs) for pair in pairs}
    rows = [[f"error, {ours} ÷ {theirs}", f"{ratio:.3f}"] for (ours, theirs), ratio in ratios.items()]
    times = [run["frontier"].seconds / run["default"].seconds for run in runs]
    print_table(["median", ""], [*rows, ["time, frontier ÷ default", f"{median(times):.2f}, at most {max(times):.2f}"]])
    return [Lead(f"the {theirs} of {SIZE} weights", 1 / ratios["shrunk", theirs]) for _, theirs in pairs[:2]]


def compare_rows(sets: list[TableSet], seedscan: Seedscan) -> list[Lead]:
    """For the smallest student that is as accurate as the trees. If none is, the best is timed, and gets a star."""
    rows = []
    for table_set in sets:
        with tempfile.TemporaryDirectory() as name:
            teacher, source = Path(name) / "teacher.json", Path(name) / "model.c"
            trees, inputs, error = small_lightgbm(table_set, SIZE)
            seedscan.run("scan", table_set.train, "--model", teacher)
            sizes = pd.read_csv(io.StringIO(seedscan.run("shrink", teacher, table_set.train, "--frontier", name)))
            errors = {model: seedscan.error(model, table_set) for model in sizes["model"]}
            small = next(model for model, own in errors.items() if own <= max(error, min(errors.values())))
            seedscan.run("export", small, "-o", source)
            columns = [column["name"] for column in json.loads(seedscan.run("inspect", small, "--json"))["inputs"]]
            cells = pd.read_csv(table_set.test, dtype=str, keep_default_na=False)[columns]
            rows.append(
                (table_set.name + "*" * (errors[small] > error), *nanoseconds(source, cells, trees.booster_, inputs))
            )
    table = [[name, f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.2f}"] for name, ours, theirs in rows]
    print_table(["nanoseconds a row", "seedscan", "LightGBM by tl2cgen", "ratio"], table)
    return [Lead("twice tl2cgen's time, on the worst set", min(2 * theirs / ours for _, ours, theirs in rows))]


def draw_curves(sets: list[TableSet], seedscan: Seedscan, picture: Path) -> None:
    panels = []
    for table_set in sets:
        with tempfile.TemporaryDirectory() as name:
            teacher = Path(name) / "teacher.json"
            seedscan.run("scan", table_set.train, "--model", teacher)
            table = pd.read_csv(io.StringIO(seedscan.run("shrink", teacher, table_set.train, "--frontier", name)))
            ours = [(row["model_weights"], seedscan.error(row["model"], table_set)) for _, row in table.iterrows()]
            theirs = [(size, small_lightgbm(table_set, size)[2]) for size in FRONTIER]
            panels.append(curves.Panel(table_set, ours, theirs, seedscan.error(teacher, table_set)))
    curves.draw(panels, picture)
