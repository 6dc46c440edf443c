"""Linear functions of the graph, as trees. A tree is cheap; its matrix is built only on demand.

Wherever an array of weights or factors is expected, one number stands for all of its entries.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from .._arrays import Floats, Integers

Shape: TypeAlias = tuple[int, ...]
Numbers: TypeAlias = Any
Totals: TypeAlias = dict["Linear", Numbers]


class Triples(NamedTuple):
    """A sparse matrix in coordinates. Its columns count the entries of an array, row by row."""

    row: Integers
    column: Integers
    value: Floats


class Linear:
    """A node of a tree. This class itself is a leaf."""

    def __init__(self, shape: Shape, inputs: Sequence["Linear"] = (), width: float = 1.0) -> None:
        self.shape = shape
        self.size = math.prod(shape)
        # About how many coefficients each entry has.
        self.width = width
        # Whether the graph is the only leaf.
        self.on_graph_only: bool = all(one.on_graph_only for one in inputs)

    def apply(self, graph: Floats) -> Floats:
        return graph

    def pull(self, weights: Numbers, totals: Totals) -> None:
        """Adds to each leaf's total its weights in the sum of `weights` times this."""
        totals[self] = totals[self] + weights if self in totals else weights

    def expand(self, left: Triples) -> Iterator[Triples]:
        """Summands of the product of `left` and this function's matrix."""
        yield left


class Graph(Linear):
    def __init__(self, n: int, symmetric: bool = True) -> None:
        super().__init__((n, n))
        self.n = n
        self.symmetric = symmetric


class Scaled(Linear):
    def __init__(self, inner: Linear, factor: Numbers) -> None:
        super().__init__(inner.shape, [inner], inner.width)
        self.inner, self.factor = inner, factor

    def apply(self, graph: Floats) -> Floats:
        return np.asarray(self.factor * self.inner.apply(graph))

    def pull(self, weights: Numbers, totals: Totals) -> None:
        self.inner.pull(self.factor * weights, totals)

    def expand(self, left: Triples) -> Iterator[Triples]:
        factor = self.factor.flat[left.column] if np.ndim(self.factor) else self.factor
        return self.inner.expand(left._replace(value=left.value * factor))


class Added(Linear):
    def __init__(self, inputs: list[Linear]) -> None:
        super().__init__(inputs[0].shape, inputs, sum(one.width for one in inputs))
        self.inputs = inputs

    def apply(self, graph: Floats) -> Floats:
        first, *others = (one.apply(graph) for one in self.inputs)
        return sum(others, first)

    def pull(self, weights: Numbers, totals: Totals) -> None:
        for one in self.inputs:
            one.pull(weights, totals)

    def expand(self, left: Triples) -> Iterator[Triples]:
        for one in self.inputs:
            yield from one.expand(left)


class Moved(Linear):
    """`move` makes an array of entries of its arguments, and zeros. An input of None is zero."""

    def __init__(
        self,
        shape: Shape,
        move: Callable[[list[Floats]], Floats],
        inputs: list[tuple[Linear | None, Shape]],
    ) -> None:
        self.present = [one for one, _ in inputs if one is not None]
        super().__init__(shape, self.present, max(one.width for one in self.present))
        self.move, self.inputs = move, inputs
        # The entries of all inputs are numbered in turn, from 1.
        self.starts = np.cumsum([1, *(one.size for one in self.present)])

    def _moved(self, arrays: Sequence[Numbers]) -> Floats:
        given = iter(arrays)
        return self.move(
            [np.broadcast_to(0.0 if one is None else next(given), s) for one, s in self.inputs]
        )

    @cached_property
    def _sources(self) -> Integers:
        """The number of the entry at each place. Its two summands take no memory to lay out."""
        leading, trailing = [], []
        for one, start in zip(self.present, self.starts, strict=False):
            rest = one.shape[1:]
            step = math.prod(rest)
            firsts = np.arange(start, start + one.size, step, dtype=float)
            leading.append(firsts.reshape(one.shape[:1] + (1,) * len(rest)))
            trailing.append(np.arange(step, dtype=float).reshape(rest))
        return np.ravel(self._moved(leading) + self._moved(trailing)).astype(np.int64)

    def apply(self, graph: Floats) -> Floats:
        return self._moved([one.apply(graph) for one in self.present])

    def pull(self, weights: Numbers, totals: Totals) -> None:
        spread = np.broadcast_to(weights, self.shape).ravel()
        sums = np.bincount(self._sources, spread, self.starts[-1])
        for one, start in zip(self.present, self.starts, strict=False):
            one.pull(sums[start : start + one.size].reshape(one.shape), totals)

    def expand(self, left: Triples) -> Iterator[Triples]:
        sources = self._sources[left.column]
        for one, start in zip(self.present, self.starts, strict=False):
            own = (sources >= start) & (sources < start + one.size)
            yield from one.expand(Triples(left.row[own], sources[own] - start, left.value[own]))


class Summed(Linear):
    def __init__(self, shape: Shape, inner: Linear, axes: Shape) -> None:
        self.count = inner.size // math.prod(shape)
        super().__init__(shape, [inner], inner.width * self.count)
        self.inner, self.axes = inner, axes

    def apply(self, graph: Floats) -> Floats:
        return np.reshape(self.inner.apply(graph).sum(self.axes), self.shape)

    def pull(self, weights: Numbers, totals: Totals) -> None:
        if np.size(weights) == 1:
            self.inner.pull(np.asarray(weights).item(), totals)
            return
        kept = [1 if axis in self.axes else size for axis, size in enumerate(self.inner.shape)]
        self.inner.pull(np.broadcast_to(weights.reshape(kept), self.inner.shape), totals)

    def expand(self, left: Triples) -> Iterator[Triples]:
        entries = np.arange(self.inner.size).reshape(self.inner.shape)
        groups = np.moveaxis(entries, self.axes, range(-len(self.axes), 0)).reshape(self.size, -1)
        rows, values = np.repeat(left.row, self.count), np.repeat(left.value, self.count)
        return self.inner.expand(Triples(rows, groups[left.column].ravel(), values))


class Product(Linear):
    """A constant matrix, dense or sparse, times a matrix."""

    def __init__(self, matrix: Any, inner: Linear) -> None:
        nonzeros = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
        rows = matrix.shape[0]
        super().__init__((rows, inner.shape[1]), [inner], inner.width * nonzeros / rows)
        self.matrix, self.inner = matrix, inner

    def apply(self, graph: Floats) -> Floats:
        return np.asarray(self.matrix @ self.inner.apply(graph))

    def pull(self, weights: Numbers, totals: Totals) -> None:
        self.inner.pull(self.matrix.T @ np.broadcast_to(weights, self.shape), totals)

    def expand(self, left: Triples) -> Iterator[Triples]:
        i, j = np.divmod(left.column, self.shape[1])
        picked = sparse.csr_array(self.matrix)[i].tocoo()
        triple, k = picked.row, picked.col.astype(np.int64)
        columns = (k * self.shape[1]) + j[triple]
        return self.inner.expand(
            Triples(left.row[triple], columns, left.value[triple] * picked.data)
        )
