"""What the estimators share: their parameters and the fit."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._arrays import Floats, Graph, Integers, from_core, to_core
from ._labels import encode_labels
from ._messages import issue_warnings
from ._networks import is_network
from ._pairs import broken_pairs, read_pairs
from ._parts import ConstraintSet, ObjectiveLike, parts_of
from ._pickling import format_of, stamped, unstamped
from ._results import AnyResult, Callback, Result, any_result_of, observer_of
from ._upgrade import upgrade_from_format_1
from ._views import has_empty_cells, held_rows, read_views
from ._voting import ballots_of


@dataclass(eq=False, repr=False, kw_only=True)
class GraphEstimator(BaseEstimator):
    """
    All three estimators take the parameters below. None leaves the choice to the library.

    affinity : "adaptive", "entropic", "knn", "gaussian" or "precomputed"
        The graph of the points: by default adaptive, and for the transformer knn. With
        "precomputed", X is a similarity or a kernel, a list of them, or an array of shape
        (n, n, views). A NetworkX graph needs no parameter.
    metric : "euclidean" or "precomputed"
        With "precomputed", X holds distances. A sparse matrix lists only the neighbours.
    views : list of slices, or of lists of column numbers or names
        Splits X into several views. X may also be a list of matrices, frames and NetworkX graphs.
        A point may be missing from a view: from its index, or as a row of NaN.
    view_kinds : list of "features", "similarity", "distance" or "edges"
        For views that differ in kind.
    fusion : "joint", "equal-weights" or "mean"
        One graph of all views, with the weights `view_weights_`, or the mean of their graphs.
    feature_columns, drop : list of column names or, for an array, of positions
        The only columns to take as features, and columns to leave out.
    id_column : column name or position
        It is no feature, and becomes `ids_`, as the nodes of a NetworkX graph do.
    missing : "refuse" or "fill"
        With "fill", NaN among the features is estimated from the other columns.
    n_neighbors, dimensions, bandwidth, standardize
        Of the affinity.
    method : str
        {methods}
    constraints, objective
        As for `forge`. Beside a method, the sets are added to it.
    param : dict
        The method's weights by name, as in {{"lambda": 0.1}}. The others come from the data.
    trace_norm, trace_fraction, normalize
        NLK's radius, absolute or as a share of the graph's, and the graph's scaling.
    rank : int
        The number of columns of a nonnegative factor: by default four for each cluster or class.
    alpha, beta, gamma
        SMKL's weights.
    tolerance, max_iterations, time_limit, callback, algorithm, storage, precision
        As for `forge`.

    After `fit`, `graph_` is the learned graph, and `result_` is the `Result`, `KernelResult` or
    `AlternatingResult` of its solve, or None if there was none.
    """

    _command: ClassVar[str]

    # `with_options` adds the other parameters, from the core's table of options.
    metric: str = "euclidean"
    views: Sequence[Any] | None = None
    feature_columns: Sequence[Any] | None = None
    drop: Sequence[Any] | None = None
    id_column: str | int | None = None
    missing: str = "refuse"
    constraints: Sequence[ConstraintSet] | None = None
    objective: ObjectiveLike | None = None
    param: Mapping[str, float] | None = None
    callback: Callback | None = None

    if TYPE_CHECKING:
        _view_kinds: list[str] | None

        def __init__(self, *arguments: Any, **options: Any) -> None: ...

    @property
    def graph_(self) -> Graph:
        """After a factored solve the first use builds it, which `result_.factored` avoids."""
        check_is_fitted(self)
        if self._graph is None and isinstance(self.result_, Result):
            return self.result_.graph if self.result_.sparse is None else self.result_.sparse
        return self.result_.graph if self._graph is None and self.result_ else self._graph

    def _kind(self, X: Any = None) -> str:
        if self.metric == "precomputed":
            return "distance"
        if is_network(X):
            return "edges"
        return "similarity" if self.affinity == "precomputed" else "features"

    def _parameters(self) -> dict[str, Any]:
        """For the core, which checks each."""
        if self.metric not in ("euclidean", "precomputed"):
            raise ValueError(f"metric must be euclidean or precomputed, but is {self.metric!r}")
        if self.metric == self.affinity:
            raise ValueError("X holds distances or similarities: set metric or affinity, not both")
        given = {one.name: getattr(self, one.name) for one in fields(self)}
        parameters = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in given.items()
        }
        parameters |= {"command": self._command, "kind": self._fitted_kind}
        parameters["view_kinds"] = self._view_kinds
        if self.param is not None:
            if not isinstance(self.param, Mapping):
                raise ValueError(
                    f"param must be a dict of names and numbers, but is {self.param!r}"
                )
            parameters["param"] = [f"{name}={value}" for name, value in self.param.items()] or None
        if self.affinity == "precomputed":
            parameters["affinity"] = None
        return parameters

    def _model(self) -> tuple[dict[str, Any], list[_core.Part]]:
        """The parameters, and the sets and terms that they name."""
        parameters = self._parameters()
        if self.constraints is None and self.objective is None:
            return parameters, []
        parts, names = parts_of(
            () if self.constraints is None else self.constraints, self.objective
        )
        return parameters | names, parts

    def _read(self, X: Any, *, reset: bool) -> list[Any]:
        if reset:
            # A fit that fails must not leave half of the last one.
            for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
                delattr(self, name)
            self._fitted_kind = self._kind(X)
        views = read_views(self, X, kind=self._fitted_kind, reset=reset)
        kinds = self._kinds(len(views))
        if has_empty_cells(views, kinds, features=False):
            raise ValueError("X contains NaN, but a similarity or a distance cannot be missing")
        fills = self.missing == "fill" if reset else self._estimates
        if not fills and has_empty_cells(views, kinds, features=True):
            raise ValueError('X contains NaN; to estimate those cells, fit with missing="fill"')
        return views

    def _kinds(self, views: int) -> list[str]:
        kinds: list[str] = self._view_kinds or [self._fitted_kind] * views
        if len(kinds) != views:
            raise ValueError(f"X has {views} views, and not one for each of the kinds {kinds}")
        return kinds

    def _fit(self, views: list[Any], y: Any, X: Any = None, pairs: Any = None) -> dict[str, Any]:
        """y counts only if the method or the command takes labels. X names the pairs' points."""
        parameters, parts = self._model()
        known = None
        takes_labels = self._command == "classify" or _core.takes_labels(parts, parameters)
        if takes_labels and y is not None:
            classes, known = encode_labels(y)
            parameters["class_names"] = [str(name) for name in classes.tolist()]
        matrices = [to_core(view, "X") for view in views]
        read = None
        if pairs is not None:
            read = read_pairs(pairs, X, getattr(self, "ids_", None), views[0].shape[0])
        observer = observer_of(self.callback)
        outcome = _core.fit(matrices, parts, parameters, observer, known, read and read[1:])
        if read:
            self.broken_pairs_: list[Any] = broken_pairs(read, outcome["codes"])
        if len(views) > 1 and not outcome["kernel_names"]:
            self.view_weights_: Floats = np.array(outcome["view_weights"])
        self._points = views[0].shape[0]
        self._view_points: list[Integers] | None = outcome["view_points"]
        issue_warnings(outcome["warnings"], stacklevel=3)
        self._graph: Any = from_core(outcome["graph"]) if "graph" in outcome else None
        self._widths = [view.shape[1] for view in views]
        self._metrics = outcome["metrics"] if any(outcome["metrics"]) else None
        # Without a learned metric the features are kept, and mapped only if new points come.
        keep = "features" in self._kinds(len(views)) and not self._metrics
        self._features = [held_rows(view) for view in views] if keep else None
        self._estimates: list[Any] = outcome["estimates"]
        self._standardized = outcome["standardized"]
        self.result_: AnyResult | None = any_result_of(outcome)
        return outcome

    def _ballots(self, X: Any) -> list[Any]:
        check_is_fitted(self)
        return ballots_of(self, self._read(X, reset=False))

    def _vote(self, X: Any, codes: Integers, classes: int) -> tuple[Integers, Floats]:
        """The winning class and each class's share, or -1 and zeros if no label reaches a point."""
        ballots = [to_core(ballot, "X") for ballot in self._ballots(X)]
        weights = list(getattr(self, "view_weights_", []))
        winners, shares, messages = _core.count_votes(ballots, weights, codes, classes)
        issue_warnings(messages, stacklevel=3)
        return winners.view(np.int64), np.ascontiguousarray(shares)

    def __sklearn_is_fitted__(self) -> bool:
        return "result_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self.missing == "fill"
        tags.input_tags.pairwise = self._kind() != "features"
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return stamped(super().__getstate__())

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(unstamped(state))
        if format_of(state) == 1:
            upgrade_from_format_1(self)


