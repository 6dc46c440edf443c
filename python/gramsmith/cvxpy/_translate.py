"""From a CVXPY problem to the arguments of `forge`."""

import math
from dataclasses import dataclass, field
from typing import Any

import cvxpy as cp
import numpy as np

from .._arrays import Floats
from .._objective import Sum
from .._own_parts import name_of
from ._errors import refusal
from ._reader import Reader
from ._sets import Sets
from ._terms import Terms
from ._variable import add_attributes, graph_of, variable_of


@dataclass(frozen=True, eq=False)
class Model:
    """A problem as `forge(matrix, constraints, objective=objective)`.

    The problem's own objective is `sign * (objective + constant)`. `constraints` is None if they
    contradict each other so plainly that there is nothing to solve.
    """

    matrix: Floats = field(repr=False)
    constraints: list[Any] | None
    objective: Sum
    constant: float
    sign: float

    def __str__(self) -> str:
        """The names of the parts, without their matrices."""
        if self.constraints is None:
            return "constraints that contradict each other"
        sets = ", ".join(map(name_of, self.constraints))
        return name_of(self.objective) + (f" with {sets}" if sets else "")


def translate(problem: Any) -> Model:
    """The terms and sets that the problem stands for, at its parameters' current values."""
    variable = variable_of(problem)
    reader = Reader(graph_of(variable, problem.constraints))
    sets = Sets(reader)
    add_attributes(variable, sets)
    for constraint in problem.constraints:
        if constraint.size > 0:
            sets.add(constraint)
    sign = -1.0 if isinstance(problem.objective, cp.Maximize) else 1.0
    terms = Terms(reader, sets, reader.read(problem.objective.expr).times(sign))
    if not math.isfinite(terms.constant):
        raise refusal(problem.objective, "it is not finite")
    matrix: Any = 0.0 if terms.matrix is None else terms.matrix
    full = matrix if np.ndim(matrix) else np.full(variable.shape, matrix)
    return Model(full, sets.finish(), terms.objective(), terms.constant, sign)
