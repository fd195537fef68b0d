"""Scoring a million rows, file to file: `seedscan predict` against pandas and scikit-learn. Needs GNU `time`."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .loading import seconds_of
from .ours import Seedscan
from .tables import print_table
from .targets import Lead

ROWS = 1_000_000
INPUTS = 16


def compare_predicting(seedscan: Seedscan) -> Lead:
    table = pd.DataFrame(np.random.default_rng(0).normal(0, 10, (ROWS, INPUTS)).round(4)).add_prefix("x")
    head = table[:20_000]
    labels = (head["x0"] * head["x1"] > 0).astype(int)
    with tempfile.TemporaryDirectory() as name:
        train, new, model, scores, peak = (Path(name) / file for file in ("t.csv", "n.csv", "m.json", "s.csv", "peak"))
        table.to_csv(new, index=False)
        head.assign(label=labels).to_csv(train, index=False)
        seedscan.run("train", train, "--epochs", 3, "--model", model)
        dims = json.loads(seedscan.run("inspect", model, "--json"))["networks"][0]["dims"]
        hidden = [int(width) for width in dims.split("x")[1:-1]]
        network = make_pipeline(StandardScaler(), MLPClassifier(hidden, max_iter=3)).fit(head.astype("float32"), labels)

        def theirs() -> None:
            score = network.predict_proba(pd.read_csv(new, dtype="float32"))[:, 1]
            pd.DataFrame({"score": score, "predicted": (score >= 0.5).astype(int)}).to_csv(scores, index=False)

        def ours() -> None:
            predict = [seedscan.program, "predict", model, new, "-o", scores, "--threads", "1"]
            subprocess.run([str(word) for word in ["time", "-f", "%M", "-o", peak, *predict]], check=True)

        turns = [(seconds_of(theirs), seconds_of(ours)) for _ in range(3)]
        their_seconds, our_seconds = map(min, zip(*turns, strict=True))
        row = [f"{our_seconds:.2f} s in {int(peak.read_text()) / 1024:.0f} MiB", f"{their_seconds:.2f} s"]
    header = ["a million rows", "seedscan", "pandas and scikit-learn", "our lead"]
    print_table(header, [[dims, *row, f"{their_seconds / our_seconds:.2f}"]])
    return Lead("pandas and scikit-learn in predicting", their_seconds / our_seconds)
