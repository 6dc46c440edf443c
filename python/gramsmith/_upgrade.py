"""Estimators from pickles of an earlier format."""

from numbers import Integral
from typing import Any

import numpy as np

from ._catalogue import BUILT_INS


def upgrade_from_format_1(estimator: Any) -> None:
    """Spells out the defaults of that time, so that a new fit has the settings of the old one."""
    _spell_out_defaults(estimator)
    vars(estimator).update(feature_columns=None, drop=None, id_column=None, missing="refuse")
    vars(estimator).update(_column_names=None, _estimates=[], rank=None)
    vars(estimator).update(view_kinds=None, fusion="mean", _view_kinds=None, _view_points=None)
    if estimator._command == "cluster":
        vars(estimator).update(resolution=None, refine=None)
    for metrics in getattr(estimator, "_metrics", None) or []:
        for metric in metrics:
            metric.update(codes=[], weights=np.zeros(0))
    if hasattr(estimator, "classes_"):
        estimator._unlabelled = "-1" if estimator.classes_.dtype.kind == "U" else -1


def _spell_out_defaults(old: Any) -> None:
    radius = old.trace_norm is not None or old.trace_fraction is not None
    # This is the rule of format 1, so it must not follow today's default method.
    named = old.method is not None or old.constraints is not None
    automatic = old._command != "transform" and not (named or radius or old.algorithm)
    nlk = old.method in ("nlk", "nlk-semi") or not (named or automatic)
    kernels = str(old.method).startswith("smkl")
    if old.affinity is None and not automatic and not kernels:
        old.affinity = "knn"
    old.normalize = old.normalize or ("symmetric" if nlk else "none")
    open_ball = any(
        isinstance(part, BUILT_INS["TraceNormBall"]) and vars(part)["radius"] is None
        for part in old.constraints or []
    )
    if (nlk or open_ball) and not radius:
        clusters = getattr(old, "n_clusters", None)
        if clusters is None:
            old.trace_fraction = 0.5
        elif isinstance(clusters, Integral) and old.normalize == "none":
            old.trace_norm = float(clusters)
    if old._command == "cluster":
        old.keep_strays = True
    elif old._command == "classify":
        old.learner = old.learner or ("centered" if automatic else "gfhf")
