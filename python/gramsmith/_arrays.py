"""Matrices and labels in the forms that the compiled core takes and gives."""

import copy
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Sparse: TypeAlias = sparse.sparray | sparse.spmatrix
MatrixLike: TypeAlias = ArrayLike | Sparse
Graph: TypeAlias = Floats | sparse.csr_array
CoreMatrix: TypeAlias = Floats | tuple[Floats, Any, Any, tuple[int, int]]


def real_array(values: Any, what: str) -> Floats:
    """Copies only what is not an array of doubles already."""
    array = np.asarray(values.toarray() if sparse.issparse(values) else values)
    if np.iscomplexobj(array) or np.ma.is_masked(values):
        raise ValueError(f"{what} must hold real numbers, with none masked")
    try:
        return np.require(array, np.float64, "A")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must hold real numbers: {error}") from None


def dense_matrix(values: Any, what: str) -> Floats:
    array = real_array(values, what)
    if array.ndim != 2:
        raise ValueError(f"{what} must be a matrix, but has the shape {array.shape}")
    return array


def to_core(matrix: Any, what: str) -> CoreMatrix:
    if not sparse.issparse(matrix) or matrix.ndim != 2 or 0 in matrix.shape:
        return dense_matrix(matrix, what)
    if hasattr(matrix, "check_format"):
        # SciPy's constructors trust the indices, and its conversions crash on bad ones.
        copy.copy(matrix).check_format(full_check=True)
    columns = matrix.tocsc()
    if not columns.has_canonical_format:
        columns = columns.copy()
        columns.sum_duplicates()
    values = np.ascontiguousarray(real_array(columns.data, what))
    return values, columns.indices, columns.indptr, columns.shape


def from_core(matrix: CoreMatrix) -> Graph:
    if not isinstance(matrix, tuple):
        return matrix
    values, rows, starts, shape = matrix
    # Much of scikit-learn refuses 64-bit indices.
    index = np.int32 if len(values) < 2**31 else np.int64
    return sparse.csc_array((values, rows.astype(index), starts.astype(index)), shape).tocsr()


def read_only(array: Floats) -> Floats:
    """For memory that the core may read again."""
    view = array.view()
    view.flags.writeable = False
    return view
