from collections.abc import Iterable
from typing import Any, Literal

from . import _core
from ._arrays import MatrixLike, to_core
from ._messages import issue_warnings
from ._parts import ConstraintSet, ObjectiveLike, parts_of
from ._results import Callback, Result, observer_of, result_of


def forge(
    matrix: MatrixLike,
    constraints: Iterable[ConstraintSet] = (),
    *,
    objective: ObjectiveLike | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    time_limit: float | None = None,
    callback: Callback | None = None,
    warm_start: Result | None = None,
    algorithm: Literal["fused", "paper"] = "fused",
    storage: Literal["automatic", "dense", "factored"] = "automatic",
    precision: Literal["automatic", "full"] = "automatic",
) -> Result:
    """Find the graph in all of the sets that is nearest to `matrix`, or best otherwise.

    Parameters
    ----------
    matrix : array, sparse matrix or data frame of shape (n, n)
        Taken as it is, without normalising. Of an asymmetric one, the symmetric part counts,
        unless one triangle is all zero: then the other stands for both.
    constraints : list of sets
        Built-in ones, or objects with a method `bounds`, `project_spectrum`, `row_sum`,
        `row_bounds` or `project`. `On` applies a set to a linear map of the graph. With
        `Directed()` among them, neither the graph nor `matrix` is made symmetric.
    objective : default Frobenius()
        A term, or a weighted sum of terms such as `Frobenius() + 0.01 * Norm1()`.
    tolerance : default 1e-3
        The relative Frobenius distance to the optimum that the solver aims for.
    max_iterations, time_limit : default 10,000 and none
        A solve that meets one warns with `ConvergenceWarning`. The time is in seconds.
    callback : function of a `Progress`
        Called after each iteration. Returning True stops the solve.
    warm_start : Result
        Of a similar problem of the same size.
    algorithm, storage, precision
        As the command line's flags.

    Raises
    ------
    ValueError
        For bad input. Sets with no graph in common give the status "infeasible" and a warning.
    UnboundedError
        If the objective falls without end. It is a `ValueError`.
    """
    options = {
        "tolerance": tolerance,
        "max_iterations": max_iterations,
        "time_limit": time_limit,
        "algorithm": algorithm,
        "storage": storage,
        "precision": precision,
    }
    result, messages = forge_quietly(matrix, constraints, objective, options, callback, warm_start)
    issue_warnings(messages, stacklevel=2)
    return result


def forge_quietly(
    matrix: MatrixLike,
    constraints: Iterable[ConstraintSet],
    objective: ObjectiveLike | None,
    options: dict[str, Any],
    callback: Callback | None,
    warm_start: Result | None,
) -> tuple[Result, list[str]]:
    """It returns the warnings."""
    start = getattr(warm_start, "_resumable", None)
    if warm_start is not None and start is None:
        raise ValueError("warm_start must be a result of forge itself, not a copy or a pickle")
    parts, names = parts_of(constraints, objective)
    given = to_core(matrix, "the input matrix")
    parameters = {"command": "forge", **names, **options}
    outcome = _core.forge(given, parts, parameters, observer_of(callback), start)
    return result_of(outcome), outcome["warnings"]
