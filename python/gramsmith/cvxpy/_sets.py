"""From constraints to sets. Bounds on the same thing are gathered, and named at the end."""

import math
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import norm

from .._maps import DiagonalMap, IdentityMap, On, SparseMap
from ._affine import Affine, compact, is_zero
from ._errors import refusal
from ._limits import Limits, excludes_zero
from ._linear import Numbers
from ._parts import Ball, Bounds, EqualRowSums, RowBounds, built_in
from ._patterns import ROUNDING, Argument, Selection
from ._reader import Atom, Reader, class_name
from ._spectra import spectral_argument, symmetric_argument

_WHOLE = Selection(None, 1.0)


class Sets:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.n = reader.graph.n
        self.symmetric = reader.graph.symmetric
        self.entries = Limits((self.n, self.n), symmetric=self.symmetric)
        self.rows = Limits((self.n,))
        self.eigenvalues, self.trace, self.total = Limits(), Limits(), Limits()
        # Any other linear constraints: matrices on the entries of G, and their rows' two ends.
        self.linear: list[tuple[sparse.csr_array, Numbers, Numbers]] = []
        self.others: list[Any] = []
        self.empty = False

    def add(self, constraint: Any) -> None:
        name = class_name(constraint)
        if name in ("equality", "zero"):
            form = self.reader.read(constraint.expr)
            if not form.on_graph_only:
                raise refusal(constraint, "an equation that is not affine is not convex")
            self.bound(form, 0.0, 0.0)
        elif name in ("inequality", "nonpos", "nonneg"):
            form = self.reader.read(constraint.expr)
            self._add_nonpositive(form.times(-1.0) if name == "nonneg" else form, constraint)
        elif name == "psd" and constraint.expr.ndim == 2:
            self.add_psd(self.reader.affine(constraint.expr, constraint))
        else:
            raise refusal(constraint, "it takes ==, <=, >=, and >> or << on one matrix")

    def add_psd(self, form: Affine) -> None:
        """As in CVXPY, only the symmetric part is constrained."""
        if self.reader.pattern(form).vanishes():
            values = np.linalg.eigvalsh(form.constants + form.constants.T)
            self.empty |= bool(values[0] < -ROUNDING * values[-1])
        else:
            self._bound_spectrum(symmetric_argument(self.reader, form), 0.0, math.inf)

    def bound(self, form: Affine, lower: Numbers, upper: Numbers) -> None:
        """Keeps each entry of an affine function between the two."""
        pattern = self.reader.pattern(form)
        lower, upper = _less(lower, form.constant), _less(upper, form.constant)
        if form.size == 1 and self.n > 1:
            trace = pattern.trace() if self.symmetric else None
            for limits, factor in ((self.trace, trace), (self.total, pattern.total())):
                if factor is not None:
                    limits.narrow(Selection(None, factor), lower, upper)
                    return
        if selection := pattern.entries():
            self.entries.narrow(selection, lower, upper)
        elif selection := pattern.rows():
            self.rows.narrow(selection, lower, upper)
        else:
            ends = [np.broadcast_to(end, form.shape).ravel() for end in (lower, upper)]
            if pattern.is_dense():
                column = self.reader.pattern(Affine(form.shape, form.linear)).as_column()
                self.others.append(column.under(Bounds(ends[0][:, None], ends[1][:, None])))
            else:
                self.linear.append((pattern.matrix(), ends[0], ends[1]))

    def _bound_spectrum(self, argument: Argument, lower: float, upper: float) -> None:
        if (shift := argument.shift()) is not None:
            self.eigenvalues.narrow(Selection(None, argument.scale), lower - shift, upper - shift)
        elif (lower, upper) == (0, math.inf):
            self.others.append(argument.under(built_in("PSD")))
        else:
            self.others.append(argument.under(built_in("EigenvalueBounds", lower, upper)))

    def _add_nonpositive(self, form: Affine, constraint: Any) -> None:
        if form.on_graph_only:
            self.bound(form, -math.inf, 0.0)
            return
        factor, atom = form.factored()
        if isinstance(atom, Atom) and atom.function in ("abs", "square") and np.min(factor) > 0:
            most = self._radius(-form.constant / factor)
            most = most if atom.function == "abs" else np.sqrt(most)
            self.bound(atom.argument, -most, most)
            return
        totals = form.totals() if form.size == 1 else {}
        atom, weights = next(iter(totals.items()), (None, 0.0))
        if len(totals) != 1 or not isinstance(atom, Atom):
            raise refusal(constraint, "it takes one nonlinear function against one constant")
        if np.min(weights) < 0:
            raise refusal(constraint, "it is not convex")
        self._add_level_set(atom, compact(weights), -form.constants.item(), constraint)

    def _radius(self, radius: Numbers) -> Numbers:
        self.empty |= bool(np.min(radius) < 0)
        return np.maximum(radius, 0.0)

    def _add_level_set(self, atom: Atom, weights: Numbers, level: float, constraint: Any) -> None:
        """Σ weights * atom ≤ level."""
        form, function = atom.argument, atom.function
        if function in ("huber", "neg-log", "kl", "neg-log-det", "row-norms"):
            raise refusal(constraint, "it takes this function only in the objective")
        if is_zero(weights) or level == math.inf:
            self._radius(level)
            return
        if np.ndim(weights):
            form, weights = form.times(weights if function == "abs" else np.sqrt(weights)), 1.0
        level /= weights
        if function == "max":
            self.bound(form, -math.inf, level)
        elif function == "max-eigenvalue":
            self._bound_spectrum(spectral_argument(self.reader, atom)[0], -math.inf, level)
        else:
            self._add_ball(atom, form, float(self._radius(level)))

    def _add_ball(self, atom: Atom, form: Affine, radius: float) -> None:
        if atom.function == "max-abs" or radius == 0:
            self.bound(form, -radius, radius)
        elif atom.function == "spectral-norm" and not self.symmetric:
            argument = spectral_argument(self.reader, atom)[0]
            self.others.append(_ball("SpectralNormBall", argument, radius))
        elif atom.function == "spectral-norm":
            self._bound_spectrum(spectral_argument(self.reader, atom)[0], -radius, radius)
        elif atom.function == "nuclear-norm":
            argument, times = spectral_argument(self.reader, atom)
            self.others.append(_ball("TraceNormBall", argument, times * radius))
        elif atom.function == "abs":
            self.others.append(_ball("L1Ball", self.reader.pattern(form).as_entries(), radius))
        else:
            radius = math.sqrt(radius) if atom.function == "square" else radius
            argument = self.reader.pattern(form).as_entries()
            plain = argument.is_multiple_of(IdentityMap)
            ball = (
                _ball("FrobeniusBall", argument, radius) if plain else argument.under(Ball(radius))
            )
            self.others.append(ball)

    def has_zero_diagonal(self) -> bool:
        ends = (self.entries.lower, self.entries.upper)
        return all(is_zero(np.broadcast_to(end, self.entries.shape).diagonal()) for end in ends)

    def finish(self) -> list[Any] | None:
        """The sets, or None if the constraints plainly contradict each other."""
        psd = self.eigenvalues.lower >= 0
        total = self.total.settle()
        if psd and total[0] <= 0 and total[1] == 0:
            # 1ᵀG1 = 0 leaves a PSD matrix no other choice, and this form has an interior.
            self.rows.narrow(_WHOLE, 0.0, 0.0)
            total = (-math.inf, math.inf)
        every = (self.eigenvalues, self.trace, self.entries, self.rows)
        eigenvalues, trace, entries, rows = (limits.settle() for limits in every)
        linear = self._linear_sets()
        if self.empty or any(limits.empty for limits in (*every, self.total)):
            return None
        return [
            *([] if self.symmetric else [built_in("Directed")]),
            *_spectral_sets(eigenvalues, trace, self.n),
            *_entry_sets(*entries, self.n),
            *_row_sets(*rows, symmetric=self.symmetric),
            *([] if _is_free(*total) else [built_in("TotalWeight", *total)]),
            *self.others,
            *linear,
        ]

    def _linear_sets(self) -> list[Any]:
        """One set for all, with rows of length 1 so that their units do not matter."""
        if not self.linear:
            return []
        matrices, lowers, uppers = zip(*self.linear, strict=True)
        matrix = sparse.csr_array(sparse.vstack(matrices))
        lower, upper = np.concatenate(lowers), np.concatenate(uppers)
        lengths = norm(matrix, axis=1)
        self.empty |= any(
            excludes_zero(norm(one, axis=1) == 0, *ends) for one, *ends in self.linear
        )
        self.empty |= bool(lower.max() == np.inf or upper.min() == -np.inf)
        kept = np.flatnonzero((lengths > 0) & (np.isfinite(lower) | np.isfinite(upper)))
        matrix = sparse.diags_array(1 / lengths[kept]) @ matrix[kept] if len(kept) else matrix
        lower, upper = lower[kept] / lengths[kept], upper[kept] / lengths[kept]
        if self.symmetric and len(kept) == 1 and np.isinf([lower, upper]).any():
            sign, end = (1, upper[0]) if np.isinf(lower[0]) else (-1, -lower[0])
            return [built_in("HalfSpace", sign * matrix.toarray().reshape(self.n, self.n), end)]
        return [On(SparseMap(matrix), Bounds(lower[:, None], upper[:, None]))] if len(kept) else []


