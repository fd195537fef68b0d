import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import QUICK, QUICK_FLAGS, customers, read_csv

from seedscan import SeedscanClassifier, SeedscanRegressor, load

pytestmark = pytest.mark.filterwarnings("ignore::seedscan.SeedscanWarning")
TASKS = [("churned", SeedscanClassifier), ("plan", SeedscanClassifier), ("spend", SeedscanRegressor)]


def table(ran):
    return read_csv(io.StringIO(ran.stdout))


def same(ours, theirs):
    """A CSV file does not keep types, and guards text against spreadsheets."""
    as_read = read_csv(io.StringIO(ours.to_csv(index=False)))
    pd.testing.assert_frame_equal(as_read, theirs.replace("^'", "", regex=True), check_dtype=False, check_exact=True)


def same_model(model, path="theirs.json"):
    model.save("ours.json")
    assert Path("ours.json").read_bytes() == Path(path).read_bytes()


@pytest.mark.parametrize(("label", "estimator"), TASKS)
def test_a_frame_gives_the_model_and_every_table(command, label, estimator):
    (frame, labels), (new, truths) = customers(), customers(300, seed=1)
    frame.join(labels[label]).to_csv("train.csv", index=False)
    new.join(truths[label]).to_csv("new.csv", index=False)
    ranking = command("scan", "train.csv", *QUICK_FLAGS, "--seed", 7, "--model", "theirs.json")
    model = estimator(random_state=7, **QUICK).fit(frame, labels[label])
    same_model(model)
    same(model.ranking_, table(ranking))

    given = (new, truths[label])
    same(model.evaluate(*given), table(command("evaluate", "theirs.json", "new.csv")))
    same(model.evaluate(*given, by="town"), table(command("evaluate", "theirs.json", "new.csv", "--by", "town")))
    same(model.explain(*given), table(command("explain", "theirs.json", "new.csv", "--effects", "effects.csv")))
    same(model.effects(*given), read_csv("effects.csv"))
    same(model.drift(new), table(command("drift", "theirs.json", "new.csv")))
    predicted = table(command("predict", "theirs.json", "new.csv", "--reasons", 2))
    same(model.reasons(new, 2), predicted.iloc[:, -4:])
    if label == "churned":
        assert (model.predict_proba(new)[:, 0] == predicted["score"]).all() and model.positive_ == "gone"
        assert ((model.predict(new) == "gone") == predicted["predicted"]).all()
    elif label == "plan":
        assert (model.predict_proba(new) == predicted[[f"score_{name}" for name in model.classes_]]).all(axis=None)
    else:
        assert (model.predict(new) == predicted["predicted"]).all()

    command("shrink", "theirs.json", "train.csv", "--max-weights", 150, "--model", "small.json")
    small = model.shrink(frame, labels[label], 150)
    same_model(small, "small.json")
    assert small.model_weights_ <= 150 < model.model_weights_
    assert (small.predict(new) == load("small.json").predict(new)).all()
    same(
        model.evaluate(*given, against=small),
        table(command("evaluate", "theirs.json", "new.csv", "--against", "small.json")),
    )
    for name, options, flags in [
        ("m.onnx", {"named_inputs": True}, ["--named-inputs"]),
        ("m.c", {"prefix": "p"}, ["--prefix", "p"]),
    ]:
        command("export", "theirs.json", "-o", f"their.{name}", *flags)
        model.export(name, **options)
        assert Path(name).read_bytes() == Path(f"their.{name}").read_bytes()


def test_polars_gives_the_model_of_its_csv(command):
    frame, labels = customers()
    frame = pl.from_pandas(frame.join(labels["plan"])).with_columns(pl.col("town", "plan").cast(pl.Categorical))
    frame.write_csv("train.csv")
    command("scan", "train.csv", *QUICK_FLAGS, "--model", "theirs.json")
    same_model(SeedscanClassifier(**QUICK).fit(frame.drop("plan"), frame["plan"]))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_matrix_is_a_file_without_a_header(command, dtype):
    matrix = np.random.default_rng(0).normal(size=(400, 4)).astype(dtype)
    matrix[:, 2] = matrix[:, 2] > 0
    labels = (matrix[:, 0] > 0).astype(int)
    pd.DataFrame(matrix).astype({2: int}).assign(label=labels).to_csv("train.csv", index=False, header=False)
    flags = ["--ignore", 4, "--categorical", 3, "--width", "8..16", "--activations", "relu,tanh", "--fpr", "10%"]
    command("scan", "train.csv", *QUICK_FLAGS, *flags, "--model", "theirs.json")
    given = {"ignore": -1, "categorical": [2], "width": (8, 16), "activations": ["relu", "tanh"], "fpr": 0.1}
    same_model(SeedscanClassifier(**given, **QUICK).fit(matrix, labels))


