"""The library's errors and warnings, with parameters where it names the command line's flags."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from sklearn.exceptions import ConvergenceWarning

from ._core import InputError

_SPELLINGS = {
    "--kind similarity": "affinity='precomputed'",
    "--kind distance": "metric='precomputed'",
    "--missing fill": 'missing="fill"',
    "--kind": "affinity and metric",
    "--neighbors": "n_neighbors",
    "--labels": "known labels",
    "-k auto": "n_clusters='auto'",
    "-k": "n_clusters",
    "trace=3, or -k": "Trace(3), or the n_clusters of an estimator that has one",
    "one of adaptive": "one of precomputed, adaptive",
}
_FLAG = re.compile(r"(?<![\w-])(" + "|".join(_SPELLINGS) + r"|--[a-z-]+)(?![\w-])")


class GraphWarning(UserWarning):
    """The input was repaired, or the answer may not be what was meant."""


def in_python_terms(message: str) -> str:
    return _FLAG.sub(lambda flag: _SPELLINGS.get(flag[0], flag[0][2:].replace("-", "_")), message)


@contextmanager
def library_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ValueError(in_python_terms(str(error))) from None


def issue_warnings(messages: list[str], stacklevel: int) -> None:
    """`stacklevel` counts from the caller."""
    for message in messages:
        stopped = message.endswith("the result is not the optimum")
        category = ConvergenceWarning if stopped else GraphWarning
        warnings.warn(in_python_terms(message), category, stacklevel=stacklevel + 1)
