"""Estimators and functions from outside, as the engine calls them."""

import inspect
import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture
from sklearn.pipeline import Pipeline
from sklearn.semi_supervised import LabelPropagation, LabelSpreading, SelfTrainingClassifier
from sklearn.utils import get_tags
from threadpoolctl import ThreadpoolController

from .._arrays import Integers, from_core, to_core
from .._classifier import GraphClassifier
from .._results import Result

_TAKE_UNLABELLED = (LabelPropagation, LabelSpreading, SelfTrainingClassifier, GraphClassifier)


@dataclass(frozen=True)
class Question:
    """One trial. `known` has -1 for the points to classify, and is None for clustering."""

    views: list[Any]
    k: int
    seed: int
    known: Integers | None
    points: Integers
    pairs: list[tuple[int, int, str]]


def last_step(estimator: Any) -> Any:
    return last_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def _for_trial(estimator: Any, question: Question) -> Any:
    fresh = clone(estimator)
    last = last_step(fresh)
    settings = {"n_clusters": question.k}
    if isinstance(last, GaussianMixture | BayesianGaussianMixture):
        settings = {"n_components": question.k}
    own = last.get_params()
    # With a threshold, agglomerative clustering must not be told a number.
    if own.get("distance_threshold") is None:
        last.set_params(**{name: value for name, value in settings.items() if name in own})
    seeds = [name for name in fresh.get_params() if name.split("__")[-1] == "random_state"]
    return fresh.set_params(**dict.fromkeys(seeds, question.seed))


def _side_by_side(views: list[Any]) -> Any:
    if len(views) == 1:
        return views[0]
    return sparse.hstack(views, "csr") if any(map(sparse.issparse, views)) else np.hstack(views)


def ask_estimator(estimator: Any, question: Question) -> Any:
    fresh, X, known = _for_trial(estimator, question), _side_by_side(question.views), question.known
    if known is None:
        return fresh.fit_predict(X) if hasattr(fresh, "fit_predict") else fresh.fit(X).predict(X)
    if isinstance(last := last_step(fresh), _TAKE_UNLABELLED):
        fresh.fit(X, known)
        return (
            last.transduction_ if not isinstance(last, SelfTrainingClassifier) else fresh.predict(X)
        )
    labelled = np.flatnonzero(known >= 0)
    if get_tags(fresh).input_tags.pairwise:
        X = X[:, labelled]
    return fresh.fit(X[labelled], known[labelled]).predict(X)


def ask_function(function: Callable[..., Any], question: Question) -> Any:
    X = question.views[0] if len(question.views) == 1 else question.views
    offered = {"points": question.points, "pairs": question.pairs}
    wanted = inspect.signature(function).parameters.keys() & offered.keys()
    told = question.k if question.known is None else question.known
    return function(X, told, question.seed, **{name: offered[name] for name in wanted})


def classifies(method: Any) -> bool:
    return hasattr(method, "__sklearn_tags__") and bool(is_classifier(method))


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
    if question.known is None:
        return {"labels": np.unique(labels, return_inverse=True)[1].astype(np.int64)}
    if not set(labels.tolist()) <= set(range(-1, question.k)):
        raise ValueError(f"the labels must be 0 to {question.k - 1} as in the y that it got, or -1")
    return {"labels": labels.astype(np.int64)}


class Asker:
    """Calls the outside methods of one study: one at a time, since few expect other threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pools = ThreadpoolController()

    def __call__(
        self,
        ask: Callable[[Question], Any],
        views: list[Any],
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
        question = Question(matrices, k, seed, known, points, rows)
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
