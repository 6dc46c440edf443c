from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, column_or_1d

from ._arrays import Floats, Integers
from ._base import GraphEstimator, with_options
from ._joining import paired_labels
from ._labels import decode_labels, encode_labels, is_unlabelled


@with_options
class GraphClassifier(ClassifierMixin, GraphEstimator):
    """Learn a graph of the points and spread a few labels over it, as `gramsmith classify` does.

    `fit` sets `classes_` and, for the points that it saw, `transduction_`, `confidence_` and
    `scores_`. A point that no label reaches stays unlabelled.

    learner : "adaptive", "centered", "gfhf", "lgc", "green" or "poisson"
        By default adaptive.
    spread : float
        For lgc: how far labels travel, between 0 and 1.
    class_mass : bool
        For gfhf: keep the classes in the labels' proportions.
    """

    _command: ClassVar[str] = "classify"

    def fit(self, X: Any, y: Any, *, pairs: Any = None) -> Self:
        """In y, an unknown label is -1, None, NaN or empty text. `pairs` are as for clustering."""
        views = self._read(X, reset=True)
        if y is None:
            raise ValueError("GraphClassifier requires y to be passed, but the target y is None")
        labels = column_or_1d(paired_labels(X, y), warn=True)
        classes, _ = encode_labels(labels)
        assert_all_finite(classes, input_name="y")
        check_classification_targets(np.array(labels[~is_unlabelled(labels)].tolist()))
        outcome = self._fit(views, labels, X, pairs)
        self._codes: Integers = outcome["codes"]
        self.classes_ = classes
        marks = labels[is_unlabelled(labels)].tolist()
        self._unlabelled = marks[0] if marks else "-1" if classes.dtype.kind == "U" else -1
        self.transduction_ = decode_labels(self._codes, classes, self._unlabelled)
        self.confidence_: Floats = outcome["confidence"]
        self.scores_: Floats = outcome["scores"]
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Shares of the nearest old points' votes, not calibrated. Zeros if it is unreached."""
        check_is_fitted(self)
        return self._vote(X, self._codes, len(self.classes_))[1]

    def predict(self, X: Any) -> NDArray[Any]:
        """A point that no label reaches is marked as the unlabelled ones were in `fit`."""
        check_is_fitted(self)
        found, _ = self._vote(X, self._codes, len(self.classes_))
        return decode_labels(found, self.classes_, self._unlabelled)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the labelled points, so that a search can use partial labels."""
        labels = column_or_1d(paired_labels(X, y))
        weights = np.ones(len(labels)) if sample_weight is None else np.asarray(sample_weight)
        known = ~is_unlabelled(labels)
        check_is_fitted(self)
        found, _ = self._vote(X, self._codes, len(self.classes_))
        if not len(found) == len(labels) == len(weights) or not known.any():
            raise ValueError(
                "score needs a y and any weight for each point, and some y that is a label"
            )
        right = (found[known] >= 0) & (self.classes_[found[known]] == labels[known])
        return float(np.average(right, weights=weights[known]))
