"""Compares the defaults of `cluster` and `classify` with scikit-learn and GraphLearning.

Needs `pip install scikit-learn graphlearning`, and the data of `gramsmith fetch`. All sides get the
same features and splits, and all scores are computed here. Prints Markdown tables.
"""

import argparse
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import graphlearning
import numpy as np
import scipy.sparse
from public_data import HELD_OUT, READERS, Array, Classes, add_data_option, read_set
from scoring import UNKNOWN, matched_accuracy, print_row, second_column, split
from sklearn.cluster import SpectralClustering
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale
from sklearn.semi_supervised import LabelSpreading

OURS = "Gramsmith"
FEATURE_FORMS = ("raw", "standardised")
ROUNDING = "Roundings of our graph"
ROUNDINGS = ("kmeans", "cluster_qr", "discretize")
LABEL_AMOUNTS = {"1 label a class": 1, "3 labels a class": 3, "30% labels": 0.3}

# Mean accuracy by task, then by side and form of the features, then by data set.
Side = dict[str, dict[str, float]]
Scores = dict[str, dict[str, Side]]


@dataclass
class Program:
    """Our command line, on the features that were last given."""

    path: str
    folder: Path

    def give(self, features: Array) -> None:
        np.save(self.folder / "features.npy", features)

    def run(self, command: str, *flags: str) -> str:
        line = [self.path, command, str(self.folder / "features.npy"), *flags]
        process = subprocess.run(line, capture_output=True, text=True, check=False)
        if process.returncode != 0:
            sys.exit(process.stderr)
        return process.stdout

    def cluster(self, count: int, seed: int) -> Classes:
        return second_column(self.run("cluster", "-k", str(count), "--seed", str(seed)))

    def graph(self) -> scipy.sparse.csr_matrix:
        path = self.folder / "graph.npz"
        flags = ("--method", "none", "--affinity", "adaptive", "--normalize", "symmetric")
        self.run("forge", *flags, "-o", str(path))
        return scipy.sparse.csr_matrix(scipy.sparse.load_npz(path))

    def classify(self, known: Classes) -> Classes:
        labels = self.folder / "labels.txt"
        labels.write_text("".join("?\n" if label == UNKNOWN else f"{label}\n" for label in known))
        return second_column(self.run("classify", "--labels", str(labels)))


def spectral_clustering(features: Array, count: int, seed: int) -> Classes:
    peer = SpectralClustering(count, affinity="nearest_neighbors", random_state=seed)
    return np.asarray(peer.fit_predict(features))


def label_spreading(features: Array, known: Classes) -> Classes:
    peer = LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.9)
    return np.asarray(peer.fit(features, known).transduction_)


def poisson_learning(features: Array) -> Callable[[Classes], Classes]:
    """On its own ten-neighbour graph, with exact neighbours in place of approximate ones."""
    distances, neighbors = NearestNeighbors(n_neighbors=11).fit(features).kneighbors(features)
    graph = graphlearning.weightmatrix.knn(None, 10, knn_data=(neighbors, distances))

    def classify(known: Classes) -> Classes:
        labelled = np.flatnonzero(known != UNKNOWN)
        # Its default, conjugate gradients, is less accurate where a graph has several components.
        peer = graphlearning.ssl.poisson(graph, solver="gradient_descent")
        return np.asarray(peer.fit_predict(labelled, known[labelled]))

    return classify


