"""What an affine function of the graph is, however it was written.

A linear function is applied to a random graph, and the result compared with that of each map that
the solver knows. Two functions that agree there to rounding are the same.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._arrays import Floats, Integers
from .._maps import DiagonalMap, IdentityMap, LaplacianMap, On, ProductMap, RowSumMap, SparseMap
from ._affine import Affine, compact, is_zero
from ._linear import Graph, Numbers, Shape, Triples

# The relative difference that is put down to rounding.
ROUNDING = 1e-13


def agree(first: Numbers, second: Numbers) -> bool:
    """In each entry."""
    return bool(np.all(np.abs(first - second) <= ROUNDING * np.abs(second)))


def is_symmetric(matrix: Numbers) -> bool:
    return np.ndim(matrix) == 0 or bool(
        np.abs(matrix - matrix.T).max() <= ROUNDING * np.abs(matrix).max()
    )


def symmetric_part(matrix: Numbers) -> Numbers:
    return matrix if np.ndim(matrix) == 0 else compact((matrix + matrix.T) / 2)


class Probes:
    """The graphs that functions are tried on."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.n = graph.n
        self.ones = np.broadcast_to(1.0, graph.shape)

    @cached_property
    def random(self) -> Floats:
        """It is positive, so that sums of its entries keep their digits."""
        half: Floats = np.random.default_rng(0).uniform(0.5, 1.0, self.graph.shape)
        return half + (half.T if self.graph.symmetric else half)

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(self.random.sum(1))

    @cached_property
    def total(self) -> float:
        return float(self.degrees.sum())

    @cached_property
    def places(self) -> Floats:
        """Each entry is its own place, counted row by row: in a symmetric graph, the upper one."""
        places = np.arange(float(self.n**2)).reshape(self.graph.shape)
        return np.asarray(np.minimum(places, places.T)) if self.graph.symmetric else places


class Selection(NamedTuple):
    """The function `factor * values.flat[places]`. None takes all values where they are."""

    places: Integers | None
    factor: Numbers


@dataclass(frozen=True, eq=False)
class Argument:
    """`scale * map(G) - offset`, of this `shape`."""

    map: Any
    shape: Shape
    scale: float
    offset: Numbers

    def is_multiple_of(self, kind: type) -> bool:
        return isinstance(self.map, kind) and is_zero(self.offset)

    def shift(self) -> float | None:
        """The number c, if this is `scale * G + c * I`."""
        if not isinstance(self.map, IdentityMap):
            return None
        if np.ndim(self.offset) == 0:
            return -self.offset if self.offset == 0 or self.shape == (1, 1) else None
        diagonal = compact(np.diag(self.offset))
        is_shift = np.ndim(diagonal) == 0 and diagonal != 0
        return -diagonal if is_shift and np.count_nonzero(self.offset) == self.shape[0] else None

    def under(self, part: Any) -> On:
        return On(self.map, part, self.offset, scale=self.scale)


class DenseMap:
    """For products with dense matrices, whose matrix on the entries of G would be huge."""

    name = "product"

    def __init__(self, pattern: "Pattern", shape: Shape) -> None:
        self.pattern, self.shape = pattern, shape

    def apply(self, graph: Floats) -> Floats:
        return self.pattern.at(graph).reshape(self.shape)

    def adjoint(self, image: Floats, n: int) -> Floats:
        return self.pattern.gradient(image.reshape(self.pattern.form.shape))


