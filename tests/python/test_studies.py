"""The methods of a study, its folder and its report."""

import collections
import os
import pickle
import re
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix, normalized_mutual_info_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

import gramsmith as gs

X, Y = load_iris(return_X_y=True)
EXAMPLE = Path(__file__).parents[2] / "experiments/examples/paper.py"
HAS_TOOLS = shutil.which("gnuplot") and shutil.which("pdflatex")
needs_tools = pytest.mark.skipif(
    not HAS_TOOLS and not os.environ.get("GRAMSMITH_NO_SKIPS"), reason="needs gnuplot and pdflatex"
)


def listed(folder, column, trial):
    return np.array(pd.read_csv(folder / "splits.csv")[column][trial].split(), dtype=int)


def compiles(folder, file):
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", file]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0


def includes(folder, body):
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (folder / "paper.tex").write_text(head + body + r"\end{document}")
    return compiles(folder, "paper.tex")


@pytest.mark.parametrize(
    ("given", "by_hand"),
    [
        (KMeans(), lambda seed: KMeans(3, random_state=seed)),
        (GaussianMixture(), lambda seed: GaussianMixture(3, random_state=seed)),
        (
            make_pipeline(StandardScaler(), KMeans()),
            lambda seed: make_pipeline(StandardScaler(), KMeans(3, random_state=seed)),
        ),
        (gs.GraphClustering(), lambda seed: gs.GraphClustering(3, random_state=seed)),
        ("nlk", lambda seed: gs.GraphClustering(3, method="nlk", random_state=seed)),
        (
            gs.GraphClustering(affinity="knn", n_neighbors=20, keep_strays=True),
            lambda seed: gs.GraphClustering(
                3, affinity="knn", n_neighbors=20, keep_strays=True, random_state=seed
            ),
        ),
    ],
)
def test_a_row_is_what_the_estimator_scores_on_that_subsample(tmp_path, given, by_hand):
    for row in gs.study((X, Y), {"m": given}, trials=2, out=tmp_path).trials.itertuples():
        kept = listed(tmp_path, "points", row.trial)
        found = by_hand(row.seed).fit_predict(X[kept])
        counts = confusion_matrix(Y[kept], found)
        assert row.accuracy == pytest.approx(counts[linear_sum_assignment(-counts)].sum() / 120)
        assert row.nmi == pytest.approx(normalized_mutual_info_score(Y[kept], found))


def test_classifiers_see_only_the_labelled_points_classes(tmp_path):
    methods = {"svm": SVC(), "spread": LabelSpreading(), "ours": gs.GraphClassifier(learner="lgc")}
    frame = pd.DataFrame(X, columns=list("abcd"))
    rows = gs.study((frame, np.array(list("xyz"))[Y]), methods, trials=1, out=tmp_path).trials
    known = np.isin(np.arange(150), listed(tmp_path, "labelled", 0))
    partial = np.where(known, Y, -1)
    found = {
        "svm": SVC().fit(X[known], Y[known]).predict(X),
        "spread": LabelSpreading().fit(X, partial).transduction_,
        "ours": gs.GraphClassifier(learner="lgc").fit(X, partial).transduction_,
    }
    assert dict(zip(rows.variant, rows.accuracy, strict=True)) == pytest.approx(
        {name: (labels == Y)[~known].mean() for name, labels in found.items()}
    )


def test_sets_of_one_name_and_other_values_are_solved_apart(blobs):
    sweep = gs.Sweep(lambda cap: gs.GraphClustering(constraints=[gs.Box(0, cap)]), cap=[0.02, 0.05])
    tight, loose = gs.study(blobs, {"box": sweep}, trials=1).trials.objective
    assert tight > loose > 0


def test_a_baseline_that_raises_is_a_marked_row_and_runs_again_once_mended(tmp_path, capsys):
    def steady(X, k, seed):
        print("steady")
        return X[:, 2] > 2

    def broken(X, k, seed):
        raise RuntimeError("no licence")

    methods = {"steady": steady, "theirs": broken, "short": lambda X, k, seed: [0, 1]}
    with pytest.warns(gs.GraphWarning, match="4 of 6 rows have the status failed"):
        result = gs.study((X, Y), methods, trials=2, out=tmp_path)
    assert list(result.trials.status) == ["ok"] * 2 + ["failed"] * 4
    assert result.trials.message[2] == "RuntimeError: no licence"
    assert "must be 120 labels" in result.trials.message[4]
    assert re.search(r"theirs +\| +failed", str(result))

    for column in (0, 3):
        methods = {
            "steady": steady,
            "theirs": lambda X, k, seed, c=column: X[:, c] > 1,
            "new": "none",
        }
        result = gs.study((X, Y), methods, trials=2, out=tmp_path)
        accuracy = result.trials.groupby("variant").accuracy.mean()["theirs"]
        assert (accuracy > 0.6) == (column == 3)
    assert capsys.readouterr().out.count("steady") == 2
    with pytest.raises(ValueError, match="other options or data"):
        gs.study((X + 1, Y), methods, trials=2, out=tmp_path)


