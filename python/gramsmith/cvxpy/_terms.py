"""From an objective to a sum of terms, an input matrix for them, and a constant."""

import math
from typing import Any

import numpy as np

from .._arrays import Floats, Integers
from .._maps import IdentityMap, LaplacianMap, On, RowSumMap
from .._objective import Sum
from ._affine import Affine, compact, is_zero
from ._errors import refusal
from ._linear import Numbers
from ._parts import WeightedEntries, built_in
from ._patterns import ROUNDING, Argument, Selection, is_symmetric, symmetric_part
from ._reader import Atom, Reader
from ._sets import Sets
from ._spectra import spectral_argument


class Terms:
    """`sets` has the constraints already, and gets the domains of functions that drop out."""

    def __init__(self, reader: Reader, sets: Sets, form: Affine) -> None:
        self.reader, self.sets, self.n = reader, sets, reader.graph.n
        self.terms: list[tuple[float, Any]] = []
        # The first term that wants an input W gets it. Later ones carry their matrices.
        self.matrix: Numbers | None = None
        self.constant = float(form.constants.item())
        # Each is Σ weights (selection + constant)².
        self._squares: list[tuple[Selection, Numbers, Floats]] = []
        # Of Σ slopes_ij |G_ij|.
        self._slopes: Numbers = 0.0

        totals = form.totals()
        atoms = [(one, compact(w)) for one, w in totals.items() if isinstance(one, Atom)]
        for atom, weights in atoms:
            if np.min(weights) < 0:
                raise refusal(atom.source, "with its sign in the objective, it is not convex")
            if atom.function == "square" and not is_zero(weights):
                self._add_square(atom.argument, weights)
        self._gather_squares()
        for atom, weights in atoms:
            self._add(atom, weights)
        if not is_zero(self._slopes):
            self.terms.append(self._norm1(self._slopes))
        self._add_linear(self._scatter(None, totals.get(reader.graph, 0.0)))

    def objective(self) -> Sum:
        return Sum(tuple((float(weight), term) for weight, term in self.terms))

    def _takes_input(self, matrix: Numbers) -> bool:
        free = self.matrix is None
        self.matrix = matrix if free else self.matrix
        return free

    def _full(self, table: Numbers) -> Floats:
        return np.broadcast_to(table, (self.n, self.n))

    def _scatter(self, index: Integers | None, values: Numbers) -> Numbers:
        """The sum of the values that belong to each entry. It is symmetric if G is."""
        if index is not None:
            sums = np.bincount(
                index.ravel(), np.broadcast_to(values, index.shape).ravel(), self.n**2
            )
            values = sums.reshape(self.n, self.n)
        return symmetric_part(values) if self.reader.graph.symmetric else compact(values)

    def _add_linear(self, costs: Numbers) -> None:
        if not is_zero(costs):
            term = (
                built_in("Cost")
                if self._takes_input(costs)
                else built_in("Inner", self._full(costs))
            )
            self.terms.append((1.0, term))

    def _add_square(self, form: Affine, weights: Numbers) -> None:
        if selection := self.reader.pattern(form).entries():
            self._squares.append((selection, weights, form.constants))
            return
        if np.ndim(weights):
            form, weights = form.times(np.sqrt(weights)), 1.0
        argument = self.reader.pattern(form).as_entries()
        splits = argument.is_multiple_of(LaplacianMap) and self.sets.has_zero_diagonal()
        if splits:
            self._squares.append((Selection(None, argument.scale), weights, self._full(0.0)))
        if splits or argument.is_multiple_of(RowSumMap):
            self.terms.append((weights * argument.scale**2, built_in("SquaredDegrees")))
        else:
            self.terms.append((weights, argument.under(built_in("SquaredNorm"))))

    def _gather_squares(self) -> None:
        """Squares of entries add up to one weighted distance from a target."""
        if not self._squares:
            return
        weight: Numbers = 0.0
        pull: Numbers = 0.0
        for (index, factor), weights, constant in self._squares:
            weight = weight + self._scatter(index, weights * factor**2)
            pull = pull + self._scatter(index, (-weights * factor) * constant)
        weight = compact(weight)
        target = compact(pull / np.where(weight == 0, 1.0, weight))
        for (index, factor), weights, constant in self._squares:
            nearest = target if index is None else self._full(target).ravel()[index]
            self.constant += float(np.sum(weights * ((factor * nearest) + constant) ** 2))
        if np.ndim(weight) == 0 and is_zero(target):
            self.terms.insert(0, (weight, built_in("SquaredNorm")))
            return
        self.matrix = target
        weighted = (1.0, built_in("WeightedFrobenius", weight))
        self.terms.insert(0, weighted if np.ndim(weight) else (weight, built_in("Frobenius")))

    def _add(self, atom: Atom, weights: Numbers) -> None:
        if atom.function in ("huber", "neg-log", "kl"):
            self._add_entrywise(atom, weights)
        elif atom.function in ("nuclear-norm", "spectral-norm", "max-eigenvalue", "neg-log-det"):
            self._add_spectral(atom, weights)
        elif is_zero(weights) or atom.function == "square":
            return
        elif atom.function == "abs":
            self._add_abs(atom.argument, weights)
        elif atom.function == "row-norms":
            self._add_row_norms(atom.argument, weights)
        elif atom.function == "norm":
            self._add_norm(
                "FrobeniusNorm", self.reader.pattern(atom.argument).as_entries(), weights
            )
        else:
            # A spectral term takes the entries of a column as the eigenvalues.
            part = built_in("MaxEigenvalue" if atom.function == "max" else "SpectralNorm")
            self.terms.append((weights, self.reader.pattern(atom.argument).as_column().under(part)))

    def _add_norm(self, name: str, argument: Argument, weight: float) -> None:
        if argument.is_multiple_of(IdentityMap):
            self.terms.append((weight * abs(argument.scale), built_in(name)))
        else:
            self.terms.append((weight, argument.under(built_in(name))))

    def _add_row_norms(self, form: Affine, weights: Numbers) -> None:
        if np.ndim(weights):
            form, weights = form.times(np.broadcast_to(weights.reshape(-1, 1), form.shape)), 1.0
        self._add_norm("Norm21", self.reader.pattern(form).as_matrix(), weights)

    def _add_abs(self, form: Affine, weights: Numbers) -> None:
        selection = self.reader.pattern(form).entries()
        if selection and is_zero(form.constant):
            slopes = self._scatter(selection.places, weights * np.abs(selection.factor))
            self._slopes = compact(self._slopes + slopes)
        elif not (selection and self._add_distances(selection, weights, form)):
            if np.ndim(weights):
                form, weights = form.times(weights), 1.0
            self._add_norm("Norm1", self.reader.pattern(form).as_entries(), weights)

    def _norm1(self, slopes: Numbers) -> tuple[float, Any]:
        if np.ndim(slopes) == 0:
            return slopes, built_in("Norm1")
        if np.array_equal(slopes, slopes[0, 1] * (1 - np.eye(self.n))):
            return slopes[0, 1], built_in("OffDiagonalNorm1")
        return 1.0, built_in("Norm1", slopes)

    def _add_distances(self, selection: Selection, weights: Numbers, form: Affine) -> bool:
        """As one entrywise term or, if G_ij and G_ji have different targets, as two."""
        places = self.reader.probes.places if selection.places is None else selection.places
        factor, weights = (np.broadcast_to(x, form.shape) for x in (selection.factor, weights))
        used = (factor != 0) & (weights != 0)
        index = places[used].astype(np.int64)
        if np.bincount(index, minlength=1).max() > 2:
            return False
        self.constant += float(np.sum((weights * np.abs(form.constants))[~used]))
        targets, slopes = -form.constants[used] / factor[used], (weights * np.abs(factor))[used]
        while len(index):
            table = np.zeros(self.n**2)
            table[index] = targets
            met = np.abs(table[index] - targets) <= ROUNDING * np.abs(targets)
            upper = table.reshape(self.n, self.n)
            target = upper + np.triu(upper, 1).T if self.reader.graph.symmetric else upper
            slope = self._scatter(index[met], slopes[met])
            if np.ndim(slope) == 0 and self._takes_input(target):
                self.terms.append((slope, built_in("L1Distance")))
            else:
                weight, part = self._norm1(slope)
                self.terms.append((weight, On(IdentityMap(), part, target)))
            index, targets, slopes = index[~met], targets[~met], slopes[~met]
        return True

    def _add_entrywise(self, atom: Atom, weights: Numbers) -> None:
        form, parameter, function = atom.argument, atom.parameter, atom.function
        if function == "kl" and np.ndim(weights) == 0 and weights > 0:
            argument = self.reader.pattern(form).as_entries()
            if argument.is_multiple_of(IdentityMap) and argument.scale > 0:
                target = np.broadcast_to(parameter, form.shape).reshape(argument.shape)
                target = target / argument.scale
                if is_symmetric(target) and self._takes_input(symmetric_part(target)):
                    self.terms.append((weights * argument.scale, built_in("KLDivergence")))
                    return
        pinned = np.broadcast_to(np.equal(parameter, 0) & (function == "kl"), form.shape)
        used = np.broadcast_to(np.greater(weights, 0), form.shape) & ~pinned
        if not used.all():
            # As in CVXPY, a function keeps its domain even at a weight of zero.
            if function != "huber":
                self.sets.bound(form.selected(~used), 0.0, np.where(pinned[~used], 0.0, np.inf))
            if not used.any():
                return
            weights, parameter = (
                compact(np.broadcast_to(x, form.shape)[used]) for x in (weights, parameter)
            )
            form = form.selected(used)
        if np.ndim(weights) or function == "kl":
            self._add_weighted(function, form, weights, parameter)
        elif function == "huber":
            self._add_huber(self.reader.pattern(form).as_entries(), weights, parameter)
        else:
            self._add_barrier(self.reader.pattern(form).as_entries(), weights)

    def _add_weighted(self, name: str, form: Affine, weights: Numbers, parameter: Numbers) -> None:
        pattern = self.reader.pattern(form)
        argument = pattern.as_entries()
        tables = [np.broadcast_to(x, form.shape) for x in (weights, parameter)]
        # A term on the graph's own entries is asked about one triangle only.
        mirrors = self.reader.graph.symmetric and argument.shape[1] > 1
        if mirrors and not all(is_symmetric(t.reshape(argument.shape)) for t in tables):
            argument = pattern.as_column()
        term = WeightedEntries(name, *(table.reshape(argument.shape) for table in tables))
        self.terms.append((1.0, argument.under(term)))

    def _add_huber(self, argument: Argument, weight: float, width: float) -> None:
        scale, offset = argument.scale, argument.offset
        on_entries = isinstance(argument.map, IdentityMap) and is_symmetric(offset)
        if on_entries and not is_zero(offset) and self._takes_input(symmetric_part(offset) / scale):
            self.terms.append((weight * scale**2, built_in("HuberLoss", width / abs(scale))))
        else:
            self.terms.append((weight, argument.under(built_in("HuberLoss", width))))

    def _add_barrier(self, argument: Argument, weight: float) -> None:
        if argument.is_multiple_of(RowSumMap) and argument.scale > 0:
            self.terms.append((weight, built_in("DegreeBarrier")))
            self.constant -= weight * self.n * math.log(argument.scale)
        else:
            self.terms.append((weight, argument.under(built_in("LogBarrier"))))

    def _add_spectral(self, atom: Atom, weight: float) -> None:
        argument, times = spectral_argument(self.reader, atom)
        shift = argument.shift() if argument.scale > 0 else None
        if weight == 0:
            if atom.function == "neg-log-det":
                self.sets.add_psd(atom.argument)
        elif atom.function == "nuclear-norm":
            self._add_norm("TraceNorm", argument, weight / times)
        elif atom.function == "spectral-norm":
            self._add_norm("SpectralNorm", argument, weight)
        elif atom.function == "max-eigenvalue" and shift is not None:
            self.terms.append((weight * argument.scale, built_in("MaxEigenvalue")))
            self.constant += weight * shift
        elif atom.function == "neg-log-det" and shift == 0:
            self.terms.append((weight, built_in("NegLogDet")))
            self.constant -= weight * self.n * math.log(argument.scale)
        else:
            name = "NegLogDet" if atom.function == "neg-log-det" else "MaxEigenvalue"
            self.terms.append((weight, argument.under(built_in(name))))
