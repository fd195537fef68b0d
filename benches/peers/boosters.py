"""CatBoost and LightGBM on any task, with a table prepared as a practised user would."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import catboost
import lightgbm
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from .sets import Outcome, TableSet, Task

Fit = Callable[[Task, Any, Any, int], Any]


def prepared(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Text becomes categories, and a date its days since the first, month, day of the year, weekday and hour."""
    both = pd.concat([train, test], ignore_index=True)
    for name in list(both.select_dtypes(exclude="number")):
        text = both.pop(name).astype(str).fillna("")
        if text.str.match(r"\d{4}-\d\d-\d\d").mean() > 0.9:
            dates = pd.to_datetime(text, utc=True, errors="coerce")
            both[f"{name} days"] = (dates - dates.min()).dt.days
            for part in ("month", "dayofyear", "weekday", "hour"):
                both[f"{name} {part}"] = getattr(dates.dt, part)
        else:
            both[name] = text.astype("category")
    both.columns = pd.Index([f"column{place}" for place in range(both.shape[1])])
    return both[: len(train)], both[len(train) :]


def fit_lightgbm(task: Task, learned: Any, held_out: Any, seed: int) -> Any:
    kind = lightgbm.LGBMRegressor if task is Task.NUMBERS else lightgbm.LGBMClassifier
    trees = kind(learning_rate=0.05, n_estimators=2000, n_jobs=1, random_state=seed, verbose=-1)
    return trees.fit(
        learned[0], learned[1], eval_set=[held_out], callbacks=[lightgbm.early_stopping(50, verbose=False)]
    )


def fit_catboost(task: Task, learned: Any, held_out: Any, seed: int) -> Any:
    kind = catboost.CatBoostRegressor if task is Task.NUMBERS else catboost.CatBoostClassifier
    trees = kind(thread_count=1, random_seed=seed, verbose=False, allow_writing_files=False)
    categories = list(learned[0].select_dtypes("category"))
    return trees.fit(*learned, cat_features=categories, eval_set=held_out, early_stopping_rounds=100)


def parts(table_set: TableSet, seed: int) -> tuple[Task, Any, Any, Any]:
    """The inputs and labels to learn from, to choose on, and to be judged on."""
    train, test = pd.read_csv(table_set.train), pd.read_csv(table_set.test)
    task, labels, truth = table_set.task(), train.pop("label"), test.pop("label")
    train, test = prepared(train, test)
    strata = None if task is Task.NUMBERS else labels
    inputs, held_inputs, labels, held_labels = train_test_split(
        train, labels, test_size=0.2, stratify=strata, random_state=seed
    )
    return task, (inputs, labels), (held_inputs, held_labels), (test, truth)


def answers(task: Task, trees: Any, inputs: pd.DataFrame) -> pd.DataFrame:
    if task is Task.NUMBERS:
        return pd.DataFrame(trees.predict(inputs))
    return pd.DataFrame(trees.predict_proba(inputs), columns=trees.classes_)


def error(task: Task, trees: Any, inputs: pd.DataFrame, truth: pd.Series) -> float:
    return task.error(truth, answers(task, trees, inputs))


def run(fit: Fit, table_set: TableSet, seed: int) -> Outcome:
    """The time covers the fit alone."""
    task, learned, held_out, test = parts(table_set, seed)
    started = time.process_time()
    trees = fit(task, learned, held_out, seed)
    seconds = time.process_time() - started
    return Outcome(error(task, trees, *test), seconds)


def run_bagged(fit: Fit, table_set: TableSet, seed: int) -> Outcome:
    """The mean of five models, each of which stops on one of five folds."""
    task, learned, held_out, (test, truth) = parts(table_set, seed)
    inputs, labels = pd.concat([learned[0], held_out[0]]), pd.concat([learned[1], held_out[1]])
    folds = (KFold if task is Task.NUMBERS else StratifiedKFold)(5, shuffle=True, random_state=seed)
    started = time.process_time()
    models = [
        fit(task, (inputs.iloc[rest], labels.iloc[rest]), (inputs.iloc[fold], labels.iloc[fold]), seed)
        for rest, fold in folds.split(inputs, labels)
    ]
    seconds = time.process_time() - started
    mean = pd.concat([answers(task, trees, test) for trees in models]).groupby(level=0).mean()
    return Outcome(task.error(truth, mean), seconds)


BOOSTERS: dict[str, Callable[[TableSet, int], Outcome]] = {
    "bagged-CatBoost": partial(run_bagged, fit_catboost),
    "CatBoost": partial(run, fit_catboost),
    "LightGBM": partial(run, fit_lightgbm),
}