def _less(end: Numbers, constant: Numbers) -> Numbers:
    """An end that is missing stays so, even beside an infinite constant."""
    return end if np.ndim(end) == 0 and math.isinf(end) else compact(end - constant)


def _is_free(lower: Numbers, upper: Numbers) -> bool:
    return bool(np.max(lower) == -np.inf and np.min(upper) == np.inf)


def _ball(name: str, argument: Argument, radius: float) -> Any:
    if argument.is_multiple_of(IdentityMap):
        return built_in(name, radius / abs(argument.scale))
    return argument.under(built_in(name, radius))


def _spectral_sets(
    eigenvalues: tuple[float, float], trace: tuple[float, float], n: int
) -> list[Any]:
    (lowest, highest), (least, most) = eigenvalues, trace
    if eigenvalues == (0, 1) and 0 < least == most < n:
        return [built_in("Fantope", most)]
    sets = [built_in("PSD")] if lowest >= 0 else []
    if lowest not in (0, -math.inf) or highest < math.inf:
        sets.append(built_in("EigenvalueBounds", lowest, highest))
    if least == most:
        sets.append(built_in("Trace", most))
    elif lowest >= 0 and least <= 0 <= most < math.inf:
        sets.append(built_in("TraceNormBall", most))
    elif not _is_free(least, most):
        sets.append(built_in("TraceBounds", least, most))
    return sets


