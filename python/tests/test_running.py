import re
import signal
import subprocess
import sys
import threading
import warnings

import pytest
from conftest import QUICK, ROOT, customers

from seedscan import SeedscanClassifier, SeedscanRegressor, SeedscanWarning, load

FRAME, LABELS = customers()
ENDLESS = """
import numpy as np, seedscan
X = np.random.default_rng(0).normal(size=(2000, 5))
model = seedscan.SeedscanRegressor(candidates=10**6, verbose=True)
try:
    model.fit(X, X[:, 0])
except KeyboardInterrupt:
    print("interrupted", hasattr(model, "ranking_"))
print(model.set_params(candidates=1, verbose=False).fit(X, X[:, 0]).score(X, X[:, 0]) > 0.9)
"""


def test_ctrl_c_ends_an_endless_fit_and_the_next_one_works():
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        try:
            assert any("progress" in line for line in child.stderr)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "interrupted False\nTrue\n"
        finally:
            child.kill()


def test_other_threads_run_during_a_fit():
    # Now a thread gets the interpreter only if the one that holds it lets go.
    interval, turns = sys.getswitchinterval(), 0
    sys.setswitchinterval(1_000)
    try:
        fit = threading.Thread(
            target=SeedscanRegressor(candidates=20).fit, args=(FRAME[["age"]].to_numpy(), LABELS["spend"].to_numpy())
        )
        fit.start()
        while fit.is_alive():
            fit.join(0.001)
            turns += 1
    finally:
        sys.setswitchinterval(interval)
    assert turns > 20


def test_only_verbose_prints(capfd):
    SeedscanRegressor(**QUICK).fit(FRAME, LABELS["spend"])
    assert capfd.readouterr() == ("", "")
    SeedscanRegressor(verbose=1, **QUICK).fit(FRAME, LABELS["spend"])
    printed = capfd.readouterr()
    assert printed.out == "" and all(word in printed.err for word in ("samples", "progress", "winner"))
    assert re.search(r"\nmodel +\d+ networks?( and [\d,]+ trees?)?,", printed.err)


def test_threads_and_checkpoints_change_no_result(tmp_path, capfd):
    options = [
        {"n_jobs": 1},
        {"n_jobs": 3, "checkpoint": tmp_path},
        {"n_jobs": -1, "checkpoint": tmp_path, "verbose": 1},
    ]
    first, *others = (SeedscanRegressor(**QUICK, **option).fit(FRAME, LABELS["spend"]).ranking_ for option in options)
    assert all(first.equals(other) for other in others) and "resumed" in capfd.readouterr().err


def test_warnings_point_at_the_caller_and_can_be_errors():
    model = SeedscanRegressor(**QUICK).fit(FRAME, LABELS["spend"])
    with pytest.warns(SeedscanWarning, match="drifted far .* income") as caught:
        model.predict(FRAME.assign(income=FRAME["income"] * 100))
    assert caught[0].filename == __file__
    with warnings.catch_warnings(), pytest.raises(SeedscanWarning, match="predicts the label, which suggests leakage"):
        warnings.simplefilter("error")
        SeedscanClassifier(candidates=10**6).fit(FRAME.assign(leak=LABELS["churned"]), LABELS["churned"])


@pytest.mark.parametrize(
    ("parameters", "text"),
    [
        ({"fpr": 0.1, "fnr": 0.1}, "fpr cannot be used with fnr"),
        ({"fpr": 7}, "fpr"),
        ({"epochs": -1}, "cannot set epochs"),
        ({"width": (1, 2, 3)}, "cannot set width"),
        ({"ignore": ["nope"]}, 'there is no column "nope" for --ignore\n  Give'),
        ({"ignore": [17]}, "X has no column 17"),
        ({"positive": "nope"}, 'no row has "nope"'),
        ({"layers": 4, "width": 9900}, "weights"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
    ids=str,
)
def test_a_wrong_parameter_is_a_value_error(parameters, text):
    with pytest.raises(ValueError, match=text):
        SeedscanClassifier(**parameters).fit(FRAME, LABELS["churned"])


def test_wrong_samples_are_value_errors():
    for X, y, text in [
        (FRAME.assign(income=FRAME["age"] * 1e300), LABELS["spend"], r"row 1, column 2 \(income\).* is too large"),
        (FRAME, LABELS["spend"][1:], "X has 600 rows"),
        (FRAME, LABELS["churned"], "not a number"),
        (FRAME[["age", "age"]], LABELS["spend"], "several columns named 'age'"),
        (FRAME[:0], LABELS["spend"][:0], "no rows"),
        (FRAME["age"], LABELS["spend"], "Reshape"),
    ]:
        with pytest.raises(ValueError, match=text):
            SeedscanRegressor(**QUICK).fit(X, y)


def test_files_fail_as_they_do_in_python(tmp_path):
    with pytest.raises(FileNotFoundError, match="cannot read .*absent.json"):
        load(tmp_path / "absent.json")
    (tmp_path / "cut.json").write_text('{"format": 2, ')
    with pytest.raises(ValueError, match="damaged"):
        load(tmp_path / "cut.json")
    with pytest.raises(OSError, match="cannot create"):
        SeedscanRegressor(**QUICK).fit(FRAME, LABELS["spend"]).save(tmp_path / "absent/model.json")


def test_the_command_has_its_exit_statuses_and_needs_no_scikit_learn(command):
    assert "Usage: seedscan scan" in command("scan", status=2).stderr
    assert "cannot read" in command("inspect", "absent.csv", status=1).stderr
    check = "import sys, seedscan.__main__; sys.exit('sklearn' in sys.modules or 'pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.filterwarnings("ignore::seedscan.SeedscanWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_manual(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").symlink_to(ROOT / "data")
    examples, names = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL), {}
    assert examples
    for example in examples:
        exec(example, names)  # noqa: S102
