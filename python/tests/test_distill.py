import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import QUICK, customers
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, RidgeClassifier

import seedscan


class Formula:
    """A teacher that disagrees with the labels, and checks the rows that it is given."""

    def __init__(self, frame):
        self.frame, self.rows = frame, 0

    def predict(self, X):
        assert X.dtypes.equals(self.frame.dtypes)
        assert set(X["town"]) <= set(self.frame["town"])
        self.rows += len(X)
        return 100 - X["age"] / 2 + 15 * X["member"]


def test_the_student_follows_the_teacher_and_not_the_labels():
    frame, labels = customers()
    frame = frame.astype({"town": "category"}).set_axis(frame.index[::-1])
    teacher, fresh = Formula(frame), customers(seed=1)[0].astype({"town": "category"})
    student = seedscan.distill(teacher, frame, labels["spend"], 150, **QUICK)
    assert student.model_weights_ <= 150
    assert teacher.rows > 100 * len(frame)
    assert np.abs(student.predict(fresh) - teacher.predict(fresh)).mean() < 0.5


@pytest.mark.parametrize("label", ["churned", "plan"])
def test_classes_keep_their_places(label, tmp_path):
    frame, labels = customers()
    frame = frame[["age", "income", "member"]]
    teacher = HistGradientBoostingClassifier(max_iter=30, max_depth=2).fit(frame, labels[label])
    student = seedscan.distill(teacher, pl.from_pandas(frame), labels[label], max_bytes=300, bits=8, **QUICK)
    assert list(student.classes_) == list(teacher.classes_)
    assert np.abs(student.predict_proba(frame) - teacher.predict_proba(frame)).mean() < 0.04
    student.export(tmp_path / "small.h")
    assert "An integer model" in (tmp_path / "small.h").read_text()


@pytest.mark.parametrize("kind", [np.asarray, sparse.csc_matrix])
def test_a_teacher_with_only_margins_takes_a_matrix(kind):
    X = np.random.default_rng(0).normal(size=(400, 3))
    teacher = RidgeClassifier().fit(X, y := X[:, 0] > X[:, 1])
    student = seedscan.distill(teacher, kind(X), y, 60, **QUICK)
    assert np.corrcoef(student.predict_proba(X)[:, 1], teacher.decision_function(X))[0, 1] > 0.98


def test_what_cannot_be_distilled_says_why():
    X = pd.DataFrame({"x": np.random.default_rng(0).normal(size=200)})
    y, teacher = X["x"] + 1, LinearRegression()
    with pytest.raises(NotFittedError):
        seedscan.distill(teacher, X, y, 50)
    teacher.fit(X, y)
    with pytest.raises(ValueError, match="max_weights or max_bytes"):
        seedscan.distill(teacher, X, y)
    with pytest.raises(ValueError, match="fresh rows"):
        seedscan.distill(teacher, X, y, 50, coverage=0.9)
    with pytest.raises(ValueError, match=r"no class '[ab]'"):
        seedscan.distill(RidgeClassifier().fit(X, y > 1), X, np.where(y > 1, "a", "b"), 50, **QUICK)
    teacher.predict = lambda rows: np.full(len(rows), np.nan)
    with pytest.raises(ValueError, match="no prediction"):
        seedscan.distill(teacher, X, y, 50, **QUICK)
    teacher.predict = lambda rows: [0, 1 / (len(rows) < 3)]
    with pytest.raises(ZeroDivisionError):
        seedscan.distill(teacher, X, y, 50, **QUICK)
