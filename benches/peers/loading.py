"""Times `pandas.read_csv` against `seedscan inspect` on one generated CSV of decimals."""

import resource
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

COLUMNS = 30
REPEATS = 5


@dataclass(frozen=True)
class Loading:
    """Processor seconds, the least of several runs."""

    megabytes: float
    pandas_seconds: float
    seedscan_seconds: float

    @property
    def speedup(self) -> float:
        return self.pandas_seconds / self.seedscan_seconds


def write_decimals(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    table = np.column_stack([random.normal(0, 10, (rows, COLUMNS)), random.integers(0, 2, rows)])
    header = ",".join([*(f"x{column + 1}" for column in range(COLUMNS)), "label"])
    np.savetxt(path, table, fmt=["%.6f"] * COLUMNS + ["%d"], delimiter=",", header=header, comments="")


def processor_seconds() -> float:
    """Of this process and of its children that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def seconds_of(work: Callable[[], object]) -> float:
    start = processor_seconds()
    work()
    return processor_seconds() - start


def compare_loading(seedscan: Path, rows: int = 300_000) -> Loading:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "decimals.csv"
        write_decimals(path, rows)

        def inspect() -> None:
            subprocess.run([seedscan, "inspect", path], check=True, stdout=subprocess.DEVNULL)

        # Taking turns spreads any drift in the machine's speed over both.
        turns = [(seconds_of(lambda: pd.read_csv(path)), seconds_of(inspect)) for _ in range(REPEATS)]
        pandas_seconds, seedscan_seconds = map(min, zip(*turns, strict=True))
        return Loading(path.stat().st_size / 1e6, pandas_seconds, seedscan_seconds)
