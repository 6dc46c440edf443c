"""Columns and their roles, empty cells, neighbour lists, triangles and NetworkX graphs."""

import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.neighbors import KNeighborsTransformer, kneighbors_graph
from sklearn.pipeline import make_pipeline

import gramsmith as gs


def graph_of(X, **options):
    fitted = gs.GraphTransformer(method="none", normalize="none", **options).fit(X)
    return sparse.csr_array(fitted.graph_).toarray()


@pytest.fixture
def table(blobs):
    frame = pd.DataFrame(blobs[0], columns=list("abcdef"))
    frame.insert(0, "sample", np.arange(45) * 1000)
    frame.insert(3, "batch", np.resize(["u", "v"], 45))
    return frame


def test_columns_take_their_roles_by_name_or_position(blobs, table):
    expected = graph_of(blobs[0])
    for X, options in [
        (table, {"id_column": "sample", "drop": ["batch"]}),
        (table, {"id_column": "sample", "drop": "batch"}),
        (table, {"feature_columns": list("abcdef")}),
        (table.to_numpy(), {"id_column": 0, "drop": [3]}),
        (table.to_numpy().tolist(), {"feature_columns": [1, 2, 4, 5, 6, -1]}),
        (table.set_axis(range(8, 0, -1), axis=1), {"drop": [8, 5]}),
        (pd.DataFrame(blobs[0]).assign(name="x"), {"id_column": "name"}),
        (sparse.csr_array(np.c_[np.arange(45), blobs[0]]), {"id_column": 0}),
    ]:
        np.testing.assert_allclose(graph_of(X, **options), expected, atol=1e-12)
    np.testing.assert_allclose(
        graph_of(table, views=[slice(1, 4), slice(4, None)], drop=["batch"]),
        graph_of([blobs[0][:, :2], blobs[0][:, 2:]]),
    )


def test_a_new_frame_needs_the_features_alone_in_any_order(table):
    fitted = gs.GraphClustering(3, id_column="sample", drop=["batch"]).fit(table)
    np.testing.assert_array_equal(fitted.ids_, table["sample"])
    assert list(fitted.feature_names_in_) == list(table.columns)
    for new in (table, table.iloc[:, ::-1], table[list("fedcba")]):
        np.testing.assert_array_equal(fitted.predict(new), fitted.labels_)
    with pytest.raises(ValueError, match="one column 'c'"):
        fitted.predict(table.drop(columns="c"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": ["bach"]}, "no column 'bach'"),
        ({"id_column": ["a", "b"]}, "must be one column"),
        ({"feature_columns": ["a"], "drop": ["a"]}, "no feature is left"),
        ({"feature_columns": ["a"], "views": [["a"]]}, "not both"),
        ({"drop": ["a"], "affinity": "precomputed"}, "one matrix of features"),
        ({"drop": ["batch"], "missing": "mean"}, "missing= must be one of refuse, fill"),
    ],
)
def test_a_wrong_role_is_named(table, options, message):
    with pytest.raises(ValueError, match=message):
        gs.GraphClustering(3, **options).fit(table)


@pytest.mark.parametrize("options", [{}, {"affinity": "knn"}, {"method": "smkl"}])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_empty_cells_are_filled_for_old_points_and_new_ones(blobs, options, form):
    X, truth = blobs
    old, new = X.copy(), X + 0.01
    old[:9, 0] = new[20:, 4] = np.nan
    with pytest.raises(ValueError, match='missing="fill"'):
        gs.GraphClustering(3, **options).fit(form(old))
    with pytest.warns(gs.GraphWarning, match="filled 9 empty cells in 9 rows"):
        fitted = gs.GraphClustering(3, missing="fill", **options).fit(form(old))
    assert adjusted_rand_score(truth, fitted.labels_) == 1
    with pytest.warns(gs.GraphWarning, match="filled 25 empty cells"):
        found = pickle.loads(pickle.dumps(fitted)).predict(form(new))
    np.testing.assert_array_equal(found, fitted.labels_)


def test_among_counts_an_empty_cell_is_zero():
    counts = sparse.random_array((30, 200), density=0.05, rng=0).toarray()
    holed = counts.copy()
    holed[counts[:, 7] == 0, 7] = np.nan
    holed[0, 7] = counts[0, 7]
    for form in (np.asarray, sparse.csr_array):
        with pytest.warns(gs.GraphWarning, match="with zeros"):
            np.testing.assert_allclose(graph_of(form(holed), missing="fill"), graph_of(counts))


