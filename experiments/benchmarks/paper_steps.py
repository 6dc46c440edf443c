"""The alternating methods in plain NumPy, step by step as their papers give them.

Each solves the model of our alias on the same input, and starts its weight where ours does. Rows
are projected all at once and on their lists of neighbours, and only k eigenvectors are computed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist

MOST_ROUNDS = 60


@dataclass
class Found:
    graph: Any
    objective: float
    rounds: int

    @property
    def components(self) -> Any:
        return connected_components(self.graph != 0, directed=False)[1]


class Simplex:
    """The projection of each row onto the simplex, within the entries that are `allowed`."""

    def __init__(self, allowed: Any) -> None:
        self.columns = np.argsort(~allowed, axis=1, kind="stable")[:, : allowed.sum(1).max()]
        self.used = np.take_along_axis(allowed, self.columns, 1)

    def __call__(self, matrix: Any) -> Any:
        rows = np.where(self.used, np.take_along_axis(matrix, self.columns, 1), -np.inf)
        levels = (np.cumsum(-np.sort(-rows), 1) - 1) / np.arange(1, rows.shape[1] + 1)
        graph = np.zeros(matrix.shape)
        np.put_along_axis(graph, self.columns, np.maximum(rows - levels.max(1)[:, None], 0), 1)
        return graph


def laplacian_of(graph: Any) -> Any:
    weights = (graph + graph.T) / 2
    return np.diag(weights.sum(1)) - weights


def lowest(graph: Any, count: int) -> Any:
    return eigh(laplacian_of(graph), subset_by_index=(0, count - 1))


def with_components(
    first: Any, k: int, curvature: float, step: Callable[[Any, Any], Any]
) -> tuple[Any, int]:
    """`step(graph, costs)` minimises with ⟨costs, Z⟩ added. The weight is doubled or halved."""
    graph, weight = first, curvature * len(first) / (16 * k)
    vectors = lowest(graph, k)[1]
    for count in range(1, MOST_ROUNDS):
        graph = step(graph, weight * cdist(vectors, vectors, "sqeuclidean"))
        values, newer = lowest(graph, k + 1)
        if values[:k].sum() > 1e-10:
            weight, vectors = 2 * weight, newer[:, :k]
        elif values.sum() < 1e-10:
            weight /= 2
        else:
            return graph, count
    return graph, MOST_ROUNDS


def nearest(squares: Any, count: int) -> tuple[Any, float]:
    """Which entries a point may use, and our default weight."""
    others = squares + np.diag(np.full(len(squares), np.inf))
    order = np.argpartition(others, np.arange(count + 1))[:, : count + 1]
    least = np.take_along_axis(others, order, 1)
    levels = np.arange(1, count + 2) * least - np.cumsum(least, 1)
    edges = np.zeros(squares.shape)
    np.put_along_axis(edges, order[:, :-1], levels[:, :-1] + 1e-300, 1)
    tree = minimum_spanning_tree(csr_array(edges))
    return edges > 0, max(levels[:, -1].mean() / 2, tree.max())


def walk_on(graph: Any) -> Any:
    weights = graph - np.diag(graph.diagonal())
    return weights / weights.sum(1, keepdims=True)


def can(squares: Any, k: int, neighbors: int = 10) -> Found:
    allowed, gamma = nearest(squares, neighbors)
    project = Simplex(allowed)
    graph, rounds = with_components(
        project(-squares / (2 * gamma)),
        k,
        2 * gamma,
        lambda _, costs: project(-(squares + costs) / (2 * gamma)),
    )
    return Found(graph, np.vdot(squares + gamma * graph, graph), rounds)


def clr(walk: Any, k: int) -> Found:
    project = Simplex(walk > 0)
    graph, rounds = with_components(walk, k, 2.0, lambda _, costs: project(walk - costs / 2))
    return Found(graph, np.sum((graph - walk) ** 2), rounds)


def distances_to(views: list[Any], graph: Any) -> Any:
    return np.array([np.linalg.norm(graph - view) for view in views])


def drawn_to(views: list[Any], weights: Any, costs: Any) -> Any:
    return (sum(w * view for w, view in zip(weights, views, strict=True)) - costs / 2) / sum(
        weights
    )


def swmc(walks: list[Any], k: int) -> Found:
    """It solves CLR for fixed weights of the views, and then updates them."""
    project = Simplex(sum(walks) > 0)
    weights, last, total = np.full(len(walks), 1 / len(walks)), np.inf, 0
    for _ in range(MOST_ROUNDS):
        graph, rounds = with_components(
            drawn_to(walks, weights, 0.0),
            k,
            2 * weights.sum(),
            lambda _, costs, fixed=weights: project(drawn_to(walks, fixed, costs)),  # type: ignore[misc]
        )
        distances = distances_to(walks, graph)
        weights, total = 0.5 / distances, total + rounds
        if last - distances.sum() < 1e-6 * distances.sum():
            break
        last = distances.sum()
    return Found(graph, distances.sum(), total)


def gmc(all_squares: list[Any], k: int, neighbors: int = 10) -> Found:
    """Each view's distances are in the units that make its own weight 1."""
    lists = [nearest(squares, neighbors) for squares in all_squares]
    costs_of = [squares / gamma for squares, (_, gamma) in zip(all_squares, lists, strict=True)]
    onto = [Simplex(allowed) for allowed, _ in lists]
    views = [project(-own / 2) for project, own in zip(onto, costs_of, strict=True)]
    project = Simplex(sum(views) > 0)

    def step(graph: Any, costs: Any) -> Any:
        for v, weight in enumerate(0.5 / distances_to(views, graph)):
            views[v] = onto[v]((weight * graph - costs_of[v] / 2) / (1 + weight))
        return project(drawn_to(views, 0.5 / distances_to(views, graph), costs))

    first = sum(views) / len(views)
    graph, rounds = with_components(first, k, np.sum(1 / distances_to(views, first)), step)
    own = sum(np.vdot(costs + view, view) for costs, view in zip(costs_of, views, strict=True))
    return Found(graph, own + distances_to(views, graph).sum(), rounds)