def _entry_sets(lower: Numbers, upper: Numbers, n: int) -> list[Any]:
    """The bounds that all entries share, then the diagonal's own, then the rest."""
    floor, ceiling = float(np.min(lower)), float(np.max(upper))
    sets = [built_in("Nonnegative")] if floor == 0 else []
    if floor not in (0, -math.inf) or ceiling < math.inf:
        sets.append(built_in("Box", floor, ceiling))
    if np.ndim(lower) == np.ndim(upper) == 0:
        return sets
    lower, upper = np.broadcast_to(lower, (n, n)), np.broadcast_to(upper, (n, n))
    tighter = (lower > floor) | (upper < ceiling)
    if tighter.diagonal().any():
        ends = np.array([lower.diagonal(), upper.diagonal()])
        if np.ndim(fixed := compact(ends)) == 0 and fixed in (0, 1):
            sets.append(built_in("UnitDiagonal" if fixed else "ZeroDiagonal"))
        else:
            sets.append(On(DiagonalMap(), Bounds(ends[0, :, None], ends[1, :, None])))
    np.fill_diagonal(tighter, False)
    if tighter.any():
        zeros = is_zero(lower[tighter]) and is_zero(upper[tighter])
        sets.append(built_in("Support", ~tighter) if zeros else Bounds(lower, upper))
    return sets


def _row_sets(lower: Numbers, upper: Numbers, *, symmetric: bool) -> list[Any]:
    if _is_free(lower, upper):
        return []
    if np.ndim(lower) or np.ndim(upper):
        equations = np.all(lower == upper)
        return [built_in("RowSums", lower) if equations else RowBounds(lower, upper)]
    if lower != upper:
        return [built_in("RowSumBounds", lower, upper)]
    if lower in (0, 1):
        ones = "Bistochastic" if symmetric else "RowStochastic"
        return [built_in(ones if lower else "Centered")]
    return [EqualRowSums(lower)]
