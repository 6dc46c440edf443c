"""The data sets of a study."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from sklearn.utils.validation import column_or_1d

from .._arrays import Integers, to_core
from .._clustering import GraphClustering
from .._joining import paired_labels
from .._labels import encode_labels
from .._messages import naming
from .._networks import is_network
from .._pairs import read_pairs
from .fingerprint import fingerprint

_KINDS = ("features", "similarity", "distance", "edges")


@dataclass(frozen=True, eq=False)
class Data:
    """A data set of which there is more to say than `(X, y)`.

    X : array, sparse matrix, frame, NetworkX graph, or a list of them as views
    y : the true classes. A point with -1, None or NaN is not scored.
    kind : "features", "similarity" or "distance", or a list with one for each view
        Without it, a matrix that is not square is features, and a symmetric one a similarity.
    missing : "refuse" or "fill"
    pairs : known pairs, as for `GraphClustering.fit`
    """

    X: Any
    y: Any
    _: KW_ONLY
    kind: str | Sequence[str] | None = None
    missing: Literal["refuse", "fill"] = "refuse"
    pairs: Any = None


def _is_bunch(given: Any) -> bool:
    """As scikit-learn's `load_*` functions return."""
    return isinstance(given, Mapping) and {"data", "target"} <= given.keys()


def _as_data(given: Any) -> Data:
    if isinstance(given, Data):
        return given
    if _is_bunch(given):
        return Data(given["data"], given["target"])
    if isinstance(given, tuple | list) and len(given) == 2:
        return Data(*given)
    raise ValueError("a data set must be (X, y) or a Data")


def _in_order_of_points(X: Any, y: Any) -> Any:
    """Classes that name their points follow the ids of a frame or a graph."""
    if not is_network(X) and not hasattr(X, "loc"):
        return paired_labels(X, y)
    ids = list(X) if is_network(X) else list(X.index)
    if isinstance(y, Mapping):
        return np.array([y.get(point) for point in ids], dtype=object)
    if not hasattr(y, "loc") or list(y.index) == ids or set(y.index) != set(ids):
        return y
    if list(range(len(ids))) in (ids, list(y.index)) or not y.index.is_unique:
        raise ValueError(
            "y has the ids of X in another order; to pair them by id pass y.loc[ids], and to pair "
            "them by position y.to_numpy()"
        )
    return y.reindex(ids)


def _codes_of(data: Data) -> Integers:
    y = _in_order_of_points(data.X, data.y)
    name = getattr(y, "name", None)
    if name is not None and name in getattr(data.X, "columns", ()) and data.X[name].equals(y):
        raise ValueError(f"the column {name!r} of X holds the classes; drop it")
    classes, codes = encode_labels(column_or_1d(y))
    if classes.dtype.kind == "f" and (classes != classes.round()).any():
        raise ValueError("y must hold classes, but has fractions")
    return codes


def _read(data: Data, square_kind: str | None, fills: bool) -> dict[str, Any]:
    if data.missing not in ("refuse", "fill"):
        raise ValueError(f"missing must be 'refuse' or 'fill', but is {data.missing!r}")
    is_listed = data.kind is not None and not isinstance(data.kind, str)
    if data.kind is not None and not set(np.ravel(data.kind)) <= set(_KINDS):
        raise ValueError(f"kind must be among {', '.join(_KINDS)}, but is {data.kind!r}")
    reader = GraphClustering(
        affinity="precomputed" if data.kind in ("similarity", "edges") else None,
        metric="precomputed" if data.kind == "distance" else "euclidean",
        view_kinds=data.kind if is_listed else None,
        missing="fill" if fills else data.missing,
    )
    views = reader._read(data.X, reset=True)
    if data.kind is not None or reader._view_kinds or is_network(data.X):
        kinds = reader._kinds(len(views))
    elif square_kind and all(view.shape[0] == view.shape[1] for view in views):
        kinds = [square_kind] * len(views)
    else:
        kinds = []
    codes = _codes_of(data)
    if len(codes) != views[0].shape[0]:
        raise ValueError(f"there are {len(codes)} classes in y for {views[0].shape[0]} points")
    columns = list(data.X.columns) if hasattr(data.X, "columns") else None
    pairs = None
    if data.pairs is not None:
        pairs = read_pairs(data.pairs, data.X, getattr(reader, "ids_", None), len(codes))[1:]
    return {
        "views": [to_core(view, "X") for view in views],
        "columns": columns,
        "kinds": kinds,
        "classes": ["?" if code < 0 else str(code) for code in codes.tolist()],
        "fills_missing": reader.missing == "fill" and set(kinds) <= {"features"},
        "pairs": pairs,
        "checksum": fingerprint(views, kinds, pairs, columns),
        "classes_checksum": fingerprint(codes),
    }


def datasets_of(given: Any, estimators: list[Any]) -> list[dict[str, Any]]:
    """For the core. What our estimators say of their input holds for data that does not say."""
    is_named = isinstance(given, Mapping) and not _is_bunch(given)
    kinds = {estimator._kind() for estimator in estimators} - {"features"}
    if len(kinds) > 1:
        raise ValueError("some methods take X for distances and others for similarities")
    fills = any(estimator.missing == "fill" for estimator in estimators)
    datasets = []
    for name, data in (given if is_named else {"data": given}).items():
        with naming(name):
            read = _read(_as_data(data), next(iter(kinds), None), fills)
        datasets.append({"name": str(name), **read})
    return datasets
