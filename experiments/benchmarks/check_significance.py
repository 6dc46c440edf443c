"""How often studies call a difference significant, for equal methods and for unequal ones.

Each simulated data set has two halves of its features that are drawn alike. One method sees the
first half and the other the second, so neither is better unless one half is given an advantage.
Usage: check_significance.py [STUDIES]
"""

import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist

import gramsmith as gs

Array = NDArray[Any]
POINTS, CLASSES, SEPARATION = 150, 3, 2.5


def data_set(random: np.random.Generator, advantage: float) -> tuple[Array, Array]:
    y = np.arange(POINTS) % CLASSES
    centres = np.eye(CLASSES)[y] * SEPARATION
    return np.hstack([centres * (1 + advantage), centres]) + random.normal(size=(POINTS, 6)), y


def k_means(X: Array, k: int, seed: int) -> Any:
    return kmeans2(X, k, minit="++", seed=seed)[1]


def nearest_label(X: Array, y: Array, seed: int) -> Any:
    return y[y >= 0][cdist(X, X[y >= 0]).argmin(axis=1)]


def gaussian_graph(X: Array, told: Any, seed: int) -> Any:
    return np.exp(-cdist(X, X, "sqeuclidean") / 2)


def on_halves(method: Callable[..., Any]) -> dict[str, Any]:
    return {
        "first": lambda X, told, seed: method(X[:, :CLASSES], told, seed),
        "second": lambda X, told, seed: method(X[:, CLASSES:], told, seed),
    }


PROTOCOLS: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
    "k-means, subsample 0.8": (k_means, {}),
    "k-means, subsample 0.5": (k_means, {"vary": gs.Subsample(0.5)}),
    "Cut of a graph, subsample 0.8": (gaussian_graph, {"restarts": 2}),
    "Nearest label, 30% labelled": (nearest_label, {"labels": 0.3}),
    "Nearest label, 50% labelled": (nearest_label, {"labels": 0.5}),
    "Nearest label, 80% labelled": (nearest_label, {"labels": 0.8}),
    "Classifier on a graph, 1 label a class": (gaussian_graph, {"labels": 1}),
}


def within(protocol: str, studies: int, advantage: float) -> tuple[float, float, float]:
    """The share that we call significant, that a plain t-test does, and the mean difference."""
    method, options = PROTOCOLS[protocol]
    random = np.random.default_rng(0)
    outcomes = []
    for seed in range(studies):
        data = data_set(random, advantage)
        result = gs.study(data, on_halves(method), baseline="second", seed=seed, **options)
        first, second = result.trials.accuracy.to_numpy().reshape(2, -1)
        plain = stats.ttest_rel(first, second).pvalue
        outcomes.append([result.effects.p[0] < 0.05, plain < 0.05, result.effects.difference[0]])
    ours, naive, difference = np.mean(outcomes, axis=0)
    return ours, naive, difference


def across(data_sets: int, studies: int, advantage: float) -> float:
    random = np.random.default_rng(1)
    significant = []
    for seed in range(studies):
        data = {str(name): data_set(random, advantage) for name in range(data_sets)}
        result = gs.study(data, on_halves(k_means), trials=3, seed=seed)
        significant.append(result.ranks.significant[0])
    return float(np.mean(significant))


def main(studies: int) -> None:
    warnings.simplefilter("ignore")
    print("| Protocol | Equal | Equal, by a plain t-test | Unequal | Its difference |")
    for protocol in PROTOCOLS:
        ours, plain, _ = within(protocol, studies, 0.0)
        power, _, difference = within(protocol, studies // 5, 1.0)
        print(f"| {protocol} | {ours:.1%} | {plain:.1%} | {power:.0%} | {difference:.2f} |")
    for count in (8, 20):
        equal, unequal = across(count, studies, 0.0), across(count, studies // 5, 1.0)
        print(f"| Ranks on {count} data sets | {equal:.1%} | | {unequal:.0%} | |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
