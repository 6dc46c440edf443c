"""The old points that vote on new ones, for a fitted estimator."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from . import _core
from ._arrays import from_core, to_core
from ._messages import issue_warnings
from ._views import absent_rows

# A point that only a view without weight holds must still get its vote.
_LEAST_VOTE = 1e-9


def ballots_of(fitted: Any, views: list[Any]) -> list[Any]:
    """For each view, a column for each new point: the weights of the old points in its vote."""
    if (widths := [view.shape[1] for view in views]) != fitted._widths:
        raise ValueError(f"the views have {widths} columns, but had {fitted._widths} in fit")
    if len({view.shape[0] for view in views}) > 1:
        raise ValueError("the views differ in their numbers of rows")
    is_held = np.array([~absent_rows(view) | (len(views) == 1) for view in views])
    if not is_held.any(axis=0).all():
        raise ValueError(f"row {is_held.any(axis=0).argmin() + 1} is empty in every view")
    ballots = {
        index: _voters(fitted, index, view if held.all() else view[held])
        @ _placing(np.flatnonzero(held), len(held)).T
        for index, (view, held) in enumerate(zip(views, is_held, strict=True))
        if held.any()
    }
    silent = sparse.csr_array(next(iter(ballots.values())).shape)
    return [ballots.get(index, silent) for index in range(len(views))]


def mean_ballot(fitted: Any, ballots: list[Any]) -> sparse.csr_array:
    """By the views' weights, with a row for each new point."""
    weights = np.maximum(getattr(fitted, "view_weights_", np.ones(len(ballots))), _LEAST_VOTE)
    first, *others = (weight * ballot.T for weight, ballot in zip(weights, ballots, strict=True))
    return sparse.csr_array(normalize(sum(others, first), "l1"))


def _voters(fitted: Any, index: int, view: Any) -> Any:
    kind = fitted._kinds(len(fitted._widths))[index]
    if kind != "features":
        return from_core(_core.voters_of_precomputed(to_core(view, "X"), kind == "distance"))
    if fitted._metrics:
        metrics = fitted._metrics[index]
    else:
        old, _ = _filled(fitted, index, fitted._features[index])
        metrics = [_core.map_plainly(old, fitted._standardized)]
    features, filled = _filled(fitted, index, view)
    found = [_core.voters_under_metric(metric, features) for metric in metrics]
    issue_warnings([text for text in (filled, found[0][1]) if text], stacklevel=6)
    voters = sum(from_core(own) for own, _ in found) / len(found)
    points = fitted._view_points[index] if fitted._view_points else ()
    return _placing(points, fitted._points) @ voters if len(points) else voters


def _filled(fitted: Any, index: int, view: Any) -> tuple[Any, str | None]:
    """The view without NaN, and a warning if it had any."""
    if not fitted._estimates:
        return to_core(view, "X"), None
    return _core.fill_features(fitted._estimates[index], to_core(view, "X"))


def _placing(points: Any, count: int) -> sparse.csr_array:
    """Takes the rows of a view to their places among all."""
    places = (points, np.arange(len(points)))
    return sparse.csr_array((np.ones(len(points)), places), (count, len(points)))
