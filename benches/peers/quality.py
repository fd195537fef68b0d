"""The tables that compare test figures."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

import pandas as pd

from . import rivals
from .figures import Figures
from .ours import Seedscan
from .record import Record
from .tables import print_table
from .targets import Lead

Method = Callable[[Path, Path, int], Figures]
# For each set, the figures of each seed.
Results = dict[str, list[Figures]]

MEASURES: dict[str, tuple[Callable[[Figures], float], int]] = {
    "equal error rate, %": (lambda figures: 100 * figures.eer, 2),
    "AUC": (lambda figures: figures.auc, 4),
    "FNR at an FPR of 1%, %": (lambda figures: 100 * figures.fnr_at_one_percent, 1),
    "processor seconds": (lambda figures: figures.seconds, 1),
}
EQUAL_ERROR_RATE = next(iter(MEASURES))


@dataclass(frozen=True)
class Comparison:
    folder: Path
    seeds: int
    seedscan: Seedscan
    record: Record[Figures]

    def results(self, name: str, method: Method) -> Results:
        def run(data_set: str, seed: int) -> Figures:
            train, test = (self.folder / f"{data_set}.{side}.csv.gz" for side in ("train", "test"))
            return self.record.get(name, data_set, seed, partial(method, train, test, seed))

        sets = sorted(path.name.removesuffix(".train.csv.gz") for path in self.folder.glob("*.train.csv.gz"))
        return {data_set: [run(data_set, seed) for seed in range(self.seeds)] for data_set in sets}

    def scans(self, flags: str = "") -> Results:
        return self.results(f"seedscan {self.seedscan.build()} {flags}", partial(self.seedscan.scan, flags))

    def quality(self) -> list[Lead]:
        peers = {name: self.results(name, partial(rivals.run, fit)) for name, fit in rivals.RIVALS.items()}
        methods = {"seedscan": self.scans(), "its top row": self.scans("--ensemble 1"), **peers}
        print_by_set(methods)
        print_means({**methods, "seedscan --fpr 0.01": self.scans("--fpr 0.01")})
        ours = mean_error(methods["seedscan"])
        return [Lead(f"{name} in equal error rate", mean_error(results) / ours) for name, results in peers.items()]

    def search(self) -> None:
        methods = {"100 candidates": self.scans(), "1,000 candidates": self.scans("--candidates 1000")}
        print_by_set(methods)
        print_means(methods)

    def options(self) -> None:
        flags = ["--balance", "--focus 0.5", "--density 0.3", "--bins 0"]
        methods = {"default": self.scans(), **{f"`{flag}`": self.scans(flag) for flag in flags}}
        print_by_set(methods)
        print_means(methods)

    def small(self) -> None:
        scans = {
            f"`{flags}`": partial(self.seedscan.scan, flags) for flags in ("--folds 5", "--validation-fraction 0.2")
        }
        methods = {f"{name} {self.seedscan.build()}": (name, method) for name, method in scans.items()}
        methods["LightGBM"] = ("LightGBM", partial(rivals.run, rivals.boosted_trees))
        print_means(
            {
                f"{rows:,} rows, {name}": self.results(f"{key} on {rows} rows", partial(on_cut, method, rows))
                for rows in (300, 1000)
                for key, (name, method) in methods.items()
            }
        )


def on_cut(method: Method, rows: int, train: Path, test: Path, seed: int) -> Figures:
    """Trains on a random cut of the training file that has both classes in their shares."""
    table = pd.read_csv(train, dtype=str, keep_default_na=False)
    with tempfile.TemporaryDirectory() as folder:
        cut = Path(folder) / "cut.csv"
        table.groupby("label").sample(frac=rows / len(table), random_state=seed).sort_index().to_csv(cut, index=False)
        return method(cut, test, seed)


def mean_error(results: Results) -> float:
    return mean(figures.eer for runs in results.values() for figures in runs)


def cell(measure: str, sets: Iterable[Sequence[Figures]]) -> str:
    """The mean over sets and seeds, and half the range of that mean over the seeds."""
    value, places = MEASURES[measure]
    by_seed = [mean(map(value, runs)) for runs in zip(*sets, strict=True)]
    spread = f" ±{(max(by_seed) - min(by_seed)) / 2:.{places}f}" if len(by_seed) > 1 else ""
    return f"{mean(by_seed):.{places}f}{spread}"


def print_by_set(methods: dict[str, Results]) -> None:
    sets = next(iter(methods.values()))
    rows = [[name, *(cell(EQUAL_ERROR_RATE, [results[name]]) for results in methods.values())] for name in sets]
    print_table([EQUAL_ERROR_RATE, *methods], rows)


def print_means(methods: dict[str, Results]) -> None:
    rows = [[name, *(cell(measure, results.values()) for measure in MEASURES)] for name, results in methods.items()]
    print_table(["mean of the sets", *MEASURES], rows)
