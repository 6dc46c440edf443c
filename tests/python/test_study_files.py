"""A study file and Python give the same study, and other programs can take part in it."""

import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse
from sklearn.datasets import load_wine
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

import gramsmith as gs

pytestmark = pytest.mark.filterwarnings("ignore::gramsmith.GraphWarning")

X, Y = load_wine(return_X_y=True)
X, Y = scale(X[::-2]), Y[::-2]
DATA = 'datasets = [{ name = "wine", file = "X.npy", truth = "y.npy" }]\n'


@pytest.fixture
def run(tmp_path):
    np.save(tmp_path / "X.npy", X)
    np.save(tmp_path / "y.npy", Y)

    def run_with(command, study=""):
        (tmp_path / "study.toml").write_text(DATA + study)
        arguments = [os.environ["GRAMSMITH_PROGRAM"], *command.split()]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run_with


def untimed(rows):
    return rows.filter(regex="^(?!.*seconds)").replace("", np.nan)


def rows_in(folder):
    return untimed(pd.read_csv(folder / "trials.csv"))


@pytest.mark.parametrize(
    ("study", "methods", "options"),
    [
        (
            "vary.feature-noise = [0, 0.5]",
            ["none", "nlk", "clr", "smkl"],
            {"vary": gs.FeatureNoise([0, 0.5])},
        ),
        (
            'learners = ["adaptive"]\nlabels = [2, 0.3]\n'
            "vary = { wrong-labels = 0.1, added-edges = 0.2 }",
            ["none", "nlk-semi"],
            {"labels": [2, 0.3], "vary": [gs.WrongLabels(0.1), gs.AddedEdges(0.2)]},
        ),
    ],
)
def test_a_study_has_the_same_rows(run, tmp_path, study, methods, options):
    run("study study.toml --out file --threads 2", f"trials = 2\nmethods = {methods}\n{study}")
    result = gs.study(
        {"wine": (X, Y)}, methods, trials=2, out=tmp_path / "own", threads=1, **options
    )
    assert result.trials.accuracy.notna().all()
    pd.testing.assert_frame_equal(
        rows_in(tmp_path / "own"), rows_in(tmp_path / "file"), rtol=0, atol=0
    )
    pd.testing.assert_frame_equal(
        untimed(result.trials), rows_in(tmp_path / "file"), check_dtype=False
    )
    own, file = ({path.name for path in (tmp_path / out).rglob("*")} for out in ("own", "file"))
    assert own == file


def test_an_ablation_has_the_same_rows(run, tmp_path):
    run("ablate X.npy --truth y.npy --trials 2 --sweep-radius k,2k --feature-noise 0.1 --out file")
    noise = gs.FeatureNoise(0.1)
    gs.ablate("nlk", {"X": (X, Y)}, trials=2, radii=["k", "2k"], vary=noise, out=tmp_path / "own")
    pd.testing.assert_frame_equal(
        rows_in(tmp_path / "own"), rows_in(tmp_path / "file"), rtol=0, atol=0
    )


def nearest_label(X, y, seed):
    return KNeighborsClassifier(1).fit(X[y >= 0], y[y >= 0]).predict(X)


def graph_of(X, told, seed):
    return rbf_kernel(X)


def answer_the_exported_trials(folder):
    (folder / "labels").mkdir()
    (folder / "graphs").mkdir()
    for row in pd.read_csv(folder / "trials/exported-trials.csv").itertuples():
        trial = io.loadmat(folder / "trials" / row.file, squeeze_me=True)
        assert set(trial) - {"__header__", "__version__", "__globals__"} == set(
            ["X", "known", "k", "seed", "points"]
        )
        labels = nearest_label(trial["X"], trial["known"] - 1, 0) + 1
        graph = graph_of(trial["X"], None, 0)
        if row.trial == 0:
            io.savemat(folder / "labels" / row.file, {"predicted": labels})
            io.savemat(folder / "graphs" / row.file, {"S": sparse.csc_array(graph)})
        else:
            np.savetxt((folder / "labels" / row.file).with_suffix(".csv"), labels)
            np.save((folder / "graphs" / row.file).with_suffix(".npy"), graph)


def test_answers_to_exported_trials_score_as_the_same_functions_do(run, tmp_path):
    study = """trials = 2
        learners = ["adaptive"]
        vary = { subsample = 0.7, feature-noise = [0, 1] }
        methods = ["none", { labels-from = "labels" }, { graphs-from = "graphs" }]
        """
    assert "Wrote 4 trials" in run("study study.toml --export trials", study).stdout
    assert "8 of 12 rows have the status failed" in run("study study.toml --out out", study).stderr
    answer_the_exported_trials(tmp_path)
    assert "failed" not in run("study study.toml --out out", study).stderr

    methods = {"none": "none", "labels": nearest_label, "graphs": graph_of}
    vary = [gs.Subsample(0.7), gs.FeatureNoise([0, 1])]
    expected = gs.study({"wine": (X, Y)}, methods, trials=2, labels=0.3, vary=vary).trials
    np.testing.assert_allclose(rows_in(tmp_path / "out").accuracy, expected.accuracy)

    from_zero = next((tmp_path / "labels").glob("*.csv"))
    np.savetxt(from_zero, np.loadtxt(from_zero) - 1)
    assert "seem to count from 0" in run("study study.toml --out out", study).stderr

    # An answer to one draw is never taken for another's.
    assert "has no file wine-0-" in run("study study.toml --out new", "seed = 1\n" + study).stderr
    mixed = run("study study.toml --out mixed", study.replace('"labels" }', '"trials" }'))
    assert "put the answers in a folder of their own" in mixed.stderr
