"""The matrices whose eigenvalues or singular values a spectral atom is a function of."""

import numpy as np

from .._arrays import Floats
from ._affine import Affine
from ._errors import refusal
from ._patterns import Argument, symmetric_part
from ._reader import Atom, Reader


def symmetric_argument(reader: Reader, form: Affine) -> Argument:
    """The symmetric part of a square matrix."""
    if not reader.pattern(form).is_symmetric():
        form = (form + form.transposed()).times(0.5)
    exact = Affine(form.shape, form.linear, symmetric_part(form.constant))
    return reader.pattern(exact).as_matrix()


def spectral_argument(reader: Reader, atom: Atom) -> tuple[Argument, float]:
    """A matrix, and how many times the atom's value the same function of that matrix is."""
    form = atom.argument
    if len(form.shape) != 2:
        raise refusal(atom.source, "its argument must be a matrix")
    if reader.pattern(form).is_symmetric():
        return symmetric_argument(reader, form), 1.0
    if atom.function not in ("nuclear-norm", "spectral-norm"):
        raise refusal(atom.source, "its argument is not symmetric")
    rows, columns = form.shape
    if not reader.graph.symmetric and columns > 1:
        return reader.pattern(form).as_matrix(), 1.0

    def dilate(x: Floats) -> Floats:
        """Its eigenvalues are the singular values of x with either sign, and zeros."""
        return np.block([[np.zeros((rows, rows)), x], [x.T, np.zeros((columns, columns))]])

    dilation = form.moved((rows + columns, rows + columns), dilate)
    return symmetric_argument(reader, dilation), 2.0 if atom.function == "nuclear-norm" else 1.0
