"""Intervals that constraints narrow."""

import numpy as np

from ._affine import compact
from ._linear import Numbers, Shape
from ._patterns import ROUNDING, Selection


class Limits:
    """An interval for each entry of an array. An end stays one number for as long as it can."""

    def __init__(self, shape: Shape = ()) -> None:
        self.shape = shape
        self.lower: Numbers = -np.inf
        self.upper: Numbers = np.inf
        self.empty = False

    def narrow(self, selection: Selection, lower: Numbers, upper: Numbers) -> None:
        """To where the selection's values lie between the two."""
        index, factor = selection.places, compact(selection.factor)
        if np.ndim(factor) == 0 and factor != 0:
            lower, upper = (lower, upper) if factor > 0 else (upper, lower)
            lower, upper = lower / factor, upper / factor
        else:
            absent = np.equal(factor, 0)
            self.empty |= excludes_zero(absent, lower, upper)
            divisor = np.where(absent, 1.0, factor)
            first, second = lower / divisor, upper / divisor
            lower = np.where(absent, -np.inf, np.where(divisor > 0, first, second))
            upper = np.where(absent, np.inf, np.where(divisor > 0, second, first))
        if index is None:
            self.lower = np.maximum(self.lower, compact(lower))
            self.upper = np.minimum(self.upper, compact(upper))
            return
        self.lower, self.upper = self._table(self.lower), self._table(self.upper)
        np.maximum.at(
            self.lower.ravel(), index.ravel(), np.broadcast_to(lower, index.shape).ravel()
        )
        np.minimum.at(
            self.upper.ravel(), index.ravel(), np.broadcast_to(upper, index.shape).ravel()
        )

    def _table(self, end: Numbers) -> Numbers:
        return np.ascontiguousarray(end) if np.ndim(end) else np.full(self.shape, end)

    def settle(self) -> tuple[Numbers, Numbers]:
        """The two ends. Where they cross by more than rounding, it notes that it is `empty`."""
        lower, upper = self.lower, self.upper
        if len(self.shape) == 2:
            lower = np.maximum(lower, np.transpose(lower))
            upper = np.minimum(upper, np.transpose(upper))
        self.empty |= bool(np.max(lower) == np.inf or np.min(upper) == -np.inf)
        if not self.empty and np.any(crossed := lower > upper):
            fixed = lower >= upper
            excess = np.where(crossed, lower, 0.0) - np.where(crossed, upper, 0.0)
            self.empty = bool(excess.max() > _rounding_of(lower, fixed))
            upper = np.maximum(lower, upper)
        return compact(lower), compact(upper)


def _rounding_of(values: Numbers, fixed: Numbers) -> float:
    """Only equations count, since a loose bound may be huge."""
    return ROUNDING * float(np.where(fixed & np.isfinite(values), np.abs(values), 0.0).max())


def excludes_zero(where: Numbers, lower: Numbers, upper: Numbers) -> bool:
    """Whether one of these intervals does so by more than rounding."""
    slack = _rounding_of(lower, np.equal(lower, upper))
    return bool(np.any(where & ((lower > slack) | (upper < -slack))))
