"""Seeded random models of terms, maps and sets, stated in CVXPY. See check_random_models.py.

A model can be stated in any units. With the graph in units of s and the objective in units of w,
its optimum is s times the plain one, and its value w times the plain one plus a known constant.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.linalg import eigvalsh, norm

FIRST_DIRECTED_SEED = 1_000_000


@dataclass(frozen=True)
class Units:
    graph: float = 1.0
    objective: float = 1.0


@dataclass
class Stated:
    """`gains` bound how fast each constraint's violation grows with the distance from its set."""

    names: list[str] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    terms: list[Any] = field(default_factory=list)
    constraints: list[Any] = field(default_factory=list)
    gains: list[float] = field(default_factory=list)
    # What the units add to the objective, through its logarithms.
    constant: float = 0.0
    is_distance: bool = False

    def problem(self) -> Any:
        return cp.Problem(cp.Minimize(sum(self.terms)), self.constraints)


def points_of(seed: int) -> int:
    return int(np.random.default_rng([seed, 0]).integers(4, 13))


def units_of(seed: int) -> Units:
    """Odd seeds are badly scaled."""
    return Units(*10 ** np.random.default_rng([seed, 1]).uniform(-6, 6, 2)) if seed % 2 else Units()


def is_directed(seed: int) -> bool:
    return seed >= FIRST_DIRECTED_SEED


def has_unequal_parts(seed: int) -> bool:
    """Then the weights, and the sizes of the data and the sets, differ in any units."""
    return seed % 6 == 5


class Draw:
    """The random data of one model, around a graph `inside` that lies in all of its sets."""

    def __init__(self, seed: int, G: Any, units: Units) -> None:
        self.directed = is_directed(seed)
        self.rng = rng = np.random.default_rng([seed, 2])
        self.G, self.n, self.s, self.units = G, G.shape[0], units.graph, units
        self.unequal = has_unequal_parts(seed)
        self.stated = Stated()
        self.eye, self.ones = np.identity(self.n), np.ones(self.n)
        # An adjacency matrix has a zero diagonal. Any other graph is positive definite.
        self.is_adjacency = rng.random() < 0.3
        self.edges = np.triu(rng.random((self.n, self.n)) < 0.6, 1) | np.eye(
            self.n, k=1, dtype=bool
        )
        self.edges |= self.edges.T
        weights = self.edges * self.symmetric(rng.uniform(0.2, 1, self.edges.shape))
        lift = 0.0 if self.is_adjacency else 0.3 - eigvalsh(weights + weights.T)[0] / 2
        self.inside = weights + lift * self.eye
        self.data_size = 10 ** rng.uniform(-3, 3) if self.unequal else 1.0
        self.rows = cp.sum(G, axis=1)
        self.laplacian = cp.diag(self.rows) - G

    def symmetric(self, matrix: Any) -> Any:
        """Unless the graph is directed."""
        return matrix if self.directed else (matrix + matrix.T) / 2

    def noise(self) -> Any:
        return self.symmetric(self.rng.normal(size=(self.n, self.n)))

    def positive(self) -> Any:
        return self.symmetric(self.rng.uniform(0.1, 2, (self.n, self.n)))

    def target(self) -> Any:
        return self.s * self.data_size * (self.inside + self.noise())

    def slack(self) -> float:
        return float(self.rng.uniform(1.02, 1.5))

    def pair_distances(self) -> Callable[[Any], Any]:
        i = np.arange(self.n - 1)
        j = self.rng.integers(i + 1, self.n)
        return lambda G: G[i, i] + G[j, j] - 2 * G[i, j]

    def add_term(self, name: str) -> None:
        degree, state = (TERMS | DIRECTED_TERMS)[name]
        weight = 10 ** self.rng.uniform(*((-3, 3) if self.unequal else (-1, 0.5)))
        scaled = weight * self.units.objective / self.s**degree
        self.stated.names.append(name)
        self.stated.weights.append(weight)
        self.stated.terms.append(scaled * state(self))
        if degree == 0:
            self.stated.constant -= scaled * self.n * math.log(self.s)

    def add_sets(self, name: str, state: Callable[["Draw"], list[tuple[Any, float]]]) -> None:
        self.stated.names.append(name)
        for constraint, gain in state(self):
            self.stated.constraints.append(constraint)
            self.stated.gains.append(gain)


def _residuals(d: Draw) -> Any:
    X = d.rng.normal(size=(d.n, 3))
    return d.s * X - d.G @ X


