"""A small seedscan model that imitates an estimator of another library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse, special

from ._classifier import SeedscanClassifier
from ._labels import text_of
from ._regressor import SeedscanRegressor

#: The teacher scores this many cells at a time.
_CELLS = 5_000_000
_CALIBRATE = "the teacher may have learned from every row\n  Calibrate the student on fresh rows."
_REFUSED = {
    "coverage": _CALIBRATE,
    "confidence": _CALIBRATE,
    "exposure": "the teacher need not be proportional to it\n  Leave it out, and the column is an ordinary input.",
}


def distill(
    teacher: Any,
    X: Any,
    y: Any,
    max_weights: int | None = None,
    *,
    max_bytes: int | None = None,
    bits: int | None = None,
    sample_weight: Any = None,
    groups: Any = None,
    **parameters: Any,
) -> SeedscanClassifier | SeedscanRegressor:
    """One small network that imitates a fitted classifier or regressor, such as CatBoost, LightGBM or a pipeline.

    Parameters
    ----------
    teacher : fitted estimator
        It scores the rows of `X`, and mixtures of them with the same columns and types.
    X, y, sample_weight, groups
        The rows that it was fitted to, as it takes them.
    max_weights, max_bytes, bits : int
        As for `shrink`. Give at least one of the two limits.
    parameters
        Those of `SeedscanClassifier` or `SeedscanRegressor`, such as `fpr`, `categorical` and `random_state`.
    """
    if max_weights is None and max_bytes is None:
        raise ValueError("distill needs a size\n  Give max_weights or max_bytes.")
    if not hasattr(teacher, "predict"):
        raise ValueError(f"the teacher, a {type(teacher).__name__}, has no predict method\n  Give a fitted estimator.")
    for name, reason in _REFUSED.items():
        if parameters.get(name) is not None:
            raise ValueError(f"distill takes no {name}: {reason}")
    X = _table(X)
    # A teacher that is not fitted, or takes other columns, says so before any training.
    teacher.predict(X[:2])
    classes = getattr(teacher, "classes_", None)
    kind = SeedscanRegressor if classes is None or len(classes) == 0 else SeedscanClassifier
    # A brief scan chooses the encoding of the columns, from the real rows alone.
    model = kind(**{"candidates": 4, **parameters}).fit(X, y, sample_weight, groups=groups)
    features = model._model.layout.features
    places = [features.index(name) for name in model.inputs_]
    columns = _class_columns(teacher, model) if isinstance(model, SeedscanClassifier) else None

    def answer(rows: NDArray[np.int64], shares: NDArray[np.float32]) -> NDArray[np.float64]:
        answers, step = [], max(_CELLS // X.shape[1], 100)
        for first in range(0, len(rows), step):
            part = slice(first, first + step)
            if model._model.layout.sparse_width is None:
                mixed = _mixed(X, rows[part], shares[part], places)
            else:
                mixed = X[np.where(shares[part, 0] > 0, rows[part, 1], rows[part, 0])]
            answers.append(teacher.predict(mixed) if columns is None else _chances(teacher, mixed)[:, columns])
        return np.concatenate(answers, dtype=np.float64).reshape(len(rows), -1)

    flags = {"max_weights": max_weights, "max_bytes": max_bytes, "bits": bits, "random_state": model.random_state}
    with model._working(model._labelled(X, y, sample_weight, groups), **flags) as (work, native, samples):
        return model._with(work.distill(native, samples, answer).models()[0])


def _table(X: Any) -> Any:
    """A pandas frame, or a matrix whose rows can be picked."""
    if isinstance(X, pd.DataFrame):
        return X
    if sparse.issparse(X):
        return X.tocsr()
    return pa.table(X).to_pandas() if hasattr(X, "__arrow_c_stream__") else np.asarray(X)


def _class_columns(teacher: Any, model: SeedscanClassifier) -> list[int]:
    """Where the teacher has each class that the model scores."""
    theirs = np.asarray(teacher.classes_).tolist()
    columns = []
    for label in model._labels_in_order.tolist():
        same = [place for place, other in enumerate(theirs) if other == label or text_of(other) == text_of(label)]
        if not same:
            raise ValueError(f"the teacher has no class {label!r}\n  Give the labels that it was fitted to.")
        columns.append(same[0])
    return columns[1:] if model._is_binary() else columns


def _chances(teacher: Any, X: Any) -> NDArray[np.float64]:
    """A margin is taken for log-odds, and a bare decision for certainty."""
    if hasattr(teacher, "predict_proba"):
        return np.asarray(teacher.predict_proba(X))
    if hasattr(teacher, "decision_function"):
        margins = teacher.decision_function(X)
        return np.asarray(special.softmax(np.c_[0 * margins, margins] if margins.ndim == 1 else margins, axis=1))
    return np.asarray(np.reshape(teacher.predict(X), (-1, 1)) == teacher.classes_, dtype=np.float64)


def _mixed(X: Any, rows: NDArray[np.int64], shares: NDArray[np.float32], places: Sequence[int]) -> Any:
    """The first of each pair of `rows`, with its cells at `places` moved towards those of the second."""
    if sparse.issparse(X):
        pairs = X[rows.ravel()].toarray()
        return type(X)(_mixed(pairs, np.arange(rows.size).reshape(-1, 2), shares, places))
    is_frame = isinstance(X, pd.DataFrame)
    mixed = X.iloc[rows[:, 0]].reset_index(drop=True) if is_frame else X[rows[:, 0]]
    for place, share in zip(places, shares.T, strict=True):
        column = X.iloc[:, place] if is_frame else pd.Series(X[:, place])
        cells = column.iloc[np.where(share > 0.5, rows[:, 1], rows[:, 0])].reset_index(drop=True)
        if column.dtype.kind in "iuf":
            own, other = column.to_numpy(dtype=np.float64, na_value=np.nan)[rows.T]
            with np.errstate(invalid="ignore"):
                between = own + (other - own) * share
            is_between = (share > 0) & (share < 1) & np.isfinite(between)
            between = between[is_between] if column.dtype.kind == "f" else between[is_between].round()
            cells[is_between] = pd.array(between).astype(column.dtype)
        if is_frame:
            mixed.isetitem(place, cells)
        else:
            mixed[:, place] = cells
    return mixed
