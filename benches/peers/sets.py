"""Tables of any task, and the one test error that each is judged by."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

SUFFIX = ".train.csv.gz"
MOST_WHOLE_CLASSES = 20


class Task(Enum):
    TWO_CLASSES = "two classes"
    CLASSES = "many classes"
    NUMBERS = "numbers"

    def error(self, truth: pd.Series, answers: pd.DataFrame) -> float:
        """1 - AUC, log loss or RMSE. The last column of `answers` is the score or the value; classes name theirs."""
        last = answers.iloc[:, -1].to_numpy()
        if self is Task.TWO_CLASSES:
            return 1 - float(roc_auc_score(truth, last))
        if self is Task.NUMBERS:
            return float(np.sqrt(np.mean((last - truth.to_numpy()) ** 2)))
        places = answers.columns.astype(str).get_indexer(pd.Index(truth.astype(str)))
        return float(-np.mean(np.log(answers.to_numpy()[np.arange(len(truth)), places].clip(1e-15))))


@dataclass(frozen=True)
class Outcome:
    error: float
    seconds: float


@dataclass(frozen=True)
class TableSet:
    name: str
    train: Path
    test: Path

    def task(self) -> Task:
        labels = pd.read_csv(self.train, usecols=["label"])["label"]
        if labels.nunique() == 2:
            return Task.TWO_CLASSES
        is_amount = pd.api.types.is_numeric_dtype(labels) and labels.nunique() > MOST_WHOLE_CLASSES
        return Task.NUMBERS if is_amount else Task.CLASSES


def find(folder: Path, wanted: list[str]) -> list[TableSet]:
    """Every set in the folder and below, or those whose name or folder is wanted."""
    sets = []
    for train in sorted(folder.rglob(f"*{SUFFIX}")):
        name = train.name.removesuffix(SUFFIX)
        if not wanted or name in wanted or train.parent.name in wanted:
            sets.append(TableSet(name, train, train.with_name(f"{name}.test.csv.gz")))
    return sets
