"""The command, on files that other programs wrote."""

import datetime
import json
import subprocess
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import QUICK, QUICK_FLAGS, customers, read_csv

from seedscan import SeedscanRegressor

FRAME, LABELS = customers(2500)
TABLE = FRAME.assign(
    day=FRAME["joined"].dt.date,
    price=[Decimal(int(age) * 37 - 1000) / 100 for age in FRAME["age"]],
    visits=(FRAME["age"] % 7).astype("Int32").mask(FRAME["age"] % 11 == 0),
    note=FRAME["town"].mask(FRAME["age"] % 5 == 0),
    stamp=1.7e9 + FRAME["age"] * 7,
    joined=FRAME["joined"] + pd.Timedelta("750ms"),
    churned=LABELS["churned"],
)


def profile(command, *arguments):
    return json.loads(command("inspect", "--json", *arguments).stdout)


def by_arrow(**options):
    return lambda path: TABLE.to_parquet(path, **options)


def by_duckdb(options):
    return lambda path: duckdb.from_arrow(pa.table(TABLE)).query("t", f"copy t to '{path}' (format parquet, {options})")


def in_parts(path):
    Path(path).mkdir()
    for number, rows in enumerate(
        [slice(0, 0), slice(0, 1), *(slice(start, start + 250) for start in range(1, 2500, 250))]
    ):
        part = TABLE[rows].reset_index(drop=True)
        (part.iloc[:, ::-1] if number == 5 else part).to_parquet(f"{path}/part-{number}.snappy.parquet")
    for other in ("_SUCCESS", ".part-0.snappy.parquet.crc", "README.txt"):
        Path(path, other).write_text("x")


WRITERS = {
    "pandas": by_arrow(),
    "gzip, small groups": by_arrow(compression="gzip", row_group_size=333, use_dictionary=False),
    "zstd, second page format": by_arrow(compression="zstd", data_page_version="2.0", data_page_size=512),
    "lz4, checksums": by_arrow(compression="lz4", write_page_checksum=True, store_decimal_as_integer=True),
    "as Spark": by_arrow(flavor="spark", version="1.0", store_schema=False),
    "categorical, zone": lambda path: (
        TABLE.astype({"town": "category"})
        .assign(joined=TABLE["joined"].dt.tz_localize("America/Lima").dt.as_unit("ns"))
        .to_parquet(path)
    ),
    "shuffled index": lambda path: TABLE.set_axis(np.random.default_rng(0).permutation(2500)).to_parquet(path),
    "polars": lambda path: pl.from_pandas(TABLE).write_parquet(path),
    "duckdb": by_duckdb("compression zstd"),
    "duckdb, second version": by_duckdb("parquet_version v2"),
    "parts": in_parts,
}


@pytest.mark.parametrize("writer", WRITERS)
def test_the_fingerprint_and_the_ranking_are_those_of_the_csv(command, writer):
    TABLE.to_csv("t.csv", index=False)
    WRITERS[writer]("t.parquet")
    assert profile(command, "t.parquet")["fingerprint"] == profile(command, "t.csv")["fingerprint"]
    assert (
        command("scan", "t.parquet", *QUICK_FLAGS).stdout
        == command("scan", "t.csv", *QUICK_FLAGS, "--model", "m.json").stdout
    )
    assert command("predict", "m.json", "t.parquet").stdout == command("predict", "m.json", "t.csv").stdout


