"""The peers' classifiers. Each learns from a training file and scores a test file."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import optuna
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from .figures import Figures, Vector, judge

SEARCH_SECONDS = 60
Fit = Callable[[Vector, Vector, int], Any]


def default_mlp(inputs: Vector, labels: Vector, seed: int) -> Any:
    return MLPClassifier(random_state=seed).fit(inputs, labels)


def hold_out_a_fifth(inputs: Vector, labels: Vector, seed: int) -> Any:
    return train_test_split(inputs, labels, test_size=0.2, stratify=labels, random_state=seed)


def searched_mlp(inputs: Vector, labels: Vector, seed: int) -> Any:
    train_x, held_x, train_y, held_y = hold_out_a_fifth(inputs, labels, seed)
    networks: dict[int, Any] = {}

    def held_out_auc(trial: optuna.Trial) -> float:
        depth = trial.suggest_int("layers", 1, 3)
        networks[trial.number] = network = MLPClassifier(
            hidden_layer_sizes=[trial.suggest_int(f"width{layer}", 8, 256, log=True) for layer in range(depth)],
            activation=trial.suggest_categorical("activation", ["relu", "tanh"]),
            learning_rate_init=trial.suggest_float("rate", 3e-4, 3e-2, log=True),
            alpha=trial.suggest_float("alpha", 1e-6, 0.1, log=True),
            early_stopping=True,
            random_state=seed,
        ).fit(train_x, train_y)
        return float(roc_auc_score(held_y, network.predict_proba(held_x)[:, 1]))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    # Processor time, so that a busy machine cannot shorten the search.
    deadline = time.process_time() + SEARCH_SECONDS
    while time.process_time() < deadline:
        study.optimize(held_out_auc, n_trials=1)
    return networks[study.best_trial.number]


def boosted_trees(inputs: Vector, labels: Vector, seed: int) -> Any:
    train_x, held_x, train_y, held_y = hold_out_a_fifth(inputs, labels, seed)
    trees = lightgbm.LGBMClassifier(learning_rate=0.05, n_estimators=2000, n_jobs=1, random_state=seed, verbose=-1)
    return trees.fit(
        train_x, train_y, eval_set=[(held_x, held_y)], callbacks=[lightgbm.early_stopping(50, verbose=False)]
    )


RIVALS: dict[str, Fit] = {"scikit-learn MLP": default_mlp, "Optuna, 60 s": searched_mlp, "LightGBM": boosted_trees}


def run(fit: Fit, train_file: Path, test_file: Path, seed: int) -> Figures:
    train, test = pd.read_csv(train_file), pd.read_csv(test_file)
    train_y, test_y = (table.pop("label").to_numpy(dtype=np.float64) for table in (train, test))
    numbers = list(train.select_dtypes("number").columns)
    words = [name for name in train.columns if name not in numbers]
    encoder = ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
            ("words", OneHotEncoder(handle_unknown="ignore", sparse_output=False), words),
        ]
    )
    train_x, test_x = encoder.fit_transform(train), encoder.transform(test)
    started = time.process_time()
    classifier = fit(train_x, train_y, seed)
    seconds = time.process_time() - started
    return judge(test_y, classifier.predict_proba(test_x)[:, 1], seconds)
