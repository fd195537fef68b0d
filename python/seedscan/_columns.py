"""From the caller's frames and arrays to the few types of column that the library takes."""

from __future__ import annotations

import datetime
import sys
import uuid
from collections import Counter
from collections.abc import Container, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from . import _native
from ._listener import warn

_TEXT = pa.large_string()
_TICKS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


class Inputs:
    """`X`: a pandas frame, anything with Arrow's C stream interface such as a Polars frame, or a matrix."""

    def __init__(self, X: Any) -> None:
        self.matrix: NDArray[Any] | None = None
        self.index: pd.Index | None = None
        self.sparse: Any = None
        self.labels: list[Hashable] = []
        if isinstance(X, np.ndarray) and X.dtype.names:
            X = pd.DataFrame(X)
        if isinstance(X, pd.DataFrame):
            self._table, self.index, self.labels = X, X.index, list(X.columns)
        elif sparse.issparse(X) and X.ndim == 2:
            self._table = self.sparse = _canonical(X)
        elif hasattr(X, "__arrow_c_stream__") and len(getattr(X, "shape", "xy")) == 2:
            self._table = pa.table(_without_int128(X))
            self.labels = self._table.column_names
        else:
            self._table = self.matrix = _matrix(X)
        self.rows, self.width = self._table.shape
        if self.width == 0:
            raise ValueError(f"X has 0 feature(s) (shape={self._table.shape}) while a minimum of 1 is required.")
        # Frames that only number their columns are matched by position, as matrices are.
        is_named = any(not isinstance(label, int | np.integer) for label in self.labels)
        self.names = [str(label) for label in self.labels] if is_named else None
        if repeated := [name for name, count in Counter(map(str.strip, self.names or [])).items() if count > 1]:
            raise ValueError(f"X has several columns named {repeated[0]!r}\n  Rename them, or remove all but one.")

    def add_to(self, samples: _native.Samples, names: Sequence[str], unused: Container[str] = ()) -> None:
        """May leave out the `unused` columns."""
        if self.sparse is not None and self.matrix is None:
            self.matrix = self.sparse.toarray()
        if self.matrix is not None and self.matrix.dtype in (np.float64, np.float32, np.int64):
            samples.add_matrix(names, np.require(self.matrix, requirements="A"))
            return
        # As each library writes them in a CSV file.
        truths = ("false", "true") if isinstance(self._table, pa.Table) else ("False", "True")
        for place, name in enumerate(names):
            if name not in unused:
                column = self._column(place)
                plain = _plain(column, name or str(place), truths)
                add_column(samples, name, plain, are_categories=pa.types.is_dictionary(column.type))

    def stays_sparse(self) -> bool:
        """By the same rule as a file."""
        return self.sparse is not None and _native.stays_sparse(self.width, self.rows, self.sparse.nnz)

    def add_as_sparse(self, samples: _native.Samples, name: str) -> None:
        rows = _canonical(np.asarray(self._table, dtype=np.float64)) if self.sparse is None else self.sparse
        with np.errstate(over="ignore"):
            values = rows.data.astype(np.float32)
        samples.add_sparse(name, rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32), values)

    def _column(self, place: int) -> pa.Array:
        if isinstance(self._table, pa.Table):
            return self._table.column(place).combine_chunks()
        return _arrow(self._table.iloc[:, place] if self.matrix is None else self.matrix[:, place])


def _canonical(X: Any) -> Any:
    """By rows, with each cell once. The caller's matrix stays as it is."""
    if X.dtype.kind == "c":
        raise ValueError("Complex data not supported\n  Give the real and the imaginary part as two columns.")
    rows = sparse.csr_matrix(X)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def _without_int128(X: Any) -> Any:
    """Arrow has no such type."""
    polars = sys.modules.get("polars")
    if polars is None or not isinstance(X, polars.DataFrame):
        return X
    return X.cast({name: polars.Float64 for name, kind in X.schema.items() if str(kind).endswith("Int128")})


def _matrix(X: Any) -> NDArray[Any]:
    matrix = np.ma.filled(X.astype(float), np.nan) if np.ma.is_masked(X) else np.asarray(X)
    if matrix.dtype.kind == "U" and not isinstance(X, np.ndarray):
        # Lists that mix numbers and text.
        matrix = np.asarray(X, dtype=object)
    if matrix.ndim != 2:
        raise ValueError(
            f"Expected a 2D array or a frame, but X has the shape {matrix.shape}\n"
            "  Reshape your data: X.reshape(1, -1) is one row, and X.reshape(-1, 1) is one column."
        )
    return matrix if matrix.dtype.isnative else matrix.astype(matrix.dtype.newbyteorder("="))


