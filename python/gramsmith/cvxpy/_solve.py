"""The solve method that CVXPY calls, which leaves its answer in the problem."""

import math
import time
from typing import Any

import cvxpy as cp
import numpy as np
from cvxpy.problems.problem import SolverStats
from cvxpy.reductions.solution import Solution

from .._core import UnboundedError
from .._forge import forge_quietly
from .._messages import issue_warnings
from .._results import Callback, Progress, Result
from ._translate import Model, translate

_STATUSES = {
    "optimal": cp.OPTIMAL,
    "stationary": cp.OPTIMAL_INACCURATE,
    "infeasible": cp.INFEASIBLE,
}


def solve(
    problem: Any,
    *,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    time_limit: float | None = None,
    callback: Callback | None = None,
    warm_start: bool = False,
    verbose: bool = False,
) -> float:
    """What `problem.solve(method="gramsmith", ...)` calls. It returns the problem's value.

    The first four options are those of `forge`. `warm_start` resumes from this problem's last
    solve, and `verbose` prints the model and the progress.
    """
    began = time.perf_counter()
    model = translate(problem)
    setup_time = time.perf_counter() - began
    if verbose:
        print(f"gramsmith: {model}")
    options = {"tolerance": tolerance, "max_iterations": max_iterations, "time_limit": time_limit}
    status, result = cp.INFEASIBLE, None
    try:
        if model.constraints is not None:
            result, messages = forge_quietly(
                model.matrix,
                model.constraints,
                model.objective,
                options,
                _printing(callback, model) if verbose else callback,
                _last_result(problem) if warm_start else None,
            )
            status = _STATUSES.get(result.status, cp.USER_LIMIT)
            if status in (cp.USER_LIMIT, cp.OPTIMAL_INACCURATE):
                issue_warnings(messages[-1:], stacklevel=3)
    except UnboundedError:
        status = cp.UNBOUNDED
    _unpack(problem, model, status, result)
    problem._solver_stats = SolverStats(
        "GRAMSMITH",
        solve_time=result.seconds if result else None,
        setup_time=setup_time,
        num_iters=result.iterations if result else None,
        extra_stats=_evidence(problem, model, result),
    )
    return float(problem.value)


def _printing(callback: Callback | None, model: Model) -> Callback:
    def show(now: Progress) -> object:
        if now.iteration < 10 or now.iteration % 10 == 0:
            value = model.sign * (now.objective + model.constant)
            print(f"{now.iteration:6}  objective {value:<14.8g} error {now.error_estimate:.1e}")
        return callback(now) if callback else None

    return show


def _last_result(problem: Any) -> Result | None:
    stats = problem.solver_stats
    if (
        stats is None
        or stats.solver_name != "GRAMSMITH"
        or problem.status not in cp.settings.SOLUTION_PRESENT
    ):
        return None
    result: Result = stats.extra_stats["result"]
    return result if result._resumable else None


def _unpack(problem: Any, model: Model, status: str, result: Result | None) -> None:
    # Those of an earlier solve by another method would pass for this one's.
    for constraint in problem.constraints:
        for dual in constraint.dual_variables:
            dual.save_value(None)
    if result is None or status == cp.INFEASIBLE:
        value = model.sign * (math.inf if status == cp.INFEASIBLE else -math.inf)
        problem.unpack(Solution(status, value, {}, {}, {}))
        return
    value = model.sign * (result.objective + model.constant)
    graphs = {problem.variables()[0].id: np.array(result.graph)}
    # After a limit, the graph may lie outside a logarithm's domain.
    with np.errstate(invalid="ignore", divide="ignore"):
        problem.unpack(Solution(status, value, graphs, {}, {}))
    # CVXPY evaluates the objective itself, and takes 0 * log(0) as NaN.
    if not math.isfinite(problem.value):
        problem._value = value


def _evidence(problem: Any, model: Model, result: Result | None) -> dict[str, Any]:
    bound = gap = None
    if result and result.lower_bound is not None and result.status != "infeasible":
        bound = model.sign * (result.lower_bound + model.constant)
        size = max(abs(problem.value), abs(bound))
        if math.isfinite(size):
            gap = float(model.sign * (problem.value - bound) / size) if size else 0.0
    side = "lower_bound" if model.sign > 0 else "upper_bound"
    return {side: bound, "relative_gap": gap, "result": result}
