"""Checks gramsmith on seeded random models against Clarabel, with SCS as the second opinion.

    PYTHONPATH=build/python python experiments/benchmarks/check_random_models.py --seeds 0 1000

It prints a line for each model on which gramsmith differs from both, and fails if there is one.
Odd seeds are stated to gramsmith in units from 1e-6 to 1e6, and to the oracles in plain ones.
Seeds from 1,000,000 on have a directed graph.
"""

import argparse
import hashlib
import json
import math
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import cvxpy as cp
import numpy as np
from numpy.linalg import norm
from random_models import Units, has_unequal_parts, is_directed, points_of, state_model, units_of

import gramsmith.cvxpy  # noqa: F401

ORACLES: dict[str, dict[str, Any]] = {
    "CLARABEL": {},
    "SCS": {"eps": 1e-8, "max_iters": 50_000},
}
# What an oracle's objective and graph may be off by, relative to their sizes.
ORACLE_OBJECTIVE_ERROR = 1e-5
ORACLE_GRAPH_ERROR = 1e-4


@dataclass
class Answer:
    """In plain units."""

    status: str
    graph: Any = None
    bound: float | None = None
    iterations: int = 0


class Plain:
    """A model in plain units. A symmetric variable is one triangle, so no equation repeats."""

    def __init__(self, seed: int) -> None:
        self.seed, n = seed, points_of(seed)
        self.upper = np.triu_indices(n, -n if is_directed(seed) else 0)
        self.triangle = cp.Variable(len(self.upper[0]))
        places = np.zeros((n, n), dtype=int)
        places.T[self.upper] = places[self.upper] = np.arange(self.triangle.size)
        self.G = self.triangle[places]
        self.stated = state_model(seed, self.G, Units())
        self.problem = self.stated.problem()

    def fingerprint(self) -> str:
        digest = hashlib.sha256(" ".join(self.stated.names).encode())
        for constant in self.problem.constants():
            value = constant.value
            digest.update(np.float32(value.data if hasattr(value, "nnz") else value).tobytes())
        return digest.hexdigest()[:16]

    def solve(self, solver: str) -> Answer:
        problem = self.problem
        try:
            problem.solve(solver=solver, **ORACLES[solver])
            if problem.status == cp.UNBOUNDED:
                # That shows only a ray, and there may be no graph to start it from.
                problem = cp.Problem(cp.Minimize(0 * cp.sum(self.G)), self.stated.constraints)
                problem.solve(solver=solver, **ORACLES[solver])
                return Answer(cp.UNBOUNDED if problem.status == cp.OPTIMAL else problem.status)
        except cp.error.SolverError:
            return Answer("failed")
        return Answer(
            problem.status, self.G.value.tolist() if problem.status == cp.OPTIMAL else None
        )

    def terms_at(self, graph: Any) -> Any:
        self.triangle.value = np.asarray(graph)[self.upper]
        return np.array([float(term.value) for term in self.stated.terms])

    def violation_at(self, graph: Any) -> float:
        """At most the largest distance from one of the sets."""
        self.triangle.value = graph[self.upper]
        pairs = zip(self.stated.constraints, self.stated.gains, strict=True)
        return max((float(norm(np.ravel(c.violation()))) / gain for c, gain in pairs), default=0.0)


class Oracles:
    """Their answers are kept in the file `cache`, if there is one."""

    def __init__(self, cache: Path | None = None) -> None:
        self.cache = cache
        lines = cache.read_text().splitlines() if cache and cache.exists() else []
        self.known = {key: Answer(**answer) for key, answer in map(json.loads, lines)}

    def opinions(self, plain: Plain) -> Iterator[tuple[str, Answer]]:
        """Only those that are sure. The second is not asked for until it is needed."""
        for solver in ORACLES:
            key = f"{plain.seed} {solver} {plain.fingerprint()}"
            if key not in self.known:
                self.known[key] = plain.solve(solver)
                if self.cache:
                    with self.cache.open("a") as file:
                        file.write(json.dumps([key, asdict(self.known[key])]) + "\n")
            answer = self.known[key]
            if answer.status in (cp.INFEASIBLE, cp.UNBOUNDED) or (
                answer.status == cp.OPTIMAL
                and np.isfinite(plain.terms_at(_eased(answer.graph))).all()
            ):
                yield solver, answer


def _eased(graph: Any) -> Any:
    """An oracle's zeros can be just below zero, where the KL divergence is infinite."""
    graph = np.asarray(graph)
    return np.where((graph < 0) & (graph > -1e-7), 0.0, graph)


def solve_ours(seed: int, tolerance: float) -> Answer:
    n, units = points_of(seed), units_of(seed)
    G = cp.Variable((n, n), symmetric=not is_directed(seed))
    stated = state_model(seed, G, units)
    problem = stated.problem()
    try:
        problem.solve(method="gramsmith", tolerance=tolerance)
    except (ValueError, RuntimeError, cp.error.SolverError) as error:
        return Answer(f"an error ({error})")
    bound = problem.solver_stats.extra_stats["lower_bound"]
    return Answer(
        problem.status,
        None if G.value is None else G.value / units.graph,
        None if bound is None else (bound - stated.constant) / units.objective,
        problem.solver_stats.num_iters or 0,
    )


