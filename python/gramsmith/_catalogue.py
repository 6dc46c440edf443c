"""The built-in sets and terms: a class for each entry of the C++ catalogue."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from . import _core
from ._arrays import MatrixLike, dense_matrix, real_array
from ._labels import encode_labels
from ._objective import Objective

# For each type of parameter in the catalogue.
_ANNOTATIONS: dict[str, Any] = {
    "number": float,
    "count": int,
    "lower": float,
    "upper": float,
    "matrix": MatrixLike,
    "rows": ArrayLike,
    "vector": ArrayLike,
    "labels": ArrayLike,
}


@dataclass(frozen=True, eq=False)
class BuiltIn:
    name: ClassVar[str]
    # The name and the type of each, and whether it may be None.
    _parameters: ClassVar[list[tuple[str, str, bool]]]

    def _part(self) -> _core.Part:
        given: dict[str, Any] = {}
        for name, kind, optional in self._parameters:
            if (value := getattr(self, name)) is not None or not optional:
                given |= _argument(kind, value, f"{type(self).__name__}'s {name}")
        return _core.built_in_part(self.name, **given)


def _argument(kind: str, value: Any, what: str) -> dict[str, Any]:
    if kind == "labels":
        return {"labels": encode_labels(value)[1]}
    if kind == "matrix":
        return {"array": dense_matrix(value, what)}
    array = real_array(value, what)
    if kind == "rows":
        return {"array": dense_matrix(array if array.size else array.reshape(0, 0), what)}
    if kind == "vector" and array.ndim > 0:
        if array.size != max(array.shape):
            raise ValueError(f"{what} must be a vector, but have the shape {array.shape}")
        return {"array": array.reshape(-1, 1)}
    if array.ndim > 0 or value is None:
        raise ValueError(f"{what} must be one number")
    return {kind if kind in ("lower", "upper") else "number": float(array)}


class BuiltInSet(BuiltIn):
    """The type of the built-in sets."""


class BuiltInTerm(BuiltIn, Objective):
    """The type of the built-in terms."""

    def _part(self) -> _core.Part:
        # Where a matrix of weights may be left out, one number is the weight of every entry.
        weights = vars(self).get("weights")
        if ("weights", "matrix", True) in self._parameters and isinstance(weights, Real):
            return _core.weighted_part(_core.built_in_part(self.name), float(weights))
        return super()._part()


def _make_class(
    name: str, kind: str, class_name: str, doc: str, parameters: list[tuple[str, str, bool]]
) -> type[BuiltIn]:
    annotations: dict[str, Any] = {}
    members: dict[str, Any] = {"name": name, "_parameters": parameters, "__doc__": doc}
    for parameter, its_type, optional in parameters:
        annotations[parameter] = _ANNOTATIONS[its_type]
        if optional:
            annotations[parameter] |= None
            members[parameter] = None
    base = BuiltInTerm if kind == "objective" else BuiltInSet
    made = type(class_name, (base,), members | {"__annotations__": annotations})
    return dataclass(frozen=True, eq=False)(made)


BUILT_INS = {made.__name__: made for made in (_make_class(*item) for item in _core.catalogue())}
