"""A label that is a number."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from ._columns import plain_column
from ._estimator import Estimator
from ._settings import ColumnName, Number


@dataclass(kw_only=True, repr=False, eq=False)
class SeedscanRegressor(RegressorMixin, Estimator):
    """Races seeded networks to predict a number.

    Each parameter is the flag of `seedscan scan` of the same name, and `None` is that flag's default.

    Parameters
    ----------
    loss : {"squared", "absolute", "huber", "poisson", "tweedie", "gamma"}
    coverage : float
        Give intervals that hold the label for this share of new rows.
    quantiles : list of float
        Also predict these quantiles.
    exposure : name of a column, or position from 0
        The label is an amount over this exposure.
    increasing, decreasing : names of columns, or positions from 0
        The prediction never moves the other way when one of these rises.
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
    ranking_ : pandas.DataFrame
        The best networks, with their seeds and metrics.
    notes_ : list of str
        What is worth knowing of the fit, such as the columns that were left out.
    expected_, baseline_, known_, feature_importances_, inputs_, model_weights_, n_features_in_, feature_names_in_
    """

    loss: str | None = None
    tweedie_power: Number = None
    exposure: ColumnName | None = None
    quantiles: str | float | Iterable[str | float] | None = None

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The number for each row."""
        return self._answers(X)[:, 0].copy()

    def predict_interval(self, X: Any) -> NDArray[np.float64]:
        """The lowest and the highest likely number for each row, in two columns. It needs a `coverage`."""
        if self._fitted().outline["coverage"] is None:
            raise ValueError("the model has no intervals\n  Fit or calibrate it with a coverage, such as 0.9.")
        return self._answers(X)[:, 1:3].copy()

    def predict_quantiles(self, X: Any) -> NDArray[np.float64]:
        """A column for each of the `quantiles`, from the lowest up."""
        if not (levels := self._fitted().outline["quantiles"]):
            raise ValueError("the model has no quantiles\n  Fit or calibrate it with some, such as [0.1, 0.5, 0.9].")
        return self._answers(X)[:, -len(levels) :].copy()

    def _label(self, y: NDArray[Any], names: Mapping[str, str]) -> pa.Array:
        return plain_column(y.astype(np.float64) if y.dtype == bool else y, "y")

    def _task(self, y: NDArray[Any]) -> dict[str, Any]:
        if len(y) == 1:
            raise ValueError("X has only 1 sample\n  Add more.")
        return {"task": "regression"}