def faults(plain: Plain, ours: Answer, theirs: Answer, tolerance: float) -> list[str]:
    found = [] if ours.status == theirs.status else [f"{ours.status}, not {theirs.status}"]
    if theirs.status == cp.UNBOUNDED and ours.bound is not None:
        found.append("a bound where there is none")
    if theirs.status != cp.OPTIMAL:
        return found
    best = _eased(theirs.graph)
    terms, heaviest = plain.terms_at(best), max(plain.stated.weights)
    optimum, size = terms.sum(), np.abs(terms).sum()
    if ours.bound is not None and ours.bound > optimum + ORACLE_OBJECTIVE_ERROR * (size + heaviest):
        found.append(f"the bound {ours.bound:.7g} is above the optimum {optimum:.7g}")
    if ours.status != cp.OPTIMAL:
        return found
    # An optimum near zero has no size of its own to measure an error by.
    floor = ORACLE_GRAPH_ERROR / tolerance
    errors = {"feasibility": plain.violation_at(ours.graph) / max(float(norm(ours.graph)), 1e-3)}
    if plain.stated.is_distance:
        errors["graph"] = float(norm(ours.graph - best)) / max(float(norm(best)), floor)
    else:
        scale = max(abs(optimum), 0.01 * size, 0.01 * heaviest)
        errors["objective"] = abs(plain.terms_at(ours.graph).sum() - optimum) / scale
    off = {what: error / tolerance for what, error in errors.items()}
    return found + [f"{what} {by:.3g} tolerances off" for what, by in off.items() if not by <= 3]


@dataclass
class Verdict:
    seed: int
    names: list[str]
    ours: Answer
    seconds: float
    # Whether an oracle was sure.
    judged: bool = False
    faults: list[str] = field(default_factory=list)

    @property
    def scaling(self) -> str:
        if has_unequal_parts(self.seed):
            return "unequal parts"
        return "plain" if units_of(self.seed) == Units() else "badly scaled"

    def __str__(self) -> str:
        units = units_of(self.seed)
        return (
            f"seed {self.seed}: {'; '.join(self.faults) or self.ours.status} | "
            f"{self.ours.iterations} iterations, n = {points_of(self.seed)}, {self.scaling} "
            f"(graph {units.graph:.0e}, objective {units.objective:.0e}) | {', '.join(self.names)}"
        )


def check(seed: int, oracles: Oracles, tolerance: float = 1e-3) -> Verdict:
    with warnings.catch_warnings(action="ignore"):
        plain = Plain(seed)
        began = time.perf_counter()
        ours = solve_ours(seed, tolerance)
        verdict = Verdict(seed, plain.stated.names, ours, time.perf_counter() - began)
        for solver, theirs in oracles.opinions(plain):
            found = faults(plain, ours, theirs, tolerance)
            if not found or not verdict.judged:
                verdict.faults = [f"{fault} ({solver})" for fault in found]
            verdict.judged = True
            if not found:
                break
    if not verdict.judged and ours.status.startswith("an error"):
        verdict.faults = [ours.status]
    return verdict


def summarize(verdicts: list[Verdict]) -> None:
    statuses = Counter(one.ours.status.partition(" (")[0] for one in verdicts)
    print(
        f"{len(verdicts)} models:", ", ".join(f"{n} {name}" for name, n in statuses.most_common())
    )
    unjudged = [one.seed for one in verdicts if not one.judged]
    print(f"{sum(bool(one.faults) for one in verdicts)} disagree; no oracle is sure of {unjudged}")
    for scaling in ("plain", "badly scaled", "unequal parts"):
        solved = [v.ours for v in verdicts if v.scaling == scaling and v.ours.graph is not None]
        if solved:
            quantiles = np.quantile([one.iterations for one in solved], [0.5, 0.9, 0.99, 1])
            bounded = sum(one.bound is not None and math.isfinite(one.bound) for one in solved)
            print(
                f"{scaling:13}: {len(solved):4} with a graph, {bounded / len(solved):4.0%} with a "
                "bound; iterations: median {:.0f}, 90% {:.0f}, 99% {:.0f}, most {:.0f}".format(
                    *quantiles
                )
            )
    print(f"gramsmith took {sum(one.seconds for one in verdicts):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument(
        "--seeds", nargs=2, type=int, default=[0, 1000], metavar=("A", "B"), help="A to B - 1"
    )
    parser.add_argument("--tolerance", type=float, default=1e-3)
    parser.add_argument("--cache", type=Path, help="a file that keeps the oracles' answers")
    parser.add_argument("--all", action="store_true", help="print a line for every model")
    arguments = parser.parse_args()
    oracles, verdicts = Oracles(arguments.cache), []
    for seed in range(*arguments.seeds):
        verdicts.append(check(seed, oracles, arguments.tolerance))
        if verdicts[-1].faults or arguments.all:
            print(verdicts[-1], flush=True)
    summarize(verdicts)
    sys.exit(any(one.faults for one in verdicts))


if __name__ == "__main__":
    main()