@pytest.mark.parametrize("pages", ["1.0", "2.0"])
@pytest.mark.parametrize("may_be_null", [False, True])
def test_text_goes_on_after_its_dictionary_is_given_up(command, pages, may_be_null):
    names = [None if may_be_null and row % 7 == 0 else f"name {row // 3}" for row in range(2500)]
    table = pa.table(TABLE).add_column(0, pa.field("name", pa.string(), may_be_null), pa.array(names))
    small = {"dictionary_pagesize_limit": 3000, "data_page_size": 200, "write_batch_size": 70}
    pq.write_table(table, "t.parquet", data_page_version=pages, **small)
    assert pq.read_metadata("t.parquet").row_group(0).column(0).total_uncompressed_size > 20_000
    command("scan", "t.parquet", *QUICK_FLAGS, "--model", "m.json")
    command("predict", "m.json", "t.parquet", "--copy", "name", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["name"].to_pylist() == names


@pytest.mark.parametrize("index", [["town"], ["joined", "age"], pd.RangeIndex(10, 5010, 2, name="case")], ids=str)
def test_a_named_index_comes_first_and_so_is_not_the_label(command, index):
    table = TABLE.set_index(index)
    table.to_csv("t.csv")
    table.to_parquet("t.parquet")
    ours, theirs = profile(command, "t.parquet"), profile(command, "t.csv")
    assert [it["name"] for it in ours["columns"]] == [it["name"] for it in theirs["columns"]]
    assert ours["fingerprint"] == theirs["fingerprint"]


@pytest.mark.parametrize("keys", [["town", "member"], ["churned"]], ids=str)
def test_the_keys_in_the_names_of_folders_go_back_to_their_places(command, keys):
    TABLE.to_parquet("t", partition_cols=keys)
    pd.read_parquet("t")[TABLE.columns].to_csv("t.csv", index=False)
    ours = profile(command, "t")
    assert [it["name"] for it in ours["columns"]] == list(TABLE.columns) and ours["label"] == "churned"
    assert "a, b" in ours["columns"][3]["commonest"]
    assert ours["fingerprint"] == profile(command, "t.csv")["fingerprint"]


def test_a_key_whose_place_is_lost_may_be_the_label_unless_it_is_a_time(command):
    by_duckdb("partition_by churned")("t")
    assert 'partitioned by "churned"' in command("inspect", "t", status=1).stderr
    assert profile(command, "t", "--label", "churned")["positive"] == "gone"
    duckdb.from_arrow(pa.table(TABLE.assign(year=2020 + FRAME["age"] % 2))).write_parquet("u", partition_by=["year"])
    assert profile(command, "u")["label"] == "churned"


def test_a_key_keeps_its_leading_zeros(command):
    TABLE.assign(town=np.where(FRAME["member"], "02134", "10001")).to_parquet("t", partition_cols=["town"])
    assert sorted(profile(command, "t")["columns"][3]["commonest"]) == ["02134", "10001"]


def test_a_column_of_later_parts_is_missing_in_the_others(command):
    Path("t").mkdir()
    TABLE[:1500].drop(columns="stamp").to_parquet("t/1.parquet", index=False)
    TABLE[1500:].to_parquet("t/2.parquet", index=False)
    TABLE.assign(stamp=TABLE["stamp"].mask(TABLE.index < 1500)).to_parquet("whole.parquet")
    assert profile(command, "t")["fingerprint"] == profile(command, "whole.parquet")["fingerprint"]


def fingerprint_of(command, column):
    """Of a table with this one input."""
    pq.write_table(pa.table({"it": column, "churned": LABELS["churned"]}), "one.parquet")
    return profile(command, "one.parquet")["fingerprint"]


def test_a_duration_is_seconds_whoever_wrote_it(command):
    seconds = FRAME["age"].to_numpy() * 5_000
    expected, labels = fingerprint_of(command, seconds), pa.array(LABELS["churned"])
    Path("parts").mkdir()
    for number, unit in enumerate(["s", "ms", "us", "ns"]):
        table = pa.table({"it": pa.array(seconds, pa.duration("s")).cast(pa.duration(unit)), "churned": labels})
        pq.write_table(table[number * 625 :][:625], f"parts/{number}.parquet")
    pl.from_arrow(table).cast({"it": pl.Duration("ms")}).write_parquet("polars.parquet")
    duckdb.from_arrow(table).write_parquet("duckdb.parquet")
    # As fastparquet does: a time of day, with pandas' note of what it is.
    notes = {"pandas": json.dumps({"columns": [{"field_name": "it", "numpy_type": "timedelta64[ns]"}]})}
    as_time = pa.table({"it": pa.array(seconds * 10**6).view(pa.time64("us")), "churned": labels})
    with pq.ParquetWriter("times.parquet", as_time.schema, store_schema=False) as writer:
        writer.write_table(as_time)
        writer.add_key_value_metadata(notes)
    for name in ("parts", "polars.parquet", "duckdb.parquet", "times.parquet"):
        assert profile(command, name)["fingerprint"] == expected, name
    pq.write_table(pa.table({"it": seconds, "churned": labels}), "parts/4.parquet")
    assert "holds numbers here, but durations" in command("inspect", "parts", status=1).stderr


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "frequency", ["Y", pd.offsets.YearEnd(month=6), "Q-FEB", "2M", "W", "W-WED", "B", "D", "h", "15min", "ms"], ids=str
)
def test_a_period_is_its_start(command, frequency):
    periods = (FRAME["joined"] - pd.Timedelta(days=19_000)).dt.to_period(frequency)
    assert fingerprint_of(command, pa.array(periods)) == fingerprint_of(command, periods.dt.start_time)


