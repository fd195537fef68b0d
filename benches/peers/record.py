"""Keeps each finished run on disk, so that an hour-long comparison can be resumed."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Generic, TypeVar

from .figures import Figures
from .sets import Outcome

Run = TypeVar("Run", Figures, Outcome)


class Record(Generic[Run]):
    def __init__(self, path: Path, kind: type[Run]) -> None:
        self.path = path
        lines = path.read_text().splitlines() if path.exists() else []
        self.runs: dict[str, Run] = {run["name"]: kind(**run["figures"]) for run in map(json.loads, lines)}

    def get(self, method: str, data_set: str, seed: int, run: Callable[[], Run]) -> Run:
        name = f"{method} | {data_set} | {seed}"
        if name not in self.runs:
            self.runs[name] = run()
            print(name, self.runs[name], file=sys.stderr)
            with self.path.open("a") as file:
                print(json.dumps({"name": name, "figures": asdict(self.runs[name])}), file=file)
        return self.runs[name]
