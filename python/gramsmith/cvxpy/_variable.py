"""The problem's one variable, and the constraints that its attributes stand for."""

import math
from typing import Any

import numpy as np

from ._affine import Affine
from ._errors import UnsupportedError, refusal
from ._linear import Graph
from ._reader import Reader, class_name, numbers_of
from ._sets import Sets

_SYMMETRIC = ("symmetric", "PSD", "NSD")
_SIGNS = {"nonneg": 1.0, "pos": 1.0, "nonpos": -1.0, "neg": -1.0}


def _attributes(variable: Any) -> list[str]:
    given = variable.attributes.items()
    return [name for name, value in given if value is not None and value is not False]


def variable_of(problem: Any) -> Any:
    variables = problem.variables()
    if len(variables) != 1:
        listed = ", ".join(map(str, variables)) or "none"
        raise UnsupportedError(f"gramsmith takes one variable, but the problem has {listed}")
    variable = variables[0]
    if variable.ndim != 2 or variable.shape[0] != variable.shape[1]:
        raise refusal(variable, f"it must be a square matrix, but has the shape {variable.shape}")
    attributes = _attributes(variable)
    for name in attributes:
        if name not in (*_SYMMETRIC, *_SIGNS, "bounds"):
            raise refusal(variable, f"it has the attribute {name}")
    return variable


def graph_of(variable: Any, constraints: list[Any]) -> Graph:
    """It is directed, unless an attribute or a constraint makes it symmetric."""
    n = variable.shape[0]
    declared = n == 1 or any(name in _SYMMETRIC for name in _attributes(variable))
    return Graph(n, declared or any(_asks_for_symmetry(one, n) for one in constraints))


def _asks_for_symmetry(constraint: Any, n: int) -> bool:
    """Whether it sets a multiple of each G_ij - G_ji to zero, and says nothing else."""
    if class_name(constraint) not in ("equality", "zero") or 2 * constraint.size < n * (n - 1):
        return False
    form = Reader(Graph(n, symmetric=False)).read(constraint.expr)
    if form.linear is None or not form.on_graph_only or np.any(form.constant):
        return False
    probe = np.random.default_rng(0).normal(size=(n, n))
    if np.any(form.linear.apply(probe + probe.T)):
        return False
    found, wanted = (
        np.unique(np.abs(x[x != 0])) for x in (form.linear.apply(probe), probe - probe.T)
    )
    return found.shape == wanted.shape and np.allclose(
        found / found[-1], wanted / wanted[-1], rtol=0.0, atol=1e-13
    )


def add_attributes(variable: Any, sets: Sets) -> None:
    graph = Affine(variable.shape, sets.reader.graph)
    for name in _attributes(variable):
        if name in ("PSD", "NSD"):
            sets.add_psd(graph if name == "PSD" else graph.times(-1.0))
        elif name in _SIGNS:
            sets.bound(graph.times(_SIGNS[name]), 0.0, math.inf)
        elif name == "bounds":
            sets.bound(graph, *map(numbers_of, variable.bounds))
