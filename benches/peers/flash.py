"""Integer students beside trees that fit the same flash of a Cortex-M0. Needs `arm-none-eabi-gcc`."""

import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from . import boosters
from .ours import Seedscan
from .record import Record
from .sets import Outcome, TableSet, Task
from .shrinking import small_lightgbm
from .tables import print_table
from .targets import Lead

BUDGETS = [2048, 8192, 32768]
TARGET = 0.85
# Room for the code of an integer export. Each is then linked, to check that it fits.
OUR_CODE = 1000
LINK = "-mcpu=cortex-m0 -mthumb -std=c99 -Os -ffreestanding -nostdlib -Wl,-eseedscan_predict"
# Trees are counted in emlearn's tables, and their code is free: a node, a float leaf, and a class's share in a leaf.
NODE, LEAF, SHARE = 8, 4, 1
TREES = [1, 3, 10, 30]


def linked_bytes(source: Path) -> int:
    program = source.with_suffix(".elf")
    subprocess.run(["arm-none-eabi-gcc", *LINK.split(), source, "-o", program], check=True)
    sizes = subprocess.run(["arm-none-eabi-size", program], capture_output=True, text=True, check=True).stdout
    return sum(int(size) for size in sizes.splitlines()[1].split()[:2])


def small_forest(table_set: TableSet, budget: int) -> Outcome:
    """The random forest that is best on held-out rows."""
    task, learned, held_out, test = boosters.parts(table_set, 0)

    def coded(inputs: pd.DataFrame, labels: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
        return inputs.apply(lambda column: column.cat.codes if column.dtype == "category" else column), labels

    kind = RandomForestRegressor if task is Task.NUMBERS else RandomForestClassifier
    leaf = LEAF if task is Task.NUMBERS else SHARE * learned[1].nunique()
    forests: list[Any] = [
        kind(trees, max_leaf_nodes=leaves, bootstrap=trees > 1, max_features=0.5 if trees > 1 else None, random_state=0)
        for trees in TREES
        if (leaves := budget // (trees * (NODE + leaf))) > 1
    ]
    best = min(forests, key=lambda it: boosters.error(task, it.fit(*coded(*learned)), *coded(*held_out)))
    return Outcome(boosters.error(task, best, *coded(*test)), 0)


def boosted(table_set: TableSet, budget: int) -> Outcome:
    return Outcome(small_lightgbm(table_set, 2 * budget // (NODE + LEAF))[2], 0)


def ratios(seedscan: Seedscan, record: Record[Outcome], table_set: TableSet, folder: Path) -> list[float]:
    teacher, student, source = (folder / name for name in ("teacher.json", "student.json", "student.c"))
    scan = cache(partial(seedscan.run, "scan", table_set.train, "--model", teacher))

    def ours(budget: int) -> Outcome:
        scan()
        seedscan.run(
            "shrink", teacher, table_set.train, "--bits=8", f"--max-bytes={budget - OUR_CODE}", "--model", student
        )
        seedscan.run("export", student, "-o", source)
        if (size := linked_bytes(source)) > budget:
            raise RuntimeError(f"the student of {table_set.name} takes {size} of {budget} bytes")
        return Outcome(seedscan.error(student, table_set), 0)

    def ratio(budget: int) -> float:
        own = record.get(f"seedscan {seedscan.build()} in {budget} bytes", table_set.name, 0, partial(ours, budget))
        return own.error / min(
            record.get(f"{name} in {budget} bytes", table_set.name, 0, partial(peer, table_set, budget)).error
            for name, peer in [("LightGBM", boosted), ("forest", small_forest)]
        )

    return [ratio(budget) for budget in BUDGETS]


def compare_flash(sets: list[TableSet], seedscan: Seedscan, record: Record[Outcome]) -> list[Lead]:
    runs = {}
    for table_set in sets:
        with tempfile.TemporaryDirectory() as folder:
            runs[table_set.name] = ratios(seedscan, record, table_set, Path(folder))
    runs["median"] = medians = [median(column) for column in zip(*runs.values(), strict=True)]
    rows = [[name, *(f"{ratio:.3f}" for ratio in row)] for name, row in runs.items()]
    print_table(["error ÷ the better peer's", *(f"{budget} bytes" for budget in BUDGETS)], rows)
    return [
        Lead(f"{TARGET} of the trees' error in {budget} bytes", TARGET / ratio)
        for budget, ratio in zip(BUDGETS, medians, strict=True)
    ]