@pytest.mark.parametrize("zone", ["Europe/Zurich", "America/St_Johns", "-08:00", "UTC"])
def test_a_time_in_a_zone_is_its_clock_there(command, zone):
    zoned = FRAME["joined"].dt.tz_localize("UTC").dt.tz_convert(zone)
    assert fingerprint_of(command, zoned) == fingerprint_of(command, zoned.dt.tz_localize(None))
    pd.DataFrame({"it": zoned, "churned": LABELS["churned"]}).to_parquet("t.parquet")
    old = profile(command, "t.parquet", "--recipe", 2)["fingerprint"]
    fingerprint_of(command, FRAME["joined"])
    assert old == profile(command, "one.parquet", "--recipe", 2)["fingerprint"]


def test_decimals_as_text_and_integers_of_128_bits_are_numbers(command):
    prices = FRAME["age"] / 4 - 10
    assert fingerprint_of(command, prices.astype(str)) == fingerprint_of(command, prices)
    for kind, values in [(pl.Int128, FRAME["age"] * 300 - 9_000), (pl.UInt128, FRAME["age"] * 300)]:
        pl.DataFrame({"it": values, "churned": LABELS["churned"]}).cast({"it": kind}).write_parquet("t.parquet")
        assert profile(command, "t.parquet")["fingerprint"] == fingerprint_of(command, values)


def test_a_categorical_column_is_categories_or_classes_whatever_its_values(command):
    codes = {"whole": FRAME["age"] % 9, "part": FRAME["age"] % 9 / 2, "product": FRAME["age"] % 25}
    table = pd.DataFrame(codes).astype("category")
    table.insert(0, "text", table["part"].astype(str).astype("category"))
    table.insert(0, "digits", FRAME["age"].astype(str))
    table.to_parquet("t.parquet")
    ours = profile(command, "t.parquet")
    assert [it["role"] for it in ours["columns"]] == ["category"] * 4 + ["label"] and len(ours["classes"]) == 25


def test_the_index_of_dask_is_no_input(command):
    index = pd.Index(np.random.default_rng(0).permutation(2500), name="__null_dask_index__")
    TABLE.set_axis(index).to_parquet("dask.parquet")
    duckdb.sql("copy (from 'dask.parquet') to 'rewritten.parquet'")
    TABLE.to_parquet("t.parquet")
    for name in ("dask.parquet", "rewritten.parquet"):
        assert profile(command, name)["fingerprint"] == profile(command, "t.parquet")["fingerprint"]


def test_a_frame_and_its_file_give_one_model(command):
    zoned = FRAME["joined"].dt.tz_localize("UTC").dt.tz_convert("Europe/Zurich")
    typed = {
        "zoned": zoned,
        "day": FRAME["joined"].dt.date,
        "wait": pd.to_timedelta(FRAME["age"] * 7, unit="h"),
        "price": (FRAME["age"] / 8).astype(str),
        "spend": LABELS["spend"],
    }
    month = FRAME["joined"].dt.to_period("M")
    frame = pd.DataFrame({"month": month, "code": (FRAME["age"] % 5 / 2).astype("category"), **typed})
    polars, arrow = pl.from_pandas(pd.DataFrame(typed)), pa.table(frame)
    for X, write in [
        (frame.drop(columns="spend"), frame.to_parquet),
        (arrow.drop_columns("spend"), frame.to_parquet),
        (polars.drop("spend"), polars.write_parquet),
    ]:
        write("t.parquet")
        command("scan", "t.parquet", *QUICK_FLAGS, "--model", "theirs.json")
        SeedscanRegressor(**QUICK).fit(X, LABELS["spend"]).save("ours.json")
        assert Path("ours.json").read_bytes() == Path("theirs.json").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="limits memory as Linux does")
