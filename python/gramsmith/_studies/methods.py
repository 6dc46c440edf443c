"""The methods of a study, and their sweeps."""

import copy
import inspect
import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sklearn.base import BaseEstimator, clone

from .. import _core
from .._base import GraphEstimator
from .._classifier import GraphClassifier
from .._clustering import GraphClustering
from .._messages import naming
from .._own_parts import require_instance
from .baselines import Asker, ask_estimator, ask_function, classifies, set_by_trials
from .fingerprint import fingerprint

_MOST_SETTINGS = 1000
_ABOUT_THE_DATA = ("views", "view_kinds", "feature_columns", "drop", "id_column")


class Sweep:
    """A method at every combination of some values, as in `Sweep("nlk", trace_norm=[2, 4])`.

    method : as for `study`, or a function that makes a method from the values alone
        The values are an estimator's parameters, or a function's keywords.
    pick : "known-labels", "other-datasets" or "best", or a list of them
        The tables then show the setting that this picks, and not each one.
    """

    def __init__(
        self, method: Any, /, *, pick: str | Iterable[str] = (), **values: Iterable[Any]
    ) -> None:
        for name, listed in values.items():
            if isinstance(listed, str) or not isinstance(listed, Iterable):
                raise ValueError(f"a sweep needs a list of values for {name}, but has {listed!r}")
        self.method = method
        self.pick = [pick] if isinstance(pick, str) else list(pick)
        self.values = {name: list(listed) for name, listed in values.items()}
        if not 0 < math.prod(map(len, self.values.values())) <= _MOST_SETTINGS:
            raise ValueError(f"a sweep must have from 1 to {_MOST_SETTINGS} settings")


@dataclass
class Setting:
    """One variant of a method."""

    name: str
    method: Any
    # For a method that is given by its name, which is an estimator once the task is known.
    parameters: dict[str, Any] = field(default_factory=dict)
    swept: list[tuple[str, str]] = field(default_factory=list)
    place: int = 0
    picks: list[str] = field(default_factory=list)

    def needs_labels(self) -> bool:
        method = (
            GraphClustering(method=self.method) if isinstance(self.method, str) else self.method
        )
        if not isinstance(method, GraphClustering):
            return bool(classifies(method))
        with naming(self.name):
            own = _own_estimator(method)
            return _core.takes_labels(own["parts"], own["parameters"])

    def settle(self, *, with_labels: bool) -> None:
        if isinstance(self.method, str):
            estimator = GraphClassifier if with_labels else GraphClustering
            with naming(self.name):
                self.method = estimator(method=self.method).set_params(**self.parameters)
        elif with_labels and classifies(self.method) is False:
            raise ValueError(f"{self.name} does not classify, but the study does")


def _binds(function: Any, *arguments: Any, **keywords: Any) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    return True


def _with_values(method: Any, values: dict[str, Any]) -> Any:
    if not values or isinstance(method, str):
        return method
    require_instance(method)
    if hasattr(method, "set_params"):
        return clone(method).set_params(**values)
    return method(**values) if _binds(method, **values) else partial(method, **values)


def _texts_of(values: list[Any]) -> list[str]:
    """With four digits, if these tell the values apart."""
    short = [f"{value:.4g}" if isinstance(value, float) else str(value) for value in values]
    return short if len(set(short)) == len(short) else [str(value) for value in values]


def _settings_in(name: str, sweep: Sweep) -> list[Setting]:
    choices = [zip(listed, _texts_of(listed), strict=True) for listed in sweep.values.values()]
    settings = []
    replaced = []
    for place, chosen in enumerate(itertools.product(*choices)):
        named = dict(zip(sweep.values, chosen, strict=True))
        values = {key: value for key, (value, _) in named.items()}
        swept = [(key, text) for key, (_, text) in named.items() if len(sweep.values[key]) > 1]
        method = _with_values(sweep.method, values)
        parameters = values if isinstance(sweep.method, str) else {}
        settings.append(Setting(name, method, parameters, swept, place, sweep.pick))
        estimator = GraphClustering() if isinstance(method, str) else method
        if isinstance(estimator, BaseEstimator):
            replaced.append({k: parameters.get(k, v) for k, v in set_by_trials(estimator).items()})
    for key, first in replaced[0].items() if replaced else ():
        if any(repr(other.get(key, first)) != repr(first) for other in replaced):
            raise ValueError(f"each trial sets {key} itself; to sweep it, call it in a function")
    return settings


def settings_of(methods: Mapping[str, Any] | Iterable[str]) -> list[Setting]:
    if not isinstance(methods, Mapping):
        if isinstance(methods, str) or not isinstance(methods, Iterable):
            raise ValueError("methods must be a dict of names and methods")
        listed: list[Any] = list(methods)
        if not all(isinstance(name, str) for name in listed):
            raise ValueError("methods must be a dict of names and methods, or a list of our names")
        methods = {name: name for name in listed}
    settings = []
    for name, given in methods.items():
        with naming(name):
            settings += _settings_in(str(name), given if isinstance(given, Sweep) else Sweep(given))
    return settings


def _own_estimator(estimator: GraphEstimator) -> dict[str, Any]:
    if not isinstance(estimator, GraphClustering | GraphClassifier):
        raise ValueError("a study needs a GraphClustering or a GraphClassifier")
    for name in (*_ABOUT_THE_DATA, "callback"):
        if getattr(estimator, name) is not None:
            raise ValueError(
                f"{name}= does not apply in a study, where all methods get the same data"
            )
    plain = copy.copy(estimator)
    plain._fitted_kind, plain._view_kinds = "features", None
    if isinstance(plain, GraphClustering):
        plain.set_params(n_clusters=2, random_state=0, max_clusters=None, resolution=None)
    parameters, parts = plain._model()
    return {"parameters": parameters, "parts": parts}


def _outside_method(method: Any, asker: Asker) -> dict[str, Any]:
    require_instance(method)
    if hasattr(method, "fit"):
        if not hasattr(method, "fit_predict") and not hasattr(method, "predict"):
            raise ValueError(f"{method!r} gives no labels; call it in a function that does")
        return {
            "function": partial(asker, partial(ask_estimator, method)),
            "description": repr(method),
        }
    extras = {"points", "pairs"} & set(
        inspect.signature(method).parameters if callable(method) else ()
    )
    if not callable(method) or not _binds(method, *range(3), **dict.fromkeys(extras)):
        raise ValueError(
            "a method is one of our names, an estimator, or a function of (X, k, seed) or, to "
            "classify, of (X, y, seed); a sweep's values are further keywords"
        )
    return {
        "function": partial(asker, partial(ask_function, method)),
        "description": getattr(getattr(method, "func", method), "__name__", "a function"),
    }


def request_of(setting: Setting, asker: Asker) -> dict[str, Any]:
    """For the core."""
    method = setting.method
    with naming(setting.name):
        own = isinstance(method, GraphEstimator)
        how = _own_estimator(method) if own else _outside_method(method, asker)
    return how | {
        "name": setting.name,
        "setting": ", ".join(f"{name}={value}" for name, value in setting.swept),
        "swept": setting.swept,
        "place": setting.place,
        "picks": setting.picks,
        "version": fingerprint(method),
    }
