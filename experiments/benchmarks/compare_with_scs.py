"""Times eleven published models through CVXPY, with gramsmith and with SCS.

    OPENBLAS_NUM_THREADS=1 PYTHONPATH=build/python python experiments/benchmarks/compare_with_scs.py

Each time is that of a whole `solve` call on a fresh problem. The objective and the violation are
worked out here, from the returned matrix. The violation is the largest distance from one of the
sets, over the matrix's norm. The data are scikit-learn's digits.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
from numpy.linalg import eigvalsh, norm
from scipy.stats import gmean
from sklearn.covariance import graphical_lasso
from sklearn.datasets import load_digits, make_sparse_spd_matrix
from sklearn.metrics import pairwise_distances

import gramsmith.cvxpy  # noqa: F401

CLUSTERS = 10
NEIGHBOURS = 10
LASSO_WEIGHT = 0.1


class Rule(NamedTuple):
    """A constraint for CVXPY, and a matrix's distance from it in NumPy."""

    state: Callable[[Any], Any]
    distance: Callable[[Any], Any]


class Model(NamedTuple):
    """An objective for CVXPY, the same in NumPy, and the constraints."""

    state: Callable[[Any], Any]
    value: Callable[[Any], Any]
    rules: list[Rule]

    def problem(self, n: int) -> Any:
        G = cp.Variable((n, n), symmetric=True)
        return cp.Problem(cp.Minimize(self.state(G)), [rule.state(G) for rule in self.rules])


def excess(values: Any) -> Any:
    return norm(np.maximum(values, 0))


def covariance_of(X: Any) -> Any:
    return np.corrcoef(X) + 0.1 * np.identity(len(X))


def lasso_value(S: Any, G: Any) -> float:
    spectrum = eigvalsh(G)
    barrier = -np.log(spectrum).sum() if spectrum[0] > 0 else np.inf
    return float(barrier + np.vdot(S, G) + LASSO_WEIGHT * np.abs(G).sum())


def lasso_of(S: Any) -> Model:
    return Model(
        lambda G: cp.trace(S @ G) - cp.log_det(G) + LASSO_WEIGHT * cp.sum(cp.abs(G)),
        partial(lasso_value, S),
        [],
    )