# For each term, the power of the graph's unit that it grows with, and its expression.
TERMS: dict[str, tuple[int, Callable[[Draw], Any]]] = {
    "frobenius": (2, lambda d: cp.sum_squares(d.G - d.target())),
    "weighted": (2, lambda d: cp.sum_squares(cp.multiply(d.positive(), d.G - d.target()))),
    "masked": (2, lambda d: cp.sum_squares(cp.multiply(d.edges, d.G - d.target()))),
    "squared-norm": (2, lambda d: cp.sum_squares(d.G)),
    "huber": (2, lambda d: cp.sum(cp.huber(d.G - d.target(), 0.5 * d.s))),
    "squared-degrees": (2, lambda d: cp.sum_squares(d.rows - d.s * d.rng.integers(2))),
    "squared-laplacian": (2, lambda d: cp.sum_squares(d.laplacian)),
    "squared-pair-distances": (2, lambda d: cp.sum_squares(d.pair_distances()(d.G) - d.s)),
    "squared-product": (2, lambda d: cp.sum_squares(_residuals(d))),
    "linear": (1, lambda d: cp.trace(d.noise() @ d.G)),
    "cost": (1, lambda d: cp.sum(cp.multiply(d.positive(), d.G))),
    "l1": (1, lambda d: cp.sum(cp.abs(d.G - d.target()))),
    "norm1": (1, lambda d: cp.sum(cp.abs(d.G))),
    "weighted-norm1": (1, lambda d: cp.sum(cp.multiply(d.positive(), cp.abs(d.G)))),
    "l1-of-degrees": (1, lambda d: cp.norm1(d.rows - d.s)),
    "l1-of-laplacian": (1, lambda d: cp.sum(cp.abs(d.laplacian - d.target()))),
    "kl": (1, lambda d: cp.sum(cp.kl_div(d.G + d.s * d.eye * d.is_adjacency, d.s * d.positive()))),
    "frobenius-norm": (1, lambda d: cp.norm(d.G - d.target(), "fro")),
    "nuclear-norm": (1, lambda d: cp.normNuc(d.G)),
    "spectral-norm": (1, lambda d: cp.sigma_max(d.G)),
    "spectral-distance": (1, lambda d: cp.sigma_max(d.G - d.target())),
    "max-eigenvalue": (1, lambda d: cp.lambda_max(d.G)),
    "max-eigenvalue-of-laplacian": (1, lambda d: cp.lambda_max(d.laplacian)),
    "neg-log-det": (0, lambda d: -cp.log_det(d.G)),
    "degree-barrier": (0, lambda d: -cp.sum(cp.log(d.rows))),
    "diagonal-barrier": (0, lambda d: -cp.sum(cp.log(cp.diag(d.G)))),
    "neg-log-det-of-laplacian": (0, lambda d: -cp.log_det(d.laplacian + d.s / d.n)),
}
DIRECTED_TERMS: dict[str, tuple[int, Callable[[Draw], Any]]] = {
    "norm21": (1, lambda d: cp.sum(cp.norm(d.G, 2, axis=1))),
    "norm21-of-product": (1, lambda d: cp.sum(cp.norm(_residuals(d), 2, axis=1))),
    "l1-of-product": (1, lambda d: cp.sum(cp.abs(_residuals(d)))),
    "nuclear-norm-of-product": (1, lambda d: cp.normNuc(_residuals(d))),
    "asymmetry": (2, lambda d: cp.sum_squares(d.G - d.G.T)),
}
NEED_SYMMETRY = {
    *("max-eigenvalue", "max-eigenvalue-of-laplacian", "neg-log-det", "neg-log-det-of-laplacian"),
    *("eigenvalue-bounds", "psd-laplacian"),
}
# A logarithm falls without end, but along no ray that a solver could show. These hold it back.
GROWING = ["frobenius", "squared-norm", "weighted"]
NEED_A_DIAGONAL = {"neg-log-det", "diagonal-barrier", "psd", "eigenvalue-bounds", "trace-bound"}


def _inner(d: Draw, equal: bool) -> list[tuple[Any, float]]:
    C = d.noise()
    value, level = cp.trace(C.T @ d.G), d.s * np.vdot(C, d.inside)
    return [(value == level if equal else value <= level + 0.1 * d.s, float(norm(C)))]


def _pairs(d: Draw) -> list[tuple[Any, float]]:
    distances = d.pair_distances()
    return [(distances(d.G) == d.s * distances(d.inside), math.sqrt(2 * d.n + 2))]


def _eigenvalues(d: Draw) -> list[tuple[Any, float]]:
    lowest, *_, highest = d.s * eigvalsh(d.inside)
    return [(d.G >> lowest / d.slack() * d.eye, 1), (d.G << highest * d.slack() * d.eye, 1)]


def _ball(d: Draw, size: Callable[[Any], Any], gain: float) -> list[tuple[Any, float]]:
    return [(size(d.G) <= d.s * d.slack() * size(cp.Constant(d.inside)).value, gain)]


def _ball_around(d: Draw) -> list[tuple[Any, float]]:
    away = d.noise()
    return [(cp.norm(d.G - d.s * (d.inside + away), "fro") <= d.s * d.slack() * norm(away), 1)]


