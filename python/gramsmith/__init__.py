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
from ._studies.data import Data
from ._studies.methods import Sweep
from ._studies.result import StudyResult
from ._studies.run import ablate, study
from ._studies.variations import (
    AddedEdges,
    DrawnPairs,
    DroppedEdges,
    FeatureNoise,
    NoiseViews,
    Subsample,
    WrongLabels,
)
from ._transformer import GraphTransformer

__version__: str = _version

__all__ = [
    "AddedEdges",
    "AlternatingResult",
    "ConstraintSet",
    "Data",
    "DiagonalMap",
    "DrawnPairs",
    "DroppedEdges",
    "FactoredGraph",
    "FeatureNoise",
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
    "NoiseViews",
    "Objective",
    "On",
    "PairDistanceMap",
    "ProductMap",
    "Progress",
    "Result",
    "RowSumMap",
    "SetReport",
    "SparseMap",
    "StudyResult",
    "Subsample",
    "Sum",
    "Sweep",
    "TotalMap",
    "UnboundedError",
    "WrongLabels",
    "ablate",
    "check_laws",
    "forge",
    "study",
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
