"""A model file names its classes in text. This gives them their Python type again."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._model import Model

#: Marks labels that are text, though they read as something else.
_TAG = "labels"
#: Holds the names of labels that cannot keep their own.
_NAMES_TAG = "label_names"
_READERS: list[Callable[[str], object]] = [{"false": False, "true": True}.__getitem__, int, float]


def text_of(label: object) -> str:
    return str(label).strip()


def distinct_names(labels: Iterable[object], is_binary: bool) -> dict[str, str]:
    """Numbered names for the labels that the library would take for one, as it does `1` and `1.0` in a file."""

    def key(name: str) -> object:
        bare = re.sub("^'(.*)'$", r"\1", name).lower() if is_binary else name
        try:
            number = float(bare.replace(",", "."))
        except ValueError:
            return bare
        return number if is_binary or (abs(number) < 1e15 and not re.fullmatch(r"0\d+", name)) else name

    keys = {name: key(name) for name in sorted(map(text_of, labels))}
    counts = Counter(keys.values())
    return {name: f"{name} ({place})" for place, name in enumerate(keys, 1) if counts[keys[name]] > 1}


def stored_names(outline: dict[str, Any]) -> dict[str, str]:
    return dict(json.loads(outline["tags"].get(_NAMES_TAG, "{}")))


def class_names(outline: dict[str, Any]) -> list[str]:
    """In the model's order. Where a side of two is not one label, they are 0 and 1, as `seedscan predict` prints."""
    label, own = outline["label"], {name: text for text, name in stored_names(outline).items()}
    if "classes" in label:
        return [own.get(name, name) for name in label["classes"]]
    sides = [label.get("negative", []), label.get("positive", [])]
    return [own.get(side[0], side[0]) for side in sides] if all(len(side) == 1 for side in sides) else ["0", "1"]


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


def with_names(names: Mapping[str, str], model: Model) -> Model:
    return Model(model.native.tagged(_NAMES_TAG, json.dumps(names)), model.layout) if names else model


def with_type_of(labels: NDArray[Any], model: Model) -> _native.Model:
    """Tagged only where it must be, so that it is otherwise the command line's model."""
    is_misread = isinstance(labels[0], str) and typed_classes(model.outline).dtype != object
    return model.native.tagged(_TAG, "text") if is_misread else model.native
