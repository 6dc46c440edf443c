"""Estimators and functions from outside, as the engine calls them."""

import inspect
import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture
from sklearn.pipeline import Pipeline
from sklearn.semi_supervised import LabelPropagation, LabelSpreading, SelfTrainingClassifier
from sklearn.utils import _safe_indexing, get_tags
from threadpoolctl import ThreadpoolController

from .._arrays import Integers, from_core, to_core
from .._classifier import GraphClassifier
from .._results import Result

_TAKE_UNLABELLED = (LabelPropagation, LabelSpreading, SelfTrainingClassifier, GraphClassifier)


@dataclass(frozen=True)
class Question:
    """One trial. `known` has -1 for the points to classify, and is None for clustering."""

    views: list[Any]
    # The kind of the first view, or "made graph" if that stands for features.
    form: str
    # Of the frame that X was.
    columns: list[Any] | None
    k: int
    seed: int
    known: Integers | None
    points: Integers
    pairs: list[tuple[int, int, str]]


def _last_step(estimator: Any) -> tuple[Any, str]:
    """With the prefix of its parameters."""
    if not isinstance(estimator, Pipeline):
        return estimator, ""
    name, step = estimator.steps[-1]
    last, prefix = _last_step(step)
    return last, f"{name}__{prefix}"


def set_by_trials(estimator: Any) -> dict[str, Any]:
    """The estimator's values of the parameters that each trial replaces."""
    last, prefix = _last_step(estimator)
    own = estimator.get_params()
    names = [name for name in own if name.split("__")[-1] == "random_state"]
    is_mixture = isinstance(last, GaussianMixture | BayesianGaussianMixture)
    # With a threshold, agglomerative clustering must not be told a number.
    if own.get(f"{prefix}distance_threshold") is None:
        names.append(prefix + ("n_components" if is_mixture else "n_clusters"))
    return {name: own[name] for name in names if name in own}


def _for_trial(estimator: Any, question: Question) -> Any:
    values = {
        name: question.seed if name.endswith("random_state") else question.k
        for name in set_by_trials(estimator)
    }
    return clone(estimator).set_params(**values)


def _side_by_side(views: list[Any]) -> Any:
    if len(views) == 1:
        return views[0]
    return sparse.hstack(views, "csr") if any(map(sparse.issparse, views)) else np.hstack(views)


def _input_for(estimator: Any, question: Question) -> Any:
    values = estimator.get_params().values()
    takes_matrix = any(isinstance(one, str) and one.startswith("precomputed") for one in values)
    if question.form != "features" and not takes_matrix:
        if question.form == "made graph":
            raise ValueError("it takes features, but to vary edges the study made a graph of them")
        warnings.warn(f"it took the rows of a {question.form} matrix as features", stacklevel=1)
    X = _side_by_side(question.views)
    if question.columns is None or question.form != "features" or len(question.views) > 1:
        return X
    import pandas as pd

    return pd.DataFrame(X, columns=question.columns)


def _pairs_for(
    function: Callable[..., Any], question: Question, prefix: str = ""
) -> dict[str, Any]:
    takes_pairs = "pairs" in inspect.signature(function).parameters
    if question.pairs and not takes_pairs:
        warnings.warn("it takes no known pairs", stacklevel=1)
    return {f"{prefix}pairs": question.pairs} if takes_pairs else {}


def ask_estimator(estimator: Any, question: Question) -> Any:
    fresh, known = _for_trial(estimator, question), question.known
    X = _input_for(fresh, question)
    last, prefix = _last_step(fresh)
    pairs = _pairs_for(last.fit, question, prefix) if question.pairs else {}
    if known is None:
        if hasattr(fresh, "fit_predict"):
            return fresh.fit_predict(X, **pairs)
        return fresh.fit(X, **pairs).predict(X)
    if not isinstance(last, _TAKE_UNLABELLED):
        labelled = np.flatnonzero(known >= 0)
        seen = X[:, labelled] if get_tags(fresh).input_tags.pairwise else X
        fresh.fit(_safe_indexing(seen, labelled), known[labelled])
        # This is how a semi-supervised estimator shows itself.
        if not hasattr(last, "transduction_"):
            return fresh.predict(seen)
    fresh.fit(X, known, **pairs)
    return fresh.predict(X) if isinstance(last, SelfTrainingClassifier) else last.transduction_


def ask_function(function: Callable[..., Any], question: Question) -> Any:
    X = question.views[0] if len(question.views) == 1 else question.views
    keywords = _pairs_for(function, question)
    if "points" in inspect.signature(function).parameters:
        keywords["points"] = question.points
    told = question.k if question.known is None else question.known
    return function(X, told, question.seed, **keywords)


def classifies(method: Any) -> bool | None:
    """None if it does not show."""
    if hasattr(method, "__sklearn_tags__") and not isinstance(method, type):
        return bool(is_classifier(method))
    if inspect.isfunction(method) or isinstance(method, partial):
        second = list(inspect.signature(method).parameters)[1:2]
        return {"y": True, "k": False}.get("".join(second))
    return None


def _reply_of(answer: Any, question: Question) -> dict[str, Any]:
    if isinstance(answer, Result):
        answer = answer.graph
    if answer is None:
        raise ValueError("the method returned None, and not labels or a graph")
    shape, n = np.shape(answer), len(question.points)
    if shape == (n, n):
        if not np.isfinite(answer.tocsr().data if sparse.issparse(answer) else answer).all():
            raise ValueError("the graph is not finite")
        return {"graph": to_core(answer, "the graph")}
    if shape not in ((n,), (n, 1), (1, n)):
        raise ValueError(
            f"the answer must be {n} labels or a graph of {n} by {n}, but has the shape {shape}"
        )
    labels = np.ravel(answer)
    if labels.dtype.kind == "f" and (labels != labels.round()).any():
        raise ValueError("the labels must be whole numbers or names, but have fractions or NaN")
    if question.known is None:
        return {"labels": np.unique(labels, return_inverse=True)[1].astype(np.int64)}
    if not set(labels.tolist()) <= set(range(-1, question.k)):
        raise ValueError(f"the labels must be 0 to {question.k - 1} as in the y that it got, or -1")
    return {"labels": labels.astype(np.int64)}


class Asker:
    """Calls the outside methods of one study: one at a time, since few expect other threads."""

    def __init__(self, datasets: list[dict[str, Any]]) -> None:
        self._columns = {data["name"]: data["columns"] for data in datasets}
        self._lock = threading.Lock()
        self._pools = ThreadpoolController()

    def __call__(
        self,
        ask: Callable[[Question], Any],
        dataset: str,
        views: list[Any],
        form: str,
        k: int,
        seed: int,
        known: Integers | None,
        points: Integers,
        pairs: tuple[list[tuple[int, int]], list[tuple[int, int]]] | None,
    ) -> dict[str, Any]:
        same, different = pairs or ([], [])
        rows = [(*pair, "same") for pair in same] + [(*pair, "different") for pair in different]
        matrices = [
            from_core(v) if isinstance(v, tuple) else np.ascontiguousarray(v) for v in views
        ]
        question = Question(matrices, form, self._columns[dataset], k, seed, known, points, rows)
        # One thread each, as our methods have, so that times compare and results repeat.
        with self._lock, self._pools.limit(limits=1), warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            try:
                start = time.perf_counter()
                answer = ask(question)
                seconds = time.perf_counter() - start
                reply = _reply_of(answer, question)
            except (Exception, SystemExit) as error:
                return {"error": f"{type(error).__name__}: {error}"}
        return reply | {"seconds": seconds, "warnings": [str(one.message) for one in seen]}
