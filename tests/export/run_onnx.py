"""Checks an exported ONNX file, and prints the rows that `seedscan predict` would, going by its metadata alone.

Usage: run_onnx.py MODEL.onnx SAMPLES.csv
"""

import csv
import datetime
import json
import math
import sys

import numpy
import onnx
import onnxruntime  # type: ignore[import-untyped]


def read_inputs(path: str, metadata: dict[str, str]) -> list[list[float]]:
    columns, categories, missing = (json.loads(metadata[key]) for key in ("columns", "categories", "missing"))
    spellings = json.loads(metadata.get("spellings", "{}"))

    def value(column: str, cell: str) -> float:
        if column in json.loads(metadata.get("times", "[]")) or column in json.loads(metadata.get("terms", "{}")):
            return 0
        if cell == "" or (cell in missing and cell not in categories.get(column, ())):
            return math.nan
        if column in categories:
            return float(spellings.get(column, {}).get(cell, [*categories[column], cell].index(cell)))
        return float(cell)

    with open(path, newline="", encoding="utf-8") as file:
        return [[value(column, row[column]) for column in columns] for row in csv.DictReader(file)]


def read_times(path: str, columns: list[str]) -> list[list[int]]:
    def seconds(cell: str) -> int:
        return int(datetime.datetime.fromisoformat(cell).replace(tzinfo=datetime.UTC).timestamp()) if cell else -(2**63)

    with open(path, newline="", encoding="utf-8") as file:
        return [[seconds(row[column]) for column in columns] for row in csv.DictReader(file)]


def read_terms(path: str, column: str, is_text: bool) -> numpy.ndarray:
    with open(path, newline="", encoding="utf-8") as file:
        cells = [row[column] for row in csv.DictReader(file)]
    if is_text:
        return numpy.array(cells)[:, None].view(numpy.int32)
    pairs = [[pair.split(":") for pair in cell.split()] for cell in cells]
    return numpy.array([row + [["0", "0"]] * (max(map(len, pairs)) - len(row)) for row in pairs], dtype=float)


def read_named(path: str, session: onnxruntime.InferenceSession, columns: list[str]) -> dict[str, numpy.ndarray]:
    def values(column: str, kind: str) -> numpy.ndarray:
        if column in terms:
            return read_terms(path, column, terms[column] == "text")
        if kind == "tensor(int64)":
            return numpy.array(read_times(path, [column]), dtype=numpy.int64)[:, 0]
        cells = [row[column] for row in rows]
        if kind == "tensor(string)":
            return numpy.array(cells, dtype=object)
        return numpy.array([math.nan if cell in ("", "NA") else float(cell) for cell in cells])

    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    terms = json.loads(session.get_modelmeta().custom_metadata_map.get("terms", "{}"))
    return {it.name: values(column, it.type) for column, it in zip(columns, session.get_inputs(), strict=True)}


def main(model: str, samples: str) -> None:
    onnx.checker.check_model(model, full_check=True)
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    metadata = session.get_modelmeta().custom_metadata_map
    label = json.loads(metadata["label"])
    if "inputs" in metadata:
        inputs = read_named(samples, session, json.loads(metadata["columns"]))
    else:
        inputs = {"inputs": numpy.array(read_inputs(samples, metadata), dtype=numpy.float32)}
        if "times" in metadata:
            inputs["times"] = numpy.array(read_times(samples, json.loads(metadata["times"])), dtype=numpy.int64)
        for column, kind in json.loads(metadata.get("terms", "{}")).items():
            inputs[f"terms_{json.loads(metadata['columns']).index(column)}"] = read_terms(
                samples, column, kind == "text"
            )
    if label["kind"] == "multiclass":
        for predicted, chances, is_in in zip(*session.run(None, inputs), strict=True):
            likeliest = [label["classes"][place] for place in numpy.argsort(-chances) if is_in[place]]
            print(label["classes"][predicted], *chances, "|".join(likeliest), sep="\t")
    elif label["kind"] == "number":
        for row in zip(*session.run(None, inputs), strict=True):
            print(*row, sep="\t")
    else:
        print_two_classes(session, inputs)


def print_two_classes(session: onnxruntime.InferenceSession, inputs: dict[str, numpy.ndarray]) -> None:
    further = [f"score_{number}" for number in range(2, len(session.get_outputs()))]
    for first, predicted, *rest in zip(*session.run(["score", "predicted", *further], inputs), strict=True):
        scores = ["" if math.isnan(score) else str(score) for score in (first, *rest)]
        print(scores[0], "" if predicted == -1 else predicted, *scores[1:], sep=",")


if __name__ == "__main__":
    main(*sys.argv[1:])
