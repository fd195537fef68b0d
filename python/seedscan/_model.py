"""A model, with how the caller's columns reach it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import Inputs
from ._layout import Labelled, Layout
from ._listener import Listener
from ._parameters import check_rivals, flags, threads

#: Too few for a warning of drift, or to be worth a thread.
_FEW_ROWS = 10


class Model:
    def __init__(self, native: _native.Model, layout: Layout) -> None:
        self.native, self.layout = native, layout
        #: What `seedscan inspect --json` prints.
        self.outline = outline(native)
        self.inputs: list[str] = [column["name"] for column in self.outline["inputs"]]
        self._unused = set(layout.features) - set(self.inputs)
        places = {name: place for place, name in enumerate(layout.features)}
        self._places = [places[name] for name in self.inputs]
        are_numbers = all(column["kind"] == "number" for column in self.outline["inputs"])
        has_missing_numbers = any(letter.isdigit() for word in self.outline["missing"] for letter in word)
        self._takes_plain_rows = are_numbers and not has_missing_numbers and not self.outline.get("quantiles")

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.native, self.layout)

    def samples(self, inputs: Inputs) -> _native.Samples:
        return self.layout.unlabelled(inputs, self._unused)

    def answers(self, X: Any, n_jobs: int | None, allow_mismatch: bool) -> NDArray[np.float64]:
        """The columns of `seedscan predict` that are not text."""
        if self._are_plain(X):
            return self.native.answers(np.array(X, dtype=X.dtype.char), self._places)
        inputs = Inputs(X)
        given = flags({"allow_mismatch": allow_mismatch}, str)
        work = _native.Work(given, Listener(False), 1 if inputs.rows <= _FEW_ROWS else threads(n_jobs))
        return work.answers(self.native, self.samples(inputs))

    def _are_plain(self, X: Any) -> bool:
        """Whether the rows need no reading, and hold nothing to warn of."""
        fits = self._takes_plain_rows and type(X) is np.ndarray and X.shape[1:] == (len(self.layout.features),)
        return fits and 0 < len(X) <= _FEW_ROWS and X.dtype.char in "df" and bool(np.isfinite(X).all())


def outline(native: _native.Model) -> dict[str, Any]:
    return dict(json.loads(native.inspect(True)))


@contextmanager
def working(
    layout: Layout, rows: Labelled | Inputs, parameters: Mapping[str, Any], listener: Listener | None = None
) -> Iterator[_native.Work]:
    """`parameters` are those of an estimator, and `eval_set` and `test_set` as `Labelled`."""
    inputs, given = rows.inputs if isinstance(rows, Labelled) else rows, dict(parameters)
    extras = {"sample_weight": rows.sample_weight, "groups": rows.groups} if isinstance(rows, Labelled) else {}
    check_rivals(given | extras)
    listener = listener or Listener(bool(given.get("verbose")))
    checkpoint: str | PathLike[str] | None = given.pop("checkpoint", None)
    held_out = [given.pop(name, None) for name in ("eval_set", "test_set")]
    validation, test = (part and layout.labelled(part) for part in held_out)
    thread_count = threads(given.pop("n_jobs", None))
    given = {name: value for name, value in given.items() if name not in ("verbose", "against")}
    all_flags = (layout.flags() if extras else []) + flags(given, lambda column: layout.column(inputs, column))
    with listener:
        yield _native.Work(all_flags, listener, thread_count, checkpoint, validation, test)
