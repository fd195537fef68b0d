"""All that both estimators do."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.validation import column_or_1d

from . import _native
from ._columns import Inputs, vector
from ._labels import stored_names
from ._layout import Labelled, Layout
from ._listener import Listener
from ._model import Model, working
from ._parameters import Parameters
from ._results import Frontier, Report, Scan
from ._settings import COLUMN_LISTS, ONE_COLUMN, ColumnName

if TYPE_CHECKING:
    from typing_extensions import Self


class Estimator(Parameters, BaseEstimator):
    ranking_: pd.DataFrame
    notes_: list[str]
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    _model: Model
    _scan: Scan | None

    def _class_names(self, y: NDArray[Any]) -> dict[str, str]:
        """The library's name for each label that cannot keep its own."""
        return {}

    def _label(self, y: NDArray[Any], names: Mapping[str, str]) -> pa.Array:
        """The label's column."""
        raise NotImplementedError

    def _task(self, y: NDArray[Any]) -> dict[str, Any]:
        """The parameters that depend on the labels."""
        raise NotImplementedError

    def _learn_labels(self, model: Model, y: NDArray[Any]) -> Model:
        return model

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        eval_set: Any = None,
        test_set: Any = None,
    ) -> Self:
        """Race networks and keep the best as one model, as `seedscan scan --model` does.

        Parameters
        ----------
        X : pandas or Polars frame, Arrow table, or dense or sparse matrix
            Numbers, categories, text, booleans and dates, with missing cells.
        y : one value for each row, by position
        sample_weight : likewise, or one for all
        groups : one value for each row
            Rows that share a value stay on one side of every split.
        eval_set : (X, y) or (X, y, sample_weight)
            The rows to rank networks on, as with `--validation`.
        test_set : likewise
            Rows that take part in no choice, as with `--test`.
        """
        inputs = Inputs(X)
        labels = self._labels(y, inputs)
        names = self._class_names(labels)
        rows = Labelled(inputs, self._label(labels, names), sample_weight, groups)
        names_columns = any(self.get_params().get(name) is not None for name in [*ONE_COLUMN, *COLUMN_LISTS])
        may_stay_sparse = not (names_columns or self.plain or self.recipe not in (None, 3, "3"))
        layout, listener = Layout.of(rows, y, may_stay_sparse), Listener(bool(self.verbose))
        parameters = self.get_params() | self._task(labels) | self._held_out(eval_set, test_set, names)
        with working(layout, rows, parameters, listener) as work:
            found = work.scan(layout.labelled(rows, has_header=layout.is_named))
        self._adopt(self._learn_labels(Model(found.model(), layout), labels))
        self.ranking_, self.notes_, self._scan = pd.DataFrame(found.ranking()), listener.notes, Scan(found)
        return self

    @property
    def expected_(self) -> dict[str, float] | None:
        """The model's estimate of its metrics on new rows, such as `auc`, `auc_low` and `auc_high`, if it has one."""
        return self._figures("expected")

    @property
    def baseline_(self) -> dict[str, float] | None:
        """The same metrics for a constant prediction."""
        return self._figures("baseline")

    @property
    def known_(self) -> dict[str, float] | None:
        """The same metrics for rows whose categories the model has seen, where those differ."""
        return self._figures("known")

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """For each column of `X`, the rise in loss when it is shuffled in the held-out rows; 0 if it is no input."""
        model = self._fitted()
        if self._scan is None:
            raise AttributeError("only fit gives feature_importances_; explain(X, y) measures those of this model")
        if model.layout.sparse_width is not None:
            raise AttributeError("sparse columns are one input; terms(X, y) gives the effect of each")
        by_name = dict(zip(model.inputs, self._scan.importances, strict=True))
        return np.array([by_name.get(name, 0.0) for name in model.layout.features])

    @property
    def inputs_(self) -> list[str]:
        """The columns that the model reads, in the order that its exports take them."""
        return list(self._fitted().inputs)

    @property
    def model_weights_(self) -> int:
        """All the stored numbers that a prediction uses."""
        return int(self._fitted().outline["model_weights"])

    def inspect(self) -> str:
        """What the model holds, in words."""
        return self._fitted().native.inspect(False)

    def evaluate(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        by: ColumnName | Sequence[ColumnName] | None = None,
        against: Estimator | None = None,
        **flags: Any,
    ) -> pd.DataFrame:
        """The model's metrics with their 95% intervals, as `seedscan evaluate` prints them.

        `by` gives a row for each segment of some columns, and `against` each figure beside another model's. `flags` may be
        `cutoff` and `rates`.
        """
        rows = self._labelled(X, y, sample_weight)
        with self._working(rows, by=by, against=against, **flags) as (work, model, samples):
            return pd.DataFrame(work.evaluate(model, samples, _rival(against, rows)))

    def report(
        self,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        *,
        by: ColumnName | Sequence[ColumnName] | None = None,
        against: Estimator | None = None,
    ) -> Report:
        """The page about the scan; or with labelled rows, the page of `seedscan evaluate --report`."""
        self._fitted()
        if X is None:
            if self._scan is None:
                raise ValueError("this model does not come straight from fit\n  Give labelled rows: report(X, y).")
            return Report(self._scan.report)
        rows = self._labelled(X, y, sample_weight)
        with self._working(rows, by=by, against=against) as (work, model, samples):
            return Report(work.report(model, samples, _rival(against, rows)))

    def explain(self, X: Any, y: Any, sample_weight: Any = None) -> pd.DataFrame:
        """Each column's importance with its 95% interval, best on rows that the model has not seen."""
        with self._working(self._labelled(X, y, sample_weight)) as (work, model, samples):
            return pd.DataFrame(work.explain(model, samples, "importance"))

    def effects(self, X: Any, y: Any, sample_weight: Any = None) -> pd.DataFrame:
        """The mean effect of each column's values on the output, as `seedscan explain --effects` writes it."""
        with self._working(self._labelled(X, y, sample_weight)) as (work, model, samples):
            return pd.DataFrame(work.explain(model, samples, "effects"))

    def terms(self, X: Any, y: Any, sample_weight: Any = None) -> pd.DataFrame:
        """The effect of each term of a text, or of each sparse column, as `seedscan explain --terms` writes it."""
        with self._working(self._labelled(X, y, sample_weight)) as (work, model, samples):
            return pd.DataFrame(work.explain(model, samples, "terms"))

    def reasons(self, X: Any, count: int = 3, *, adverse: bool = False, reference: Any = None) -> pd.DataFrame:
        """For each row, the `count` columns that moved its output most, and by how much.

        `adverse` gives only those that raised it. `reference` takes the place of the training rows, as what is typical.
        """
        inputs = Inputs(X)
        with self._working(inputs, reasons=count, adverse=adverse) as (work, model, samples):
            table = work.predict(self._referred(work, model, reference), samples)
        wanted = {name: cells for name, cells in table.items() if name.startswith(("reason_", "effect_"))}
        return pd.DataFrame(wanted, index=inputs.index)

    def drift(self, X: Any, *, reference: Any = None) -> pd.DataFrame:
        """How far each column is from the training rows, or from those of `reference`; the farthest first."""
        with self._working(Inputs(X)) as (work, model, samples):
            return pd.DataFrame(work.drift(self._referred(work, model, reference), samples))

    def calibrate(self, X: Any, y: Any, sample_weight: Any = None, **flags: Any) -> Self:
        """A copy whose cutoff, sets or intervals are chosen on these fresh rows.

        `flags` give the target, such as `fpr=0.01, confidence=0.95` or `coverage=0.9`. The default is the model's own.
        """
        with self._working(self._labelled(X, y, sample_weight), **flags) as (work, model, samples):
            return self._with(work.calibrate(model, samples))

    def shrink(
        self,
        X: Any,
        y: Any,
        max_weights: int | None = None,
        *,
        sample_weight: Any = None,
        groups: Any = None,
        **flags: Any,
    ) -> Self:
        """One small network that imitates this model. It takes the same `X`, but may read fewer of its columns.

        `flags` are `max_bytes`, `bits`, `eval_set`, `test_set` and the other flags of `seedscan shrink`.
        """
        shrunk = self._shrink(self._labelled(X, y, sample_weight, groups), False, max_weights=max_weights, **flags)
        return self._with(shrunk.models()[0])

    def frontier(
        self, X: Any, y: Any, *, sample_weight: Any = None, groups: Any = None, **flags: Any
    ) -> Frontier[Self]:
        """Small models from about 100 weights up to 10,000, or to `max_weights`. `flags` are as for `shrink`."""
        shrunk = self._shrink(self._labelled(X, y, sample_weight, groups), True, **flags)
        table = pd.DataFrame(shrunk.table()).drop(columns="model")
        return Frontier([self._with(model) for model in shrunk.models()], table, Report(shrunk.report()))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, which `seedscan.load` and the command open."""
        self._fitted().native.save(path)

    def export(
        self,
        path: str | PathLike[str],
        *,
        format: str | None = None,
        prefix: str | None = None,
        named_inputs: bool = False,
    ) -> None:
        """Write the model as `onnx`, `c`, `h` or `bbnet`, which by default the name's extension chooses."""
        format = (format or Path(path).suffix.removeprefix(".")).lower()
        work = _native.Work([], Listener(bool(self.verbose)), 1)
        Path(path).write_bytes(work.export(self._fitted().native, format, prefix, named_inputs))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet\n  Call fit first.")
        return self._model

    def _figures(self, name: str) -> dict[str, float] | None:
        figures = self._fitted().outline.get(name)
        return None if figures is None else dict(figures)

    def _answers(self, X: Any) -> NDArray[np.float64]:
        return self._fitted().answers(X, self.n_jobs, self.allow_mismatch)

    def _adopt(self, model: Model) -> None:
        for stale in ("feature_names_in_", "ranking_", "notes_"):
            if hasattr(self, stale):
                delattr(self, stale)
        self._model, self._scan, self.n_features_in_ = (
            model,
            None,
            model.layout.sparse_width or len(model.layout.features),
        )
        if model.layout.is_named and model.layout.sparse_width is None:
            self.feature_names_in_ = np.array(model.layout.given or model.layout.features, dtype=object)

    def _with(self, native: _native.Model) -> Self:
        other = copy.copy(self)
        other._adopt(Model(native, self._model.layout))
        return other

    def _labels(self, y: Any, inputs: Inputs) -> NDArray[Any]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        labels = np.asarray(y)
        labels = vector(column_or_1d(labels, warn=True) if labels.ndim > 1 else labels, "y", inputs.rows)
        if len(rows := np.flatnonzero(pd.isna(labels) | (labels.dtype.kind == "f" and np.isinf(labels)))):
            raise ValueError(f"y contains NaN, infinity or a missing value, first at {rows[0]}\n  Drop those rows.")
        return labels

    def _labelled(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, names: Mapping[str, str] | None = None
    ) -> Labelled:
        inputs, names = Inputs(X), stored_names(self._fitted().outline) if names is None else names
        return Labelled(inputs, self._label(self._labels(y, inputs), names), sample_weight, groups)

    def _held_out(self, eval_set: Any, test_set: Any, names: Mapping[str, str] | None = None) -> dict[str, Labelled]:
        parts = {}
        for name, part in [("eval_set", eval_set), ("test_set", test_set)]:
            # The boosting libraries take a list of them.
            part = part[0] if isinstance(part, list) and len(part) == 1 else part
            if isinstance(part, tuple | list) and len(part) in (2, 3) and not isinstance(part[0], tuple):
                parts[name] = self._labelled(part[0], part[1], part[2] if len(part) == 3 else None, names=names)
            elif part is not None:
                raise ValueError(f"{name} must be one (X, y) or (X, y, sample_weight)")
        return parts

    @contextmanager
    def _working(
        self, rows: Labelled | Inputs, **flags: Any
    ) -> Iterator[tuple[_native.Work, _native.Model, _native.Samples]]:
        model = self._fitted()
        layout = model.layout.beside(rows) if isinstance(rows, Labelled) else model.layout
        own = {"n_jobs": self.n_jobs, "verbose": self.verbose, "allow_mismatch": self.allow_mismatch}
        with working(layout, rows, own | flags) as work:
            yield work, model.native, layout.labelled(rows) if isinstance(rows, Labelled) else model.samples(rows)

    def _referred(self, work: _native.Work, model: _native.Model, reference: Any) -> _native.Model:
        return model if reference is None else work.with_reference(model, self._model.samples(Inputs(reference)))

    def _shrink(
        self, rows: Labelled, is_frontier: bool, eval_set: Any = None, test_set: Any = None, **flags: Any
    ) -> _native.Frontier:
        with self._working(rows, **self._held_out(eval_set, test_set), **flags) as (work, model, samples):
            return work.shrink(model, samples, is_frontier)


def _rival(against: Estimator | None, rows: Labelled) -> _native._Rival:
    if against is None:
        return None
    model = against._fitted()
    layout = model.layout.beside(rows)
    return model.native, layout.labelled(rows), layout.flags()
