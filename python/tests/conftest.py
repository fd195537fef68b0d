import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
QUICK = {"candidates": 2, "epochs": 6, "validation_fraction": 0.2}
QUICK_FLAGS = ["--candidates", 2, "--epochs", 6, "--validation-fraction", 0.2]


def read_csv(source):
    """To the last digit, which older pandas gives only if it is asked to."""
    is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    return pd.read_csv(source, **({"float_precision": "round_trip"} if is_old else {}))


def customers(rows=600, seed=0):
    """`churned`, `plan` and `spend` follow from the other columns."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.integers(18, 80, rows),
            "income": np.where(random.random(rows) < 0.1, np.nan, random.lognormal(10, 0.5, rows).round(2)),
            "noise": random.normal(size=rows).astype(np.float32),
            "town": random.choice(["Bern", "Chur", "Zürich", "a, b"], rows),
            "member": random.random(rows) < 0.4,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 10**8, rows), unit="s"),
        }
    )
    signal = (frame["age"] - 50) / 10 + (frame["town"] == "Chur") + random.normal(size=rows) * 0.5
    labels = {
        "churned": pd.Series(np.where(signal > 0.5, "gone", "stayed"), name="churned"),
        "plan": pd.Series(np.array(["basic", "=plus", "top|x"])[np.digitize(signal, [-0.7, 1])], name="plan"),
        "spend": pd.Series((100 + 20 * signal).round(2), name="spend"),
    }
    return frame, labels


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the installed command, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        program = [sys.executable, "-m", "seedscan", *map(str, arguments)]
        ran = subprocess.run(program, capture_output=True, text=True, timeout=120, check=False)
        assert ran.returncode == status, ran.stderr
        return ran

    return run
