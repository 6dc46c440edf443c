"""What the trials of a study give its methods."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import gramsmith as gs

RANDOM = np.random.default_rng(0)
Y = np.repeat([2, 0, 1], [100, 60, 40])
X = RANDOM.normal(size=(200, 3)) * [1, 10, 100]
GRAPH = sparse.csr_array(nx.to_scipy_sparse_array(nx.gnm_random_graph(200, 1000, seed=0)))


def seen_by_a_function(data, trials=1, **options):
    calls = []

    def spy(X, told, seed, points, pairs):
        calls.append({"X": X, "told": told, "points": points, "pairs": pairs})
        return np.zeros(len(points))

    gs.study(data, {"spy": spy}, trials=trials, threads=1, **options)
    return calls


def test_clustering_keeps_four_fifths_of_each_class(tmp_path):
    first, second = seen_by_a_function((X, Y), trials=2, out=tmp_path)
    assert list(np.bincount(Y[first["points"]])) == [48, 32, 80]
    assert first["told"] == 3
    assert set(first["points"]) != set(second["points"])
    np.testing.assert_array_equal(first["X"], X[first["points"]])
    listed = pd.read_csv(tmp_path / "splits.csv").points[1]
    assert listed.split() == [str(point) for point in second["points"]]


def test_a_subsample_of_a_graph_keeps_its_rows_and_columns():
    (call,) = seen_by_a_function((GRAPH, Y))
    assert (call["X"] != GRAPH[call["points"]][:, call["points"]]).nnz == 0


def test_a_subsample_keeps_the_points_that_a_view_lacks_and_the_known_pairs():
    partial = np.where(np.arange(200)[:, None] % 4 == 0, np.nan, X)
    pairs = [(i, i + 1, "same") for i in range(99)]
    (call,) = seen_by_a_function(gs.Data([X, partial], Y, pairs=pairs))
    points = call["points"]
    np.testing.assert_array_equal(call["X"][1], partial[points])
    within = [pair for pair in pairs if {pair[0], pair[1]} <= set(points)]
    assert [(points[i], points[j], kind) for i, j, kind in call["pairs"]] == within


def test_noise_is_in_each_features_deviation_and_a_sweep_scales_one_draw():
    none, some, more = seen_by_a_function((X, Y), vary=gs.FeatureNoise([0, 0.5, 1]))
    noise = some["X"] - none["X"]
    np.testing.assert_allclose(noise.std(axis=0) / X.std(axis=0), 0.5, rtol=0.2)
    np.testing.assert_allclose(more["X"] - none["X"], 2 * noise, atol=1e-10)


def test_sparse_features_keep_their_zeros():
    counts = sparse.random_array((200, 30), density=0.2, rng=0)
    none, some = seen_by_a_function((counts, Y), vary=gs.FeatureNoise([0, 1]))
    np.testing.assert_array_equal(none["X"].indices, some["X"].indices)
    assert (none["X"].data != some["X"].data).all()


def test_edges_come_and_go_in_their_shares():
    vary = [gs.Subsample(1), gs.AddedEdges(0.3), gs.DroppedEdges([0.1, 0.5])]
    old = GRAPH.toarray() > 0
    few, many = (call["X"].toarray() for call in seen_by_a_function((GRAPH, Y), vary=vary))
    np.testing.assert_array_equal(many, many.T)
    assert [(many[~old] > 0).sum(), (few[old] > 0).sum(), (many[old] > 0).sum()] == [
        600,
        1800,
        1000,
    ]
    assert (many <= few).all()


def test_features_become_their_graph_if_edges_vary():
    (call,) = seen_by_a_function((X, Y), vary=[gs.Subsample(1), gs.DroppedEdges(0.5)])
    whole = gs.GraphClustering(3).fit(X).graph_
    assert call["X"].nnz == pytest.approx(whole.nnz / 2, abs=2)


def test_wrong_labels_are_a_share_of_the_known_ones():
    right, wrong = (
        c["told"] for c in seen_by_a_function((X, Y), labels=0.5, vary=gs.WrongLabels([0, 0.2]))
    )
    known = right >= 0
    np.testing.assert_array_equal(right[known], Y[known])
    np.testing.assert_array_equal(wrong >= 0, known)
    assert [known.sum(), (wrong != right).sum()] == [100, 20]


def test_drawn_pairs_tell_the_classes_and_help_our_methods():
    (call,) = seen_by_a_function((X, Y), vary=[gs.DrawnPairs(50), gs.WrongLabels(0.1)])
    y = Y[call["points"]]
    assert len({frozenset(pair[:2]) for pair in call["pairs"]}) == 50
    assert sum((y[i] == y[j]) != (kind == "same") for i, j, kind in call["pairs"]) == 5
    trials = gs.study((X, Y), ["none"], trials=2, vary=gs.DrawnPairs([0, 2000])).trials
    without, with_pairs = trials.groupby("drawn_pairs").accuracy.mean()
    assert without < 0.6 < 0.9 < with_pairs


def test_a_noise_view_is_a_view_with_its_points_shuffled():
    (call,) = seen_by_a_function((X, Y), vary=gs.NoiseViews(2))
    real, *noise = call["X"]
    assert len(noise) == 2
    for view in noise:
        assert sorted(map(tuple, view)) == sorted(map(tuple, real))
        assert (view == real).mean() < 0.1


class FirstTwoApart:
    def bounds(self, i, j):
        return 0, np.where(i + j == 1, 0, np.inf)


class Cap:
    def bounds(self, i, j):
        return 0, np.where(i == j, 0, 0.2)


@pytest.mark.parametrize(
    "parts",
    [
        {"constraints": [FirstTwoApart()]},
        {"constraints": [gs.CannotLink([(0, 1)])]},
        {"objective": gs.Frobenius() + gs.Norm1(np.add.outer(np.arange(45), np.arange(45)) / 1e4)},
    ],
)
def test_a_part_that_names_points_gets_them_all(blobs, parts):
    methods = {"mine": gs.GraphClustering(**parts)}
    with pytest.warns(gs.GraphWarning, match="mine refers to particular points"):
        assert "subsample" not in gs.study(blobs, methods, trials=2).trials
    with pytest.raises(ValueError, match="the subsample must be 1"):
        gs.study(blobs, methods, vary=gs.Subsample(0.5))


def test_a_part_that_treats_points_alike_is_subsampled(blobs):
    methods = {
        name: gs.GraphClustering(method=name, constraints=[Cap()]) for name in ("nlk", "can")
    }
    assert set(gs.study(blobs, methods, trials=1).trials.subsample) == {0.8}


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ((X, Y), {"vary": gs.Subsample(80)}, "subsample must be a share"),
        ((X, Y), {"vary": gs.FeatureNoise(np.nan)}, "feature-noise must be"),
        ((X, Y), {"vary": [gs.Subsample(0.5), gs.Subsample(0.6)]}, "given twice"),
        ((X, Y), {"vary": gs.WrongLabels(0.1)}, "needs learners that classify"),
        ((X, Y), {"vary": gs.DrawnPairs(10**6)}, "are free"),
        ((GRAPH, Y), {"vary": gs.FeatureNoise(1)}, "needs features"),
        ((X, Y[1:]), {}, "199 classes in y for 200 points"),
        ((X[:3], [0, 1, 1]), {}, r"Data\(X, y, kind='features'\)"),
        ((X, Y), {"trials": 0}, "trials must be"),
        ((X, Y), {"baseline": "absent"}, "not among the variants"),
    ],
)
def test_bad_requests_name_their_cause(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        gs.study(data, ["none"], **options)
