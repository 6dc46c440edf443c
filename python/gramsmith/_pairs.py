"""From the `pairs` of a fit to the positions of their points."""

import re
from numbers import Integral, Real
from typing import Any

import numpy as np

Positions = list[tuple[int, int]]

_WORDS = {"same": True, "different": False}
_ASKS_IF_DIFFERENT = re.compile("(is|are)?(not[^e]|diff|dissimilar|cannot|cl$|apart)(?!.*orsame$)")


def read_pairs(pairs: Any, X: Any, ids: Any, points: int) -> tuple[list[Any], Positions, Positions]:
    """The rows as tuples, and the pairs that are the same and those that are different."""
    rows = pairs.itertuples(index=False) if hasattr(pairs, "itertuples") else pairs
    given = [tuple(row.tolist()) if isinstance(row, np.ndarray) else row for row in rows]
    if any(not isinstance(row, tuple | list) or len(row) != 3 for row in given):
        raise ValueError("each row of pairs needs two points, and then 'same' or 'different'")
    given = [tuple(row) for row in given]
    if given and hasattr(pairs, "columns"):
        header = re.sub("[^a-z]", "", str(pairs.columns[2]).lower())
        if _ASKS_IF_DIFFERENT.match(header):
            given = [(a, b, _in_words(kind)) for a, b, kind in given]
    places = _places(X, ids, [point for row in given for point in row[:2]])
    same: Positions = []
    different: Positions = []
    for one, other, kind in given:
        pair = (_position(one, places, points), _position(other, places, points))
        (same if _means_same(kind) else different).append(pair)
    return given, same, different


def broken_pairs(read: tuple[list[Any], Positions, Positions], groups: Any) -> list[Any]:
    """The rows that the groups go against. The group -1 is different from all."""
    given, *lists = read
    same, different = map(iter, lists)
    broken = []
    for row in given:
        said_same = _means_same(row[2])
        one, other = next(same if said_same else different)
        if one != other and (groups[one] == groups[other] >= 0) != said_same:
            broken.append(row)
    return broken


def _in_words(answer: Any) -> Any:
    """Under a header such as "different", True means that the points differ."""
    if isinstance(answer, str):
        return answer
    return "different" if _means_same(answer) else "same"


def _means_same(kind: Any) -> bool:
    if isinstance(kind, str) and kind.strip().lower() in _WORDS:
        return _WORDS[kind.strip().lower()]
    if isinstance(kind, Real | np.bool_) and kind in (1, 0, -1):
        return bool(kind == 1)
    raise ValueError(f"a pair is 'same' or 'different', or True or False, but one is {kind!r}")


def _places(X: Any, ids: Any, named: list[Any]) -> dict[Any, int] | None:
    """Each id's position, or None if the points go by their positions."""
    first = X[0] if isinstance(X, list | tuple) else X
    if ids is None and hasattr(first, "loc"):
        index = first.index
        if index.dtype.kind in "iu" and not np.array_equal(index, np.arange(len(index))):
            raise ValueError(
                "the numbers in pairs could be positions or labels of the index of X; pass X as an "
                "array for positions, or make the index and the points of the pairs text"
            )
        ids = None if all(isinstance(point, Integral) for point in named) else index
    if ids is None:
        return None
    places = {name: place for place, name in enumerate(ids)}
    if len(places) < len(ids):
        raise ValueError("pairs name the points by their ids, but some ids are repeated")
    return places


def _position(point: Any, places: dict[Any, int] | None, points: int) -> int:
    if places is not None:
        if point not in places:
            raise ValueError(f"pairs names the point {point!r}, which is not among the ids")
        return places[point]
    # An array of mixed rows holds its numbers as text.
    number = int(point) if isinstance(point, str) and point.isdecimal() else point
    if isinstance(number, Real) and float(number).is_integer() and 0 <= float(number) < points:
        return int(float(number))
    raise ValueError(f"pairs names the point {point!r}, but the rows go from 0 to {points - 1}")
