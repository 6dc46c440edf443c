"""Scores the default for several views against snfpy, scikit-learn and each view alone."""

import argparse
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from public_data import VIEW_FILES, Array, Classes, add_data_option, read_set
from scoring import UNKNOWN, matched_accuracy, print_row, split
from sklearn.cluster import SpectralClustering
from sklearn.preprocessing import scale

import gramsmith as gs

SETS = [name for name in VIEW_FILES if name != "ACM"]
NOISE_COLUMNS = 50

Clusterer = Callable[[list[Array], int, int], Any]


def ours(views: list[Array], k: int, seed: int, **options: Any) -> Any:
    return gs.GraphClustering(k, random_state=seed, **options).fit_predict(views)


def spectral(data: Any, k: int, seed: int, affinity: str = "nearest_neighbors") -> Any:
    return SpectralClustering(k, affinity=affinity, random_state=seed).fit_predict(data)


def snf(views: list[Array], k: int, seed: int) -> Any:
    """With the settings of its documentation."""
    import snf.compute
    from sklearn.utils import check_array

    # It passes a keyword that scikit-learn has since renamed.
    snf.compute.check_array = lambda array, **_: check_array(array, ensure_all_finite=False)
    graphs = snf.make_affinity(views, metric="sqeuclidean", K=20, mu=0.5)
    return spectral(snf.snf(graphs, K=20), k, seed, "precomputed")


def with_noise(views: list[Array], seed: int, columns: int = NOISE_COLUMNS) -> list[Array]:
    return [*views, np.random.default_rng(seed).normal(size=(len(views[0]), columns))]


def with_gaps(views: list[Array], seed: int) -> list[Array]:
    """Each view loses a fifth of the points, and each point stays in some view."""
    generator = np.random.default_rng(seed)
    held = np.ones((len(views), len(views[0])), dtype=bool)
    for own in held:
        own[generator.permutation(np.flatnonzero(held.sum(axis=0) > 1))[: len(own) // 5]] = False
    return [np.where(own[:, None], view, np.nan) for view, own in zip(views, held, strict=True)]


CLUSTERERS: dict[str, Clusterer] = {
    "Gramsmith": ours,
    "Mean of the graphs": lambda views, k, seed: ours(views, k, seed, fusion="mean"),
    "Equal weights": lambda views, k, seed: ours(views, k, seed, fusion="equal-weights"),
    "snfpy": snf,
    "scikit-learn": lambda views, k, seed: spectral(np.hstack(views), k, seed),
    "scikit-learn, standardised": lambda views, k, seed: spectral(scale(np.hstack(views)), k, seed),
    "With noise": lambda views, k, seed: ours(with_noise(views, seed), k, seed),
    "Equal weights, with noise": lambda views, k, seed: ours(
        with_noise(views, seed), k, seed, fusion="equal-weights"
    ),
    "With flat noise": lambda views, k, seed: ours(with_noise(views, seed, 2), k, seed),
    "With a repeat": lambda views, k, seed: ours([*views, views[seed % len(views)]], k, seed),
    "With gaps": lambda views, k, seed: ours(with_gaps(views, seed), k, seed),
}


def cluster_scores(views: list[Array], truth: Classes, seeds: range) -> dict[str, float]:
    def score(clusterer: Clusterer, given: list[Array]) -> float:
        runs = [clusterer(given, truth.max() + 1, seed) for seed in seeds]
        return float(np.mean([matched_accuracy(truth, clusters) for clusters in runs]))

    scores = {name: score(clusterer, views) for name, clusterer in CLUSTERERS.items()}
    return scores | {"Best single view": max(score(ours, [view]) for view in views)}


def label_scores(views: list[Array], truth: Classes, seeds: range) -> dict[str, float]:
    def score(amount: float, fusion: str, seed: int) -> float:
        known = split(truth, amount, seed)
        found = gs.GraphClassifier(fusion=fusion).fit(views, known).transduction_
        return float(np.mean((found == truth)[known == UNKNOWN]))

    return {
        f"{fusion}, {amount}": float(np.mean([score(amount, fusion, seed) for seed in seeds]))
        for amount in (1, 0.3)
        for fusion in ("joint", "mean")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--classify", action="store_true", help="with 1 label a class, and 30%%")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    scores_of = label_scores if arguments.classify else cluster_scores
    rows: list[Any] = []
    for name in SETS:
        read = [read_set(f"{name} {v + 1}", arguments.data) for v in range(VIEW_FILES[name][1])]
        scores = scores_of([view for view, _ in read], read[0][1], range(arguments.seeds))
        if not rows:
            print_row("Data set", *scores)
        rows.append(list(scores.values()))
        print_row(name, *(f"{100 * score:.1f}" for score in rows[-1]))
    print_row("Mean", *(f"{100 * score:.1f}" for score in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
