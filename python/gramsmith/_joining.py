"""Matches the rows of several views by the ids that frames and NetworkX graphs carry."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._networks import adjacency, is_network


def join_views(X: Sequence[Any], kinds: Sequence[str]) -> tuple[list[Any], list[Any] | None]:
    """Views with the same rows, and the ids of these if they had to be joined.

    A point that a frame lacks becomes a row of NaN, and one that a graph lacks an isolated node.
    """
    ids = _all_ids(X)
    if ids is None:
        return list(X), None
    joined = [_with_rows(view, ids, kind) for view, kind in zip(X, kinds, strict=True)]
    frames = [view for view in X if hasattr(view, "loc")]
    is_first = frames and list(frames[0].index) == ids and not any(map(is_network, X))
    return joined, None if is_first and all(len(frame) == len(ids) for frame in frames) else ids


def paired_labels(X: Any, y: Any) -> Any:
    """A series that has the rows of a list of frames follows their index, as they all do."""
    is_listed = isinstance(X, list | tuple) and any(getattr(one, "ndim", 0) == 2 for one in X)
    ids = _all_ids(X) if is_listed and hasattr(y, "loc") else None
    if ids is None or not y.index.is_unique or len(y) != len(ids) or not y.index.isin(ids).all():
        return y
    return y.reindex(ids)


def _all_ids(X: Sequence[Any]) -> list[Any] | None:
    """In the order of their first appearance, with frames before graphs. None if there are none."""
    indexes = [view.index for view in X if hasattr(view, "loc")]
    graphs = [list(view) for view in X if is_network(view)]
    arrays = [view for view in X if not hasattr(view, "loc") and not is_network(view)]
    if not graphs and not indexes:
        return None
    if not graphs and all(index.equals(indexes[0]) for index in indexes):
        return list(indexes[0])
    if not all(index.is_unique for index in indexes):
        raise ValueError("the views differ in their index, which has repeats and cannot pair them")
    counters = [len(index) for index in indexes if list(index) == list(range(len(index)))]
    if len(counters) == len(indexes) and len(set(counters)) > 1:
        raise ValueError("the frames differ in size, and their indexes only count their rows")
    named = [list(index) for index in indexes] + graphs
    ids = list(dict.fromkeys(name for names in named for name in names))
    if arrays and not indexes:
        rows = range(np.shape(arrays[0])[0])
        if others := set(ids).difference(rows):
            raise ValueError(
                f"beside an array, a graph's nodes must be its row numbers from 0, but one is "
                f"{min(others, key=repr)!r}; to join by name, pass a frame with an index"
            )
        return list(rows)
    _require_overlap(named)
    if arrays and len(ids) != len(named[0]):
        raise ValueError("the views differ in their points, and an array has no ids to join by")
    return ids


def _require_overlap(named: list[list[Any]]) -> None:
    for place, names in enumerate(named):
        others = {name for other in named[:place] + named[place + 1 :] for name in other}
        if others and names and others.isdisjoint(names):
            raise ValueError(
                f"the views are paired by their index, but one shares none of it: compare "
                f"{names[0]!r} and {min(others, key=repr)!r}; to pair them by position, pass arrays"
            )


def _with_rows(view: Any, ids: list[Any], kind: str) -> Any:
    if is_network(view):
        return adjacency(view, ids, distances=kind == "distance", rows=ids)
    if not hasattr(view, "loc"):
        return view
    if (
        kind != "features"
        and view.shape[0] == view.shape[1]
        and set(view.columns) == set(view.index)
    ):
        view = view if list(view.columns) == ids else view.reindex(ids, axis="columns")
    elif kind != "features" and list(view.index) != ids and view.shape[0] == view.shape[1]:
        raise ValueError("to be joined by its index, a square frame needs it as its columns too")
    return view if list(view.index) == ids else view.reindex(ids)