class Pattern:
    """The answers about one function, which has no leaf but the graph."""

    def __init__(self, form: Affine, probes: Probes) -> None:
        self.form, self.probes, self.n = form, probes, probes.n
        factor, inner = form.factored()
        # If it is G times these, entry by entry, no probe is needed.
        self._factors = factor if inner is probes.graph else None

    def at(self, graph: Floats) -> Floats:
        linear = self.form.linear
        return np.zeros(self.form.shape) if linear is None else linear.apply(graph)

    def gradient(self, weights: Numbers = 1.0) -> Floats:
        total = self.form.totals(weights).get(self.probes.graph, 0.0)
        return np.broadcast_to(total, self.probes.graph.shape)

    @cached_property
    def _at_random(self) -> Floats:
        return self.at(self.probes.random)

    @cached_property
    def _at_ones(self) -> Floats:
        return self.at(self.probes.ones)

    def vanishes(self) -> bool:
        return is_zero(self._at_random if self._factors is None else self._factors)

    def is_symmetric(self) -> bool:
        shape = self.form.shape
        if len(shape) != 2 or shape[0] != shape[1] or not is_symmetric(self.form.constant):
            return False
        by_factors = self._factors is not None and self.probes.graph.symmetric
        return is_symmetric(self._factors if by_factors else self._at_random)

    def entries(self) -> Selection | None:
        """If each of its entries depends on one entry of G at most."""
        if self._factors is not None:
            return Selection(None, self._factors)
        factor = self._at_ones
        # The random entries are below 2, so this rules out many functions before another probe.
        if np.any(np.abs(self._at_random) > 2.5 * np.abs(factor)):
            return None
        places = np.rint(self.at(self.probes.places) / np.where(factor == 0, 1.0, factor))
        index = np.clip(places, 0, self.n**2 - 1).astype(np.int64)
        found = agree(self._at_random, factor * self.probes.random.ravel()[index])
        return Selection(index, factor) if found else None

    def rows(self) -> Selection | None:
        """If each of its entries depends on one row sum at most."""
        factor = self._at_ones / self.n
        order = np.argsort(self.probes.degrees)
        degrees = self.probes.degrees[order]
        seen = self._at_random / np.where(factor == 0, 1.0, factor)
        nearest = np.searchsorted((degrees[1:] + degrees[:-1]) / 2, seen)
        found = agree(self._at_random, factor * degrees[nearest])
        return Selection(np.asarray(order[nearest]), factor) if found else None

    def trace(self) -> float | None:
        """The factor, if it is one multiple of the trace."""
        return self._multiple_of_sum(self.n, float(self.probes.random.trace()))

    def total(self) -> float | None:
        return self._multiple_of_sum(self.n**2, self.probes.total)

    def _multiple_of_sum(self, count: int, at_random: float) -> float | None:
        factor = self._at_ones.item() / count
        return factor if factor and agree(self._at_random, factor * at_random) else None

    def as_matrix(self) -> Argument:
        square = self.form.shape == self.probes.graph.shape
        known = (self._known_matrix() if square else None) or self._product()
        return known or self._general(self.form.shape)

    def as_column(self) -> Argument:
        shape = (self.form.size, 1)
        known = None
        if self.form.size == self.n:
            known = self._match(DiagonalMap(), shape, self.probes.random.diagonal())
            known = known or self._match(RowSumMap(), shape, self.probes.degrees)
        return known or self._general(shape)

    def as_entries(self) -> Argument:
        """In whichever shape suits the solver, with the entries in the same order."""
        known = self._known_matrix() if self.form.size == self.n**2 else None
        return known or self._product() or self.as_column()

    def _product(self) -> Argument | None:
        """If it is Z @ X for a directed Z, which has a solver of its own."""
        shape = self.form.shape
        if self.probes.graph.symmetric or len(shape) != 2 or shape[0] != self.n or shape[1] == 1:
            return None
        points = self.at(np.eye(self.n))
        error = np.abs(self._at_random - (self.probes.random @ points)).max()
        found = error <= ROUNDING * np.abs(points).sum(0).max()
        return self._argument(ProductMap(points), shape) if found else None

    def _known_matrix(self) -> Argument | None:
        shape = self.probes.graph.shape
        if self._factors is not None:
            scale = compact(self._factors)
            uniform = np.ndim(scale) == 0 and scale != 0
            return self._argument(IdentityMap(), shape, scale) if uniform else None
        random = self.probes.random
        return self._match(IdentityMap(), shape, random) or self._match(
            LaplacianMap(), shape, np.diag(self.probes.degrees) - random
        )

    def _match(self, map: Any, shape: Shape, image: Floats) -> Argument | None:
        if image.flat[-1] == 0:
            return None
        scale = float(self._at_random.flat[-1] / image.flat[-1])
        found = scale != 0 and agree(self._at_random.ravel(), scale * image.ravel())
        return self._argument(map, shape, scale) if found else None

    def _argument(self, map: Any, shape: Shape, scale: float = 1.0) -> Argument:
        offset = compact(-self.form.constant)
        if np.ndim(offset):
            offset = offset.reshape(shape)
            # The solver fuses a shift of G only if it is symmetric to the last digit.
            if isinstance(map, IdentityMap) and is_symmetric(offset):
                offset = symmetric_part(offset)
        return Argument(map, shape, scale, offset)

    def _general(self, shape: Shape) -> Argument:
        if self.is_dense():
            return self._argument(DenseMap(self, shape), shape)
        return self._argument(SparseMap(self.matrix(), (shape[0], shape[1])), shape)

    def _coefficients(self) -> float:
        return self.form.size * (self.form.linear.width if self.form.linear else 0.0)

    def is_dense(self) -> bool:
        """Whether its matrix would take far more memory than the graph."""
        return self.form.size > 1 and self._coefficients() > max(8 * self.n**2, 1e5)

    def matrix(self) -> sparse.csr_array:
        """On the entries of G, of which it uses the upper triangle if that is symmetric."""
        size, n = self.form.size, self.n
        if self.form.linear is None or (size == 1 and self._coefficients() >= n * n):
            every = np.arange(n * n)
            summands = [Triples(np.zeros_like(every), every, self.gradient().ravel())]
        else:
            own = np.arange(size)
            summands = list(self.form.linear.expand(Triples(own, own, np.ones(size))))
        row, column, value = (np.concatenate(arrays) for arrays in zip(*summands, strict=True))
        i, j = np.divmod(column, n)
        # The imaginary part adds up the sizes, which tells a coefficient from a rounding error.
        places = (row, np.minimum(column, (j * n) + i) if self.probes.graph.symmetric else column)
        sums = sparse.csr_array((value + (1j * np.abs(value)), places), (size, n * n))
        values = np.where(np.abs(sums.data.real) > ROUNDING * sums.data.imag, sums.data.real, 0.0)
        matrix = sparse.csr_array((values, sums.indices, sums.indptr), sums.shape)
        matrix.eliminate_zeros()
        return matrix
