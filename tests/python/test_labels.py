import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, adjusted_rand_score

import gramsmith as gs

NAMES = np.array(["a", "b", "c"], dtype=object)


@pytest.mark.parametrize("unknown", ["", " ", "?", None, np.nan, pd.NA, -1])
@pytest.mark.parametrize("container", [np.array, list, pd.Series])
def test_unlabelled_among_names(blobs, partial, unknown, container):
    labels = container([NAMES[label] if label >= 0 else unknown for label in partial])
    fitted = gs.GraphClassifier().fit(blobs[0], labels)
    assert list(fitted.classes_) == ["a", "b", "c"]
    assert list(fitted.transduction_) == list(NAMES[blobs[1]])
    assert fitted.score(blobs[0], labels) == 1


@pytest.mark.parametrize("unknown", [None, np.nan])
@pytest.mark.parametrize("container", [np.array, lambda labels: pd.Series(labels, dtype="Int64")])
def test_unlabelled_among_numbers(blobs, partial, unknown, container):
    labels = container([label if label >= 0 else unknown for label in partial])
    assert (
        accuracy_score(blobs[1], gs.GraphClassifier().fit(blobs[0], labels).predict(blobs[0])) == 1
    )


@pytest.mark.parametrize("signs", [[-1, 1], [-1.0, 1.0], ["-1", "+1"]])
def test_plus_and_minus_one_are_refused(blobs, signs):
    with pytest.raises(ValueError, match="only -1 and \\+1"):
        gs.GraphClassifier().fit(blobs[0], np.array(signs)[blobs[1] % 2])


@pytest.mark.parametrize(("known", "mark"), [([0, 1], -1), (["a", "b"], ""), (["a", "b"], None)])
def test_a_new_point_that_no_label_reaches_has_none(known, mark):
    X = np.random.default_rng(0).normal(size=(70, 2))
    X[:30] += 9
    X[60:] += 1000
    y = np.array([known[0], *[mark] * 29, known[1], *[mark] * 39])
    with pytest.warns(gs.GraphWarning, match="no label reaches"):
        fitted = gs.GraphClassifier(affinity="entropic").fit(X, y)
    new = X[[5, 65]] + 0.01
    with pytest.warns(gs.GraphWarning, match="no label reaches 1 of the new points"):
        assert list(fitted.predict(new)) == [known[0], mark]
    with pytest.warns(gs.GraphWarning):
        np.testing.assert_array_equal(fitted.predict_proba(new), [[1, 0], [0, 0]])


def test_frames_are_paired_by_their_index(blobs, kernel):
    X, y = blobs
    index = [f"p{i}" for i in range(len(X))]
    first, second = pd.DataFrame(X[:, :3], index), pd.DataFrame(X[:, 3:], index)
    shuffled = second.sample(frac=1, random_state=0)
    fitted = gs.GraphClustering(3).fit([first, shuffled])
    assert (fitted.graph_ != gs.GraphClustering(3).fit([first, second]).graph_).nnz == 0
    assert adjusted_rand_score(y, fitted.predict([first, shuffled])) == 1

    classifier = gs.GraphClassifier().fit([shuffled, first], pd.Series(y, index))
    assert classifier.score([second, first], y) == 1

    square = pd.DataFrame(kernel, index, index)
    views = [square, square.loc[shuffled.index, shuffled.index]]
    mean = gs.GraphClustering(3, affinity="precomputed", normalize="none", fusion="mean")
    np.testing.assert_allclose(mean.fit(views).graph_, kernel)

    with pytest.raises(ValueError, match="paired by their index, but one shares none"):
        gs.GraphClustering(3).fit([first, second.reset_index(drop=True)])
    with pytest.raises(ValueError, match="repeats"):
        gs.GraphClustering(3).fit([first, second.set_axis(["p0"] * len(X))])
