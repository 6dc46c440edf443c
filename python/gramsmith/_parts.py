"""From sets, terms and maps, built in or written in Python, to the core's parts."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from scipy import sparse

from . import _core
from ._catalogue import BUILT_INS, BuiltIn, BuiltInSet
from ._maps import BuiltInMap, On, OwnMap, SparseMap, offset_of
from ._objective import Objective, Sum
from ._own_parts import OwnPart, name_of, require_instance
from ._own_sets import AnySet, OwnSet
from ._own_terms import AnyTerm, OwnTerm, is_own_term

ConstraintSet: TypeAlias = BuiltInSet | On | AnySet
ObjectiveLike: TypeAlias = Objective | AnyTerm


def is_term(given: Any) -> bool:
    if isinstance(given, On):
        return is_term(given.part)
    return isinstance(given, Objective) or is_own_term(given)


class PartMaker:
    """Makes parts, and remembers those that call Python."""

    def __init__(self) -> None:
        self.own: list[OwnPart] = []

    def parts(self, given: Any, map: _core.Map | None = None) -> list[_core.Part]:
        """One for a set, and one for each term of an objective. `map` is that of an outer `On`."""
        require_instance(given)
        if isinstance(given, Sum):
            # Without any term the core would take Frobenius.
            terms = given.terms or ((0.0, BUILT_INS["Frobenius"]()),)
            return [
                part if weight == 1 else _core.weighted_part(part, weight)
                for weight, term in terms
                for part in self.parts(_checked_term(term), map)
            ]
        if isinstance(given, On):
            if map is not None:
                raise ValueError("On takes one map; write a map that does both steps")
            inner, offset = self.map(given.map), offset_of(given)
            parts = self.parts(given.part, inner)
            return [_core.mapped_part(part, inner, offset, float(given.scale)) for part in parts]
        if isinstance(given, BuiltIn):
            return [given._part()]
        own = OwnTerm(given) if is_term(given) else OwnSet(given, map)
        self.own.append(own)
        return [own.part()]

    def map(self, given: Any) -> _core.Map:
        require_instance(given)
        if sparse.issparse(given):
            given = SparseMap(given)
        if isinstance(given, BuiltInMap):
            return given._map()
        own = OwnMap(given)
        self.own.append(own)
        return own.map()


def _checked_term(given: Any) -> Any:
    require_instance(given)
    if not is_term(given):
        raise ValueError(f"{given!r} is not a term, such as L1Distance()")
    return given


def parts_of(
    constraints: Iterable[ConstraintSet], objective: ObjectiveLike | None
) -> tuple[list[_core.Part], dict[str, Any]]:
    """The parts, and the core's parameters that name them."""
    if not isinstance(constraints, Iterable) or isinstance(constraints, str):
        raise ValueError("constraints must be a list of sets, as in [PSD(), Trace(3)]")
    sets: list[Any] = list(constraints)
    if not sets and objective is None:
        raise ValueError("give an objective, or one set or more, as in [PSD(), Trace(3)]")
    for given in sets:
        require_instance(given)
        if is_term(given):
            raise ValueError(f"{given!r} is not a set; pass it as the objective")
    maker = PartMaker()
    parts = [part for given in sets for part in maker.parts(given)]
    names: dict[str, Any] = {"constraints": [name_of(given) for given in sets] or None}
    if objective is not None:
        parts += maker.parts(_checked_term(objective))
        names["objective"] = name_of(objective)
    return parts, names
