"""The estimators' parameters, and the flags that they stand for."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from joblib import cpu_count

#: A share such as 0.01, or "1%".
Rate: TypeAlias = float | str | None
#: One value, (low, high), or "low..high".
Span: TypeAlias = float | tuple[float, float] | str | None
#: A name, or a position from 0.
ColumnName: TypeAlias = str | int
Columns: TypeAlias = ColumnName | Sequence[ColumnName] | None
Dims: TypeAlias = str | Sequence[int] | None

_COLUMN_LISTS = {"inputs", "ignore", "categorical"}
_ONE_COLUMN = {"group", "time_column", "weight", "by"}
_SPANS = {"layers", "width", "density", "bins", "learning_rate", "weight_decay", "lasso"}
#: Only one of each may be given. The command line's parser knows the same.
_RIVALS = [
    ("crossover", "fpr", "fnr", "cost", "cutoff"),
    ("eval_set", "validation_fraction", "folds"),
    ("test_set", "test_fraction"),
    ("groups", "group", "group_copies"),
    ("sample_weight", "weight"),
    ("seeds", "candidates"),
    ("seeds", "random_state"),
    ("by", "against"),
    *(("dims", "min_dims", other) for other in ("layers", "width")),
    ("dims", "max_dims"),
]


@dataclass(kw_only=True, repr=False, eq=False)
class Parameters:
    """Those of both estimators. `None` is the flag's default."""

    candidates: int | str | None = None
    seeds: Iterable[int] | None = None
    rounds: int | None = None
    keep: int | None = None
    ensemble: int | None = None
    time: float | str | None = None
    recipe: int | None = None
    coverage: Rate = None
    confidence: Rate = None
    rank_by: str | None = None

    validation_fraction: Rate = None
    folds: int | None = None
    test_fraction: Rate = None
    calibration_fraction: Rate = None
    split: str | None = None
    time_column: ColumnName | None = None
    group: ColumnName | None = None
    group_copies: bool = False
    auto_group: bool = True
    split_seed: int | None = None
    max_samples: int | str | None = None

    epochs: int | None = None
    early_stopping: bool | None = None
    refit: bool = False
    batch: int | None = None
    focus: Rate = None

    inputs: Columns = None
    ignore: Columns = None
    categorical: Columns = None
    weight: ColumnName | None = None
    date_format: str | None = None
    missing: str | float | Sequence[str | float] | None = None
    allow_mismatch: bool = False

    layers: Span = None
    width: Span = None
    dims: Dims = None
    min_dims: Dims = None
    max_dims: Dims = None
    architectures: str | Sequence[str] | None = None
    features: str | Sequence[str] | None = None
    plain: bool = False
    activations: str | Sequence[str] | None = None
    density: Span = None
    max_weights: int | str | None = None
    bins: Span = None
    learning_rate: Span = None
    weight_decay: Span = None
    lasso: Span = None

    checkpoint: str | PathLike[str] | None = None
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None
    verbose: bool | int = False


def check_rivals(given: Mapping[str, object]) -> None:
    for rivals in _RIVALS:
        names = [name for name in rivals if given.get(name) is not None and given[name] is not False]
        if len(names) > 1:
            raise ValueError(f"{names[0]} cannot be used with {names[1]}\n  Give only one of them.")


def flags(parameters: Mapping[str, Any], column: Callable[[ColumnName], str]) -> list[tuple[str, str]]:
    """`column` gives the library's name for one of the caller's columns."""
    given = {name: value for name, value in parameters.items() if value is not None}
    if isinstance(state := given.pop("random_state", None), np.random.RandomState):
        given["seed"] = state.randint(2**31)
    elif state is not None:
        given["seed"] = state
    if not given.pop("auto_group", True):
        given["no_auto_group"] = True
    if not given.get("allow_mismatch"):
        given.pop("allow_mismatch", None)
    texts = {name: _text(name, value, column) for name, value in given.items()}
    return [(name.replace("_", "-"), text) for name, text in texts.items() if text or name not in _COLUMN_LISTS]


def threads(n_jobs: int | None) -> int | None:
    """Counted as scikit-learn does, except that `None` is every core."""
    if n_jobs is None:
        return None
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise ValueError(f"n_jobs cannot be {n_jobs!r}\n  Give a number of threads, or -1 for every core.")
    return int(n_jobs if n_jobs > 0 else max(cpu_count() + 1 + n_jobs, 1))


def _text(name: str, value: Any, column: Callable[[ColumnName], str]) -> str:
    if name in _ONE_COLUMN:
        return column(value)
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    items = [value] if is_one else list(value)
    if name in _COLUMN_LISTS:
        return _listed(map(column, items))
    if name in {"missing", "positive"}:
        return _listed(map(str, items))
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, range) and name in _SPANS and value:
        items = [value[0], value[-1]]
    return (".." if name in _SPANS else "x" if name.endswith("dims") else ",").join(map(str, items))


def _listed(items: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(items)
    return line.getvalue().removesuffix("\r\n")
