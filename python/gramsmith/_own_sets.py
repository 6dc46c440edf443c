"""Sets that are written in Python."""

from typing import Any, Protocol, TypeAlias

import numpy as np

from . import _core
from ._arrays import Floats, Integers
from ._own_parts import OwnPart, methods_among, name_of


class EntrywiseSet(Protocol):
    def bounds(self, i: Integers, j: Integers, /) -> tuple[Any, Any]: ...


class SpectralSet(Protocol):
    def project_spectrum(self, eigenvalues: Floats, /) -> Any: ...


class RowSumSet(Protocol):
    def row_sum(self, i: Integers, /) -> Any: ...


class GeneralSet(Protocol):
    def project(self, matrix: Floats, /) -> Any: ...


class RowBoundSet(Protocol):
    def row_bounds(self, i: Integers, /) -> tuple[Any, Any]: ...


AnySet: TypeAlias = EntrywiseSet | SpectralSet | RowSumSet | GeneralSet | RowBoundSet

# In the order of the core's kinds.
_METHODS = ("bounds", "project_spectrum", "row_sum", "project", "row_bounds")


class OwnSet(OwnPart):
    """It applies to the graph or, if there is a `map`, to its image."""

    def __init__(self, given: Any, map: _core.Map | None) -> None:
        methods = methods_among(_METHODS, given)
        if len(methods) != 1:
            raise ValueError(
                f"{given!r} is not a set: it needs exactly one of the methods {', '.join(_METHODS)}"
            )
        super().__init__(given)
        self.method = methods[0]
        self.map = map

    def part(self) -> _core.Part:
        return _core.python_set(
            name_of(self.given),
            _METHODS.index(self.method),
            self._answer,
            bool(getattr(self.given, "convex", True)),
            self.method == "project_spectrum" and bool(getattr(self.given, "implies_psd", False)),
            self.method == "row_sum" and bool(getattr(self.given, "constant_row_sums", False)),
            bool(getattr(self.given, "singular_values", False)),
        )

    def _answer(self, argument: Any) -> Any:
        """A projection gets a point, and the other kinds the number of points."""
        if self.method == "bounds":
            shape = self.map.image_shape(argument) if self.map else (argument, argument)
            return self._ends(shape, *np.indices(shape, sparse=True))
        if self.method == "row_bounds":
            return tuple(end[:, None] for end in self._ends((argument,), np.arange(argument)))
        if self.method == "row_sum":
            sums = self.call(self.method, np.arange(argument))
            return np.ascontiguousarray(self.spread(self.method, sums, (argument,)))
        return self.array(self.method, argument.shape, argument)

    def _ends(self, shape: tuple[int, ...], *indices: Any) -> tuple[Floats, Floats]:
        ends = self.call(self.method, *indices)
        if not isinstance(ends, tuple) or len(ends) != 2:
            raise ValueError(f"{self.what(self.method)} must be a pair (lower, upper)")
        lower, upper = ends
        return (
            self.spread(self.method, -np.inf if lower is None else lower, shape),
            self.spread(self.method, np.inf if upper is None else upper, shape),
        )
