"""The built-in sets and objectives. Each names an item of the C++ catalogue."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from . import _core
from ._arrays import MatrixLike, dense_matrix, real_array
from ._labels import encode_labels


@dataclass(frozen=True, eq=False)
class BuiltIn:
    name: ClassVar[str]

    def _part(self) -> _core.Part:
        given: dict[str, Any] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                given |= _argument(field.name, value, f"{type(self).__name__}'s {field.name}")
        return _core.built_in_part(self.name, **given)


def _argument(name: str, value: Any, what: str) -> dict[str, Any]:
    if name == "labels":
        return {"labels": encode_labels(value)[1]}
    if name in ("pattern", "normal", "weights"):
        return {"array": dense_matrix(value, what)}
    array = real_array(value, what)
    if name in ("pairs", "entries"):
        return {"array": dense_matrix(array if array.size else array.reshape(0, 0), what)}
    if name == "sums" and array.ndim > 0:
        if array.size != max(array.shape):
            raise ValueError(f"{what} must be a vector, but have the shape {array.shape}")
        return {"array": array.reshape(-1, 1)}
    if array.ndim > 0 or value is None:
        raise ValueError(f"{what} must be one number")
    return {name if name in ("lower", "upper") else "number": float(array)}


class BuiltInSet(BuiltIn):
    """The type of the built-in sets."""


class Objective(BuiltIn):
    """The type of the built-in objectives, for annotations. It is not for subclassing."""


class Nonnegative(BuiltInSet):
    """G_ij ≥ 0."""

    name = "nonnegative"


@dataclass(frozen=True, eq=False)
class Box(BuiltInSet):
    """lower ≤ G_ij ≤ upper."""

    name = "box"
    lower: float | None = None
    upper: float | None = None


class ZeroDiagonal(BuiltInSet):
    """G_ii = 0."""

    name = "zero-diagonal"


class UnitDiagonal(BuiltInSet):
    """G_ii = 1."""

    name = "unit-diagonal"


@dataclass(frozen=True, eq=False)
class FixedEntries(BuiltInSet):
    """G_ij = value for each row (i, j, value)."""

    name = "fixed-entries"
    entries: ArrayLike


@dataclass(frozen=True, eq=False)
class Support(BuiltInSet):
    """G_ij = 0 where the pattern, by default the input, is zero."""

    name = "support"
    pattern: MatrixLike | None = None


@dataclass(frozen=True, eq=False)
class MustLink(BuiltInSet):
    """G_ij ≥ bound for each row (i, j) or, without a bound, each row (i, j, bound)."""

    name = "must-link"
    pairs: ArrayLike
    bound: float | None = None


@dataclass(frozen=True, eq=False)
class CannotLink(BuiltInSet):
    """G_ij = 0 for each row (i, j)."""

    name = "cannot-link"
    pairs: ArrayLike


@dataclass(frozen=True, eq=False)
class LabelZero(BuiltInSet):
    """G_ij = 0 where known labels differ; -1 is unknown. In an estimator they default to y."""

    name = "label-zero"
    labels: ArrayLike | None = None


class PSD(BuiltInSet):
    """No negative eigenvalue."""

    name = "psd"


@dataclass(frozen=True, eq=False)
class TraceNormBall(BuiltInSet):
    """‖G‖_* ≤ radius: by default an estimator's n_clusters, else about half of the input's."""

    name = "trace-norm"
    radius: float | None = None


@dataclass(frozen=True, eq=False)
class Trace(BuiltInSet):
    """tr G = k. In an estimator k defaults to n_clusters."""

    name = "trace"
    k: float | None = None


@dataclass(frozen=True, eq=False)
class EigenvalueBounds(BuiltInSet):
    """Every eigenvalue lies between the two."""

    name = "eigenvalue-bounds"
    lower: float | None = None
    upper: float | None = None


@dataclass(frozen=True, eq=False)
class FrobeniusBall(BuiltInSet):
    """‖G‖_F ≤ radius."""

    name = "frobenius-ball"
    radius: float


@dataclass(frozen=True, eq=False)
class Fantope(BuiltInSet):
    """0 ⪯ G ⪯ I and tr G = k. In an estimator k defaults to n_clusters."""

    name = "fantope"
    k: float | None = None


@dataclass(frozen=True, eq=False)
class Rank(BuiltInSet):
    """rank G ≤ k, which is not convex. In an estimator k defaults to n_clusters."""

    name = "rank"
    k: int | None = None


class Bistochastic(BuiltInSet):
    """Every row sums to 1. It does not imply Nonnegative."""

    name = "bistochastic"


@dataclass(frozen=True, eq=False)
class RowSums(BuiltInSet):
    """The rows have these sums: one for all, or one for each."""

    name = "row-sums"
    sums: ArrayLike


@dataclass(frozen=True, eq=False)
class L1Ball(BuiltInSet):
    """Σ abs(G_ij) ≤ radius."""

    name = "l1-ball"
    radius: float


@dataclass(frozen=True, eq=False)
class HalfSpace(BuiltInSet):
    """⟨normal, G⟩ ≤ bound."""

    name = "half-space"
    normal: MatrixLike
    bound: float


class Frobenius(Objective):
    """Σ (G_ij - W_ij)², the default."""

    name = "frobenius"


@dataclass(frozen=True, eq=False)
class WeightedFrobenius(Objective):
    """Σ weights_ij (G_ij - W_ij)². A weight of zero marks a missing entry."""

    name = "weighted"
    weights: MatrixLike


class Linear(Objective):
    """-Σ W_ij G_ij. The sets must keep it bounded."""

    name = "linear"


class KLDivergence(Objective):
    """Σ G_ij log(G_ij / W_ij) - G_ij + W_ij, for a nonnegative W."""

    name = "kl"


class L1Distance(Objective):
    """Σ abs(G_ij - W_ij)."""

    name = "l1"