def doubly_stochastic(target: Any) -> Any:
    """By steps on the rows' multipliers, which need far fewer passes than alternate projections."""
    target = target - np.diag(np.full(len(target), np.inf))
    shifts = np.zeros(len(target))
    for _ in range(10_000):
        graph = np.maximum(target + shifts + shifts[:, None], 0)
        missing = 1 - graph.sum(1)
        if np.abs(missing).max() < 1e-5:
            break
        shifts += missing / (2 * np.maximum(np.count_nonzero(graph, 1), 1))
    return graph


def sds(weights: Any, k: int, r: float) -> Found:
    graph, rounds = with_components(
        doubly_stochastic(weights / (1 + r)),
        k,
        2 * (1 + r),
        lambda _, costs: doubly_stochastic((weights - costs / 2) / (1 + r)),
    )
    return Found(graph, np.sum((graph - weights) ** 2) + r * np.sum(graph**2), rounds)


def bdr(points: Any, k: int, lam: float, gamma: float) -> Found:
    """It stops when no entry moves by a thousandth of the largest."""
    gram = points @ points.T
    inverse = np.linalg.inv(gram + lam * np.eye(len(gram)))
    graph, projector = np.zeros(gram.shape), np.zeros(gram.shape)
    rounds, moved = 0, np.inf
    while rounds < 1000 and moved > 1e-3 * graph.max():
        z = (gram + lam * graph) @ inverse
        target = z - gamma / (2 * lam) * (projector.diagonal()[:, None] - projector)
        newer = np.maximum(target + target.T, 0) / 2
        np.fill_diagonal(newer, 0)
        graph, moved, rounds = newer, np.abs(newer - graph).max(), rounds + 1
        values, vectors = lowest(graph, k)
        projector = vectors @ vectors.T
    fit = np.sum((points - z @ points) ** 2)
    return Found(graph, fit + lam * np.sum((z - graph) ** 2) + gamma * values.sum(), rounds)
