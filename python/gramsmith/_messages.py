"""The library's warnings and errors."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from sklearn.exceptions import ConvergenceWarning


class GraphWarning(UserWarning):
    """The input was repaired, or the answer may not be what was meant."""


def issue_warnings(messages: list[str], stacklevel: int) -> None:
    """`stacklevel` counts from the caller."""
    for message in messages:
        stopped = message.endswith("the result is not the optimum")
        category = ConvergenceWarning if stopped else GraphWarning
        warnings.warn(message, category, stacklevel=stacklevel + 1)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the name in front of a complaint."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