def vector(values: Any, name: str, rows: int) -> NDArray[Any]:
    """One value for each row of `X`, by position."""
    array = np.asarray(values)
    if array.shape != (rows,):
        raise ValueError(f"{name} has the shape {array.shape}, but X has {rows} rows\n  Give one value for each row.")
    return array


def plain_column(values: NDArray[Any], name: str) -> pa.Array:
    return _plain(_arrow(values), name, ("False", "True"))


def text_column(codes: NDArray[np.integer[Any]], texts: Sequence[str]) -> pa.Array:
    """A code of -1 is missing."""
    return pa.array(texts, _TEXT).take(pa.array(codes, mask=codes < 0))


def add_column(
    samples: _native.Samples, name: str, column: pa.Array, *, are_classes: bool = False, are_categories: bool = False
) -> None:
    samples.add_arrow(pa.record_batch([column], names=[name]), are_classes=are_classes, are_categories=are_categories)


def _arrow(column: pd.Series | NDArray[Any]) -> pa.Array:
    if column.dtype.kind == "c":
        raise ValueError("Complex data not supported\n  Give the real and the imaginary part as two columns.")
    if isinstance(column.dtype, pd.PeriodDtype):
        column = pd.Series(column).dt.to_timestamp()
    elif isinstance(column.dtype, pd.SparseDtype):
        column = np.asarray(column)
    elif column.dtype.kind == "f" and column.dtype.itemsize > 8:
        column = column.astype(np.float64)
    elif column.dtype.kind in "mM" and isinstance(column, np.ndarray):
        column = pd.Series(column)
    if isinstance(column.dtype, pd.CategoricalDtype | pd.IntervalDtype):
        codes, values = pd.factorize(column)
        if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.categories.dtype.kind in "iufmM":
            names = _arrow(pd.Series(values.astype(column.dtype.categories.dtype)))
        else:
            names = pa.array([str(value) for value in values], _TEXT)
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), names)
    try:
        array = pa.array(column, from_pandas=True)
        if not (column.dtype == object and pa.types.is_temporal(array.type) and _mixes_times(column)):
            return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    # Objects of several types, which only their text has in common.
    codes, values = pd.factorize(pd.Series(column).map(str, na_action="ignore"))
    return text_column(codes, list(values))


def _mixes_times(column: pd.Series | NDArray[Any]) -> bool:
    """Arrow would give them all the first one's zone, or its lack of a time of day."""
    cells = column[pd.notna(column)]
    return len({(isinstance(cell, datetime.datetime), str(getattr(cell, "tzinfo", None))) for cell in cells}) > 1


def _plain(array: pa.Array, name: str, truths: tuple[str, str]) -> pa.Array:
    kind, types = array.type, pa.types
    if kind == pa.uuid():
        return pa.array([cell and str(uuid.UUID(bytes=cell)) for cell in array.storage.to_pylist()], _TEXT)
    if isinstance(kind, pa.BaseExtensionType):
        is_period = kind.extension_name == "pandas.period"
        return _plain(_arrow(array.to_pandas()) if is_period else array.storage, name, truths)
    if types.is_dictionary(kind):
        values = array.dictionary if types.is_decimal(kind.value_type) else _plain(array.dictionary, name, truths)
        return (values if types.is_temporal(kind.value_type) else values.cast(_TEXT)).take(array.indices)
    if types.is_boolean(kind):
        return pa.array(truths, _TEXT).take(array.cast(pa.int8()))
    if types.is_integer(kind):
        is_beyond = types.is_uint64(kind) and (pc.max(array).as_py() or 0) >= 2**63
        return array.cast(pa.float64() if is_beyond else pa.int64(), safe=False)
    if types.is_floating(kind) or types.is_null(kind):
        return array if types.is_float32(kind) else array.cast(pa.float64())
    if types.is_decimal(kind):
        # Arrow's direct cast is not always the nearest float.
        return array.cast(_TEXT).cast(pa.float64())
    if types.is_timestamp(kind):
        # The library applies the zone, from rules of its own and not the machine's.
        instants = pc.floor_temporal(array.cast(pa.timestamp(kind.unit)), unit="second").cast(pa.timestamp("s"))
        return instants.view(pa.timestamp("s", kind.tz))
    if types.is_date(kind):
        return array.cast(pa.date32(), safe=False)
    if types.is_duration(kind):
        return pc.divide(array.cast(pa.int64()).cast(pa.float64(), safe=False), _TICKS[kind.unit])
    if types.is_nested(kind):
        warn(f"left out the nested column {name}; make its parts columns of their own")
        return pa.nulls(len(array), pa.float64())
    if "binary" in str(kind):
        texts = [cell and cell.decode(errors="backslashreplace") for cell in array.to_pylist()]
        return pa.array(texts, _TEXT)
    return array.cast(_TEXT)