def models_of(X: Any) -> dict[str, Model]:
    n, k, eye = len(X), CLUSTERS, np.identity(len(X))
    # The pixels are whole numbers, so these are exact and ties stay ties.
    distances = pairwise_distances(X, metric="sqeuclidean")
    D = distances / distances.mean()
    is_near = distances <= np.partition(distances, NEIGHBOURS)[:, NEIGHBOURS, None]
    A = np.maximum(is_near, is_near.T).astype(float)
    degrees = A.sum(axis=1)
    W = A / np.sqrt(degrees[:, None] * degrees)

    def laplacian(G: Any) -> Any:
        return np.diag(G.sum(axis=1)) - G

    def rows_sum_to(total: float) -> Rule:
        return Rule(lambda G: cp.sum(G, axis=1) == total, lambda G: norm(G.sum(1) - total) / n**0.5)

    def diagonal_is(value: float) -> Rule:
        return Rule(lambda G: cp.diag(G) == value, lambda G: norm(G.diagonal() - value))

    def linear(C: Any, *rules: Rule) -> Model:
        return Model(lambda G: cp.trace(C @ G), lambda G: np.vdot(C, G), list(rules))

    def with_norm1(weight: float, model: Model, *rules: Rule) -> Model:
        return Model(
            lambda G: model.state(G) + weight * cp.sum(cp.abs(G)),
            lambda G: model.value(G) + weight * np.abs(G).sum(),
            [*model.rules, *rules],
        )

    psd = Rule(lambda G: G >> 0, lambda G: excess(-eigvalsh(G)))
    below_identity = Rule(lambda G: G << eye, lambda G: excess(eigvalsh(G) - 1))
    nonnegative = Rule(lambda G: G >= 0, lambda G: excess(-G))
    at_most_one = Rule(lambda G: G <= 1, lambda G: excess(G - 1))
    trace_is_k = Rule(lambda G: cp.trace(G) == k, lambda G: abs(G.trace() - k) / n**0.5)
    trace_below_k = Rule(lambda G: cp.trace(G) <= k, lambda G: max(G.trace() - k, 0) / n**0.5)
    substochastic = Rule(lambda G: cp.sum(G, axis=1) <= 1, lambda G: excess(G.sum(1) - 1) / n**0.5)
    on_edges = Rule(lambda G: cp.multiply(1 - A, G) == 0, lambda G: norm(G[A == 0]))
    total_is_n = Rule(lambda G: cp.sum(G) == n, lambda G: abs(G.sum() - n) / n)

    nlk = Model(
        lambda G: cp.sum_squares(G - W),
        lambda G: norm(G - W) ** 2,
        [psd, trace_below_k, nonnegative],
    )
    noise_weight = 2 / n**0.5
    return {
        "nlk": nlk,
        "sparse-nlk": with_norm1(0.01, nlk, substochastic),
        "peng-wei": linear(-np.exp(-D), psd, nonnegative, rows_sum_to(1), trace_is_k),
        "sdp-1": linear(-A, psd, nonnegative, diagonal_is(1), rows_sum_to(n / k)),
        "max-cut": linear(-laplacian(A) / 4, psd, diagonal_is(1)),
        "sparse-spectral": with_norm1(0.001, linear(eye - W, psd, below_identity, trace_is_k)),
        "graphical-lasso": lasso_of(covariance_of(X)),
        "low-rank-plus-sparse": Model(
            lambda G: cp.normNuc(G) + noise_weight * cp.sum(cp.abs(A - G)),
            lambda G: np.abs(eigvalsh(G)).sum() + noise_weight * np.abs(A - G).sum(),
            [nonnegative, at_most_one],
        ),
        "fastest-mixing": Model(
            lambda G: cp.sigma_max(G - 1 / n),
            lambda G: np.abs(eigvalsh(G - 1 / n)).max(),
            [nonnegative, rows_sum_to(1), on_edges],
        ),
        "log-degree": Model(
            lambda G: (
                cp.sum(cp.multiply(D, G))
                - cp.sum(cp.log(cp.sum(G, axis=1)))
                + cp.sum(cp.square(G)) / 2
            ),
            lambda G: np.vdot(D, G) - np.log(G.sum(1)).sum() + norm(G) ** 2 / 2,
            [nonnegative, diagonal_is(0)],
        ),
        "smooth-signal": Model(
            lambda G: (
                cp.sum(cp.multiply(D, G)) + cp.sum_squares(cp.diag(cp.sum(G, axis=1)) - G) / 2
            ),
            lambda G: np.vdot(D, G) + norm(laplacian(G)) ** 2 / 2,
            [nonnegative, diagonal_is(0), total_is_n],
        ),
    }


@dataclass
class Run:
    seconds: float
    status: str
    iterations: int
    objective: float = np.nan
    violation: float = np.nan
    gap: float | None = None

    def __str__(self) -> str:
        gap = "" if self.gap is None else f"{self.gap:.1e}"
        return (
            f"{self.seconds:9.4f} {self.status:12} {self.iterations:10} {self.objective:13.7g} "
            f"{self.violation:9.1e} {gap:>8}"
        )


def run(model: Model, n: int, **options: Any) -> Run:
    problem = model.problem(n)
    began = time.perf_counter()
    problem.solve(**options)
    found = Run(time.perf_counter() - began, problem.status, problem.solver_stats.num_iters or 0)
    if (G := problem.variables()[0].value) is not None:
        found.objective = model.value(G)
        distance = max((rule.distance(G) for rule in model.rules), default=0.0)
        found.violation = distance / (norm(G) or 1.0)
    if "method" in options:
        found.gap = problem.solver_stats.extra_stats["relative_gap"]
    return found


def sampled_correlations(n: int) -> Any:
    """Of 2n samples with a sparse precision matrix, as in scikit-learn's own example."""
    precision = make_sparse_spd_matrix(n, alpha=1 - 3 / n, random_state=0)
    noise = np.random.default_rng(0).normal(size=(n, 2 * n))
    return np.corrcoef(np.linalg.solve(np.linalg.cholesky(precision).T, noise))


