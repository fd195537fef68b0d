"""The command, on files that other programs wrote."""

import datetime
import json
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
from conftest import QUICK_FLAGS, customers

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
        .assign(joined=TABLE["joined"].dt.tz_localize("UTC").dt.tz_convert("America/Lima").dt.as_unit("ns"))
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


def test_the_keys_in_the_names_of_folders_are_columns(command):
    TABLE.to_parquet("t", partition_cols=["town", "member"])
    pd.read_parquet("t").to_csv("t.csv", index=False)
    ours = profile(command, "t")
    assert [it["name"] for it in ours["columns"][-3:]] == ["town", "member", "churned"]
    assert "a, b" in ours["columns"][-3]["commonest"]
    assert ours["fingerprint"] == profile(command, "t.csv", "--label", "churned")["fingerprint"]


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
    written, text = pq.read_table("out.parquet"), pd.read_csv("out.csv")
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
