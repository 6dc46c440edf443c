"""The refusal of a problem."""

from typing import Any

import numpy as np
from cvxpy.error import SolverError


class UnsupportedError(SolverError):
    """Gramsmith cannot take the problem as it is stated. The message shows the part at fault."""


def refusal(expression: Any, reason: str) -> UnsupportedError:
    # The text of an expression has its matrices in it.
    with np.printoptions(threshold=4, edgeitems=1):
        shown = " ".join(str(expression).split())
    return UnsupportedError(f"gramsmith cannot take {shown}: {reason}")