def test_a_change_to_what_a_function_refers_to_runs_it_again(tmp_path):
    class Settings(dict):
        column = 0

    settings, queue = Settings(), collections.deque([0])

    def method(X, k, seed):
        return X[:, settings.column + queue[0] + method.shift] > 1

    method.shift = 0
    found = []
    for change in (
        lambda: None,
        lambda: setattr(settings, "column", 3),
        lambda: queue.appendleft(-3),
        lambda: setattr(method, "shift", 3),
    ):
        change()
        found.append(gs.study((X, Y), {"m": method}, trials=1, out=tmp_path).trials.accuracy[0])
    assert found[0] == found[2] < found[1] == found[3]


@pytest.mark.parametrize(
    "sweep",
    [
        gs.Sweep(KMeans(), n_clusters=[2, 8]),
        gs.Sweep("nlk", random_state=[1, 2]),
        gs.Sweep(lambda count: make_pipeline(GaussianMixture(count)), count=[1, 3]),
    ],
)
def test_a_sweep_that_the_trials_would_undo_is_refused(sweep):
    with pytest.raises(ValueError, match="m: each trial sets"):
        gs.study((X, Y), {"m": sweep})


def test_classes_follow_the_ids_of_a_frame_whose_columns_reach_a_pipeline():
    frame = pd.DataFrame(X, columns=list("abcd"), index=[f"p{i}" for i in range(150)])
    classes = pd.Series(Y, frame.index, name="class")
    methods = {"m": make_pipeline(make_column_transformer(("passthrough", ["d"])), KMeans())}
    assert gs.study((frame, classes.sort_index()), methods, trials=1).trials.accuracy[0] > 0.9
    with pytest.raises(ValueError, match="in another order"):
        gs.study((pd.DataFrame(X), pd.Series(Y)[::-1]), methods)
    with pytest.raises(ValueError, match="'class' of X holds the classes"):
        gs.study((frame.join(classes), classes), methods)


def test_baselines_are_not_weakened_in_silence():
    holed = np.where(np.arange(600).reshape(150, 4) % 17 == 0, np.nan, X)
    methods = {"ours": "none", "piped": make_pipeline(gs.GraphClustering()), "k": KMeans()}
    filled = gs.Data(holed, Y, missing="fill")
    rows = gs.study(filled, methods, trials=1, vary=gs.DrawnPairs(600)).trials
    assert rows.accuracy[0] == rows.accuracy[1] > rows.accuracy[2] > 0.7
    assert rows.message[2] == "it takes no known pairs"
    with pytest.warns(gs.GraphWarning, match="it takes features"):
        gs.study((X, Y), {"k": KMeans()}, trials=1, vary=gs.DroppedEdges(0))


SCRIPT = """
import os, signal, sys
import gramsmith as gs
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

class Cap:
    limit = LIMIT
    def bounds(self, i, j):
        return 0, self.limit

def theirs(X, k, seed):
    os.write(1, b"x")
    if os.environ.get("STOP_AT") == str(seed):
        os.kill(os.getpid(), int(os.environ["SIGNAL"]))
    return X[:, 2] > 2

ours = gs.GraphClustering(constraints=[gs.PSD(), Cap()])
methods = {"cap": ours, "theirs": theirs, "k": KMeans()}
X, y = load_iris(return_X_y=True)
gs.study((X[::2], y[::2]), methods, trials=4, out=sys.argv[1], threads=int(sys.argv[2]))
"""


