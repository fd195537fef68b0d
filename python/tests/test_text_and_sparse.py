from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import QUICK, QUICK_FLAGS
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from seedscan import SeedscanClassifier, load

pytestmark = pytest.mark.filterwarnings("ignore::seedscan.SeedscanWarning")


def test_a_column_of_text_gives_the_model_of_the_command(command):
    words = np.random.default_rng(0).choice(["superb", "awful", "kettle", "parcel", "crème", "很好", "lid"], (500, 6))
    frame = pd.DataFrame({"review": [" ".join(row) for row in words]})
    labels = pd.Series(np.where((words == "superb").any(axis=1), "yes", "no"), name="label")
    frame.join(labels).to_csv("train.csv", index=False)
    command("scan", "train.csv", *QUICK_FLAGS, "--model", "theirs.json")
    model = SeedscanClassifier(**QUICK).fit(frame, labels)
    model.save("ours.json")
    assert Path("ours.json").read_bytes() == Path("theirs.json").read_bytes()
    assert list(model.predict(pd.DataFrame({"review": ["a SUPERB lid", "awful kettle"]}))) == ["yes", "no"]
    assert model.terms(frame, labels).set_index("term")["effect"]["superb"] > 1


def wide(rows, columns):
    random = np.random.default_rng(0)
    places = np.column_stack([random.integers(0, 20, rows), random.integers(20, columns, (rows, 5))])
    cells = (np.full(places.size, 0.5), (np.repeat(np.arange(rows), 6), places.ravel()))
    return sparse.coo_matrix(cells, shape=(rows, columns)), (places[:, 0] < 10).astype(int)


def test_a_sparse_matrix_is_never_made_dense():
    # As dense doubles it would take 8 TB.
    X, y = wide(1_000, 10**9)
    model = SeedscanClassifier(**QUICK).fit(X, y)
    assert model.n_features_in_ == 10**9 and model.score(X.tocsr(), y) > 0.98
    with pytest.raises(ValueError, match="expecting 1000000000 features"):
        model.predict(wide(10, 600)[0])


@pytest.mark.parametrize("zero_based", [True, False])
def test_a_sparse_matrix_scores_as_its_libsvm_file(command, zero_based):
    X, y = wide(600, 2_000)
    dump_svmlight_file(X, y, "train.svm", zero_based=zero_based)
    command("scan", "train.svm", *QUICK_FLAGS, "--model", "theirs.json")
    model = SeedscanClassifier(**QUICK).fit(X, y)
    for scores in [load("theirs.json").predict_proba(X), model.predict_proba(X.toarray())]:
        np.testing.assert_array_equal(scores, model.predict_proba(X))


def test_a_narrow_sparse_matrix_is_read_as_a_dense_one():
    X, y = wide(300, 40)
    ours, dense = (SeedscanClassifier(**QUICK).fit(it, y).predict_proba(X) for it in (X, X.toarray()))
    np.testing.assert_array_equal(ours, dense)
