"""What estimators give back, besides arrays and frames."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from . import _native

Fitted = TypeVar("Fitted")


@dataclass(frozen=True)
class Report:
    """One offline page. A notebook shows it."""

    html: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page to a file."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # In a frame, so that the page's style and the notebook's stay apart.
        return f'<iframe sandbox srcdoc="{html.escape(self.html)}" style="width:100%;height:48rem;border:0"></iframe>'


@dataclass(frozen=True, eq=False)
class Frontier(Generic[Fitted]):
    """Small models of one teacher, the smallest first."""

    #: Fitted estimators.
    models: list[Fitted]
    #: The size and the metrics of each.
    table: pd.DataFrame
    #: The curve of error against size.
    report: Report


class Scan:
    """What is left of a scan. It holds the samples, so that importances cost nothing until they are asked for."""

    def __init__(self, found: _native.Found) -> None:
        self._found = found

    @cached_property
    def importances(self) -> list[float]:
        return self._found.importances()

    @cached_property
    def report(self) -> str:
        return self._found.report()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle has the results, and never the samples."""
        return {"importances": self.importances, "report": self.report}
