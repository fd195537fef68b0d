"""The estimators' parameters, and the flags that they stand for."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from joblib import cpu_count

from ._settings import COLUMN_LISTS, ONE_COLUMN, RIVALS, SPANS, ColumnName, Settings

#: Two of these cannot both be given either.
_OWN_RIVALS = [
    ("eval_set", "validation_fraction"),
    ("eval_set", "folds"),
    ("test_set", "test_fraction"),
    ("groups", "group"),
    ("groups", "group_copies"),
    ("sample_weight", "weight"),
    ("seeds", "random_state"),
    ("by", "against"),
]


@dataclass(kw_only=True, repr=False, eq=False)
class Parameters(Settings):
    """Those of both estimators."""

    auto_group: bool = True
    timeline: bool = True
    checkpoint: str | PathLike[str] | None = None
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None
    verbose: bool | int = False


def check_rivals(given: Mapping[str, object]) -> None:
    for rivals in [*RIVALS, *_OWN_RIVALS]:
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
    for name in ("auto_group", "timeline"):
        if not given.pop(name, True):
            given[f"no_{name}"] = True
    if not given.get("allow_mismatch"):
        given.pop("allow_mismatch", None)
    texts = {name: _text(name, value, column) for name, value in given.items()}
    return [(name.replace("_", "-"), text) for name, text in texts.items() if text or name not in COLUMN_LISTS]


def threads(n_jobs: int | None) -> int | None:
    """Counted as scikit-learn does, except that `None` is every core."""
    if n_jobs is None:
        return None
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise ValueError(f"n_jobs cannot be {n_jobs!r}\n  Give a number of threads, or -1 for every core.")
    return int(n_jobs if n_jobs > 0 else max(cpu_count() + 1 + n_jobs, 1))


def _text(name: str, value: Any, column: Callable[[ColumnName], str]) -> str:
    if name in ONE_COLUMN:
        return column(value)
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    items = [value] if is_one else list(value)
    if name in COLUMN_LISTS:
        return _listed(map(column, items))
    if name in {"missing", "positive"}:
        return _listed(map(str, items))
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, range) and name in SPANS and value:
        items = [value[0], value[-1]]
    return (".." if name in SPANS else "x" if name.endswith("dims") else ",").join(map(str, items))


def _listed(items: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(items)
    return line.getvalue().removesuffix("\r\n")
