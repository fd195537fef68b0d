"""The one table that the library reads, from the separate arguments of scikit-learn's interface."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from . import _native
from ._columns import Inputs, add_column, plain_column, vector
from ._settings import ColumnName


@dataclass(frozen=True)
class Labelled:
    """The arguments of one call."""

    inputs: Inputs
    label: pa.Array
    sample_weight: Any = None
    groups: Any = None


@dataclass(frozen=True)
class Layout:
    """The library's name for each column. The weight, the group and the label follow those of `X`."""

    features: list[str]
    #: Whether those are the caller's own names, and not made from positions as for a file without a header.
    is_named: bool
    label: str = "label"
    weight: str | None = None
    group: str | None = None
    #: The names of the features as the caller spelled them, if they are known.
    given: list[str] | None = None
    #: If all columns are one sparse input: how many they are, or 0 if a loaded model does not know.
    sparse_width: int | None = None

    @classmethod
    def of(cls, rows: Labelled, label: object, may_stay_sparse: bool) -> Layout:
        """For a new model. A series keeps its own name."""
        sparse_width = rows.inputs.width if may_stay_sparse and rows.inputs.stays_sparse() else None
        given = {"weight": rows.sample_weight, "group": rows.groups, "label": label}
        if sparse_width is None:
            features, is_named = _cleaned(rows.inputs.names or [""] * rows.inputs.width), rows.inputs.names is not None
        else:
            features, is_named = ["features"], True
        extras = {role: values for role, values in given.items() if values is not None}
        names = {role: f"column{place}" for place, role in enumerate(extras, len(features) + 1)}
        for role, values in extras.items() if is_named else ():
            own = getattr(values, "name", None)
            names[role] = (own.strip() if isinstance(own, str) else "") or role
        return cls(
            features, is_named, names["label"], names.get("weight"), names.get("group"), rows.inputs.names, sparse_width
        ).beside(rows)

    def beside(self, rows: Labelled) -> Layout:
        """With names for the other arguments that no column of `X` has."""
        taken = set(self.names(rows.inputs))

        def free(name: str) -> str:
            while name in taken:
                name += "_"
            taken.add(name)
            return name

        has_weight = rows.sample_weight is not None or (self.weight is not None and self.weight not in taken)
        weight = free(self.weight or "weight") if has_weight else None
        group = None if rows.groups is None else free(self.group or "group")
        return replace(self, weight=weight, group=group, label=free(self.label))

    def flags(self) -> list[tuple[str, str]]:
        roles = [("label", self.label), ("weight", self.weight), ("group", self.group)]
        return [(flag, name) for flag, name in roles if name is not None]

    def names(self, inputs: Inputs) -> list[str]:
        """Columns are matched by name if both sides have names, and otherwise by position."""
        if self.is_named and inputs.names and self.sparse_width is None:
            return _cleaned(inputs.names)
        width = len(self.features) if self.sparse_width is None else self.sparse_width or inputs.width
        if inputs.width != width:
            raise ValueError(f"X has {inputs.width} features, but seedscan is expecting {width} features as input")
        return self.features

    def column(self, inputs: Inputs, given: ColumnName) -> str:
        """The name of one of the caller's columns. An integer that is no frame's label counts from 0."""
        names = self.names(inputs)
        if given in inputs.labels:
            return names[inputs.labels.index(given)]
        if not isinstance(given, int | np.integer):
            return str(given)
        if not -len(names) <= given < len(names):
            raise ValueError(f"X has no column {given}\n  Give a name, or a position from 0 to {len(names) - 1}.")
        return names[given]

    def unlabelled(self, inputs: Inputs, unused: Container[str]) -> _native.Samples:
        samples = _native.Samples()
        self._add(inputs, samples, self.names(inputs), unused)
        return samples

    def labelled(self, rows: Labelled, has_header: bool = True) -> _native.Samples:
        samples, count = _native.Samples(), rows.inputs.rows
        self._add(rows.inputs, samples, self.names(rows.inputs) if has_header else [""] * rows.inputs.width)
        weights = np.asarray(1.0 if rows.sample_weight is None else rows.sample_weight)
        weights = weights.astype(np.float64) if weights.dtype == bool else weights
        weights = np.full(count, weights) if weights.ndim == 0 else weights
        for name, values, argument in [(self.weight, weights, "sample_weight"), (self.group, rows.groups, "groups")]:
            if name is not None and values is not None:
                add_column(samples, name if has_header else "", plain_column(vector(values, argument, count), argument))
        add_column(samples, self.label if has_header else "", rows.label, are_classes=True)
        return samples

    def _add(self, inputs: Inputs, samples: _native.Samples, names: list[str], unused: Container[str] = ()) -> None:
        if self.sparse_width is None:
            inputs.add_to(samples, names, unused)
        else:
            inputs.add_as_sparse(samples, names[0])


def _cleaned(names: list[str]) -> list[str]:
    return [name.strip() or f"column{place}" for place, name in enumerate(names, 1)]
