"""seedscan, run and judged as the peers are."""

import hashlib
import io
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .figures import Figures, judge
from .loading import processor_seconds
from .sets import Outcome, TableSet, Task


@dataclass(frozen=True)
class Seedscan:
    program: Path

    def run(self, *arguments: object) -> str:
        command = [str(word) for word in (self.program, *arguments, "--threads", 1, "--quiet")]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        if ran.returncode != 0:
            raise RuntimeError(ran.stderr)
        return ran.stdout

    def build(self) -> str:
        """Names this build in the record, so that the runs of another are not taken for its own."""
        return hashlib.sha256(self.program.read_bytes()).hexdigest()[:8]

    def predictions(self, flags: str, train: Path, test: Path, seed: int, *shown: str) -> tuple[pd.DataFrame, float]:
        """The time covers the whole command, from reading the file to saving the model."""
        with tempfile.TemporaryDirectory() as folder:
            model, started = Path(folder) / "model.json", processor_seconds()
            self.run("scan", train, *flags.split(), "--seed", seed, "--split-seed", seed, "--model", model)
            seconds = processor_seconds() - started
            return pd.read_csv(io.StringIO(self.run("predict", model, test, *shown, "--copy", "label"))), seconds

    def learn(self, flags: str, table_set: TableSet, seed: int) -> Outcome:
        task = table_set.task()
        shown = ["--raw"] if task is Task.TWO_CLASSES else []
        table, seconds = self.predictions(flags, table_set.train, table_set.test, seed, *shown)
        answers = table[["predicted"]] if task is Task.NUMBERS else table.filter(regex="^score")
        return Outcome(
            task.error(table["label"], answers.rename(columns=lambda it: it.removeprefix("score_"))), seconds
        )

    def scan(self, flags: str, train: Path, test: Path, seed: int) -> Figures:
        scores, seconds = self.predictions(flags, train, test, seed, "--raw")
        return judge(scores["label"].to_numpy(dtype=np.float64), scores["score"].to_numpy(dtype=np.float64), seconds)
