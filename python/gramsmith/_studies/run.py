"""`study` and `ablate`."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, TypedDict, Unpack

from threadpoolctl import threadpool_limits

from .. import _core
from .._base import GraphEstimator
from .._classifier import GraphClassifier
from .._clustering import GraphClustering
from .._messages import issue_warnings
from .._objective import Sum, terms_of
from .._parts import PartMaker
from .baselines import Asker
from .data import datasets_of
from .methods import Setting, request_of, settings_of
from .result import StudyResult
from .variations import Variation, amounts_of, numbers_of

_DEFAULT_LABELS = 0.3
_COUNTS = {"trials": 20, "seed": 0, "restarts": 10, "threads": None}


class Options(TypedDict, total=False):
    trials: int
    vary: Variation | Iterable[Variation] | None
    labels: float | Sequence[float] | None
    seed: int
    restarts: int
    metrics: str | Sequence[str]
    title: str | None
    out: str | os.PathLike[str] | None
    threads: int | None
    callback: Callable[[int, int], Any] | None


def study(
    datasets: Any,
    methods: Mapping[str, Any] | Iterable[str],
    *,
    baseline: str | None = None,
    **options: Unpack[Options],
) -> StudyResult:
    """Run every method on the same trials of every data set, and compare them.

    Parameters
    ----------
    datasets : dict of names and `(X, y)` or `Data`, or one data set alone
        X is an array, a sparse matrix, a frame, a NetworkX graph or a list of views.
    methods : dict of names and methods
        A method is the name of one of ours, a `GraphClustering` or `GraphClassifier`, any
        scikit-learn estimator, a `Sweep`, or a function of `(X, k, seed)` that returns clusters or
        a graph. To classify, the function takes `(X, y, seed)`, where y is -1 for the test points.
        Each trial sets an estimator's `n_clusters` and `random_state`.
    baseline : the name of the method with which the others are compared
    trials : default 20
    vary : a variation such as `FeatureNoise([0, 0.5, 1])`, or a list of them
        Clustering has `Subsample(0.8)` unless another is given.
    labels : share of each class to label or, from 1 up, their number; or a list
        With this, or with a classifier among the methods, the study classifies. By default 0.3.
    seed, restarts : default 0 and 10
        The seed of the trials, and the starts of k-means in our cut.
    metrics : any of "accuracy", "nmi", "purity" and "ari". The figures show the first.
    title : of the report
    out : the folder for the results, where a stopped study resumes
    threads : trials at a time; by default all cores
    callback : function of the numbers of finished rows and of all rows
    """
    settings = settings_of(methods)
    request = _request_of(datasets, settings, options)
    asker = Asker(request["datasets"])
    request["methods"] = [request_of(setting, asker) for setting in settings]
    request["baseline"] = None if baseline is None else str(baseline)
    return _run(request, options)


def ablate(
    model: GraphClustering | GraphClassifier | str,
    datasets: Any,
    y: Any = None,
    *,
    leave_one_out: bool = False,
    radii: Iterable[float | str] = (),
    **options: Unpack[Options],
) -> StudyResult:
    """Measure what each term and set of a model adds, by running it with every subset of them.

    Parameters
    ----------
    model : a `GraphClustering` or `GraphClassifier`, or the name of one of our methods
    datasets, y : as for `study`, or one X with its y
    leave_one_out : run only the whole model, all but each part, and none
    radii : also run the whole model at these radii, such as `[2, "k", "2k"]`

    The other options are those of `study`. By default the trials have `Subsample(0.8)`.
    """
    if not isinstance(model, GraphEstimator | str):
        raise ValueError("ablate takes a GraphClustering, a GraphClassifier or a method's name")
    whole = Setting("the model", model)
    request = _request_of(datasets if y is None else (datasets, y), [whole], options)
    terms = []
    if whole.method.objective is not None:
        for term in terms_of(whole.method.objective):
            alone = Sum((term,))
            terms += [alone.name] * len(PartMaker().parts(alone))
    request["ablated"] = request_of(whole, Asker([]))
    request |= {"terms": terms, "leave_one_out": bool(leave_one_out), "radii": [*map(str, radii)]}
    return _run(request, options)


def _count(name: str, value: Any) -> int | None:
    least = 0 if name == "seed" else 1
    if value is None and name == "threads":
        return None
    if not isinstance(value, Integral) or not least <= int(value) < 2**63:
        raise ValueError(f"{name} must be a whole number of {least} or more, but is {value!r}")
    return int(value)


def _request_of(datasets: Any, settings: list[Setting], options: Options) -> dict[str, Any]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)}; see help(gramsmith.study)")
    labels = options.get("labels")
    if labels is None and any(setting.needs_labels() for setting in settings):
        labels = _DEFAULT_LABELS
    for setting in settings:
        setting.settle(with_labels=labels is not None)
    ours = [one.method for one in settings if isinstance(one.method, GraphEstimator)]
    metrics, out, title = options.get("metrics", ()), options.get("out"), options.get("title")
    return {
        **{name: _count(name, options.get(name, default)) for name, default in _COUNTS.items()},
        "datasets": datasets_of(datasets, ours),
        "labels": None if labels is None else numbers_of(labels, "labels"),
        "vary": amounts_of(options.get("vary")),
        "metrics": [name.lower() for name in ([metrics] if isinstance(metrics, str) else metrics)],
        "title": None if title is None else str(title),
        "out": None if out is None else str(Path(out).expanduser().absolute()),
    }


def _run(request: dict[str, Any], options: Options) -> StudyResult:
    # NumPy's BLAS too, which a user's sets call, rounds differently with each number of threads.
    with threadpool_limits(1, "blas"):
        published = _core.study(request, options.get("callback"))
    result = StudyResult(published, request["out"] and Path(request["out"]))
    issue_warnings(result.warnings, stacklevel=3)
    return result
