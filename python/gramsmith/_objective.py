"""Weighted sums of terms."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from ._own_parts import name_of
from ._own_terms import AnyTerm, is_own_term


class Objective:
    """A term, or a sum of terms. Derive a term of your own from it to give it `+`, `*` and `/`."""

    # A NumPy number on the left then leaves the product to this class.
    __array_ufunc__ = None

    def __add__(self, other: "Objective | AnyTerm | int") -> "Sum":
        return _add(self, other)

    def __radd__(self, other: "Objective | AnyTerm | int") -> "Sum":
        return _add(other, self)

    def __mul__(self, weight: float) -> "Sum":
        if not isinstance(weight, Real):
            return NotImplemented
        if not 0 <= weight < math.inf:
            raise ValueError(f"the weight of {self!r} must be finite and zero or more: {weight}")
        return Sum(tuple((float(weight) * own, term) for own, term in terms_of(self)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Sum":
        return self * (1 / divisor)


@dataclass(frozen=True, eq=False, repr=False)
class Sum(Objective):
    """What `+` and `*` make of terms. `terms` has a pair (weight, term) for each."""

    terms: tuple[tuple[float, Any], ...] = ()

    @property
    def name(self) -> str:
        named = (name_of(term) if w == 1 else f"{w:g} * {name_of(term)}" for w, term in self.terms)
        return " + ".join(named) or "zero"

    def __repr__(self) -> str:
        shown = (repr(term) if w == 1 else f"{w!r} * {term!r}" for w, term in self.terms)
        return " + ".join(shown) or "Sum()"


def terms_of(objective: Any) -> tuple[tuple[float, Any], ...]:
    return objective.terms if isinstance(objective, Sum) else ((1.0, objective),)


def _add(*sides: Any) -> Sum:
    # Python's sum() starts from 0.
    given = [side for side in sides if not (isinstance(side, int) and side == 0)]
    for side in given:
        if not isinstance(side, Objective) and not is_own_term(side):
            raise TypeError(f"{side!r} is not a term, so it cannot be added to one")
    return Sum(tuple(pair for side in given for pair in terms_of(side)))
