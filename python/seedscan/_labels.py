"""A model file names its classes in text. This gives them their Python type again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._model import Model

#: Marks labels that are text, though they read as something else.
_TAG = "labels"
_READERS: list[Callable[[str], object]] = [{"false": False, "true": True}.__getitem__, int, float]


def class_names(outline: dict[str, Any]) -> list[str]:
    """In the model's order. Where a side of two is not one label, they are 0 and 1, as `seedscan predict` prints."""
    label = outline["label"]
    if "classes" in label:
        return list(label["classes"])
    sides = [label.get("negative", []), label.get("positive", [])]
    return [side[0] for side in sides] if all(len(side) == 1 for side in sides) else ["0", "1"]


def typed_classes(outline: dict[str, Any]) -> NDArray[Any]:
    names = class_names(outline)
    for read in _READERS if outline["tags"].get(_TAG) != "text" else []:
        try:
            labels = [read(name.lower()) for name in names]
        except (KeyError, ValueError):
            continue
        # So that 007 stays a name.
        if [str(label).lower() for label in labels] == [name.lower() for name in names]:
            return np.array(labels)
    return np.array(names, dtype=object)


def with_type_of(labels: NDArray[Any], model: Model) -> _native.Model:
    """Tagged only where it must be, so that it is otherwise the command line's model."""
    is_misread = isinstance(labels[0], str) and typed_classes(model.outline).dtype != object
    return model.native.tagged(_TAG, "text") if is_misread else model.native
