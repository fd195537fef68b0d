import numpy as np
import pandas as pd
import pytest
from conftest import QUICK

from seedscan import SeedscanClassifier, SeedscanRegressor

pytestmark = pytest.mark.filterwarnings("ignore::seedscan.SeedscanWarning")


def policies():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(0.1, 2, (1500, 3)), columns=["a", "b", "years"])
    return frame, random.gamma(4, frame["years"] * (2 + np.sin(4 * frame["a"]) + frame["b"]))


@pytest.mark.parametrize("named", [True, False])
def test_constraints_and_exposure_go_by_name_or_position(named):
    frame, costs = policies()
    given = (lambda it: it) if named else pd.DataFrame.to_numpy
    columns = {"decreasing": ["a"], "exposure": "years"} if named else {"decreasing": [0], "exposure": 2}
    model = SeedscanRegressor(loss="gamma", **columns, **QUICK).fit(given(frame), costs)
    sweep = pd.DataFrame({"a": np.linspace(-5, 5, 99), "b": 1.0, "years": 1.0})
    predicted = model.predict(given(sweep))
    assert (np.diff(predicted) <= 0).all()
    np.testing.assert_allclose(model.predict(given(sweep.assign(years=7.0))), 7 * predicted, rtol=1e-5)


def test_quantiles_come_beside_intervals():
    frame, costs = policies()
    model = SeedscanRegressor(quantiles=[0.9, 0.2], coverage=0.99, **QUICK).fit(frame, costs)
    quantiles = model.predict_quantiles(frame)
    np.testing.assert_allclose((costs[:, None] < quantiles).mean(axis=0), [0.2, 0.9], atol=0.05)
    assert (model.predict_interval(frame)[:, 1] > quantiles[:, 1]).all()
    with pytest.raises(ValueError, match="no quantiles"):
        SeedscanRegressor(**QUICK).fit(frame, costs).predict_quantiles(frame)


def test_reviewers_get_adverse_reasons_and_crossed_segments():
    frame, costs = policies()
    frame, labels = frame.assign(a=frame["a"].round(), b=frame["b"].round()), np.where(costs > 15, "yes", "no")
    model = SeedscanClassifier(increasing=["years"], **QUICK).fit(frame, labels)
    assert (
        model.reasons(frame[:50], 1)["effect_1"].min()
        < 0
        < model.reasons(frame[:50], 1, adverse=True)["effect_1"].min()
    )
    segments = model.evaluate(frame, labels, by=["a", "b"])
    assert len(segments) == 9
    assert segments["rate_ratio"].max() == 1