def test_long_texts_are_read_a_few_rows_at_a_time(command):
    texts = pa.DictionaryArray.from_arrays(np.arange(2500) % 3, [letter * 1_200_000 for letter in "abc"])
    pq.write_table(pa.table({"text": texts, "age": FRAME["age"], "churned": LABELS["churned"]}), "t.parquet")
    line = 'ulimit -v 1000000; exec "$0" -m seedscan inspect t.parquet --json --threads 1'
    ran = subprocess.run(["sh", "-c", line, sys.executable], capture_output=True, text=True, check=False)
    assert ran.returncode == 0 and json.loads(ran.stdout)["rows"] == 2500, ran.stderr


def test_text_is_a_category_and_nested_columns_are_left_out(command):
    more = {
        "code": FRAME["age"].map("{:03}".format),
        "tags": [[1, 2]] * 2500,
        "home": [{"x": 1, "y": 2}] * 2500,
        "nothing": None,
    }
    FRAME.assign(wait=pd.to_timedelta(FRAME["age"], unit="m"), **more).join(LABELS["churned"]).to_parquet("t.parquet")
    ran = command("inspect", "--json", "t.parquet")
    assert "left out tags (nested), home (nested)" in ran.stderr
    wait, code, nothing, _ = json.loads(ran.stdout)["columns"][-4:]
    assert (wait["range"], code["role"], nothing["reason"]) == ([18 * 60, 79 * 60], "category", "empty")


def test_predictions_keep_the_types_and_the_digits_of_copied_columns(command):
    copied = pa.table(
        {
            "id": pa.array(2**62 + np.arange(2500) * 3),
            "hash": pa.array(np.uint64(2**64 - 1) - np.arange(2500, dtype=np.uint64)),
            "formula": ["=1+1", None] * 1250,
            "flag": [True, None, False, True] * 625,
            "on": [datetime.date(1969, 12, 31), None] * 1250,
            "at": pa.array([datetime.datetime(1969, 1, 1, 0, 0, 0, 250)] * 2500, pa.timestamp("us", "UTC")),
        }
    )
    key = uuid.UUID(int=2**100 + 5)
    whole = pa.table(FRAME.join(LABELS["plan"])).append_column("key", pa.array([key.bytes] * 2500, pa.uuid()))
    pq.write_table(pa.table(whole.columns + copied.columns, whole.column_names + copied.column_names), "t.parquet")
    command("scan", "t.parquet", *QUICK_FLAGS, "--label", "plan", "--inputs", "age,town", "--model", "m.json")
    for name in ("out.parquet", "out.csv"):
        command("predict", "m.json", "t.parquet", "--copy", "key,id..at", "-o", name)
    written, text = pq.read_table("out.parquet"), read_csv("out.csv")
    assert written.select(copied.column_names).equals(copied) and written["key"][0].as_py() == str(key)
    assert (
        written["score_basic"].to_pylist() == list(text["score_basic"]) and list(text["id"]) == copied["id"].to_pylist()
    )
    assert "=plus" in written["predicted"].to_pylist() and "'=plus" in list(text["predicted"])
    assert (
        pl.read_parquet("out.parquet").height
        == duckdb.sql("select count(*) from 'out.parquet'").fetchall()[0][0]
        == 2500
    )


def test_what_cannot_be_read_is_named(command):
    TABLE.to_parquet("brotli.parquet", compression="brotli")
    assert "compressed with Brotli" in command("inspect", "brotli.parquet", status=1).stderr
    in_parts("t")
    TABLE.astype({"age": str}).to_parquet("t/part-7.snappy.parquet")
    assert 'part-7.snappy.parquet: the column "age" holds text here' in command("inspect", "t", status=1).stderr
    command("scan", "t", *QUICK_FLAGS, "--ignore", "age")
    Path("t/_delta_log").mkdir()
    assert "Delta Lake" in command("inspect", "t", status=1).stderr