Estimator = TypeVar("Estimator", bound=type[GraphEstimator])

_ANNOTATIONS = {"flag": bool, "count": int, "number": float, "text": str, "list": Sequence[str]}


def _shared_docs() -> str:
    *others, last = (f'"{name}"' for name in _core.method_names())
    lines = textwrap.wrap(f"{', '.join(others)} or {last}.", 92, break_on_hyphens=False)
    return (GraphEstimator.__doc__ or "").format(methods="\n        ".join(lines))


def with_options(cls: Estimator) -> Estimator:
    """Makes it a dataclass, with a keyword for each option of its command that it lacks."""
    annotations = dict(cls.__annotations__)
    declared = {*annotations, *GraphEstimator.__annotations__}
    docs = (cls.__doc__ or "") + _shared_docs()
    for name, kind, default, summary in _core.parameters(cls._command):
        if name not in declared:
            annotation: Any = _ANNOTATIONS[kind]
            annotations[name] = annotation | None if default is None else annotation
            setattr(cls, name, field(default=default, kw_only=True))
        if not re.search(rf"\b{name}\b", docs):
            docs += f"\n    {name}\n        {summary}.\n"
    cls.__annotations__, cls.__doc__ = annotations, docs
    dataclass(eq=False, repr=False)(cls)
    return cls
