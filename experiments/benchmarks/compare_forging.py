"""Scores nlk-factor against the same graph unforged, on random 80% subsamples of many sets.

    PYTHONPATH=build/python python experiments/benchmarks/compare_forging.py

Needs the data of `gramsmith fetch`, and Debian's package dataset-fashion-mnist. Prints Markdown.
"""

import argparse
import warnings
from collections.abc import Iterator

import numpy as np
from public_data import (
    OTHER_READERS,
    READERS,
    VIEW_READERS,
    Array,
    Classes,
    add_data_option,
    read_set,
)
from scoring import UNKNOWN, matched_accuracy, print_row, split

from gramsmith import GraphClassifier, GraphClustering

METHODS = ("none", "nlk-factor")
KEPT_SHARE = 0.8
LABEL_AMOUNTS = (1, 0.3)
GROUPS = {"The twelve": READERS, "Single views": VIEW_READERS, "Others": OTHER_READERS}


def subsamples(features: Array, truth: Classes, seeds: range) -> Iterator[tuple[Array, Classes]]:
    for seed in seeds:
        order = np.random.default_rng(seed).permutation(len(truth))
        kept = order[: round(KEPT_SHARE * len(truth))]
        yield features[kept], np.unique(truth[kept], return_inverse=True)[1]


def clustering_scores(features: Array, truth: Classes) -> list[float]:
    estimators = (GraphClustering(int(truth.max()) + 1, method=method) for method in METHODS)
    return [matched_accuracy(truth, one.fit_predict(features)) for one in estimators]


def classification_scores(features: Array, truth: Classes) -> list[float]:
    scores = []
    for known in (split(truth, amount, 0) for amount in LABEL_AMOUNTS):
        for method in METHODS:
            found = GraphClassifier(method=method).fit(features, known).transduction_
            scores.append(float(np.mean((found == truth)[known == UNKNOWN])))
    return scores


def main() -> None:
    names = [name for readers in GROUPS.values() for name in readers]
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    add_data_option(parser)
    parser.add_argument("--sets", nargs="+", choices=names, default=names, metavar="NAME")
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 5), metavar=("FIRST", "END"))
    parser.add_argument("--classify", action="store_true", help="score labels, not clusters")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    score = classification_scores if arguments.classify else clustering_scores
    tasks = [f", labels: {amount}" for amount in LABEL_AMOUNTS] if arguments.classify else [""]
    columns = [method + task for task in tasks for method in METHODS]
    print_row("Data set", *columns)
    print_row(*["---"] * (len(columns) + 1))
    means = {}
    for name in arguments.sets:
        samples = subsamples(*read_set(name, arguments.data), range(*arguments.seeds))
        means[name] = 100 * np.mean([score(*sample) for sample in samples], axis=0)
        print_row(name, *(f"{mean:.1f}" for mean in means[name]))
    for title, members in {**GROUPS, "All": names}.items():
        if rows := [means[name] for name in members if name in means]:
            print_row(f"{title} ({len(rows)})", *(f"{mean:.2f}" for mean in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
