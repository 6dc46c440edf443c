"""Known labels, of which some may be missing."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Integers

# NumPy turns -1 and NaN into text when they stand in a list of names.
_UNKNOWN_TEXTS = ("", "?", "-1", "nan")


def _is_minus_one(label: Any) -> bool:
    return str(label) in ("-1", "-1.0")


def _is_unknown(label: Any) -> bool:
    if isinstance(label, str):
        return label.strip() in _UNKNOWN_TEXTS
    try:
        return bool(label is None or label != label or label == -1)
    except TypeError:  # pandas.NA has no truth value.
        return True


def is_unlabelled(labels: NDArray[Any]) -> NDArray[np.bool_]:
    """-1, "?", empty text, None, NaN and pandas.NA."""
    return np.array([_is_unknown(label) for label in labels.tolist()], dtype=bool)


def encode_labels(labels: ArrayLike) -> tuple[NDArray[Any], Integers]:
    """The sorted classes, and each point's place among them or -1."""
    given = np.asarray(labels)
    if given.ndim != 1:
        raise ValueError(f"the labels must be a vector, but have the shape {given.shape}")
    known = ~is_unlabelled(given)
    try:
        classes, places = np.unique(given[known], return_inverse=True)
    except TypeError:
        raise ValueError("the known labels must be all numbers or all text") from None
    plus_one = len(classes) == 1 and str(classes[0]) in ("1", "1.0", "+1")
    if plus_one and any(map(_is_minus_one, given.tolist())):
        raise ValueError(
            "the labels are only -1 and +1, but -1 marks a point without a label, which leaves one "
            "class; write the classes as 0 and 1, or mark unlabelled points by NaN or None"
        )
    if classes.dtype == object and not all(isinstance(name, str) for name in classes):
        # Numbers beside None are objects, which scikit-learn's scores refuse.
        classes = np.array(classes.tolist())
    codes = np.full(len(given), -1, dtype=np.int64)
    codes[known] = places
    return classes, codes


def decode_labels(codes: Integers, classes: NDArray[Any], unlabelled: Any) -> NDArray[Any]:
    """The class of each code, and `unlabelled` for -1, in a type that holds both."""
    if (codes >= 0).all():
        return classes[codes]
    mark = np.array([unlabelled])
    kinds = {classes.dtype.kind, mark.dtype.kind}
    alike = kinds <= set("if") or kinds == {"U"}
    marked: NDArray[Any] = np.concatenate([classes, mark], dtype=None if alike else object)
    return marked[codes]
