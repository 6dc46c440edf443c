"""From an estimator's X to its views: one matrix, or several of the same points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_array, validate_data

from ._columns import column_parameters, feature_groups, id_place
from ._joining import join_views
from ._networks import adjacency, is_network, nodes_of

_CHECKS = {"accept_sparse": ("csc", "csr"), "dtype": np.float64, "ensure_all_finite": "allow-nan"}


def read_views(estimator: Any, X: Any, *, kind: str, reset: bool) -> list[Any]:
    """With `reset` it records the features, and otherwise compares them with those recorded."""
    precomputed = kind != "features"
    listed = isinstance(X, list | tuple) and any(
        getattr(view, "ndim", 0) == 2 or is_network(view) for view in X
    )
    if reset:
        estimator._view_kinds = estimator.view_kinds and _kinds_of([], kind, estimator.view_kinds)
        estimator._columns = estimator._column_names = None
    picks = bool(column_parameters(estimator)) if reset else estimator._columns is not None
    if picks and (listed or precomputed):
        raise ValueError(
            "views, feature_columns, drop and id_column name the columns of one matrix of features"
        )
    if is_network(X):
        return [_read_network(estimator, X, kind=kind, reset=reset)]
    if listed:
        return _read_list(estimator, X, kind=kind, reset=reset)
    if picks:
        return _read_columns(estimator, X, reset=reset)
    checked = validate_data(estimator, X, reset=reset, allow_nd=precomputed, **_CHECKS)
    if checked.ndim > 2:
        if reset and checked.shape[0] != checked.shape[1]:
            raise ValueError(f"X must have the shape (n, n, views), but has {checked.shape}")
        return list(np.moveaxis(checked, -1, 0))
    return [checked]


def has_nan(view: Any) -> bool:
    return bool(np.isnan(view.data if sparse.issparse(view) else view).any())


def absent_rows(view: Any) -> NDArray[np.bool_]:
    """Among several views, a row of NaN is a point that this one lacks."""
    if sparse.issparse(view):
        return np.zeros(view.shape[0], dtype=bool)
    return np.asarray(np.isnan(view).all(axis=1))


def held_rows(view: Any) -> Any:
    return view.copy() if sparse.issparse(view) else view[~absent_rows(view)]


def has_empty_cells(views: list[Any], kinds: list[str], *, features: bool) -> bool:
    """Whether the features, or else the other views, have NaN outside the points that they lack."""
    for view, kind in zip(views, kinds, strict=True):
        if (kind == "features") == features and has_nan(view):
            held = ~absent_rows(view) if len(views) > 1 else np.ones(view.shape[0], dtype=bool)
            is_graph = not features and view.shape[0] == view.shape[1]
            if held.all() or has_nan(view[np.ix_(held, held)] if is_graph else view[held]):
                return True
    return False


def _kinds_of(X: Any, kind: str, given: Any) -> list[str] | None:
    """None if all views are of `kind`."""
    if given is not None:
        if isinstance(given, str) or not all(isinstance(one, str) for one in given):
            raise ValueError(f"view_kinds must be a list of texts, but is {given!r}")
        return [one.lower() for one in given]
    if kind == "distance" or not any(map(is_network, X)):
        return None
    return ["edges" if is_network(view) else kind for view in X]


def _read_network(estimator: Any, graph: Any, *, kind: str, reset: bool) -> Any:
    if reset:
        estimator.ids_ = nodes_of(graph)
        estimator.n_features_in_ = len(graph)
    elif kind == "features" or not hasattr(estimator, "ids_"):
        raise ValueError("X can be a NetworkX graph only if it was one in fit")
    return adjacency(graph, estimator.ids_, distances=kind == "distance")


def _read_columns(estimator: Any, X: Any, *, reset: bool) -> list[Any]:
    """Only the features must be numbers, and a new frame needs no other column."""
    if not hasattr(X, "columns"):
        unconverted = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        X = check_array(unconverted, **_CHECKS | {"dtype": None, "ensure_all_finite": False})
    names = list(X.columns) if hasattr(X, "columns") else None
    old_names = estimator._column_names
    if names and old_names and names != old_names:
        groups = [_places_of([old_names[k] for k in group], names) for group in estimator._columns]
    else:
        # scikit-learn refuses a frame of which only some names are text.
        has_texts = all(isinstance(name, str) for name in names or [])
        outline = X if has_texts else np.empty((1, X.shape[1]))
        validate_data(estimator, outline, reset=reset, skip_check_array=True)
        if reset:
            estimator._columns, estimator._column_names = feature_groups(estimator, X), names
            if (place := id_place(estimator, X)) is not None:
                ids = _safe_indexing(X, [place], axis=1)
                estimator.ids_ = np.ravel(ids.toarray() if sparse.issparse(ids) else ids)
        groups = estimator._columns
    return [
        check_array(_safe_indexing(X, group, axis=1), input_name="X", **_CHECKS) for group in groups
    ]


def _places_of(wanted: list[Any], names: list[Any]) -> list[int]:
    for name in wanted:
        if names.count(name) != 1:
            raise ValueError(f"X needs exactly one column {name!r}, which was a feature in fit")
    return [names.index(name) for name in wanted]


def _read_list(estimator: Any, X: Any, *, kind: str, reset: bool) -> list[Any]:
    precomputed = kind != "features"
    if reset:
        estimator._view_kinds = _kinds_of(X, kind, estimator.view_kinds)
    kinds = estimator._view_kinds
    X, ids = join_views(X, kinds if kinds and len(kinds) == len(X) else [kind] * len(X))
    if reset and ids is not None:
        estimator.ids_ = np.fromiter(ids, dtype=object, count=len(ids))
    views = [check_array(view, input_name="X", **_CHECKS) for view in X]
    names = [name for view in X for name in getattr(view, "columns", [])]
    width = sum(view.shape[1] for view in views)
    named = not precomputed and len(names) == width and all(isinstance(n, str) for n in names)
    if reset:
        estimator.n_features_in_ = views[0].shape[1] if precomputed else width
        if named:
            estimator.feature_names_in_ = np.array(names, dtype=object)
    elif named and list(getattr(estimator, "feature_names_in_", names)) != names:
        raise ValueError("the views must have the columns that they had in fit, in that order")
    return views
