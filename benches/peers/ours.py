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

    def save(self, flags: str, train: Path, seed: int, model: Path) -> float:
        """The time covers the whole command, from reading the file to saving the model."""
        started = processor_seconds()
        self.run("scan", train, *flags.split(), "--seed", seed, "--split-seed", seed, "--model", model)
        return processor_seconds() - started

    def predictions(self, model: Path, test: Path, *shown: str) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(self.run("predict", model, test, *shown, "--copy", "label")))

    def answers(self, task: Task, model: Path, test: Path) -> tuple[pd.Series, pd.DataFrame]:
        """The test labels, and what the model says of each row."""
        table = self.predictions(model, test, *(["--raw"] if task is Task.TWO_CLASSES else []))
        answers = table[["predicted"]] if task is Task.NUMBERS else table.filter(regex="^score")
        return table["label"], answers.rename(columns=lambda it: it.removeprefix("score_"))

    def error(self, model: Path, table_set: TableSet) -> float:
        task = table_set.task()
        return task.error(*self.answers(task, model, table_set.test))

    def learn(self, flags: str, table_set: TableSet, seed: int) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            seconds = self.save(flags, table_set.train, seed, model := Path(folder) / "model.json")
            return Outcome(self.error(model, table_set), seconds)

    def scan(self, flags: str, train: Path, test: Path, seed: int) -> Figures:
        with tempfile.TemporaryDirectory() as folder:
            seconds = self.save(flags, train, seed, model := Path(folder) / "model.json")
            scores = self.predictions(model, test, "--raw")
        return judge(scores["label"].to_numpy(dtype=np.float64), scores["score"].to_numpy(dtype=np.float64), seconds)
