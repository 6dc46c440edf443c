"""Importing this lets CVXPY solve a problem by `problem.solve(method="gramsmith")`."""

try:
    import cvxpy as _cvxpy
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("gramsmith.cvxpy needs CVXPY: pip install cvxpy") from error

from ._errors import UnsupportedError
from ._solve import solve
from ._translate import Model, translate

__all__ = ["Model", "UnsupportedError", "solve", "translate"]

Model.__module__ = UnsupportedError.__module__ = __name__
_cvxpy.Problem.register_solve("gramsmith", solve)
