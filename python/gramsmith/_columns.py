"""Which columns of X are features, and of which view."""

from collections.abc import Collection
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]

_PARAMETERS = ("views", "feature_columns", "drop", "id_column")


def column_parameters(estimator: Any) -> list[str]:
    """Those that are set."""
    return [name for name in _PARAMETERS if getattr(estimator, name) is not None]


def find_columns(X: Any, wanted: Any, parameter: str) -> Places:
    """By a frame's names, and else by position. One name or position stands for a list of it."""
    places = np.arange(X.shape[1])
    if isinstance(wanted, slice):
        return places[wanted]
    listed = (
        [wanted] if isinstance(wanted, str) or not isinstance(wanted, Collection) else list(wanted)
    )
    names = list(getattr(X, "columns", []))
    if len(listed) == len(places) and all(isinstance(one, bool | np.bool_) for one in listed):
        return np.flatnonzero(listed)
    # A view's numbers are always positions.
    numbered = parameter != "views" and any(isinstance(name, Integral) for name in names)
    found: list[int] = []
    for column in listed:
        if isinstance(column, Integral) and not numbered:
            matches = (
                [int(column) % len(places)] if -len(places) <= int(column) < len(places) else []
            )
        else:
            matches = [place for place, name in enumerate(names) if name == column]
        if not matches:
            hint = "" if names else "; an array's columns go by position, from 0"
            raise ValueError(f"{parameter}: {wanted!r} names no column {column!r} of X{hint}")
        found += matches
    return np.array(found, dtype=np.intp)


def id_place(estimator: Any, X: Any) -> int | None:
    if estimator.id_column is None:
        return None
    found = find_columns(X, estimator.id_column, "id_column")
    if len(found) != 1:
        raise ValueError(f"id_column: {estimator.id_column!r} must be one column of X")
    return int(found[0])


def feature_groups(estimator: Any, X: Any) -> list[Places]:
    """The columns of each view, without those that have another role."""
    if estimator.views is None:
        wanted = slice(None) if estimator.feature_columns is None else estimator.feature_columns
        groups = [find_columns(X, wanted, "feature_columns")]
    elif estimator.feature_columns is not None:
        raise ValueError("give views or feature_columns, not both")
    elif not isinstance(estimator.views, Collection) or len(estimator.views) == 0:
        raise ValueError("views must list one group of columns or more")
    elif any(np.ndim(group) != 1 and not isinstance(group, slice) for group in estimator.views):
        raise ValueError(f"views: each of {estimator.views!r} must be a slice or a list of columns")
    else:
        groups = [find_columns(X, group, "views") for group in estimator.views]
    others = [] if estimator.drop is None else list(find_columns(X, estimator.drop, "drop"))
    if (place := id_place(estimator, X)) is not None:
        others.append(place)
    groups = [group[~np.isin(group, others)] for group in groups]
    if any(len(group) == 0 for group in groups):
        raise ValueError(f"with {' and '.join(column_parameters(estimator))}, no feature is left")
    return groups
