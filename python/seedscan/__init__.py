"""Small, reproducible neural models for tables, as scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._listener import SeedscanWarning
from ._native import VERSION as __version__

if TYPE_CHECKING:
    from ._classifier import SeedscanClassifier
    from ._distillation import distill
    from ._loading import load
    from ._regressor import SeedscanRegressor
    from ._results import Frontier, Report

__all__ = [
    "Frontier",
    "Report",
    "SeedscanClassifier",
    "SeedscanRegressor",
    "SeedscanWarning",
    "__version__",
    "distill",
    "load",
]

# Imported when they are first used, so that the command starts without scikit-learn and pandas.
_HOMES = {
    "Frontier": "._results",
    "Report": "._results",
    "SeedscanClassifier": "._classifier",
    "SeedscanRegressor": "._regressor",
    "distill": "._distillation",
    "load": "._loading",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
