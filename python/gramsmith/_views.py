"""From an estimator's X to its views: one matrix, or several of the same points."""

from collections.abc import Sized
from typing import Any

import numpy as np
from sklearn.utils.validation import check_array, validate_data

_CHECKS = {"accept_sparse": ("csc", "csr"), "dtype": np.float64}


def read_views(estimator: Any, X: Any, *, precomputed: bool, reset: bool) -> list[Any]:
    """With `reset` it records the features, and otherwise compares them with those recorded."""
    listed = isinstance(X, list | tuple) and any(getattr(view, "ndim", 0) == 2 for view in X)
    groups = estimator.views if reset else estimator._columns
    if groups is not None and (listed or precomputed):
        raise ValueError("views names the columns of one matrix of features")
    if reset:
        estimator._columns = None
    if listed:
        return _read_list(estimator, X, precomputed=precomputed, reset=reset)
    checked = validate_data(estimator, X, reset=reset, allow_nd=precomputed, **_CHECKS)
    if checked.ndim > 2:
        if reset and checked.shape[0] != checked.shape[1]:
            raise ValueError(f"X must have the shape (n, n, views), but has {checked.shape}")
        return list(np.moveaxis(checked, -1, 0))
    if groups is None:
        return [checked]
    if reset:
        if not isinstance(groups, Sized) or len(groups) == 0:
            raise ValueError("views must list one group of columns or more")
        estimator._columns = [_columns_of(estimator, group) for group in estimator.views]
    return [checked[:, columns] for columns in estimator._columns]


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


def _columns_of(estimator: Any, group: Any) -> Any:
    places = np.arange(estimator.n_features_in_)
    try:
        if not isinstance(group, slice) and all(isinstance(column, str) for column in group):
            names = list(getattr(estimator, "feature_names_in_", []))
            group = [names.index(column) for column in group]
        found = places[group if isinstance(group, slice) else np.asarray(group)]
    except (IndexError, TypeError, ValueError):
        found = places[:0]
    if found.ndim != 1 or found.size == 0:
        raise ValueError(f"views: {group!r} is not a slice or a list of the columns of X")
    return found
