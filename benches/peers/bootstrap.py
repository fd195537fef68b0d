"""How far the choice of test rows alone moves seedscan's error against CatBoost's."""

import tempfile
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import boosters
from .ours import Seedscan
from .sets import TableSet
from .tables import print_table
from .targets import Lead

RESAMPLES = 1000
WORST_RATIO = 1.1


def ratio_and_interval(table_set: TableSet, seeds: int, seedscan: Seedscan) -> tuple[float, float, float]:
    """Each error is the mean of the seeds. The interval is the middle 95%, with both judged on the same rows."""
    ours, theirs = [], []
    for seed in range(seeds):
        task, learned, held_out, (inputs, truth) = boosters.parts(table_set, seed)
        with tempfile.TemporaryDirectory() as folder:
            seedscan.save("", table_set.train, seed, model := Path(folder) / "model.json")
            ours.append(seedscan.answers(task, model, table_set.test))
        theirs.append((truth, boosters.answers(task, boosters.fit_catboost(task, learned, held_out, seed), inputs)))

    def error(runs: list[tuple[pd.Series, pd.DataFrame]], rows: NDArray[np.int64]) -> float:
        return mean(task.error(labels.iloc[rows], answers.iloc[rows]) for labels, answers in runs)

    def ratio(rows: NDArray[np.int64]) -> float:
        return error(ours, rows) / error(theirs, rows)

    draw = np.random.default_rng(0)
    ratios = [ratio(draw.integers(len(truth), size=len(truth))) for _ in range(RESAMPLES)]
    low, high = np.quantile(ratios, [0.025, 0.975])
    return ratio(np.arange(len(truth))), float(low), float(high)


def compare_resampled(sets: list[TableSet], seeds: int, seedscan: Seedscan) -> list[Lead]:
    """No set may be over a tenth worse than CatBoost, unless its interval reaches down to a tie."""
    rows, leads = [], []
    for table_set in sets:
        ratio, low, high = ratio_and_interval(table_set, seeds, seedscan)
        rows.append([table_set.name, f"{ratio:.3f}", f"{low:.3f} to {high:.3f}"])
        leads.append(Lead(f"the worst allowed on {table_set.name}", max(WORST_RATIO / ratio, 1 / low)))
    print_table(["set", "error ÷ CatBoost's", "95% interval"], rows)
    return leads
