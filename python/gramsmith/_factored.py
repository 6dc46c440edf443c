from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, read_only, real_array
from ._pickling import stamped, unstamped


class FactoredGraph:
    """A symmetric graph held as B @ B.T plus a sparse correction, with no n by n array.

    `graph @ block` multiplies by it, and SciPy's iterative solvers take it as an operator.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, graph: _core.FactoredGraph) -> None:
        self._graph = graph

    @property
    def factor(self) -> Floats:
        """B, n by rank, read-only."""
        return read_only(self._graph.factor())

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.factor), len(self.factor)

    def diagonal(self) -> Floats:
        return self._graph.diagonal()

    def toarray(self) -> Floats:
        """The n by n matrix, read-only, which the first call builds and later ones share."""
        return read_only(self._graph.dense())

    def __matmul__(self, block: ArrayLike) -> Floats:
        given = real_array(block, "the block")
        if given.ndim not in (1, 2) or len(given) != self.shape[0]:
            raise ValueError(f"cannot multiply the shapes {self.shape} and {given.shape}")
        return self._graph.times(given.reshape(len(given), -1)).reshape(given.shape)

    matvec = rmatvec = matmat = __matmul__

    def __repr__(self) -> str:
        return f"<FactoredGraph of {self.shape[0]} points and rank {self.factor.shape[1]}>"

    def __getstate__(self) -> dict[str, Any]:
        return stamped(self._graph.arrays())

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._graph = _core.FactoredGraph.from_arrays(unstamped(state))
