"""`seedscan.distill` of CatBoost, beside its teacher."""

from statistics import median

import pandas as pd

from . import boosters
from .sets import TableSet
from .tables import print_table
from .targets import Lead

WEIGHTS = 5000
TARGET = 1.03


def compare_distilled(sets: list[TableSet]) -> list[Lead]:
    # Only this part and that of the estimators need the package.
    import seedscan

    errors = {}
    for table_set in sets:
        task, learned, held_out, test = boosters.parts(table_set, 0)
        teacher = boosters.fit_catboost(task, learned, held_out, 0)
        inputs, labels = (pd.concat(part) for part in zip(learned, held_out, strict=True))
        student = seedscan.distill(teacher, inputs, labels, WEIGHTS, n_jobs=1)
        errors[table_set.name] = [boosters.error(task, model, *test) for model in (student, teacher)]
    rows = [[name, f"{ours:.4g}", f"{theirs:.4g}", f"{ours / theirs:.3f}"] for name, (ours, theirs) in errors.items()]
    print_table(["test error", "student", "CatBoost", "ratio"], rows)
    return [
        Lead(f"{TARGET} of the teacher's error", TARGET / median(ours / theirs for ours, theirs in errors.values()))
    ]
