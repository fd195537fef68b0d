"""The Python package: `fit` against the command, and one row against LightGBM."""

import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import lightgbm
import pandas as pd

from .loading import seconds_of
from .ours import Seedscan
from .sets import TableSet, Task
from .shrinking import SIZE
from .tables import print_table
from .targets import Lead

REPEATS, CALLS = 3, 300


def measure(table_set: TableSet, command: Seedscan, folder: Path) -> list[float]:
    """Seconds for the command and for `fit`; then for classes, microseconds for a row: ours, and LightGBM's two ways."""
    import seedscan

    X = pd.read_csv(table_set.train)
    y, is_number = X.pop("label"), table_set.task() is Task.NUMBERS
    model = (seedscan.SeedscanRegressor if is_number else seedscan.SeedscanClassifier)(n_jobs=1)
    works = [partial(command.run, "scan", table_set.train, "--model", folder / "model.json"), partial(model.fit, X, y)]
    figures: list[float] = list(
        map(min, zip(*([seconds_of(work) for work in works] for _ in range(REPEATS)), strict=True))
    )
    if is_number:
        return figures

    texts = [place for place, dtype in enumerate(X.dtypes) if dtype.kind not in "iuf"]
    matrix = X.apply(lambda column: column if column.dtype.kind in "iuf" else pd.factorize(column)[0]).to_numpy(float)
    teacher = seedscan.SeedscanClassifier(categorical=texts, candidates=4, n_jobs=1).fit(matrix, y)
    rounds = SIZE // 61 // (1 if table_set.task() is Task.TWO_CLASSES else y.nunique())
    trees = lightgbm.LGBMClassifier(n_estimators=max(rounds, 1), n_jobs=1, verbose=-1)
    trees.fit(matrix, y, categorical_feature=texts)
    calls: list[Callable[..., object]] = [
        teacher.shrink(matrix, y, SIZE).predict_proba,
        trees.predict_proba,
        trees.booster_.predict,
    ]
    timers = [timeit.Timer(partial(call, matrix[:1])) for call in calls]
    return figures + [min(timer.repeat(REPEATS, CALLS)) / CALLS * 1e6 for timer in timers]


def compare_estimators(sets: list[TableSet], command: Seedscan) -> list[Lead]:
    with tempfile.TemporaryDirectory() as folder:
        runs = [measure(table_set, command, Path(folder)) for table_set in sets]
    header = ["", "command, s", "fit, s", "a row, µs", "LGBMClassifier", "its Booster"]
    rows = [[it.name, *(f"{figure:.2f}" for figure in run), "", "", ""][:6] for it, run in zip(sets, runs, strict=True)]
    print_table(header, rows)
    leads = [Lead("the command's time and 5% more", median(1.05 * run[0] / run[1] for run in runs))]
    one_row = [run[3] / run[2] for run in runs if run[2:]]
    return leads + ([Lead("LightGBM for one row, at the least", min(one_row))] if one_row else [])
