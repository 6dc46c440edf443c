from dataclasses import KW_ONLY
from numbers import Integral
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ._arrays import Floats, Integers
from ._base import GraphEstimator, with_options
from ._joining import paired_labels


@with_options
class GraphClustering(ClusterMixin, GraphEstimator):
    """Learn a graph of the points and cut it, as `gramsmith cluster` does.

    `fit` sets `labels_`, `n_clusters_`, and the `embedding_` that k-means saw. In a precomputed
    graph, a stray node that touches no cluster has the label -1.

    n_clusters : int or "auto"
    max_clusters : int
        For "auto"; by default 50.
    resolution : float
        For "auto": above 1 gives more clusters, and below 1 fewer.
    keep_strays : bool
        Cut as published, so that isolated nodes and tiny groups may take a cluster.
    adapt_alpha : bool
        For SMKL: change alpha until the graph has that many components.
    random_state : int, RandomState or None
        For k-means.
    """

    _command: ClassVar[str] = "cluster"

    n_clusters: int | Literal["auto"] = 8
    _: KW_ONLY
    random_state: int | np.random.RandomState | None = 0

    def _parameters(self) -> dict[str, Any]:
        parameters = super()._parameters()
        if self.n_clusters is None:
            raise ValueError("n_clusters must be a whole number or 'auto', but is None")
        if not isinstance(self.random_state, Integral):
            parameters["random_state"] = int(check_random_state(self.random_state).randint(2**31))
        return parameters

    def fit(self, X: Any, y: Any = None, *, pairs: Any = None) -> Self:
        """y is ignored, except by "nlk-semi" and `LabelZero()`, for which -1 is unknown.

        Each row of `pairs` is two points, and "same" or "different". Those that the clusters go
        against become `broken_pairs_`.
        """
        outcome = self._fit(self._read(X, reset=True), paired_labels(X, y), X, pairs)
        self.labels_: Integers = outcome["codes"].view(np.int64)
        self.n_clusters_: int = outcome["n_clusters"]
        self.embedding_: Floats = outcome["scores"]
        return self

    def fit_predict(self, X: Any, y: Any = None, *, pairs: Any = None) -> Integers:
        return self.fit(X, y, pairs=pairs).labels_

    def predict(self, X: Any) -> Integers:
        """Give each new point the cluster that its nearest old points vote for, or -1."""
        check_is_fitted(self)
        return self._vote(X, self.labels_, self.n_clusters_)[0]