def test_the_rows_are_the_same_on_two_threads_and_after_a_kill(tmp_path, monkeypatch):
    def run(out, threads, limit="0.1"):
        command = [sys.executable, "-c", SCRIPT.replace("LIMIT", limit), out, str(threads)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)

    def rows(out):
        return pd.read_csv(tmp_path / out / "trials.csv").filter(regex="^(?!.*seconds)")

    assert run("whole", 2).stdout == b"xxxx"
    with monkeypatch.context() as stopping:
        stopping.setenv("STOP_AT", str(rows("whole").seed[2]))
        stopping.setenv("SIGNAL", str(int(signal.SIGKILL)))
        assert run("killed", 1).returncode == -signal.SIGKILL
    assert run("killed", 1).stdout == b"xx"
    pd.testing.assert_frame_equal(rows("killed"), rows("whole"))
    assert run("killed", 1, limit="0.02").stdout == b""
    assert (rows("killed").objective[:4] > rows("whole").objective[:4]).all()


def test_ctrl_c_stops_a_study():
    with pytest.raises(KeyboardInterrupt):
        gs.study(
            (X, Y), ["nlk"], trials=10**5, callback=lambda *_: signal.raise_signal(signal.SIGINT)
        )


def test_an_ablation_leaves_out_each_term_and_set(blobs):
    sets = [gs.Box(0, 0.02), gs.Box(0, 0.05)]
    model = gs.GraphClustering(objective=gs.Frobenius() + 0.01 * gs.Norm1(), constraints=sets[:1])
    variants = gs.ablate(model, *blobs, trials=1, leave_one_out=True).trials.variant
    assert list(variants) == [
        "frobenius + 0.01 * norm1 + box",
        "0.01 * norm1 + box",
        "frobenius + box",
        "frobenius + 0.01 * norm1",
        "none",
    ]
    trials = gs.ablate(gs.GraphClustering(constraints=sets), blobs, trials=1).trials
    objective = dict(zip(trials.variant, trials.objective, strict=True))
    assert objective["box + box 2"] == objective["box"] > objective["box 2"] > 0
    assert set(trials.subsample) == {0.8}


@needs_tools
def test_names_stay_text_in_tables_curves_maps_and_ranks(tmp_path):
    names = ["<script>x</script>", "`touch bait`'.system('touch bait').'", "\\input{a}%s%n$^_#}λ名"]

    def method(X, k, seed, **values):
        return X[:, 2] > 2

    sweep = gs.Sweep(method, **{names[1]: names})
    methods = {names[0]: sweep, names[1]: method, names[2]: method}
    data = dict.fromkeys(names, (X, Y))
    result = gs.study(data, methods, trials=2, vary=gs.FeatureNoise([0, 1]), out=tmp_path)
    for figure in ("curves-1", "heat-map-1", "ranks-2"):
        texts = " ".join(ElementTree.parse(tmp_path / f"figures/{figure}.svg").getroot().itertext())
        assert "<script>x" in texts and "`touch bait`" in texts and "%s%n" in texts
    assert not list(Path().glob("bait"))
    assert compiles(tmp_path, "summary.tex")
    assert includes(tmp_path, r"\input{table}")
    assert "\\input" not in result.table()
    page = pickle.loads(pickle.dumps(result))._repr_html_()
    assert "<script" not in page + result.table("html") + result.table("markdown")
    assert page in (tmp_path / "report.html").read_text()


@needs_tools
def test_a_notebook_gets_figures_without_a_folder():
    page = gs.study((X, Y), ["none"], trials=2, vary=gs.FeatureNoise([0, 1]))._repr_html_()
    assert page.count("<img") == 2
    assert "<table>" in page


@needs_tools
@pytest.mark.filterwarnings("ignore::gramsmith.GraphWarning")
def test_the_example_ends_in_latex_and_figures(tmp_path, monkeypatch):
    assert len(EXAMPLE.read_text().splitlines()) <= 40
    for name in ("study", "ablate"):
        whole = getattr(gs, name)

        def quick(*arguments, whole=whole, **options):
            options["vary"] = [gs.Subsample(0.3), *filter(None, [options.get("vary")])]
            return whole(*arguments, **options | {"trials": 2})

        monkeypatch.setattr(gs, name, quick)
    monkeypatch.chdir(tmp_path)
    made = runpy.run_path(str(EXAMPLE))
    assert len(made["result"].trials) == 4 * 5 * 3 * 2
    assert made["result"].trials.accuracy.notna().all()
    assert "Balanced, added last" in set(made["parts"].effects.effect)
    assert includes(tmp_path, r"\input{comparison/table}\input{ablation/table}")
    assert includes(tmp_path, r"\includegraphics{comparison/figures/curves-1}")
