"""The few sets and terms that a CVXPY problem can need and the catalogue lacks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from .._arrays import Floats, Integers
from .._catalogue import BUILT_INS
from .._objective import Objective
from ._linear import Numbers


def built_in(name: str, *parameters: Any) -> Any:
    return BUILT_INS[name](*parameters)


@dataclass(frozen=True, eq=False)
class Bounds:
    """An interval for each entry."""

    lower: Numbers
    upper: Numbers
    name = "bounds"

    def bounds(self, i: Integers, j: Integers) -> tuple[Numbers, Numbers]:
        return self.lower, self.upper


@dataclass(frozen=True, eq=False)
class RowBounds:
    """An interval for each row's sum."""

    lower: Numbers
    upper: Numbers
    name = "row-sum-bounds"

    def row_bounds(self, i: Integers) -> tuple[Numbers, Numbers]:
        return self.lower, self.upper


@dataclass(frozen=True, eq=False)
class EqualRowSums:
    """Unlike `RowSums`, it can share the spectral block."""

    each: float
    name = "row-sums"
    constant_row_sums = True

    def row_sum(self, i: Integers) -> float:
        return self.each


@dataclass(frozen=True, eq=False)
class Ball:
    """Unlike `FrobeniusBall`, it takes any array and needs no eigenvalues."""

    radius: float
    name = "ball"

    def project(self, point: Floats) -> Floats:
        norm = float(np.linalg.norm(point))
        return point if norm <= self.radius else point * (self.radius / norm)


@dataclass(frozen=True, eq=False)
class WeightedEntries(Objective):
    """Σ weights_ij f(G_ij, parameters_ij), where f is "huber", "neg-log" or "kl" by `name`."""

    name: str
    weights: Floats
    parameters: Floats

    def value(self, x: Floats, _: Floats) -> float:
        if self.name == "huber":
            values = 2 * special.huber(self.parameters, x)
        elif self.name == "kl":
            values = special.kl_div(x, self.parameters)
        else:
            values = special.rel_entr(1.0, x)
        return float((self.weights * values).sum())

    def prox(self, v: Floats, step: float, _: Floats, i: Integers, j: Integers) -> Any:
        t, parameter = step * self.weights[i, j], self.parameters[i, j]
        if self.name == "huber":
            return np.clip(v / (1 + (2 * t)), v - (2 * t * parameter), v + (2 * t * parameter))
        if self.name == "kl":
            return t * special.wrightomega((v / t) + np.log(parameter / t))
        # The positive root of x² - vx - t, without cancellation.
        larger = (np.abs(v) + np.sqrt((v * v) + (4 * t))) / 2
        return np.where(v > 0, larger, t / larger)