def lasso_by_gramsmith(S: Any, tolerance: float) -> tuple[float, Any]:
    problem = lasso_of(S).problem(len(S))
    began = time.perf_counter()
    problem.solve(method="gramsmith", tolerance=tolerance)
    return time.perf_counter() - began, problem.variables()[0].value


def compare_lasso(name: str, S: Any) -> None:
    """For each of scikit-learn's answers, times our loosest solve that is as near the optimum."""
    print(f"\nthe graphical lasso on {name}")
    optimum = cache(lambda: lasso_by_gramsmith(S, 1e-6)[1])
    ours = cache(partial(lasso_by_gramsmith, S))

    def error_of(G: Any) -> Any:
        return norm(G - optimum()) / norm(optimum())

    # It puts no weight on the diagonal. The diagonal is positive, so that weight is a cost.
    shifted = S + LASSO_WEIGHT * np.identity(len(S))
    for outer, inner in ((1.0, 1e-4), (1e-2, 1e-4), (1e-2, 1e-6), (1e-4, 1e-8)):
        print(f"  scikit-learn with tol {outer:g} and enet_tol {inner:g}: ", end="")
        began = time.perf_counter()
        try:
            _, precision = graphical_lasso(shifted, LASSO_WEIGHT, tol=outer, enet_tol=inner)
        except FloatingPointError:
            print("it fails, calling the system too ill-conditioned")
            continue
        seconds, error = time.perf_counter() - began, error_of(precision)
        tolerance = 1e-2
        while error_of(ours(tolerance)[1]) > error:
            tolerance *= 0.6
        own_seconds, G = ours(tolerance)
        print(
            f"{seconds:.2f} s, error {error:.1e}; gramsmith {own_seconds:.2f} s, "
            f"error {error_of(G):.1e}; speed-up {seconds / own_seconds:.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    digits = load_digits().data
    small = models_of(digits[:20])
    parser.add_argument("--points", type=int, default=200, help=f"from 20 to {len(digits)}")
    parser.add_argument("--models", nargs="+", choices=list(small), default=list(small))
    parser.add_argument("--no-peer", action="store_true", help="leave out SCS and scikit-learn")
    parser.add_argument("--no-scs", action="store_true", help="leave out SCS alone")
    parser.add_argument("--tolerance", type=float, help="gramsmith's; SCS always has 1e-4")
    arguments = parser.parse_args()
    if not 20 <= arguments.points <= len(digits):
        parser.error(f"--points must be from 20 to {len(digits)}")
    warnings.simplefilter("ignore")

    solvers: dict[str, dict[str, Any]] = {
        "gramsmith": {"method": "gramsmith", "tolerance": arguments.tolerance}
    }
    if not (arguments.no_peer or arguments.no_scs):
        solvers["SCS"] = {"solver": "SCS", "eps": 1e-4}
    # A first call pays for imports.
    for options in solvers.values():
        run(small["nlk"], 20, **options)

    X = digits[: arguments.points]
    models, ours, speed_ups = models_of(X), {}, []
    print(
        f"{'model':21} {'solver':9} {'seconds':>9} {'status':12} {'iterations':>10} "
        f"{'objective':>13} {'violation':>9} {'gap':>8} speed-up"
    )
    for name in arguments.models:
        ours[name] = run(models[name], len(X), **solvers["gramsmith"])
        print(f"{name:21} {'gramsmith':9} {ours[name]}", flush=True)
        if "SCS" in solvers:
            peer = run(models[name], len(X), **solvers["SCS"])
            speed_ups.append(peer.seconds / ours[name].seconds)
            print(f"{'':21} {'SCS':9} {peer} {speed_ups[-1]:8.1f}", flush=True)
    if speed_ups:
        print(f"speed-up: geometric mean {gmean(speed_ups):.1f}, least {min(speed_ups):.1f}")
    if "graphical-lasso" in ours and not arguments.no_peer:
        compare_lasso("the digits", covariance_of(X))
        compare_lasso("a sampled covariance", sampled_correlations(len(X)))


if __name__ == "__main__":
    main()
