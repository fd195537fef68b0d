"""An estimator from a model file."""

from __future__ import annotations

from os import PathLike
from urllib.parse import unquote

from . import _native
from ._classifier import SeedscanClassifier
from ._layout import Layout
from ._model import Model, outline
from ._regressor import SeedscanRegressor


def load(path: str | PathLike[str]) -> SeedscanClassifier | SeedscanRegressor:
    """Open a model that `save` or the command wrote, or a BBTools `.bbnet`.

    A frame's columns are found by name. A matrix has those of the training table, without its label, weight and group.
    The estimator's parameters are the defaults, and it has no `ranking_`.
    """
    native = _native.Model.load(path)
    stored = outline(native)
    labels = stored["label"].get("columns") or [stored["label"]["column"]]
    groups = [unquote(word[6:]) for word in (stored["settings"] or "").split() if word.startswith("group=")]
    others = {*labels, stored["weight"], *groups} - {column["name"] for column in stored["inputs"]}
    is_named = any(name != f"column{place}" for place, name in enumerate(stored["columns"], 1))
    features = [name for name in stored["columns"] if name not in others]
    is_sparse = len(features) == 1 and stored["inputs"][0]["kind"] == "sparse"
    layout = Layout(
        features, is_named, labels[0], stored["weight"], groups[0] if groups else None, None, 0 if is_sparse else None
    )
    model = Model(native, layout)

    estimator = SeedscanRegressor() if stored["task"] == "regression" else SeedscanClassifier()
    estimator._adopt(model)
    if isinstance(estimator, SeedscanClassifier):
        estimator._know_stored_labels(model)
    return estimator
