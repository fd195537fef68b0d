"""The time of one row through compiled C: an export, and LightGBM's trees as tl2cgen writes them."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tl2cgen
import treelite

# As tl2cgen compiles its own.
COMPILE = ["gcc", "-O3", "-std=gnu99"]
DRIVER = Path(__file__).with_suffix(".c")


def nanoseconds(source: Path, cells: pd.DataFrame, booster: Any, inputs: pd.DataFrame) -> tuple[float, float]:
    """Both get the same rows, already as numbers and codes, one at a time."""
    folder = source.parent
    tl2cgen.generate_c_code(treelite.frontend.from_lightgbm(booster), folder / "trees", params={})
    codes = inputs.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    codes.to_numpy(dtype=np.float64).tofile(folder / "numbers")
    (folder / "cells").write_text("".join(f"{cell}\n" for cell in cells.to_numpy().flat))
    sizes = [f"-DROWS={len(inputs)}", f"-DCOLUMNS={inputs.shape[1]}", f"-DINPUTS={cells.shape[1]}"]
    sources = [DRIVER, source, folder / "trees/main.c"]
    subprocess.run([*COMPILE, *sizes, "-I", folder / "trees", *sources, "-o", folder / "timer", "-lm"], check=True)
    ours, theirs = subprocess.run(folder / "timer", cwd=folder, capture_output=True, check=True).stdout.split()
    return float(ours), float(theirs)
