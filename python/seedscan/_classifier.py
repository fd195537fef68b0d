"""A label of two classes or more."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from ._columns import text_column
from ._estimator import Estimator
from ._labels import class_names, distinct_names, text_of, typed_classes, with_names, with_type_of
from ._model import Model
from ._settings import Number


@dataclass(kw_only=True, repr=False, eq=False)
class SeedscanClassifier(ClassifierMixin, Estimator):
    """Races seeded networks to predict a class.

    Each parameter is the flag of `seedscan scan` of the same name, and `None` is that flag's default.

    Parameters
    ----------
    crossover, fpr, fnr, cost, cutoff : float
        For two classes, one target for the cutoff. The default makes the two error rates equal.
    positive : one of the two labels
        The default is true or yes, the larger number, the one that the other denies, or else the rarer label. For labels
        that are text, 0 or 1 is a place in `classes_`, which also holds where scikit-learn encodes the labels first.
    coverage : float
        For many classes, give sets that hold the label for this share of new rows.
    confidence : float
        The probability that `fpr`, `fnr` or `coverage` holds on new rows.
    candidates : int
        How many networks race.
    max_weights : int
        The most that a network may have.
    categorical, ignore, inputs : names of columns, or positions from 0
    layers, width, learning_rate, ... : one value, or (low, high)
    random_state : int
        `--seed`. The default is 0, so that a fit always gives the same model.
    n_jobs : int
        `--threads`. The default is every core. No result depends on it.
    verbose : bool
        Print the summary and the progress on stderr.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    ranking_ : pandas.DataFrame
        The best networks, with their seeds and metrics.
    notes_ : list of str
        What is worth knowing of the fit, such as the columns that were left out.
    expected_, baseline_, known_ : dict of str to float, or None
        The metrics to expect on new rows, those of a constant prediction, and those for known categories.
    positive_, cutoff_, feature_importances_, inputs_, model_weights_, n_features_in_, feature_names_in_
    """

    task: str | None = None
    positive: object = None
    crossover: float | None = None
    fpr: Number = None
    fnr: Number = None
    cost: float | None = None
    cutoff: float | None = None
    rates: str | None = None
    balance: bool = False

    def predict(self, X: Any) -> NDArray[Any]:
        """The label for each row. Two classes are told apart by the model's cutoff, which is seldom 0.5."""
        answers = self._scores(X)
        chosen = answers[:, 1] if self._is_binary() else answers.argmax(axis=1)
        if np.isnan(chosen).any() or np.isnan(answers[:, 0]).any():
            raise ValueError(
                "the model has no cutoff, or cannot score a row\n  Calibrate it, or fill in missing cells."
            )
        return self._labels_in_order[chosen.astype(np.intp)]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For each row, the chance of each of `classes_`."""
        scores = self._scores(X)
        if self._is_binary():
            scores[:, 1] = scores[:, 0]
            scores[:, 0] = 1 - scores[:, 1]
        return np.pad(scores, [(0, 0), (0, len(self.classes_) - scores.shape[1])]).take(self._places, axis=1)

    def predict_set(self, X: Any) -> list[list[Any]]:
        """For each row, the labels that it may have, the likeliest first. It needs a `coverage`."""
        if self._fitted().outline.get("coverage") is None:
            raise ValueError("the model has no sets\n  Fit or calibrate many classes with a coverage, such as 0.9.")
        labels = self._labels_in_order.tolist()
        sets = self._model.native.sets(self._scores(X))
        return [[labels[place] for place in places] for places in sets]

    @property
    def positive_(self) -> Any:
        """The positive one of two labels; `None` for many."""
        return self._labels_in_order[1] if self._is_binary() else None

    @property
    def cutoff_(self) -> float | None:
        """The lowest chance of `positive_` at which it is predicted; `None` for many classes."""
        cutoff: float | None = self._fitted().outline.get("cutoff")
        return cutoff

    def _is_binary(self) -> bool:
        return bool(self._fitted().outline["task"] == "binary")

    def _scores(self, X: Any) -> NDArray[np.float64]:
        """Of two classes, the score and the decision; of many, the scores without the `mean` that may follow."""
        return self._answers(X)[:, : len(self._labels_in_order)]

    def _class_names(self, y: NDArray[Any]) -> dict[str, str]:
        labels = pd.unique(y)
        return distinct_names(labels, len(labels) == 2 and self.task != "multiclass")

    def _label(self, y: NDArray[Any], names: Mapping[str, str]) -> pa.Array:
        codes, labels = pd.factorize(y)
        if labels.dtype.kind == "f" and (labels % 1).any():
            raise ValueError("Unknown label type: continuous\n  Use SeedscanRegressor for a label that is a number.")
        texts = [names.get(text_of(label), text_of(label)) for label in labels]
        if "" in texts or len(set(texts)) < len(texts):
            raise ValueError("y has a blank label, or two that differ only in spaces or in type\n  Spell each one way.")
        return text_column(codes, texts)

    def _task(self, y: NDArray[Any]) -> dict[str, Any]:
        count = len(pd.unique(y))
        if count < 2:
            raise ValueError(f"y has {count} class, and at least two are needed\n  Add samples with other labels.")
        if self.task not in (None, "binary", "multiclass"):
            raise ValueError(f"a classifier's task cannot be {self.task!r}\n  Give binary or multiclass.")
        if count > 2 and (self.positive is not None or self.task == "binary"):
            raise ValueError(f"y has {count} classes, and not two\n  Give y == positive for one against the rest.")
        task = self.task or ("binary" if count == 2 else "multiclass")
        return {"task": task, "positive": self._positive(y) if task == "binary" else self.positive}

    def _positive(self, y: NDArray[Any]) -> object:
        """Ensembles and `cross_val_predict` turn two labels into 0 and 1, and so hide which one is positive."""
        unique, positive = pd.unique(y), self.positive
        labels = unique[_order(unique)]
        may_be_encoded = labels.dtype.kind in "iu" and labels.tolist() == [0, 1]
        cure = "Give positive=0 for the label that sorts first, or positive=1 for the other."
        if positive is None:
            is_lopsided = self.crossover not in (None, 1) or any(
                target is not None for target in (self.fpr, self.fnr, self.cost, self.cutoff)
            )
            if may_be_encoded and is_lopsided and (y == 1).sum() > (y == 0).sum():
                raise ValueError(
                    f"the target needs a positive class: 1 is the larger label, but 0 is the rarer\n  {cure}"
                )
            return None
        if may_be_encoded and isinstance(positive, str) and positive not in ("0", "1"):
            raise ValueError(f"positive is {positive!r}, but y has been encoded as 0 and 1\n  {cure}")
        if not np.isscalar(positive):
            return positive
        matches = [label for label in labels.tolist() if positive == label or text_of(positive) == text_of(label)]
        is_place = isinstance(positive, int | np.integer) and positive in (0, 1) and isinstance(labels[0], str)
        text = text_of(matches[0] if matches else labels[positive] if is_place else positive)
        return self._class_names(y).get(text, text)

    def _learn_labels(self, model: Model, y: NDArray[Any]) -> Model:
        unique, model = pd.unique(y).astype(y.dtype), with_names(self._class_names(y), model)
        places = {text_of(label): place for place, label in enumerate(unique)}
        learned = [places[name] for name in class_names(model.outline)]
        self._know(unique[learned], np.delete(unique, learned))
        return Model(with_type_of(unique[learned], model), model.layout)

    def _know_stored_labels(self, model: Model) -> None:
        labels = typed_classes(model.outline)
        self._know(labels, labels[:0])

    def _know(self, labels: NDArray[Any], weightless: NDArray[Any]) -> None:
        """`labels` are in the model's order. It lacks those whose rows all have a weight of 0."""
        every = np.concatenate([labels, weightless])
        self._labels_in_order, self._places = labels, _order(every)
        self.classes_ = every[self._places]


def _order(labels: NDArray[Any]) -> NDArray[np.intp]:
    is_mixed = labels.dtype == object and len({type(label) for label in labels}) > 1
    return np.argsort(labels.astype(str) if is_mixed else labels)
