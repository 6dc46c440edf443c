"""Several views, and known pairs."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel

import gramsmith as gs

pytestmark = pytest.mark.filterwarnings("ignore::gramsmith.GraphWarning")

CLASSES = np.arange(120) % 3
IDS = [f"p{point}" for point in range(120)]


def view(apart, seed=0):
    """It sets one class apart, and cannot tell the other two."""
    points = np.random.default_rng([apart, seed]).normal(size=(120, 3))
    points[:, 0] += 8 * (apart == CLASSES)
    return points


def frame(apart):
    return pd.DataFrame(view(apart), IDS).add_prefix(f"v{apart}_")


def test_views_find_what_none_finds_alone():
    noise = np.random.default_rng(5).normal(size=(120, 10))
    fitted = gs.GraphClustering(3).fit([view(0), view(1), noise])
    assert adjusted_rand_score(CLASSES, gs.GraphClustering(3).fit_predict(view(0))) < 0.7
    assert adjusted_rand_score(CLASSES, fitted.labels_) > 0.95
    assert fitted.view_weights_.sum() == pytest.approx(1)
    assert fitted.view_weights_[2] < 0.03
    restored = pickle.loads(pickle.dumps(fitted))
    assert adjusted_rand_score(CLASSES, restored.predict([view(0, 1), view(1, 1), noise])) > 0.95


def test_frames_are_joined_by_their_index_as_rows_of_nan_are_by_position():
    frames = [frame(0).iloc[:100], frame(1).iloc[20:], frame(2)]
    joined = gs.GraphClustering(3).fit(frames)
    assert list(joined.ids_) == IDS
    assert adjusted_rand_score(CLASSES, joined.labels_) > 0.8
    arrays = [one.reindex(IDS).to_numpy() for one in frames]
    np.testing.assert_array_equal(gs.GraphClustering(3).fit_predict(arrays), joined.labels_)
    assert np.mean(joined.predict(frames) == joined.labels_) > 0.9


def test_labels_follow_the_joined_index():
    known = pd.Series(np.where(np.arange(120) < 6, CLASSES, -1), IDS)
    frames = [frame(0).iloc[::-1], frame(1).iloc[:110], frame(2)]
    fitted = gs.GraphClassifier().fit(frames, known)
    found = pd.Series(fitted.transduction_, fitted.ids_)[IDS]
    assert np.mean(found.to_numpy() == CLASSES) > 0.95


def test_a_point_that_no_view_holds_is_refused():
    views = [view(0), view(1)]
    views[0][4] = views[1][4] = np.nan
    with pytest.raises(ValueError, match="empty in every view"):
        gs.GraphClustering(3).fit(views)


def test_features_are_fused_with_a_network_or_a_kernel():
    network = nx.planted_partition_graph(3, 40, 0.3, 0.01, seed=0)
    nx.relabel_nodes(network, {node: IDS[3 * (node % 40) + node // 40] for node in network}, False)
    fitted = gs.GraphClustering(3).fit([frame(0), network])
    assert adjusted_rand_score(CLASSES, fitted.labels_) > 0.95

    with pytest.raises(ValueError, match="row numbers"):
        gs.GraphClustering(3).fit([view(0), network])

    mixed = gs.GraphClustering(3, view_kinds=["features", "similarity"])
    assert adjusted_rand_score(CLASSES, mixed.fit_predict([view(0), rbf_kernel(view(1))])) > 0.95


def corners():
    """The classes are the long sides of a rectangle, and a cut finds the short ones."""
    points = np.random.default_rng(0).normal(size=(120, 3))
    classes = np.arange(120) % 2
    points[:, :2] += np.c_[12 * (np.arange(120) // 60), 5 * classes]
    ends = np.random.default_rng(1).permutation(120)[:60].reshape(30, 2).tolist()
    return points, classes, [(a, b, bool(classes[a] == classes[b])) for a, b in ends]


def test_pairs_decide_the_cut_and_a_wrong_one_is_listed():
    points, classes, pairs = corners()
    assert adjusted_rand_score(classes, gs.GraphClustering(2).fit_predict(points)) < 0.1
    contradiction = (*pairs[1][:2], not pairs[1][2])
    fitted = gs.GraphClustering(2).fit(points, pairs=[*pairs, contradiction])
    assert adjusted_rand_score(classes, fitted.labels_) > 0.9
    assert fitted.broken_pairs_ == [contradiction]
    assert not hasattr(fitted.fit(points), "broken_pairs_")


def test_pairs_may_be_an_array_or_a_frame_of_ids():
    points, _, pairs = corners()
    expected = gs.GraphClustering(2).fit_predict(points, pairs=pairs)
    named = pd.DataFrame([(IDS[a], IDS[b], "Same" if s else "different") for a, b, s in pairs])
    negated = pd.DataFrame([(a, b, not s) for a, b, s in pairs], columns=["a", "b", "is_different"])
    for X, given in (
        (points, np.array(pairs)),
        (points, negated),
        (pd.DataFrame(points, IDS), named),
    ):
        np.testing.assert_array_equal(gs.GraphClustering(2).fit_predict(X, pairs=given), expected)


def test_pairs_among_copies_leave_every_cluster_in_use():
    for seed in range(20):
        generator = np.random.default_rng(seed)
        points = generator.normal(size=(40, 2)).round()
        pairs = np.c_[generator.integers(40, size=(60, 2)), generator.integers(2, size=60)]
        assert len(set(gs.GraphClustering(9).fit_predict(points, pairs=pairs))) == 9


def test_pairs_carry_labels_across_a_gap():
    points, classes, pairs = corners()
    known = np.where(np.arange(120) < 4, classes, -1)
    found = gs.GraphClassifier().fit(points, known, pairs=pairs).transduction_
    assert np.mean(found == classes) > 0.95


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([(0, 1)], "two points"),
        ([(0, 120, True)], "0 to 119"),
        ([(0, -1, True)], "0 to 119"),
        ([(0, 1, "perhaps")], "perhaps"),
    ],
)
def test_bad_pairs_are_refused(pairs, cause):
    with pytest.raises(ValueError, match=cause):
        gs.GraphClustering(2).fit(view(0), pairs=pairs)