SETS: dict[str, Callable[[Draw], list[tuple[Any, float]]]] = {
    "psd": lambda d: [(d.G >> 0, 1)],
    "nonnegative": lambda d: [(d.G >= 0, 1)],
    "box": lambda d: [(d.G >= -0.2 * d.s, 1), (d.G <= d.s * d.slack() * d.inside.max(), 1)],
    "upper-bounds": lambda d: [(d.G <= d.s * (d.inside + d.positive()), 1)],
    "diagonal": lambda d: [(cp.diag(d.G) == d.s * d.inside.diagonal(), 1)],
    "support": lambda d: [(cp.multiply(1 - d.edges - d.eye, d.G) == 0, 1)],
    "row-sums": lambda d: [(d.G @ d.ones == d.s * d.inside.sum(1), d.n**0.5)],
    "row-sum-bounds": lambda d: [(d.rows <= d.s * d.slack() * d.inside.sum(1).max(), d.n**0.5)],
    "least-degrees": lambda d: [(d.rows >= d.s * d.inside.sum(1) / d.slack(), d.n**0.5)],
    "total": lambda d: [(cp.sum(d.G) == d.s * d.inside.sum(), d.n)],
    "trace": lambda d: [(cp.trace(d.G) == d.s * d.inside.trace(), d.n**0.5)],
    "trace-bound": lambda d: _ball(d, cp.trace, d.n**0.5),
    "eigenvalue-bounds": _eigenvalues,
    "trace-norm": lambda d: _ball(d, cp.normNuc, d.n**0.5),
    "spectral-ball": lambda d: _ball(d, cp.sigma_max, 1),
    "frobenius-ball": lambda d: _ball(d, lambda G: cp.norm(G, "fro"), 1),
    "l1-ball": lambda d: _ball(d, lambda G: cp.sum(cp.abs(G)), d.n),
    "shifted-ball": _ball_around,
    "half-space": lambda d: _inner(d, equal=False),
    "hyperplane": lambda d: _inner(d, equal=True),
    "pair-distances": _pairs,
    "psd-laplacian": lambda d: [(d.laplacian + d.s * d.eye / 10 >> 0, d.n**0.5 + 1)],
    "psd-above": lambda d: [(d.G >> d.s * (d.inside - 0.2 * d.eye - 0.1), 1)],
}
DIRECTED_SETS: dict[str, Callable[[Draw], list[tuple[Any, float]]]] = {
    "column-sums": lambda d: [(cp.sum(d.G, axis=0) == d.s * d.inside.sum(0), d.n**0.5)],
}
# Sets that no graph `inside` is needed for. They may or may not agree with the others.
WILD_SETS: dict[str, Callable[[Draw], list[tuple[Any, float]]]] = {
    "bistochastic": lambda d: [(d.rows == d.s, d.n**0.5), (d.G >= 0, 1)],
    "correlation": lambda d: [(cp.diag(d.G) == d.s, 1), (d.G >> 0, 1)],
    "fantope": lambda d: [
        (d.G >> 0, 1),
        (d.G << d.s * d.eye, 1),
        (cp.trace(d.G) == 2 * d.s, d.n**0.5),
    ],
    "small-ball": lambda d: [(cp.normNuc(d.G) <= d.s * d.rng.uniform(0.5, 3), d.n**0.5)],
    "large-entry": lambda d: [(d.G[0, 1] >= d.s * d.rng.uniform(1, 6), 1)],
    "negative-total": lambda d: [(cp.sum(d.G) <= -d.s, d.n)],
}


def state_model(seed: int, G: Any, units: Units) -> Stated:
    """`G` is an expression of `points_of(seed)` points, symmetric unless the seed is directed."""
    d = Draw(seed, G, units)

    def pick(table: dict[str, Any], count: int) -> list[str]:
        names = [name for name in table if not (d.is_adjacency and name in NEED_A_DIAGONAL)]
        names = [name for name in names if not (d.directed and name in NEED_SYMMETRY)]
        return [str(name) for name in d.rng.choice(names, count, replace=False)]

    # The nearest graph and the linear objective are the commonest models.
    kind = d.rng.random()
    all_terms, all_sets = TERMS, SETS
    if d.directed:
        all_terms, all_sets = TERMS | DIRECTED_TERMS, SETS | DIRECTED_SETS
    terms = pick(all_terms, int(d.rng.integers(1, 4)))
    if kind < 0.3:
        terms = ["frobenius" if kind < 0.15 else "linear"]
    has_logarithm = any(all_terms[name][0] == 0 for name in terms)
    if has_logarithm and not set(terms) & set(GROWING):
        terms.append(str(d.rng.choice(GROWING)))
    for name in terms:
        d.add_term(name)
    d.stated.is_distance = terms == ["frobenius"]

    sets = pick(all_sets, int(d.rng.integers(0, 5)))
    for common, share in (
        ("psd", 0.0 if d.is_adjacency or d.directed else 0.4),
        ("nonnegative", 0.3),
    ):
        if d.rng.random() < share and common not in sets:
            sets.append(common)
    for name in sets:
        d.add_sets(name, all_sets[name])
    # These could leave a logarithm's domain only its boundary.
    if d.rng.random() < 0.35 and not has_logarithm:
        for name in pick(WILD_SETS, 1):
            d.add_sets(name, WILD_SETS[name])
    return d.stated
