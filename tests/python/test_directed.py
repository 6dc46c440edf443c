"""Directed and alternating models, against Clarabel and against their papers' steps in NumPy."""

import pickle

import cvxpy as cp
import numpy as np
import paper_steps
import pytest
from check_random_models import Oracles, check
from compare_alternations import METHODS, case_of, clouds, graph_of, subspaces
from random_models import FIRST_DIRECTED_SEED
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

import gramsmith as gs
from gramsmith.cvxpy import translate

n = 12
X = subspaces(n, 0, noise=0.3)[:, :5]
Z = cp.Variable((n, n))
WALKS = [paper_steps.walk_on(graph_of(clouds(n, 0, view)).toarray()) for view in range(3)]
CONVEX = {
    "ssc": (cp.sum(cp.abs(Z)) + 3 * cp.sum_squares(X - Z @ X), [cp.diag(Z) == 0]),
    "lsr": (cp.sum_squares(X - Z @ X) + 3 * cp.sum_squares(Z), [cp.diag(Z) == 0]),
    "lrr": (cp.normNuc(Z) + 3 * cp.mixed_norm(X - Z @ X, 2, 1), []),
    "rmsc": (
        cp.normNuc(Z) + 0.2 * sum(cp.sum(cp.abs(Z - walk)) for walk in WALKS),
        [Z >= 0, cp.sum(Z, axis=1) == 1],
    ),
}


@pytest.mark.parametrize("method", CONVEX)
def test_a_convex_method_agrees_with_clarabel(method):
    problem = cp.Problem(cp.Minimize(CONVEX[method][0]), CONVEX[method][1])
    best = problem.solve(solver="CLARABEL")
    given, options = X, {"param": {"lambda": 3}, "normalize": "none"}
    if method == "rmsc":
        given, options = WALKS, {"param": {"lambda": 0.2}, "affinity": "precomputed"}
    result = gs.GraphTransformer(method=method, tolerance=1e-6, **options).fit(given).result_
    Z.value = result.graph
    assert result.directed
    assert problem.objective.value == pytest.approx(best, rel=1e-5)
    assert result.objective == pytest.approx(best, rel=1e-5)
    assert best * (1 - 1e-4) <= result.lower_bound <= best * (1 + 1e-7)
    assert problem.solve(method="gramsmith", tolerance=1e-6) == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize(
    ("method", "parts"),
    [
        ("ssc", "3 * squared-norm of product + norm1 with directed, zero-diagonal"),
        ("lrr", "nuclear-norm + 3 * norm21 of product with directed"),
    ],
)
def test_a_cvxpy_product_gets_its_own_solver(method, parts):
    assert str(translate(cp.Problem(cp.Minimize(CONVEX[method][0]), CONVEX[method][1]))) == parts


@pytest.mark.parametrize("seed", [*range(40), 222, 238, 1117])
def test_a_random_directed_model_agrees_with_an_oracle(seed):
    verdict = check(FIRST_DIRECTED_SEED + seed, Oracles())
    assert verdict.judged
    assert not verdict.faults, str(verdict)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("method", METHODS)
def test_an_alternation_finds_its_papers_components_at_no_higher_objective(method, seed):
    case = case_of(method, 120, seed)
    ours, theirs = case.ours(method).result_, case.theirs()
    graph = ours.graph.toarray() if sparse.issparse(ours.graph) else ours.graph
    assert ours.has_k_components
    assert ours.objective <= theirs.objective * (1 + 1e-6)
    assert adjusted_rand_score(paper_steps.Found(graph, 0, 0).components, theirs.components) > 0.95


@pytest.mark.parametrize("method", ["can", "clr"])
def test_moons_become_two_components_of_a_sparse_graph(method):
    points, truth = make_moons(600, noise=0.07, random_state=0)
    fit = pickle.loads(pickle.dumps(gs.GraphClustering(2, method=method).fit(points)))
    assert adjusted_rand_score(truth, fit.labels_) == 1
    assert (fit.result_.components, fit.result_.directed) == (2, True)
    assert sparse.issparse(fit.graph_)
    np.testing.assert_allclose(fit.graph_.sum(1), 1)
    assert (fit.predict(points[:20] + 0.01) == fit.labels_[:20]).all()


@pytest.mark.parametrize("method", ["ssc", "lsr", "lrr", "bdr"])
def test_four_noisy_subspaces_are_separated(method):
    labels = gs.GraphClustering(4, method=method).fit_predict(subspaces(120, 5, noise=0.2))
    assert adjusted_rand_score(np.arange(120) % 4, labels) == 1


class Upper:
    def bounds(self, i, j):
        return 0.0, np.where(i <= j, np.inf, 0.0)


class Uphill:
    def coefficient(self, w, i, j):
        return 0.1 * (j - i)


class Capped:
    singular_values = True

    def project_spectrum(self, values):
        return values.clip(-1, 1)


@pytest.mark.parametrize("order", ["C", "F"])
def test_forge_keeps_the_direction_of_arrays_and_of_own_parts(order):
    matrix = np.asarray(np.random.default_rng(1).normal(size=(5, 5)), order=order)
    i, j = np.indices((5, 5))
    result = gs.forge(matrix, [gs.Directed(), Upper()], objective=gs.Frobenius() + Uphill())
    expected = np.triu(matrix - 0.05 * (j - i)).clip(0)
    np.testing.assert_allclose(result.graph, expected, atol=1e-12)
    assert result.objective == pytest.approx(
        np.sum((expected - matrix) ** 2 + 0.1 * (j - i) * expected)
    )

    left, values, right = np.linalg.svd(matrix)
    capped = gs.forge(matrix, [gs.Directed(), Capped()], tolerance=1e-7).graph
    np.testing.assert_allclose(capped, left * values.clip(0, 1) @ right, atol=1e-6)
    assert gs.check_laws(Capped(), 4, directed=True)

    first_row = gs.On(sparse.eye_array(5, 25), gs.Box(0, 0))
    zeroed = gs.forge(matrix, [gs.Directed(), first_row], tolerance=1e-7).graph
    np.testing.assert_allclose(zeroed, np.where(i == 0, 0, matrix), atol=1e-6)


def test_forge_keeps_a_list_sparse_and_refuses_what_needs_symmetry():
    steps = sparse.csr_array(np.triu(np.ones((4, 4)), 1))
    simplex = [gs.Directed(), gs.Nonnegative(), gs.RowStochastic()]
    result = gs.forge(steps, [*simplex, gs.InputEdges()])
    np.testing.assert_allclose(
        result.sparse.toarray()[[0, 3]], [[0, 1 / 3, 1 / 3, 1 / 3], [0, 0, 0, 1]]
    )
    with pytest.raises(ValueError, match="psd needs a symmetric graph"):
        gs.forge(steps, [*simplex, gs.PSD()])
