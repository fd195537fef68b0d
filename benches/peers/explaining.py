"""What `explain`, reasons and the drift warning cost, for the default model."""

import json
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from .loading import seconds_of
from .ours import Seedscan
from .sets import TableSet
from .tables import print_table
from .targets import Lead

REPEATS, ROWS, REASONED_ROWS = 5, 200_000, 10_000


def measure(table_set: TableSet, seedscan: Seedscan, folder: Path) -> tuple[float, float, float]:
    """`explain` as a share of the scan, rows with reasons in a second, and `predict` with the warning against without."""
    model, unwatched, many, few = (folder / file for file in ("model.json", "unwatched.json", "many.csv", "few.csv"))
    rows = pd.read_csv(table_set.test, dtype=str, keep_default_na=False).sample(ROWS, replace=True, random_state=0)
    rows.to_csv(many, index=False)
    rows[:REASONED_ROWS].to_csv(few, index=False)
    seedscan.run("scan", table_set.train, "--model", model)
    stored = json.loads(model.read_text())
    del stored["history"]["summary"]
    unwatched.write_text(json.dumps(stored))

    commands: list[list[object]] = [
        ["scan", table_set.train, "--model", folder / "again.json"],
        ["explain", model, table_set.test],
        ["predict", model, few, "--reasons", 3, "-o", folder / "reasons.csv"],
        ["predict", model, many, "-o", folder / "scores.csv"],
        ["predict", unwatched, many, "-o", folder / "scores.csv"],
    ]
    turns = [[seconds_of(partial(seedscan.run, *words)) for words in commands] for _ in range(REPEATS)]
    scan, explain, reasons, watched, plain = map(min, zip(*turns, strict=True))
    return explain / scan, REASONED_ROWS / reasons, watched / plain


def compare_explaining(sets: list[TableSet], seedscan: Seedscan) -> list[Lead]:
    rows, leads = [], []
    for table_set in sets:
        with tempfile.TemporaryDirectory() as folder:
            share, rate, watching = measure(table_set, seedscan, Path(folder))
        rows.append([table_set.name, f"{share:.2f}", f"{rate:,.0f}", f"{watching:.2f}"])
        leads += [
            Lead(f"a fifth of the scan's time, on {table_set.name}", 0.2 / share),
            Lead(f"2,000 rows with reasons a second, on {table_set.name}", rate / 2000),
            Lead(f"a tenth more for the drift warning, on {table_set.name}", 1.1 / watching),
        ]
    print_table(["", "explain ÷ scan", "rows with reasons a second", "predict ÷ the same without a summary"], rows)
    return leads
