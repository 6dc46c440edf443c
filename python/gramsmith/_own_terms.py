"""Terms that are written in Python."""

import inspect
from typing import Any, Protocol, TypeAlias

import numpy as np

from . import _core
from ._arrays import Floats, Integers, real_array
from ._own_parts import OwnPart, methods_among, name_of


class EntrywiseTerm(Protocol):
    def value(self, graph: Floats, matrix: Floats, /) -> Any: ...
    def prox(self, v: Floats, step: float, w: Floats, i: Integers, j: Integers, /) -> Any: ...


class SpectralTerm(Protocol):
    def value(self, eigenvalues: Floats, /) -> Any: ...
    def prox_spectrum(self, eigenvalues: Floats, step: float, /) -> Any: ...


class RowSumTerm(Protocol):
    def value(self, sums: Floats, /) -> Any: ...
    def prox_row_sum(self, sums: Floats, step: float, i: Integers, /) -> Any: ...


class GeneralTerm(Protocol):
    def value(self, graph: Floats, matrix: Floats, /) -> Any: ...
    def prox(self, point: Floats, step: float, matrix: Floats, /) -> Any: ...


class LinearTerm(Protocol):
    def coefficient(self, w: Floats, i: Integers, j: Integers, /) -> Any: ...


AnyTerm: TypeAlias = EntrywiseTerm | SpectralTerm | RowSumTerm | GeneralTerm | LinearTerm

_METHODS = ("prox", "prox_spectrum", "prox_row_sum", "coefficient")
# In the order of the core's kinds.
_KINDS = ("entrywise", "prox_spectrum", "prox_row_sum", "general", "coefficient")


def is_own_term(given: Any) -> bool:
    return bool(methods_among(_METHODS, given))


def _kind_of_prox(given: Any) -> str:
    """As in C++, the two kinds of `prox` differ in their parameters."""
    signature = inspect.signature(given.prox)
    for kind, count in (("entrywise", 5), ("general", 3)):
        try:
            signature.bind(*range(count))
        except TypeError:
            continue
        return kind
    raise ValueError(f"{name_of(given)}.prox must take (v, step, w, i, j) or (V, step, W)")


class OwnTerm(OwnPart):
    def __init__(self, given: Any) -> None:
        methods = methods_among(_METHODS, given)
        if len(methods) != 1 or not (
            methods == ["coefficient"] or methods_among(("value",), given)
        ):
            raise ValueError(
                f"{given!r} is not a term: it needs the method value and exactly one of prox, "
                "prox_spectrum and prox_row_sum, or the method coefficient alone"
            )
        super().__init__(given)
        self.method = methods[0]
        self.kind = _kind_of_prox(given) if self.method == "prox" else self.method

    def part(self) -> _core.Part:
        whole = self.kind in ("general", "prox_spectrum")
        return _core.python_term(
            name_of(self.given),
            _KINDS.index(self.kind),
            self._value,
            self._prox_of_whole if whole else self._prox_of_entries,
            bool(getattr(self.given, "convex", True)),
            bool(getattr(self.given, "singular_values", False)),
        )

    def _value(self, argument: Floats, matrix: Floats | None) -> float:
        if matrix is None:
            returned = self.call("value", argument[:, 0])
        elif self.method == "coefficient":
            i, j = np.indices(argument.shape).reshape(2, -1)
            costs = self._coefficients(matrix.ravel(), np.maximum(i, j), np.minimum(i, j))
            returned = costs @ argument.ravel()
        else:
            returned = self.call("value", argument, matrix)
        if returned is None or np.ndim(returned) > 0:
            raise ValueError(f"{self.what('value')} must be one number")
        return float(real_array(returned, self.what("value")))

    def _coefficients(self, w: Floats, i: Integers, j: Integers) -> Floats:
        costs = self.spread(self.method, self.call(self.method, w, i, j), w.shape)
        if not np.isfinite(costs).all():
            raise ValueError(f"{self.what(self.method)} is not finite")
        return costs

    def _prox_of_entries(
        self, v: Floats, step: float, w: Floats | None, i: Integers, j: Integers
    ) -> Floats:
        """Of some entries of one row or column, or of some row sums."""
        if w is None:
            return self.array(self.method, v.shape, v, step, i)
        if self.method == "coefficient":
            return v - step * self._coefficients(w, i, j)
        return self.array(self.method, v.shape, v, step, w, i, j)

    def _prox_of_whole(self, point: Floats, step: float, matrix: Floats | None) -> Floats:
        if matrix is None:
            return self.array(self.method, (len(point),), point[:, 0], step)[:, None]
        return self.array(self.method, point.shape, point, step, matrix)
