import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

import gramsmith as gs

pytestmark = pytest.mark.filterwarnings("ignore::gramsmith.GraphWarning")


def fitted_estimators(X, y):
    """One of each that keeps something else."""
    sets = [gs.PSD(), gs.TraceNormBall(3), gs.Nonnegative()]
    return [
        gs.GraphClustering(3).fit(X),
        gs.GraphClustering(3, method="smkl").fit(X),
        gs.GraphClassifier(method="bbs").fit(X, y),
        gs.GraphTransformer(constraints=sets, normalize="symmetric", storage="factored").fit(X),
    ]


def answer(estimator, X):
    return estimator.transform(X) if hasattr(estimator, "transform") else estimator.predict(X)


def test_fitted_estimators_come_back_whole(blobs, partial):
    for estimator in fitted_estimators(blobs[0], partial):
        copy = pickle.loads(pickle.dumps(estimator))
        np.testing.assert_array_equal(
            answer(copy, blobs[0] + 0.1), answer(estimator, blobs[0] + 0.1)
        )
        assert repr(copy.result_) == repr(estimator.result_)


def test_a_result_comes_back_without_its_warm_start(noisy):
    result = gs.forge(noisy, [gs.PSD()])
    copy = pickle.loads(pickle.dumps(result))
    np.testing.assert_array_equal(copy.graph, result.graph)
    with pytest.raises(ValueError, match="not a copy or a pickle"):
        gs.forge(noisy, [gs.PSD()], warm_start=copy)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_format_1_opens():
    stored = Path(__file__).parents[1] / "fixtures" / "estimators_format_1.pickle"
    X, truth, estimators = pickle.loads(stored.read_bytes())
    for estimator in estimators[:3]:
        assert adjusted_rand_score(truth, estimator.predict(X + 0.01)) == 1
    assert len(estimators[1].result_.weights) == 12
    factor = estimators[3].result_.factor
    np.testing.assert_allclose(estimators[3].transform(X), factor @ factor.T, atol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_format_1_keeps_its_defaults_in_a_new_fit():
    stored = Path(__file__).parents[1] / "fixtures" / "estimators_format_1.pickle"
    X, truth, estimators = pickle.loads(stored.read_bytes())
    for old in estimators:
        before = sparse.csr_array(old.graph_).toarray()
        after = sparse.csr_array(clone(old).fit(X, truth).graph_).toarray()
        assert np.linalg.norm(after - before) < 2e-3 * np.linalg.norm(before)
    assert estimators[2].learner == "gfhf"
    assert estimators[0].get_params()["missing"] == "refuse"


def test_codes_for_missing_values_are_kept(blobs):
    X = blobs[0].copy()
    X[:9, 0] = -9999
    copy = pickle.loads(pickle.dumps(gs.GraphClustering(3).fit(X)))
    assert adjusted_rand_score(blobs[1], copy.predict(X + np.eye(6)[1] / 100)) == 1


def test_a_later_format_is_refused():
    with pytest.raises(ValueError, match="needs a newer gramsmith"):
        gs.GraphClustering().__setstate__({"_gramsmith_format": 3})
