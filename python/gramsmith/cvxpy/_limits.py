"""Intervals that constraints narrow."""

import numpy as np

from .._arrays import Integers
from ._affine import compact
from ._linear import Numbers, Shape
from ._patterns import ROUNDING, Selection


class Limits:
    """An interval for each entry of an array. An end stays one number for as long as it can."""

    def __init__(self, shape: Shape = (), *, symmetric: bool = False) -> None:
        self.shape, self.symmetric = shape, symmetric
        self.lower: Numbers = -np.inf
        self.upper: Numbers = np.inf
        # The same ends, if each constraint gives way by its own rounding error.
        self._lowest: Numbers = -np.inf
        self._highest: Numbers = np.inf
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
        self.lower = self._tighter(np.maximum, self.lower, index, lower)
        self.upper = self._tighter(np.minimum, self.upper, index, upper)
        rounding = _rounding_of(lower, upper)
        lowest, highest = lower - _slack(lower, rounding), upper + _slack(upper, rounding)
        self._lowest = self._tighter(np.maximum, self._lowest, index, lowest)
        self._highest = self._tighter(np.minimum, self._highest, index, highest)

    def _tighter(
        self, choose: np.ufunc, end: Numbers, index: Integers | None, values: Numbers
    ) -> Numbers:
        if index is None:
            return choose(end, compact(values))
        table = np.ascontiguousarray(end) if np.ndim(end) else np.full(self.shape, end)
        choose.at(table.ravel(), index.ravel(), np.broadcast_to(values, index.shape).ravel())
        return table

    def _mirrored(self, lower: Numbers, upper: Numbers) -> tuple[Numbers, Numbers]:
        if not self.symmetric:
            return lower, upper
        return np.maximum(lower, np.transpose(lower)), np.minimum(upper, np.transpose(upper))

    def settle(self) -> tuple[Numbers, Numbers]:
        """The two ends. Where they cross by more than rounding, it notes that it is `empty`."""
        lower, upper = self._mirrored(self.lower, self.upper)
        self.empty |= bool(np.max(lower) == np.inf or np.min(upper) == -np.inf)
        if not self.empty and np.any(lower > upper):
            lowest, highest = self._mirrored(self._lowest, self._highest)
            self.empty = bool(np.any(lowest > highest))
            upper = np.maximum(lower, upper)
        return compact(lower), compact(upper)


def _rounding_of(lower: Numbers, upper: Numbers) -> float:
    """In one constraint. Only its equations count, since a loose bound may be huge."""
    fixed = np.equal(lower, upper) & np.isfinite(lower)
    return ROUNDING * float(np.where(fixed, np.abs(lower), 0.0).max())


def _slack(end: Numbers, rounding: float) -> Numbers:
    return np.where(np.isfinite(end), np.maximum(ROUNDING * np.abs(end), rounding), 0.0)


def excludes_zero(where: Numbers, lower: Numbers, upper: Numbers) -> bool:
    """Whether one of these intervals of one constraint does so by more than rounding."""
    slack = _rounding_of(lower, upper)
    return bool(np.any(where & ((lower > slack) | (upper < -slack))))
