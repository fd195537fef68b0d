import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from conftest import QUICK, customers
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_classifiers_train, check_estimator

from seedscan import SeedscanClassifier, SeedscanRegressor

WEIGHTS = {
    f"check_sample_weight_equivalence_on_{kind}_data": "repeated rows change the split and the batches"
    for kind in ("dense", "sparse")
}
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


def test_the_same_class_is_held_where_labels_are_encoded_or_else_the_fit_is_refused():
    frame, labels = customers()
    y = np.where(labels["churned"] == "gone", "fraud", "ok")
    alone = SeedscanClassifier(fpr=0.05, **QUICK).fit(frame, y)
    for positive in (None, "fraud"):
        estimator = SeedscanClassifier(fpr=0.05, positive=positive, **QUICK)
        with pytest.raises(ValueError, match="Give positive=0 for the label that sorts first"):
            VotingClassifier([("only", estimator)]).fit(frame, y)
        with pytest.raises(ValueError, match="Give positive=0"):
            cross_val_predict(estimator, frame, y, cv=2, method="predict_proba")
    by_place = SeedscanClassifier(fpr=0.05, positive=0, **QUICK)
    assert clone(by_place).fit(frame, y).positive_ == alone.positive_ == "fraud"
    assert (VotingClassifier([("only", by_place)]).fit(frame, y).predict(frame) == alone.predict(frame)).all()


def test_a_weight_may_be_boolean_or_one_for_all():
    frame, labels = customers()
    mask = frame["age"] % 4 > 0
    for given, plain in [(mask, mask * 1.0), (2.5, np.full(600, 2.5))]:
        ours, theirs = (SeedscanRegressor(**QUICK).fit(frame, labels["spend"], it) for it in (given, plain))
        assert ours.ranking_.equals(theirs.ranking_)


def test_a_class_of_zero_weight_stays_and_is_never_predicted():
    frame, _ = customers()
    y = np.digitize(frame["age"], [35, 50, 65]) * 10
    model = SeedscanClassifier(**QUICK).fit(frame, y, y != 10)
    scores = model.predict_proba(frame)
    assert list(model.classes_) == [0, 10, 20, 30] and (scores[:, 1] == 0).all()
    assert np.allclose(scores.sum(axis=1), 1) and (model.classes_[scores.argmax(axis=1)] == model.predict(frame)).all()
    assert (model.predict(frame) == y)[y != 10].mean() > 0.7


def test_the_names_of_features_are_as_given():
    frame, labels = customers()
    frame = frame.rename(columns={"age": " age ", "noise": ""})
    model = SeedscanRegressor(**QUICK).fit(frame, labels["spend"])
    assert list(model.feature_names_in_) == list(frame.columns)
    assert (model.predict(frame[model.feature_names_in_]) == model.predict(frame)).all()


def test_labels_that_a_file_would_join_stay_apart_in_every_method():
    frame, labels = customers()
    y = np.where(labels["churned"] == "gone", "A", "a")
    model = SeedscanClassifier(positive="a", **QUICK).fit(frame[:400], y[:400], test_set=(frame[400:], y[400:]))
    assert model.positive_ == "a" and model.evaluate(frame[400:], y[400:])["auc"][0] > 0.9
