"""From an estimator's X to its views: one matrix, or several of the same points."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_array, validate_data

from ._columns import column_parameters, feature_groups, id_place
from ._networks import adjacency, is_network, nodes_of

_CHECKS = {"accept_sparse": ("csc", "csr"), "dtype": np.float64, "ensure_all_finite": "allow-nan"}


def read_views(estimator: Any, X: Any, *, kind: str, reset: bool) -> list[Any]:
    """With `reset` it records the features, and otherwise compares them with those recorded."""
    precomputed = kind != "features"
    listed = isinstance(X, list | tuple) and any(getattr(view, "ndim", 0) == 2 for view in X)
    if reset:
        estimator._columns = estimator._column_names = None
    picks = bool(column_parameters(estimator)) if reset else estimator._columns is not None
    if picks and (listed or precomputed):
        raise ValueError(
            "views, feature_columns, drop and id_column name the columns of one matrix of features"
        )
    if isinstance(X, list | tuple) and any(map(is_network, X)):
        raise ValueError("X is one NetworkX graph; several go as a list of precomputed matrices")
    if is_network(X):
        return [_read_network(estimator, X, kind=kind, reset=reset)]
    if listed:
        return _read_list(estimator, X, precomputed=precomputed, reset=reset)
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


def _paired_by_index(views: Any, *, square: bool) -> list[Any]:
    """Gives all frames the rows of the first, in its order, and if `square` its columns too."""
    frames = [view for view in views if hasattr(view, "loc")]
    paired = []
    for view in views:
        for axis in ("index", "columns") if square else ("index",):
            if hasattr(view, "loc"):
                view = _in_order(view, axis, getattr(frames[0], axis))
        paired.append(view)
    return paired


def paired_labels(X: Any, y: Any) -> Any:
    """A series that has the rows of a list of frames follows their index, as they all do."""
    frames = [view for view in X if hasattr(view, "loc")] if isinstance(X, list | tuple) else []
    if not frames or not hasattr(y, "loc") or frames[0].ndim != 2:
        return y
    rows = frames[0].index
    same_rows = y.index.is_unique and len(y) == len(rows) and y.index.isin(rows).all()
    return y.reindex(rows) if same_rows else y


def _in_order(frame: Any, axis: str, wanted: Any) -> Any:
    own = getattr(frame, axis)
    if own.equals(wanted):
        return frame
    if not (own.is_unique and wanted.is_unique):
        raise ValueError(
            f"the views differ in their {axis}, which has repeats and cannot pair them"
        )
    if len(unpaired := own.symmetric_difference(wanted, sort=False)):
        raise ValueError(
            f"the views are paired by their {axis}, but only some have {unpaired.tolist()[0]!r}; "
            "to pair them by position, pass arrays"
        )
    return frame.reindex(wanted, axis=axis)


def _read_list(estimator: Any, X: Any, *, precomputed: bool, reset: bool) -> list[Any]:
    X = _paired_by_index(X, square=precomputed)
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
