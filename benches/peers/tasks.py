"""The default scan beside the boosting libraries, on tables of every task."""

from collections.abc import Callable
from functools import partial
from statistics import mean, median

from . import boosters
from .ours import Seedscan
from .record import Record
from .sets import Outcome, TableSet, Task
from .tables import print_table
from .targets import Lead


def compare_tasks(
    sets: list[TableSet], peers: list[str], seeds: int, seedscan: Seedscan, record: Record[Outcome], flags: str
) -> list[Lead]:
    def outcome(name: str, method: Callable[[TableSet, int], Outcome], table_set: TableSet) -> Outcome:
        runs = [record.get(name, table_set.name, seed, partial(method, table_set, seed)) for seed in range(seeds)]
        return Outcome(mean(run.error for run in runs), mean(run.seconds for run in runs))

    leads = []
    for task in Task:
        chosen = [table_set for table_set in sets if table_set.task() is task]
        if not chosen:
            continue
        ours = [outcome(f"seedscan {seedscan.build()} {flags}", partial(seedscan.learn, flags), it) for it in chosen]
        theirs = {peer: [outcome(peer, boosters.BOOSTERS[peer], it) for it in chosen] for peer in peers}
        columns = zip(chosen, ours, *theirs.values(), strict=True)
        rows = [[it.name, *(f"{run.error:.4g} ({run.seconds:.1f})" for run in runs)] for it, *runs in columns]
        for peer, runs in theirs.items():
            ratio = median(our.error / their.error for our, their in zip(ours, runs, strict=True))
            time = sum(run.seconds for run in ours) / sum(run.seconds for run in runs)
            rows.append([f"÷ {peer}: median error (summed time)", f"{ratio:.3f} ({time:.2f})", *[""] * len(peers)])
            leads.append(Lead(f"{peer} on {task.value}", 1 / ratio))
        print_table([f"{task.value}: error (seconds)", "seedscan", *peers], rows)
    return leads
