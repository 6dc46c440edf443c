"""Times the alternating methods against their papers' steps in NumPy, in one run.

    PYTHONPATH=build/python python experiments/benchmarks/compare_alternations.py

Both sides get the same points or graphs. Our time is that of the estimator's whole fit, and theirs
includes the distances. With --alone it runs only ours, which suits 100,000 points.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import paper_steps
from scipy.spatial.distance import cdist
from scipy.stats import gmean
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import gramsmith as gs

CLUSTERS = 4


def clouds(n: int, seed: int, view: int = 0) -> Any:
    """Four clouds in ten dimensions, which touch."""
    rng = np.random.default_rng([seed, view])
    return rng.normal(size=(n, 10)) + 3.5 * np.eye(10)[np.arange(n) % CLUSTERS]


def subspaces(n: int, seed: int, noise: float = 0.1) -> Any:
    """Points of unit length near four subspaces of dimension 4 in 30."""
    rng = np.random.default_rng(seed)
    bases = np.linalg.qr(rng.normal(size=(CLUSTERS, 30, 4)))[0][np.arange(n) % CLUSTERS]
    points = np.einsum("ijk,ik->ij", bases, rng.normal(size=(n, 4)))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points += noise * rng.normal(size=points.shape) / np.sqrt(30)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def graph_of(points: Any) -> Any:
    graph = kneighbors_graph(points, 10, mode="distance")
    graph.data = np.exp(-((graph.data / graph.data.mean()) ** 2))
    return graph.maximum(graph.T).tocsr()


def squares_of(points: Any) -> Any:
    return cdist(points, points, "sqeuclidean")


@dataclass
class Case:
    given: Any
    options: dict[str, Any]
    theirs: Callable[[], paper_steps.Found]

    def ours(self, method: str, k: int = CLUSTERS) -> Any:
        return gs.GraphTransformer(method=method, n_clusters=k, **self.options).fit(self.given)


def case_of(method: str, n: int, seed: int) -> Case:
    views = [clouds(n, seed, view) for view in range(3)]
    if method == "can":
        return Case(views[0], {}, lambda: paper_steps.can(squares_of(views[0]), CLUSTERS))
    if method == "gmc":
        return Case(views, {}, lambda: paper_steps.gmc(list(map(squares_of, views)), CLUSTERS))
    if method == "bdr":
        points = subspaces(n, seed)
        return Case(points, {}, lambda: paper_steps.bdr(points, CLUSTERS, 0.5, 4.0))
    graphs = [graph_of(view) for view in views]
    given: dict[str, Any] = {"affinity": "precomputed"}

    def walks(count: int) -> list[Any]:
        return [paper_steps.walk_on(graph.toarray()) for graph in graphs[:count]]

    if method == "clr":
        return Case(graphs[0], given, lambda: paper_steps.clr(walks(1)[0], CLUSTERS))
    if method == "swmc":
        return Case(graphs, given, lambda: paper_steps.swmc(walks(3), CLUSTERS))
    r = graphs[0].sum() / n - 1
    return Case(graphs[0], given, lambda: paper_steps.sds(graphs[0].toarray(), CLUSTERS, r))


METHODS = ["can", "clr", "swmc", "sds", "gmc", "bdr"]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def compare(method: str, n: int, seed: int) -> tuple[float, float]:
    """The speed-up with our defaults, and that at NumPy's objective or a lower one."""
    case = case_of(method, n, seed)
    ours, our_time = timed(lambda: case.ours(method).result_)
    theirs, their_time = timed(case.theirs)
    print(
        f"{method:5} ours {our_time:6.2f} s, {ours.iterations:3} rounds, J {ours.objective:.7g}, "
        f"{ours.components} components | NumPy {their_time:6.2f} s, {theirs.rounds:3} rounds, "
        f"J {theirs.objective:.7g}, {theirs.components.max() + 1} components | "
        f"{their_time / our_time:.1f} times as fast",
        flush=True,
    )
    if method != "bdr":
        return their_time / our_time, their_time / our_time
    # The others end with k components, but BDR's rounds go on lowering J. The first lacks a term.
    case.options["callback"] = lambda now: now.iteration > 1 and now.objective <= theirs.objective
    early, early_time = timed(lambda: case.ours(method).result_)
    print(
        f"{method:5} ours {early_time:6.2f} s, {early.iterations:3} rounds, "
        f"J {early.objective:.7g}, {early.components} components, stopped at NumPy's J | "
        f"{their_time / early_time:.1f} times as fast"
    )
    return their_time / our_time, their_time / early_time


def run_alone(method: str, n: int, seed: int) -> None:
    sets = {
        "moons": (*make_moons(n, noise=0.08, random_state=seed), 2),
        "clouds": (clouds(n, seed), np.arange(n) % CLUSTERS, CLUSTERS),
    }
    for name, (points, truth, k) in sets.items():
        began = time.perf_counter()
        fit = gs.GraphClustering(k, method=method, affinity="knn").fit(points)
        found: Any = fit.result_
        print(
            f"{method:5} {name:6} {time.perf_counter() - began:6.1f} s, of which the rounds "
            f"{found.seconds:.1f} s; {found.iterations} rounds, {found.components} components, "
            f"ARI {adjusted_rand_score(truth, fit.labels_):.3f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--points", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--methods", nargs="+", default=METHODS, choices=METHODS)
    parser.add_argument("--alone", action="store_true")
    arguments = parser.parse_args()
    warnings.simplefilter("once")
    if arguments.alone:
        for method in arguments.methods:
            run_alone(method, arguments.points, arguments.seed)
        return
    gains = [compare(method, arguments.points, arguments.seed) for method in arguments.methods]
    by_default, at_equal = gmean(gains)
    print(f"geometric mean {by_default:.1f} by default, and {at_equal:.1f} at NumPy's objective")


if __name__ == "__main__":
    main()
