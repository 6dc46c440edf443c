from dataclasses import dataclass, field

import numpy as np

from . import _core
from ._arrays import Floats, MatrixLike, dense_matrix
from ._maps import LinearMap, On, is_map, offset_of
from ._parts import ConstraintSet, ObjectiveLike, PartMaker


@dataclass(frozen=True, eq=False)
class LawFailure:
    """A broken law, and the simplest points found that break it. `y` may be empty."""

    law: str
    explanation: str
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class LawReport:
    """True if no law was broken, which is evidence and not proof. Print it for the details."""

    name: str
    checked: list[str]
    failures: list[LawFailure]
    _text: str = field(repr=False)

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self._text


def check_laws(
    part: ConstraintSet | ObjectiveLike | LinearMap,
    n: int,
    *,
    seed: int = 0,
    trials: int = 400,
    tolerance: float = 1e-8,
    matrix: MatrixLike | None = None,
    directed: bool = False,
) -> LawReport:
    """Try the laws that a set, a term or a map must obey, at random points of size n.

    `tolerance` is the relative error allowed. `matrix` is the input W for parts that depend on
    one, and by default a Gaussian kernel. With `directed`, the graphs tried are not symmetric.
    """
    if not all(isinstance(x, int | np.integer) and x >= 0 for x in (n, trials, seed)):
        raise ValueError("check_laws needs whole numbers of 0 or more for n, trials and seed")
    maker = PartMaker()
    given = None if matrix is None else dense_matrix(matrix, "the matrix")
    if is_map(part):
        report = _core.check_map_laws(maker.map(part), n, seed, trials, tolerance, bool(directed))
    else:
        parts = maker.parts(part)
        # A projection takes an offset away and adds it back, with rounding.
        offset = (
            np.linalg.norm(offset_of(part)) / abs(part.scale or 1) if isinstance(part, On) else 0
        )
        report = _core.check_laws(
            parts, n, seed, trials, tolerance, given, float(offset), bool(directed)
        )
    name, checked, failures, text = report
    if any(own.interrupted for own in maker.own):
        raise KeyboardInterrupt
    return LawReport(name, checked, [LawFailure(*failure) for failure in failures], text)
