"""Reading ten million rows from Parquet, against the same rows as CSV."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from .loading import processor_seconds
from .tables import print_table
from .targets import Lead

GROUP_ROWS, COLUMNS, REPEATS = 1 << 20, 12, 3
#: As little as can be done with the rows that are kept.
SCAN = ["--max-samples", "100k", "--candidates", "1", "--epochs", "1", "--dims", f"{COLUMNS}x4x1", "--bins", "0"]

Maker = Callable[[np.random.Generator, int], pa.Array]


def doubles(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(random.normal(0, 10, rows))


def singles(random: np.random.Generator, rows: int) -> pa.Array:
    return doubles(random, rows).cast(pa.float32())


def prices(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(random.lognormal(3, 1, rows).round(2), mask=random.random(rows) < 0.05)


def counts(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(random.integers(0, 500, rows))


def words(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array([f"town{number}" for number in range(40)]).take(random.integers(0, 40, rows))


def times(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(random.integers(1_600_000_000, 1_700_000_000, rows), pa.timestamp("s"))


TABLES: dict[str, list[Maker]] = {
    "doubles": [doubles] * COLUMNS,
    "singles": [singles] * COLUMNS,
    "six places": [lambda random, rows: pa.array(random.normal(0, 10, rows).round(6))] * COLUMNS,
    "short numbers": [prices, counts] * (COLUMNS // 2),
    "words": [words] * COLUMNS,
    "mixed": [doubles, prices, counts] * 3 + [words, words, times],
}


def write(makers: list[Maker], groups: int, stem: Path) -> None:
    random = np.random.default_rng(0)
    columns = {f"x{place}": make(random, GROUP_ROWS) for place, make in enumerate(makers)}
    table = pa.concat_tables([pa.table(columns | {"label": random.integers(0, 2, GROUP_ROWS)})] * groups)
    pyarrow.parquet.write_table(table, stem.with_suffix(".parquet"))
    pyarrow.csv.write_csv(table, stem.with_suffix(".csv"), pyarrow.csv.WriteOptions(quoting_style="none"))


def scan(program: Path, file: Path) -> tuple[float, float, float]:
    """Seconds on the clock and on processors, and the peak memory in megabytes."""
    started, used, peak = time.perf_counter(), processor_seconds(), 0.0
    command = [str(word) for word in (program, "scan", file, *SCAN, "--threads", 1)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
        # Parquet is decoded on a second thread.
        os.sched_setaffinity(child.pid, os.sched_getaffinity(os.getppid()))
        # The peak that the kernel reports at the end would include this process's own.
        while child.poll() is None:
            time.sleep(0.02)
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
            peak = int(found[1]) / 1e3 if found else peak
        if child.returncode != 0:
            raise RuntimeError(child.communicate()[1])
    return time.perf_counter() - started, processor_seconds() - used, peak


def compare_parquet(program: Path) -> list[Lead]:
    rows, leads = [], []
    for name, makers in TABLES.items():
        with tempfile.TemporaryDirectory() as folder:
            write(makers, 1, few := Path(folder) / "few")
            write(makers, 10, many := Path(folder) / "many")
            files = [many.with_suffix(".csv"), many.with_suffix(".parquet"), few.with_suffix(".parquet")]
            turns = [[scan(program, file) for file in files] for _ in range(REPEATS)]
        text, binary, small = map(min, zip(*turns, strict=True))
        figures = [text[0], binary[0], text[0] / binary[0], text[1] / binary[1], small[2], binary[2]]
        rows.append([name, *(f"{figure:.1f}" for figure in figures)])
        leads.append(Lead(f"twice the speed of CSV, with {name}", text[0] / binary[0] / 2))
    header = ["columns", "CSV, s", "Parquet, s", "ratio", "in processor time", "MB, a million rows", "MB, ten million"]
    print_table(header, rows)
    return leads