def test_weights_groups_and_held_out_rows(command):
    (frame, labels), (new, truths) = customers(), customers(300, seed=1)
    weights, groups = np.arange(600) % 3 + 1, pd.Series(2**60 + np.arange(600) // 4, name="household")
    frame.assign(weight=weights, household=groups).join(labels["churned"]).to_csv("train.csv", index=False)
    new.assign(weight=1).join(truths["churned"]).to_csv("new.csv", index=False)
    scan = ["scan", "train.csv", "--candidates", 2, "--epochs", 4, "--weight", "weight", "--group", "household"]
    for flag, argument in [("--validation", "eval_set"), ("--test", "test_set")]:
        command(*scan, flag, "new.csv", "--model", "theirs.json")
        held_out = {argument: [(new, truths["churned"])]}
        model = SeedscanClassifier(candidates=2, epochs=4).fit(
            frame, labels["churned"], weights, groups=groups, **held_out
        )
        same_model(model)
    assert (load("theirs.json").predict(new.to_numpy()) == model.predict(new)).all()
    assert model.shrink(frame, labels["churned"], 150, groups=groups).model_weights_ <= 150


@pytest.mark.parametrize(("label", "estimator"), TASKS)
def test_the_expected_figures_are_those_of_inspect_also_from_a_file(command, label, estimator):
    frame, labels = customers()
    model = estimator(**QUICK).fit(frame, labels[label])
    model.save("m.json")
    stored = json.loads(command("inspect", "m.json", "--json").stdout)
    for each in (model, load("m.json")):
        assert (each.expected_, each.baseline_, each.known_) == (stored["expected"], stored["baseline"], None)
    assert all(isinstance(figure, float) for figure in model.expected_.values())
    assert model.expected_["error_low"] < model.expected_["error"] < model.expected_["error_high"]
    assert model.expected_["error_high"] < model.baseline_["error"]
    assert load(Path(__file__).parents[2] / "tests/frozen/1/model.json").expected_ is None


def test_known_categories_have_figures_of_their_own():
    random = np.random.default_rng(0)
    shops = random.zipf(1.3, 1500) % 900
    frame = pd.DataFrame({"shop": [f"s{shop}" for shop in shops], "noise": random.normal(size=1500)})
    model = SeedscanRegressor(**QUICK).fit(frame, random.normal(size=900)[shops] + random.normal(size=1500) / 10)
    assert model.known_["error"] < model.expected_["error"]


def test_automatic_grouping_can_be_turned_off(command):
    frame, labels = customers(300)
    twice = pd.concat([frame.join(labels["spend"])] * 2, ignore_index=True)
    twice.to_csv("train.csv", index=False)
    command("scan", "train.csv", *QUICK_FLAGS, "--no-auto-group", "--model", "theirs.json")
    apart, grouped = (
        SeedscanRegressor(auto_group=flag, **QUICK).fit(twice[frame.columns], twice["spend"]) for flag in (False, True)
    )
    same_model(apart)
    assert apart.expected_ != grouped.expected_


def test_rows_that_lost_an_input_are_refused_unless_that_is_allowed():
    frame, labels = customers()
    model, blank = SeedscanRegressor(**QUICK).fit(frame, labels["spend"]), frame.assign(age=np.nan)
    for use in (model.predict, lambda X: model.evaluate(X, labels["spend"])):
        with pytest.raises(ValueError, match="allow-mismatch"):
            use(blank)
    model.set_params(allow_mismatch=True)
    assert np.isfinite(model.predict(blank)).all() and model.evaluate(blank, labels["spend"])["rows"][0] == 600


def test_sets_intervals_and_calibration(command):
    (frame, labels), (new, truths) = customers(1500), customers(1000, seed=1)
    plans = SeedscanClassifier(coverage=0.9, **QUICK).fit(frame, labels["plan"])
    sets = plans.predict_set(new)
    assert 0.87 < np.mean([truth in labels for truth, labels in zip(truths["plan"], sets, strict=True)]) < 0.97
    assert [labels[0] for labels in sets] == list(plans.predict(new))

    spend = SeedscanRegressor(**QUICK).fit(frame, labels["spend"])
    with pytest.raises(ValueError, match="no intervals"):
        spend.predict_interval(new)
    spend.save("plain.json")
    new.join(truths["spend"]).to_csv("new.csv", index=False)
    command("calibrate", "plain.json", "new.csv", "--coverage", 0.8, "--model", "theirs.json")
    calibrated = spend.calibrate(new, truths["spend"], coverage=0.8)
    same_model(calibrated)
    assert (
        calibrated.predict_interval(new) == table(command("predict", "theirs.json", "new.csv"))[["low", "high"]]
    ).all(axis=None)


def test_reports_and_the_frontier(tmp_path):
    frame, labels = customers()
    model = SeedscanRegressor(**QUICK).fit(frame.rename(columns={"age": "<b>age"}), labels["spend"])
    assert model.feature_names_in_[model.feature_importances_.argmax()] == "<b>age"
    frontier = model.frontier(frame.to_numpy(), labels["spend"], max_weights=200)
    assert list(frontier.table["model_weights"]) == [small.model_weights_ for small in frontier.models]
    for report in [model.report(), model.report(frame.to_numpy(), labels["spend"], by=3), frontier.report]:
        report.save(tmp_path / "page.html")
        assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8") and "<b>age" not in report.html
        assert report._repr_html_().startswith("<iframe") and "<svg" not in report._repr_html_()


def test_every_flag_of_a_scan_is_a_parameter_or_is_about_files(command):
    names = re.findall(r"^ {2}(?:-\w, | {4})--([\w-]+)", command("scan", "--help").stdout, re.MULTILINE)
    flags = {name.replace("-", "_") for name in names}
    about_files = (
        "output model scores report shard validation test label delimiter decimal skip_lines header no_header encoding"
    )
    renamed = "seed threads quiet no_balance no_auto_group no_refit no_timeline csv help"
    parameters = {*SeedscanClassifier().get_params(), *SeedscanRegressor().get_params()}
    assert flags - parameters == {*about_files.split(), *renamed.split()}
    assert parameters - flags == {"random_state", "n_jobs", "verbose", "auto_group", "timeline"}


@pytest.mark.parametrize("stored", sorted((Path(__file__).parents[2] / "tests/frozen").glob("*/*.json")), ids=str)
def test_stored_models_open(stored):
    model = load(stored)
    assert len(model.predict(np.full((2, model.n_features_in_), np.nan))) == 2
