"""Learn better similarity graphs, and cluster or classify on them."""

from typing import TYPE_CHECKING, Any

from ._catalogue import BUILT_INS, Objective
from ._classifier import GraphClassifier
from ._clustering import GraphClustering
from ._core import version as _version
from ._factored import FactoredGraph
from ._forge import forge
from ._laws import LawFailure, LawReport, check_laws
from ._messages import GraphWarning
from ._results import KernelResult, Progress, Result, SetReport
from ._sets import ConstraintSet
from ._transformer import GraphTransformer

__version__: str = _version

__all__ = [
    "ConstraintSet",
    "FactoredGraph",
    "GraphClassifier",
    "GraphClustering",
    "GraphTransformer",
    "GraphWarning",
    "KernelResult",
    "LawFailure",
    "LawReport",
    "Objective",
    "Progress",
    "Result",
    "SetReport",
    "check_laws",
    "forge",
]

# PSD, Box, L1Distance and the other sets and objectives.
globals().update(BUILT_INS)
__all__ += list(BUILT_INS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


# Pickles then name the package, and its files are free to move.
for _name in __all__:
    if isinstance(_public := globals()[_name], type):
        _public.__module__ = __name__