def score_set(name: str, arguments: argparse.Namespace, program: Program, scores: Scores) -> None:
    features, truth = read_set(name, arguments.data)
    program.give(features)
    count = int(truth.max()) + 1
    forms = dict(zip(FEATURE_FORMS, (features, scale(features)), strict=True))
    trials: dict[tuple[str, str, str], list[float]] = defaultdict(list)

    for seed in range(arguments.seeds):
        trials["Clustering", OURS, "raw"] += [matched_accuracy(truth, program.cluster(count, seed))]
        for form, values in forms.items():
            found = spectral_clustering(values, count, seed)
            trials["Clustering", "SpectralClustering", form] += [matched_accuracy(truth, found)]

    graph = program.graph()
    trials[ROUNDING, OURS, "raw"] = trials["Clustering", OURS, "raw"]
    for rounding, seed in itertools.product(ROUNDINGS, range(arguments.seeds)):
        peer = SpectralClustering(
            count, affinity="precomputed", assign_labels=rounding, random_state=seed
        )
        trials[ROUNDING, "scikit-learn", rounding] += [
            matched_accuracy(truth, peer.fit_predict(graph))
        ]

    poisson = {form: poisson_learning(values) for form, values in forms.items()}
    for task, amount in LABEL_AMOUNTS.items():
        for seed in range(arguments.splits):
            known = split(truth, amount, seed)
            answers = {(OURS, "raw"): program.classify(known)}
            for form, values in forms.items():
                answers["LabelSpreading", form] = label_spreading(values, known)
                answers["Poisson", form] = poisson[form](known)
            for (side, form), found in answers.items():
                trials[task, side, form] += [float(np.mean((found == truth)[known == UNKNOWN]))]

    for (task, side, form), accuracies in trials.items():
        by_form = scores.setdefault(task, {}).setdefault(side, {})
        by_form.setdefault(form, {})[name] = statistics.mean(accuracies)


def print_task(task: str, sides: dict[str, Side], names: list[str]) -> None:
    columns = {
        side if side == OURS else f"{side}, {form}": by_set
        for side, by_form in sides.items()
        for form, by_set in by_form.items()
    }
    columns |= {
        f"{side}, the best for each set": {n: max(f[n] for f in by_form.values()) for n in names}
        for side, by_form in sides.items()
        if side != OURS
    }
    rows = {name: [name] for name in names}
    rows["Mean"] = names
    if held_out := [name for name in names if name in HELD_OUT]:
        rows["Mean of those held out"] = held_out
    print_row(task, *columns)
    print_row(*["---"] * (len(columns) + 1))
    for title, chosen in rows.items():
        means = (statistics.mean(column[name] for name in chosen) for column in columns.values())
        print_row(title, *(f"{100 * mean:.1f}" for mean in means))
    print()


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_times(folder: Path, program: Program) -> None:
    """Ours is a whole process with its files, and scikit-learn's the call alone."""
    features, truth = read_set("Pendigits", folder)
    program.give(features)
    count, known = int(truth.max()) + 1, split(truth, 1, 0)
    pairs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "cluster": (
            lambda: program.cluster(count, 0),
            lambda: spectral_clustering(features, count, 0),
        ),
        "classify": (lambda: program.classify(known), lambda: label_spreading(features, known)),
    }
    print_row("Seconds on Pendigits", OURS, "scikit-learn", "Ratio")
    print_row(*["---"] * 4)
    for command, (ours, theirs) in pairs.items():
        own, peer = median_seconds(ours), median_seconds(theirs)
        print_row(command, f"{own:.2f}", f"{peer:.2f}", f"{own / peer:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/gramsmith")
    add_data_option(parser)
    parser.add_argument("--sets", nargs="*", choices=list(READERS), default=list(READERS))
    parser.add_argument("--seeds", type=int, default=10, help="for clustering")
    parser.add_argument("--splits", type=int, default=10, help="for each amount of labels")
    parser.add_argument("--no-times", action="store_true", help="leave out the times on Pendigits")
    arguments = parser.parse_args()
    # The peers warn of every graph with several components.
    warnings.simplefilter("ignore")

    scores: Scores = {}
    with tempfile.TemporaryDirectory() as folder:
        program = Program(arguments.program, Path(folder))
        for name in arguments.sets:
            print(name, file=sys.stderr)
            score_set(name, arguments, program, scores)
        for task, sides in scores.items():
            print_task(task, sides, arguments.sets)
        if not arguments.no_times:
            print_times(arguments.data, program)


if __name__ == "__main__":
    main()
