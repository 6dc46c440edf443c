"""How the trials of a study vary the data. A list of amounts is a sweep."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from .._arrays import real_array


@dataclass(frozen=True)
class Variation:
    """What each trial draws anew. All methods see the same draw."""

    _key: ClassVar[str]

    amount: float | Sequence[float]


class Subsample(Variation):
    """Keeps this share of each class. Clustering and ablations have 0.8 unless it is given."""

    _key = "subsample"


class FeatureNoise(Variation):
    """Adds Gaussian noise, of this multiple of each feature's deviation."""

    _key = "feature-noise"


class AddedEdges(Variation):
    """Adds random edges, as many as this share of those that there are."""

    _key = "added-edges"


class DroppedEdges(Variation):
    """Takes out this share of the edges."""

    _key = "dropped-edges"


class WrongLabels(Variation):
    """Makes this share of the known labels and of the drawn pairs wrong."""

    _key = "wrong-labels"


class DrawnPairs(Variation):
    """Tells whether random pairs share a class: a share of the points or, from 1 up, a number."""

    _key = "drawn-pairs"


class NoiseViews(Variation):
    """Adds this many views, each of which is a real one with its points shuffled."""

    _key = "noise-views"


def numbers_of(given: object, what: str) -> list[float]:
    numbers = real_array(given, what)
    if numbers.ndim > 1 or numbers.size == 0:
        raise ValueError(f"{what} must be a number, or a list of numbers")
    return [float(number) for number in numbers.ravel()]


def amounts_of(vary: Variation | Iterable[Variation] | None) -> dict[str, list[float]]:
    """By their keys in a study file."""
    listed = vary if isinstance(vary, Iterable) else [] if vary is None else [vary]
    amounts: dict[str, list[float]] = {}
    for variation in listed:
        if not isinstance(variation, Variation):
            raise ValueError(f"vary takes variations such as Subsample(0.8), and not {variation!r}")
        name = type(variation).__name__
        if variation._key in amounts:
            raise ValueError(f"{name} is given twice; to sweep it, give it a list")
        amounts[variation._key] = numbers_of(variation.amount, f"the amount of {name}")
    return amounts
