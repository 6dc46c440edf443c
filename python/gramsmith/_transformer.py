from typing import Any, ClassVar, Self

from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from ._arrays import Graph
from ._base import GraphEstimator, with_options
from ._joining import paired_labels
from ._voting import mean_ballot


@with_options
class GraphTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, GraphEstimator):
    """Turn points into their learned graph, as `gramsmith forge` does; by default with NLK.

    Its output suits an estimator that takes a precomputed affinity or kernel.

    keep_edges : int
        Give a sparse graph of this many of each node's strongest edges.
    n_clusters : int
        For the methods that alternate, and "peng-wei". It also stands for NLK's radius and for a
        set's missing k.
    adapt_alpha : bool
        For SMKL: change alpha until the graph has that many components.
    """

    _command: ClassVar[str] = "transform"

    def fit(self, X: Any, y: Any = None) -> Self:
        """y is ignored, except by "nlk-semi", `LabelZero()`, and SMKL without `n_clusters`."""
        views = self._read(X, reset=True)
        self._fit(views, paired_labels(X, y))
        self._n_features_out = views[0].shape[0]
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Graph:
        """The learned graph itself."""
        return self.fit(X, y).graph_.copy()

    def transform(self, X: Any) -> Graph:
        """Each new point's edges to the old ones: a mean of its nearest old points' rows."""
        edges: Graph = mean_ballot(self, self._ballots(X)) @ self.graph_
        return edges