def test_what_cannot_be_filled_is_refused(blobs, kernel):
    for place, message in [(np.s_[:, 2], "column 3 has no value"), (np.s_[4], "row 5 has no")]:
        X = blobs[0].copy()
        X[place] = np.nan
        with pytest.raises(ValueError, match=message):
            gs.GraphClustering(3, missing="fill").fit(X)
    with pytest.raises(ValueError, match='fit with missing="fill"'):
        gs.GraphClustering(3).fit(blobs[0]).predict(X)
    kernel[0, 1] = np.nan
    with pytest.raises(ValueError, match="a similarity or a distance cannot be missing"):
        gs.GraphClustering(3, affinity="precomputed", missing="fill").fit(kernel)


def test_scikit_learns_neighbour_lists_give_the_graph_of_all_distances(blobs):
    X = np.vstack([blobs[0], blobs[0][:2]])
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    expected = graph_of(distances, metric="precomputed")
    for listed in (
        kneighbors_graph(X, 14, mode="distance"),
        KNeighborsTransformer(n_neighbors=14).fit_transform(X),
        sparse.csr_array(distances),
    ):
        np.testing.assert_allclose(graph_of(listed, metric="precomputed"), expected, atol=1e-9)


def test_new_points_may_list_their_neighbours_too(blobs):
    X, truth = blobs
    chain = make_pipeline(KNeighborsTransformer(), gs.GraphClustering(3, metric="precomputed"))
    assert adjusted_rand_score(truth, chain.fit(X).predict(X + 0.01)) == 1
    assert sparse.issparse(chain[-1].graph_)
    with pytest.warns(gs.GraphWarning, match="no label reaches 1"):
        assert chain[-1].predict(sparse.csr_array((1, 45))) == [-1]


def test_a_point_without_neighbours_has_no_cluster(blobs):
    listed = sparse.block_diag([kneighbors_graph(blobs[0], 8, mode="distance"), [[0]]])
    with pytest.warns(gs.GraphWarning):
        labels = gs.GraphClustering(3, metric="precomputed").fit_predict(listed)
    assert adjusted_rand_score([*blobs[1], -1], labels) == 1
    assert labels[-1] == -1


@pytest.mark.parametrize("half", [np.triu, np.tril, sparse.triu])
def test_one_triangle_stands_for_both(blobs, kernel, half):
    distances = pairwise_distances(blobs[0])
    for whole, parameter in [(kernel, "affinity"), (distances, "metric")]:
        with pytest.warns(gs.GraphWarning, match="one triangle"):
            found = graph_of(half(whole), **{parameter: "precomputed"})
        np.testing.assert_allclose(found, graph_of(whole, **{parameter: "precomputed"}))
    given = half(kernel)
    with pytest.warns(gs.GraphWarning, match="one triangle"):
        np.testing.assert_allclose(gs.forge(given, [gs.Nonnegative()]).graph, kernel, atol=1e-9)
    assert (given != half(kernel)).sum() == 0


def test_a_network_keeps_its_weights_and_the_order_of_its_nodes():
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda node: ("member", -node))
    np.testing.assert_array_equal(graph_of(graph), nx.to_numpy_array(graph))
    fitted = gs.GraphClustering(2).fit(graph)
    assert list(fitted.ids_) == list(graph)
    graph.add_edge("guest", ("member", -33))
    assert fitted.predict(graph)[-1] == fitted.labels_[33] != fitted.labels_[0]
    with pytest.raises(ValueError, match="only if it was one in fit"):
        gs.GraphClustering(2, affinity="precomputed").fit(np.ones((3, 3)) + np.eye(3)).predict(
            graph
        )


def test_directions_and_repeats_count_as_in_an_edge_list():
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from([("c", "a", 1), ("c", "a", 2), ("a", "c", 5), ("b", "b", 7)])
    graph.add_edge("a", "b")
    np.testing.assert_array_equal(graph_of(graph), [[0, 4, 0], [4, 0, 1], [0, 1, 7]])
    np.testing.assert_array_equal(graph_of(nx.MultiGraph([(0, 1), (1, 0)])), [[0, 2], [2, 0]])
    graph.add_edge("b", "c", weight="heavy")
    with pytest.raises(ValueError, match="from 'b' to 'c' needs a finite number"):
        graph_of(graph)


def test_a_networks_weights_may_be_distances(blobs):
    distances = pairwise_distances(blobs[0])
    np.testing.assert_allclose(
        graph_of(nx.from_numpy_array(distances), metric="precomputed"),
        graph_of(distances, metric="precomputed"),
    )


def test_networkx_is_not_imported():
    code = "import sys, gramsmith; gramsmith.GraphClustering(2).fit([[0], [1], [5], [6]])"
    subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'networkx' not in sys.modules"], check=True
    )
