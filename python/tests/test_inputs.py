import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import QUICK, customers

from seedscan import SeedscanClassifier, SeedscanRegressor, SeedscanWarning, load

FRAME, LABELS = customers()
MODEL = SeedscanClassifier(**QUICK).fit(FRAME, LABELS["churned"])


def decimals(column):
    return column.map(lambda value: None if pd.isna(value) else Decimal(str(value)))


FORMS = {
    "categorical": lambda it: it.astype({"town": pd.CategoricalDtype(["unused", *it["town"].unique()[::-1]])}),
    "objects": lambda it: it.astype({"age": object, "town": object, "member": object, "joined": object}),
    "nullable": lambda it: it.astype({"age": "Int16", "income": "Float64", "town": "string", "member": "boolean"}),
    "arrow types": lambda it: pa.table(it).to_pandas(types_mapper=pd.ArrowDtype),
    "decimals": lambda it: it.assign(income=decimals(it["income"]), age=decimals(it["age"])),
    "unsigned": lambda it: it.astype({"age": "uint64", "joined": "datetime64[ns]"}),
    "zone": lambda it: it.assign(joined=it["joined"].dt.tz_localize("Asia/Tokyo")),
    "fractions of seconds": lambda it: it.assign(joined=it["joined"] + pd.Timedelta("999999us")),
    "decimals as text": lambda it: it.assign(income=it["income"].map(str, na_action="ignore")),
    "dates as text": lambda it: it.astype({"joined": str}),
    "sparse": lambda it: it.astype({"income": pd.SparseDtype(float)}),
    "index": lambda it: it.set_axis(pd.MultiIndex.from_arrays([it["age"], it["town"]])),
    "polars": pl.from_pandas,
    "polars types": lambda it: pl.from_pandas(it).cast(
        {"town": pl.Enum(sorted(set(it["town"]))), "income": pl.Decimal(12, 2), "age": pl.UInt8}
    ),
    "128 bits": lambda it: pl.from_pandas(it).cast({"age": pl.Int128}),
    "arrow in chunks": lambda it: pa.concat_tables([pa.table(it)[:100], pa.table(it)[100:]]),
    "records": lambda it: it.astype({"town": object}).to_records(index=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_one_table_in_any_form_gives_one_model(form):
    given = FORMS[form](FRAME)
    assert SeedscanClassifier(**QUICK).fit(given, LABELS["churned"]).ranking_.equals(MODEL.ranking_)
    assert (MODEL.predict_proba(given) == MODEL.predict_proba(FRAME)).all()


def test_columns_are_found_by_name_and_rows_stay_apart():
    expected = MODEL.predict_proba(FRAME)
    assert (MODEL.predict_proba(FRAME.iloc[:, ::-1].assign(extra="x")) == expected).all()
    assert (MODEL.predict_proba(FRAME.iloc[5::-2]) == expected[5::-2]).all()
    assert MODEL.predict_proba(FRAME[:0]).shape == (0, 2)
    assert list(MODEL.reasons(FRAME.iloc[5::-2]).index) == [5, 3, 1]
    with pytest.raises(ValueError, match="lacks the column town"):
        MODEL.predict(FRAME.drop(columns="town"))


@pytest.mark.parametrize(
    ("label", "estimator"),
    [("churned", SeedscanClassifier), ("plan", SeedscanClassifier), ("spend", SeedscanRegressor)],
)
def test_a_matrix_in_any_order_and_a_few_rows_of_it(label, estimator):
    matrix = np.column_stack([np.ones(600), FRAME["age"], FRAME["noise"]])
    model = estimator(**QUICK).fit(matrix, LABELS[label])
    answer = getattr(model, "predict_proba", model.predict)
    spread = np.repeat(matrix, 2, axis=1)[:, ::2]
    for form in [np.asfortranarray(matrix), spread, matrix.astype(">f8"), matrix.tolist(), pd.DataFrame(matrix)]:
        assert estimator(**QUICK).fit(form, LABELS[label]).ranking_.equals(model.ranking_)
    assert (answer(spread[3:5]) == answer(matrix)[3:5]).all()
    assert (model.predict(matrix[:10]) == model.predict(matrix)[:10]).all()
    assert model.inputs_ == ["column2", "column3"] and model.feature_importances_[0] == 0
    assert any("column1 (constant)" in note for note in model.notes_)


def test_a_number_that_means_missing_does_so_in_one_row_too():
    matrix = FRAME[["age", "income"]].fillna(-999).to_numpy()
    model = SeedscanRegressor(missing=-999, **QUICK).fit(matrix, LABELS["spend"])
    assert model.predict(np.array([[30.0, -999]])) == model.predict(np.array([[30.0, np.nan]]))


def test_a_single_precision_row_scores_the_same_in_any_batch():
    matrix = (1.7e9 + FRAME[["age"]].to_numpy() * 1000.0).astype(np.float32)
    model = SeedscanRegressor(**QUICK).fit(matrix, LABELS["spend"])
    assert (model.predict(matrix[:5]) == model.predict(matrix)[:5]).all()


def test_dates_among_times_and_mixed_zones_keep_their_clocks():
    model = SeedscanRegressor(**QUICK).fit(FRAME[["joined"]], FRAME["joined"].dt.hour)
    times = [datetime.datetime(2021, 3, 1, 5), datetime.datetime(2021, 3, 1, 19)]
    zoned = [time.replace(tzinfo=datetime.timezone(datetime.timedelta(hours=time.hour - 12))) for time in times]
    expected = model.predict(pd.DataFrame({"joined": times}))
    assert expected[0] != expected[1]
    for cells in ([datetime.date(2021, 1, 1), *times], zoned):
        assert (model.predict(pd.DataFrame({"joined": pd.Series(cells, dtype=object)}))[-2:] == expected).all()


def test_rarer_types():
    days = FRAME["joined"].dt.normalize()
    frame = pd.DataFrame(
        {
            "day": days.dt.date,
            "month": days.dt.to_period("M"),
            "clock": FRAME["joined"].dt.time,
            "wait": FRAME["joined"] - days,
            "band": pd.cut(FRAME["age"], 4),
            "code": (FRAME["age"] % 3).astype("category"),
            "mixed": [[1, "x", None, datetime.date(2020, 1, 1)][row % 4] for row in range(600)],
            "bytes": FRAME["town"].str.encode("utf-8"),
            "list": [[row] for row in range(600)],
        }
    )
    with pytest.warns(SeedscanWarning, match="nested column list"):
        model = SeedscanRegressor(**QUICK).fit(frame, LABELS["spend"])
    kinds = [column["kind"] for column in model._model.outline["inputs"]]
    assert kinds == ["date", "date", "date", "number", "category", "category", "category", "category"]


@pytest.mark.parametrize(
    "names",
    [
        [False, True],
        [-1, 1],
        [2.0, 1.0],
        [10, 9, 2**60],
        ["2", "10"],
        ["NA", "EU"],
        ["None", "mild"],
        ["NA", "None", "?"],
        ["007", "7", "x"],
        ["True", "False"],
        ["a", "A"],
        ["1", "1.0"],
        ["1", "1.0", "x"],
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::seedscan.SeedscanWarning")
def test_the_callers_own_labels_come_back_also_from_a_file(names, tmp_path):
    labels = np.array(names)[FRAME["age"] * len(names) // 80 if len(names) > 2 else (FRAME["age"] > 60).astype(int)]
    labels[:60] = np.resize(names, 60)
    model = SeedscanClassifier(**QUICK).fit(FRAME, labels)
    model.save(tmp_path / "model.json")
    for each in (model, load(tmp_path / "model.json")):
        assert [(type(it), it) for it in each.classes_.tolist()] == [(type(it), it) for it in sorted(names)]
        assert each.score(FRAME, labels) > 0.7
        assert (each.classes_[each.predict_proba(FRAME).argmax(axis=1)] == labels).mean() > 0.7


def test_the_positive_class_can_be_named_and_the_cutoff_decides():
    model = SeedscanClassifier(positive="stayed", fpr=0.02, **QUICK).fit(FRAME, LABELS["churned"].astype("category"))
    assert model.positive_ == "stayed" and model.cutoff_ > 0.6
    assert ((model.predict(FRAME) == "stayed") == (model.predict_proba(FRAME)[:, 1] >= model.cutoff_)).all()


def test_columns_may_have_the_names_of_the_other_arguments():
    frame = FRAME.rename(columns={"age": "label", "noise": "weight", "town": "group"})
    model = SeedscanClassifier(**QUICK).fit(frame, list(LABELS["churned"]), np.ones(600), groups=np.arange(600) // 2)
    assert model.inputs_ == list(frame.columns)
    new, truths = customers(seed=1)
    whole = new.set_axis(frame.columns, axis=1).assign(label_="x")
    assert model.evaluate(whole, truths["churned"])["auc"][0] > 0.9
