"""Linear maps of the graph, and terms and sets on them."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from . import _core
from ._arrays import Floats, MatrixLike, Sparse, dense_matrix, real_array, to_core
from ._objective import Objective
from ._own_parts import OwnPart, methods_among, name_of


class BuiltInMap:
    def _map(self) -> _core.Map:
        raise NotImplementedError


class AnyMap(Protocol):
    def apply(self, graph: Floats, /) -> Any: ...
    def adjoint(self, image: Floats, n: int, /) -> Any: ...


LinearMap: TypeAlias = BuiltInMap | AnyMap | Sparse


@dataclass(frozen=True, eq=False)
class IdentityMap(BuiltInMap):
    """G itself, for a part that only shifts or scales it."""

    name = "identity"

    def _map(self) -> _core.Map:
        return _core.Map.identity()


@dataclass(frozen=True, eq=False)
class DiagonalMap(BuiltInMap):
    """The column of the entries G_ii."""

    name = "diagonal"

    def _map(self) -> _core.Map:
        return _core.Map.diagonal()


@dataclass(frozen=True, eq=False)
class RowSumMap(BuiltInMap):
    """The column of the degrees."""

    name = "row-sums"

    def _map(self) -> _core.Map:
        return _core.Map.row_sums()


@dataclass(frozen=True, eq=False)
class TotalMap(BuiltInMap):
    """The sum of all entries."""

    name = "total"

    def _map(self) -> _core.Map:
        return _core.Map.total()


@dataclass(frozen=True, eq=False)
class LaplacianMap(BuiltInMap):
    """Diag(G1) - G."""

    name = "laplacian"

    def _map(self) -> _core.Map:
        return _core.Map.laplacian()


@dataclass(frozen=True, eq=False)
class MaskMap(BuiltInMap):
    """The matrix of the entries mask_ij G_ij."""

    name = "mask"
    mask: MatrixLike

    def _map(self) -> _core.Map:
        return _core.Map.mask(dense_matrix(self.mask, "MaskMap's mask"))


@dataclass(frozen=True, eq=False)
class InnerMap(BuiltInMap):
    """The one number Σ coefficients_ij G_ij."""

    name = "inner"
    coefficients: MatrixLike

    def _map(self) -> _core.Map:
        return _core.Map.inner(dense_matrix(self.coefficients, "InnerMap's coefficients"))


@dataclass(frozen=True, eq=False)
class ProductMap(BuiltInMap):
    """`G @ points`, where `points` has a row for each point."""

    name = "product"
    points: MatrixLike

    def _map(self) -> _core.Map:
        return _core.Map.product(dense_matrix(self.points, "ProductMap's points"))


@dataclass(frozen=True, eq=False)
class PairDistanceMap(BuiltInMap):
    """The column of G_ii + G_jj - 2 G_ij for each row (i, j) of `pairs`."""

    name = "pair-distances"
    pairs: ArrayLike

    def _map(self) -> _core.Map:
        pairs = dense_matrix(self.pairs, "PairDistanceMap's pairs")
        whole = (pairs == np.floor(pairs)) & (pairs >= 0) & (pairs < 2**53)
        if pairs.shape[1] != 2 or not whole.all():
            raise ValueError("each row of PairDistanceMap's pairs must be two points (i, j)")
        return _core.Map.pair_distances(pairs.astype(np.int64).tolist())


@dataclass(frozen=True, eq=False)
class SparseMap(BuiltInMap):
    """`matrix @ G.ravel()`, as a column or reshaped to `shape`."""

    name = "sparse-map"
    matrix: MatrixLike
    shape: tuple[int, int] | None = None

    def _map(self) -> _core.Map:
        what = "SparseMap's matrix"
        matrix: Any = self.matrix
        if not sparse.issparse(matrix):
            matrix = sparse.csr_array(dense_matrix(matrix, what))
        if matrix.ndim != 2 or 0 in matrix.shape:
            raise ValueError(f"{what} must have rows and columns, but has the shape {matrix.shape}")
        shape = self.shape or (matrix.shape[0], 1)
        if len(shape) != 2 or min(shape) < 1 or math.prod(shape) != matrix.shape[0]:
            raise ValueError(f"{what} has {matrix.shape[0]} rows, which do not fill {shape}")
        return _core.Map.sparse(to_core(matrix.T, what), *shape)


@dataclass(frozen=True, eq=False)
class On(Objective):
    """A term or a set, applied to `scale * map(G) - offset` in place of G.

    `map` is a built-in map, a SciPy sparse matrix that multiplies `G.ravel()`, or an object with
    the methods `apply(G)` and `adjoint(Y, n)`. `offset` is one number, or has the shape of the
    map's result. The part sees zero as its input W. A spectral part takes the entries of a column
    as the eigenvalues.
    """

    map: LinearMap
    part: Any
    offset: MatrixLike = 0.0
    _: KW_ONLY
    scale: float = 1.0

    @property
    def name(self) -> str:
        if isinstance(self.map, IdentityMap):
            return name_of(self.part)
        through = SparseMap if sparse.issparse(self.map) else self.map
        return f"{name_of(self.part)} of {name_of(through)}"


def _as_matrix(array: Floats, what: str) -> Floats:
    if array.ndim > 2:
        raise ValueError(f"{what} must be a matrix or a vector, but has the shape {array.shape}")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def offset_of(on: On) -> Floats:
    return _as_matrix(real_array(on.offset, "the offset"), "the offset")


def is_map(given: Any) -> bool:
    own = methods_among(("apply", "adjoint"), given)
    return isinstance(given, BuiltInMap) or sparse.issparse(given) or bool(own)


class OwnMap(OwnPart):
    def __init__(self, given: Any) -> None:
        if len(methods_among(("apply", "adjoint"), given)) != 2:
            raise ValueError(f"{given!r} is not a map: it needs the methods apply and adjoint")
        super().__init__(given)
        # Of the first image, as the user gave it. The core starts with `apply`.
        self.shape: tuple[int, ...] | None = None

    def map(self) -> _core.Map:
        return _core.Map.python(name_of(self.given), self._apply, self._adjoint)

    def _apply(self, graph: Floats) -> Floats:
        image = self.array("apply", self.shape, graph)
        self.shape = image.shape
        return _as_matrix(image, self.what("apply"))

    def _adjoint(self, image: Floats, n: int) -> Floats:
        return self.array("adjoint", (n, n), image.reshape(self.shape or ()), n)
