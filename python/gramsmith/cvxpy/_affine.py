"""A linear function plus a constant, with the arithmetic of arrays."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import Floats
from ._linear import Added, Graph, Linear, Moved, Numbers, Product, Scaled, Shape, Summed, Totals


def compact(values: Numbers) -> Numbers:
    """One number, if all are equal."""
    if np.ndim(values) == 0:
        return float(values)
    first = values.flat[0]
    return float(first) if values.flat[-1] == first and (values == first).all() else values


def is_zero(values: Numbers) -> bool:
    return not np.any(values)


@dataclass(frozen=True, eq=False)
class Affine:
    """`constant` is one number, or has the `shape`."""

    shape: Shape
    linear: Linear | None = None
    constant: Numbers = 0.0

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def constants(self) -> Floats:
        return np.broadcast_to(self.constant, self.shape)

    @property
    def on_graph_only(self) -> bool:
        return self.linear is None or self.linear.on_graph_only

    def factored(self) -> tuple[Numbers, Linear | None]:
        """The linear part, as factors for the entries and what they multiply."""
        if isinstance(self.linear, Scaled):
            return self.linear.factor, self.linear.inner
        return 1.0, self.linear

    def totals(self, weights: Numbers = 1.0) -> Totals:
        totals: Totals = {}
        if self.linear is not None:
            self.linear.pull(weights, totals)
        return totals

    def __add__(self, other: "Affine") -> "Affine":
        return added([self, other])

    def __sub__(self, other: "Affine") -> "Affine":
        return added([self, other.times(-1.0)])

    def plus(self, constant: Numbers) -> "Affine":
        return Affine(self.shape, self.linear, self.constant + constant)

    def times(self, factor: Numbers) -> "Affine":
        own, inner = self.factored()
        linear = None if inner is None else Scaled(inner, own * factor)
        zero = np.ndim(self.constant) == 0 and self.constant == 0
        return Affine(self.shape, linear, 0.0 if zero else self.constant * factor)

    def moved(self, shape: Shape, move: Callable[[Floats], Any]) -> "Affine":
        return moved(shape, lambda arrays: move(arrays[0]), [self])

    def reshaped(self, shape: Shape) -> "Affine":
        return self if shape == self.shape else self.moved(shape, lambda array: array)

    def broadcast(self, shape: Shape) -> "Affine":
        if shape == self.shape:
            return self
        if self.linear is None and np.ndim(self.constant) == 0:
            return Affine(shape, None, self.constant)
        if self.size == math.prod(shape):
            return self.reshaped(shape)
        return self.moved(shape, lambda array: np.broadcast_to(array, shape))

    def selected(self, wanted: Any) -> "Affine":
        """The vector of the entries where `wanted` is true."""
        return self.moved((int(np.count_nonzero(wanted)),), lambda array: array[wanted])

    def transposed(self) -> "Affine":
        factor, inner = self.factored()
        if isinstance(inner, Graph) and inner.symmetric:
            linear = Scaled(inner, np.transpose(factor))
            return Affine(self.shape, linear, np.transpose(self.constant))
        return self.moved(self.shape[::-1], np.transpose)

    def summed(self, shape: Shape, axis: int | Sequence[int] | None) -> "Affine":
        every = np.arange(len(self.shape))
        axes = tuple(every.tolist() if axis is None else np.ravel(every[np.array(axis)]).tolist())
        linear = None if self.linear is None else Summed(shape, self.linear, axes)
        if np.ndim(self.constant) == 0:
            return Affine(shape, linear, self.constant * (self.size // math.prod(shape)))
        return Affine(shape, linear, compact(self.constant.sum(axes).reshape(shape)))

    def after(self, matrix: Any) -> "Affine":
        """`matrix @ self`, for two matrices."""
        linear = None if self.linear is None else Product(matrix, self.linear)
        constant = 0.0 if is_zero(self.constant) else compact(matrix @ self.constants)
        return Affine((matrix.shape[0], self.shape[1]), linear, constant)


def added(forms: Sequence[Affine]) -> Affine:
    shape = np.broadcast_shapes(*{form.shape for form in forms})
    forms = [form.broadcast(shape) for form in forms]
    linears = [form.linear for form in forms if form.linear is not None]
    linear = Added(linears) if len(linears) > 1 else next(iter(linears), None)
    constants = [form.constant for form in forms if np.ndim(form.constant) or form.constant]
    return Affine(shape, linear, sum(constants[1:], constants[0]) if constants else 0.0)


def moved(shape: Shape, move: Callable[[list[Floats]], Any], forms: Sequence[Affine]) -> Affine:
    """`move` picks, repeats and arranges entries of its arguments, and may put zeros between."""

    def shaped(arrays: list[Floats]) -> Floats:
        return np.reshape(move(arrays), shape)

    inputs = [(form.linear, form.shape) for form in forms]
    linear = Moved(shape, shaped, inputs) if any(one for one, _ in inputs) else None
    if all(is_zero(form.constant) for form in forms):
        return Affine(shape, linear)
    return Affine(shape, linear, compact(shaped([form.constants for form in forms])))
