"""Learn better similarity graphs, and cluster or classify on them."""

from typing import TYPE_CHECKING, Any

from ._catalogue import BUILT_INS
from ._classifier import GraphClassifier
from ._clustering import GraphClustering
from ._core import UnboundedError
from ._core import version as _version
from ._factored import FactoredGraph
from ._forge import forge
from ._laws import LawFailure, LawReport, check_laws
from ._maps import (
    DiagonalMap,
    IdentityMap,
    InnerMap,
    LaplacianMap,
    MaskMap,
    On,
    PairDistanceMap,
    ProductMap,
    RowSumMap,
    SparseMap,
    TotalMap,
)
from ._messages import GraphWarning
from ._objective import Objective, Sum
from ._parts import ConstraintSet
from ._results import AlternatingResult, KernelResult, Progress, Result, SetReport
from ._transformer import GraphTransformer

__version__: str = _version

__all__ = [
    "AlternatingResult",
    "ConstraintSet",
    "DiagonalMap",
    "FactoredGraph",
    "GraphClassifier",
    "GraphClustering",
    "GraphTransformer",
    "GraphWarning",
    "IdentityMap",
    "InnerMap",
    "KernelResult",
    "LaplacianMap",
    "LawFailure",
    "LawReport",
    "MaskMap",
    "Objective",
    "On",
    "PairDistanceMap",
    "ProductMap",
    "Progress",
    "Result",
    "RowSumMap",
    "SetReport",
    "SparseMap",
    "Sum",
    "TotalMap",
    "UnboundedError",
    "check_laws",
    "forge",
]

# PSD, Box, L1Distance and the other sets and terms.
globals().update(BUILT_INS)
__all__ += list(BUILT_INS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...


# Pickles then name the package, and its files are free to move.
for _name in __all__:
    if isinstance(_public := globals()[_name], type):
        _public.__module__ = __name__
