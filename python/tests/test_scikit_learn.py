import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from conftest import QUICK, customers
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_classifiers_train, check_estimator

from seedscan import SeedscanClassifier, SeedscanRegressor

WEIGHTS = {"check_sample_weight_equivalence_on_dense_data": "repeated rows change the split and the batches"}
CUTOFF = {"check_classifiers_train": "two classes are told apart by the chosen cutoff, and not at 0.5"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "excused"), [(SeedscanClassifier(), WEIGHTS | CUTOFF), (SeedscanRegressor(), WEIGHTS)]
)
def test_the_estimator_checks(estimator, excused):
    results = check_estimator(estimator, expected_failed_checks=excused)
    assert {result["check_name"] for result in results if result["status"] == "xfail"} == set(excused)


@dataclass(kw_only=True, repr=False, eq=False)
class AtOneHalf(SeedscanClassifier):
    def fit(self, X, y):
        self.cutoff = 0.5 if len(np.unique(y)) == 2 else None
        return super().fit(X, y)


@pytest.mark.filterwarnings("ignore")
def test_the_cutoff_is_all_that_fails_the_check_of_training():
    check_classifiers_train("AtOneHalf", AtOneHalf())


def test_in_a_pipeline_under_cross_validation():
    frame, labels = customers()
    scale = make_column_transformer((StandardScaler(), ["age"]), remainder="passthrough").set_output(transform="pandas")
    scores = cross_val_score(
        make_pipeline(scale, SeedscanClassifier(**QUICK)), frame, labels["churned"], scoring="roc_auc", cv=3
    )
    assert scores.min() > 0.9


def test_a_search_in_two_processes_gives_the_scores_of_one():
    frame, labels = customers()
    searches = [
        GridSearchCV(SeedscanRegressor(**QUICK), {"width": [4, (16, 32)]}, cv=2, n_jobs=jobs).fit(
            frame, labels["spend"]
        )
        for jobs in (1, 2)
    ]
    assert list(searches[0].cv_results_["mean_test_score"]) == list(searches[1].cv_results_["mean_test_score"])
    assert searches[1].best_score_ > 0.7


def test_a_pickle_has_everything_and_a_clone_only_the_parameters():
    frame, labels = customers()
    model = SeedscanClassifier(fpr=0.1, **QUICK).fit(frame, labels["churned"])
    again = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(model))))
    assert (again.predict_proba(frame) == model.predict_proba(frame)).all()
    assert (again.feature_importances_ == model.feature_importances_).all()
    assert again.report() == model.report() and again.ranking_.equals(model.ranking_)
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        clone(model).predict(frame)
