"""Runs seedscan beside its peers on one core, and prints Markdown tables. Fails if a peer leads."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from .boosters import BOOSTERS
from .bootstrap import compare_resampled
from .distilling import compare_distilled
from .estimators import compare_estimators
from .explaining import compare_explaining
from .figures import Figures
from .flash import compare_flash
from .loading import compare_loading
from .ours import Seedscan
from .parquet import compare_parquet
from .predicting import compare_predicting
from .quality import Comparison
from .record import Record
from .sets import Outcome, find
from .shrinking import compare_rows, compare_sizes, draw_curves
from .stepping import compare_steps
from .tables import print_table
from .targets import Lead
from .tasks import compare_tasks


def speed(comparison: Comparison) -> list[Lead]:
    leads = [*compare_steps(), compare_predicting(comparison.seedscan)]
    loading = compare_loading(comparison.seedscan.program)
    rates = [f"{loading.megabytes / seconds:.0f}" for seconds in (loading.seedscan_seconds, loading.pandas_seconds)]
    print_table(["reading", "seedscan", "pandas", "our lead"], [["MB/s", *rates, f"{loading.speedup:.2f}"]])
    return [*leads, Lead("pandas in reading", loading.speedup)]


PARTS_OF_ANY_TASK = ["tasks", "bootstrap", "sizes", "flash", "distill", "rows", "curves", "explain", "python"]
# A part that compares seedscan with itself has no target.
PARTS: dict[str, Callable[[Comparison], list[Lead] | None]] = {
    "quality": Comparison.quality,
    "search": Comparison.search,
    "small": Comparison.small,
    "options": Comparison.options,
    "speed": speed,
    "parquet": lambda comparison: compare_parquet(comparison.seedscan.program),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/compare", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.train.csv.gz and NAME.test.csv.gz for each set")
    parser.add_argument("--parts", nargs="+", choices=[*PARTS_OF_ANY_TASK, *PARTS], default=["tasks", *PARTS])
    parser.add_argument(
        "--sets", nargs="+", default=[], help="for the parts of any task: names of sets, or of folders of them"
    )
    parser.add_argument("--peers", nargs="*", choices=BOOSTERS, default=["bagged-CatBoost"], help="for tasks")
    parser.add_argument("--flags", default="", help="for tasks: what to add to the scan")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument(
        "--core", type=int, default=min(os.sched_getaffinity(0)), help="the core that everything runs on"
    )
    parser.add_argument("--seedscan", type=Path, required=True)
    parser.add_argument("--record", type=Path, required=True, help="finished runs, which are not repeated")
    options = parser.parse_args()
    sets = find(options.folder, options.sets)
    if not sets:
        parser.error(f"{options.folder} has no such file as NAME.train.csv.gz")

    os.sched_setaffinity(0, {options.core})
    # The peers run at their defaults, and some say at every fit that they have not converged.
    warnings.simplefilter("ignore")
    seedscan = Seedscan(options.seedscan)
    comparison = Comparison(options.folder, options.seeds, seedscan, Record(options.record, Figures))
    leads = [lead for part in options.parts if part in PARTS for lead in PARTS[part](comparison) or []]
    record = Record(options.record.with_suffix(".tasks.jsonl"), Outcome)
    if "tasks" in options.parts:
        leads += compare_tasks(sets, options.peers, options.seeds, seedscan, record, options.flags)
    if "bootstrap" in options.parts:
        leads += compare_resampled(sets, options.seeds, seedscan)
    if "sizes" in options.parts:
        leads += compare_sizes(sets, seedscan, record)
    if "flash" in options.parts:
        leads += compare_flash(sets, seedscan, record)
    if "distill" in options.parts:
        leads += compare_distilled(sets)
    if "rows" in options.parts:
        leads += compare_rows(sets, seedscan)
    if "curves" in options.parts:
        draw_curves(sets, seedscan, options.record.with_name("frontier.png"))
    if "explain" in options.parts:
        leads += compare_explaining(sets, seedscan)
    if "python" in options.parts:
        leads += compare_estimators(sets, seedscan)
    print(*leads, sep="\n", file=sys.stderr)
    sys.exit(0 if all(lead.is_met for lead in leads) else 1)


if __name__ == "__main__":
    main()
