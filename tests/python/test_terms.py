"""Sums of terms, terms of one's own, and maps."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone

import gramsmith as gs

TIGHT = {"tolerance": 1e-7}


def shrink(values, by):
    return np.sign(values) * np.maximum(np.abs(values) - by, 0)


class Sparsity(gs.Objective):
    def value(self, G, W):
        return np.abs(G).sum()

    def prox(self, v, step, w, i, j):
        return shrink(v, step)


class ByIndex(gs.Objective):
    def value(self, G, W):
        return (np.indices(G.shape).sum(0) * (G - W) ** 2).sum()

    def prox(self, v, step, w, i, j):
        return (v + 2 * step * (i + j) * w) / (1 + 2 * step * (i + j))


class LowRank(gs.Objective):
    def value(self, eigenvalues):
        return np.abs(eigenvalues).sum()

    def prox_spectrum(self, eigenvalues, step):
        return shrink(eigenvalues, step)


class EvenDegrees(gs.Objective):
    def value(self, sums):
        return sums @ sums

    def prox_row_sum(self, sums, step, i):
        return sums / (1 + 2 * step)


class Length(gs.Objective):
    def value(self, G, W):
        return np.linalg.norm(G)

    def prox(self, V, step, W):
        return V * (1 - step / max(np.linalg.norm(V), step))


class Diagonal(gs.Objective):
    def coefficient(self, w, i, j):
        return i == j


class Product:
    def __init__(self, factor):
        self.factor = factor

    def apply(self, G):
        return G @ self.factor

    def adjoint(self, Y, n):
        return np.outer(Y, self.factor)


def own(**members):
    return type("Own", (), members)()


@pytest.mark.parametrize(
    "objective",
    [
        gs.Frobenius() + 0.6 * gs.Norm1(),
        gs.Frobenius() + gs.Norm1(0.6),
        gs.Norm1(np.full((12, 12), 0.6)) + gs.Frobenius(),
        (2 * gs.Frobenius() + gs.Norm1() * 1.2) / 2,
        sum([gs.Frobenius(), np.float64(0.2) * gs.Norm1(), 0.4 * Sparsity()]),
        gs.Frobenius() + gs.On(gs.IdentityMap(), gs.Norm1(), scale=-0.6),
    ],
)
def test_a_sum_has_its_closed_form(noisy, objective):
    result = gs.forge(noisy, objective=objective, **TIGHT)
    best = shrink(noisy, 0.3)
    np.testing.assert_allclose(result.graph, best, atol=1e-6)
    assert result.objective == pytest.approx(((best - noisy) ** 2).sum() + 0.6 * np.abs(best).sum())
    assert abs(result.relative_gap) < 1e-6


def test_sums_print_and_refuse_what_is_no_term():
    assert repr(gs.Frobenius() + 0.5 * gs.TraceNorm()) == "Frobenius() + 0.5 * TraceNorm()"
    for weight in (-1, np.nan, np.inf):
        with pytest.raises(ValueError, match="finite and zero or more"):
            weight * gs.Norm1()
    for other in (gs.PSD(), 1.5, gs.Norm1):
        with pytest.raises((TypeError, ValueError)):
            gs.Frobenius() + other
    with pytest.raises(TypeError):
        gs.Frobenius() * gs.Norm1()


def test_a_sum_of_no_terms_is_zero(noisy):
    result = gs.forge(noisy, [gs.Bistochastic()], objective=gs.Sum())
    assert result.objective == 0
    np.testing.assert_allclose(result.graph.sum(1), 1, atol=1e-3)


def test_an_unbounded_objective_has_its_own_error(noisy):
    assert issubclass(gs.UnboundedError, ValueError)
    with pytest.raises(gs.UnboundedError):
        gs.forge(noisy, [gs.PSD()], objective=gs.Linear())


@pytest.mark.parametrize(
    ("written", "built_in"),
    [
        (Sparsity(), gs.Norm1()),
        (ByIndex(), gs.WeightedFrobenius(np.indices((12, 12)).sum(0))),
        (LowRank(), gs.TraceNorm()),
        (EvenDegrees(), gs.SquaredDegrees()),
        (Length(), gs.FrobeniusNorm()),
        (Diagonal(), gs.Inner(np.eye(12))),
    ],
)
def test_a_term_of_each_kind_acts_as_its_built_in_twin(noisy, written, built_in):
    found, expected = (
        gs.forge(noisy, [gs.Nonnegative()], objective=gs.Frobenius() + 0.3 * term, **TIGHT)
        for term in (written, built_in)
    )
    np.testing.assert_allclose(found.graph, expected.graph, atol=1e-5)
    assert found.objective == pytest.approx(expected.objective, rel=1e-6)
    assert gs.check_laws(written, 5, trials=50)


def test_a_term_needs_no_base_class(noisy):
    plain = own(value=Sparsity.value, prox=Sparsity.prox)
    result = gs.forge(noisy, objective=plain + gs.Frobenius(), **TIGHT)
    np.testing.assert_allclose(result.graph, shrink(noisy, 0.5), atol=1e-6)


def test_the_laws_find_a_wrong_prox_and_a_wrong_adjoint():
    wrong = own(value=LowRank.value, prox_spectrum=lambda self, d, step: shrink(d, 2 * step))
    assert not gs.check_laws(gs.Frobenius() + wrong, 4, trials=50)
    assert gs.check_laws(Product(np.arange(4.0)), 4, trials=50)
    assert gs.check_laws(sparse.random_array((5, 16), density=0.5, rng=0), 4, trials=50)
    assert gs.check_laws(gs.On(gs.LaplacianMap(), gs.PSD(), 100.0), 4, trials=50)
    halved = own(apply=lambda self, G: G.diagonal(), adjoint=lambda self, Y, n: np.diag(Y) / 2)
    assert "adjoint" in str(gs.check_laws(halved, 4, trials=50))


@pytest.mark.parametrize(
    ("members", "error", "message"),
    [
        ({"prox": Sparsity.prox}, ValueError, "needs the method value"),
        ({"value": Sparsity.value, "prox": lambda self, v: v}, ValueError, "must take"),
        ({"value": lambda self, G, W: G, "prox": Sparsity.prox}, ValueError, "one number"),
        ({"value": Length.value, "prox": lambda self, V, step, W: V[0]}, ValueError, "the shape"),
        ({"coefficient": lambda self, w, i, j: np.nan}, ValueError, "not finite"),
        ({"value": Length.value, "prox": lambda s, v, t, w, i, j: {}["mine"]}, KeyError, "mine"),
    ],
)
def test_a_faulty_term_is_named(noisy, members, error, message):
    with pytest.raises(error, match=message):
        gs.forge(noisy, [gs.PSD()], objective=gs.Frobenius() + own(**members))


def test_row_bounds(noisy):
    upper = np.arange(12) / 10
    rows = own(row_bounds=lambda self, i: (None, i / 10))
    mapped = gs.On(gs.RowSumMap(), gs.Box(upper=0), offset=upper)
    found, expected = (gs.forge(noisy, [one], **TIGHT).graph for one in (rows, mapped))
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert (found.sum(1) - upper).max() == pytest.approx(0, abs=1e-6)
    assert gs.check_laws(rows, 5, trials=50)


RANDOM = np.random.default_rng(1).normal(size=(12, 12))
PAIRS = np.array([(0, 1), (2, 5), (1, 5)])


@pytest.mark.parametrize(
    ("linear_map", "apply"),
    [
        (gs.IdentityMap(), lambda G: G),
        (gs.DiagonalMap(), np.diag),
        (gs.RowSumMap(), lambda G: G.sum(1)),
        (gs.TotalMap(), np.sum),
        (gs.LaplacianMap(), lambda G: np.diag(G.sum(1)) - G),
        (gs.MaskMap(RANDOM), lambda G: RANDOM * G),
        (gs.InnerMap(RANDOM), lambda G: np.vdot(RANDOM, G)),
        (gs.PairDistanceMap(PAIRS), lambda G: np.diag(G)[PAIRS].sum(1) - 2 * G[tuple(PAIRS.T)]),
        (sparse.kron(RANDOM[:2], sparse.eye(12)), lambda G: (RANDOM[:2] @ G).ravel()),
        (gs.SparseMap(sparse.kron(RANDOM[:2], sparse.eye(12)), (2, 12)), lambda G: RANDOM[:2] @ G),
        (Product(RANDOM[0]), lambda G: G @ RANDOM[0]),
    ],
)
def test_a_square_on_a_map_is_least_squares(noisy, linear_map, apply):
    offset = apply(np.outer(np.arange(12), np.arange(12)) / 100)
    term = gs.On(linear_map, gs.SquaredNorm(), offset=offset, scale=0.5)
    found = gs.forge(noisy, objective=gs.Frobenius() + term, **TIGHT).graph

    units = [(unit + unit.T) / 2 for unit in np.eye(144).reshape(-1, 12, 12)]
    matrix = np.array([np.append(unit, 0.5 * apply(unit)) for unit in units]).T
    best = np.linalg.lstsq(matrix, np.append(noisy, offset), rcond=1e-10)[0].reshape(12, 12)
    np.testing.assert_allclose(found, best, atol=1e-5)


def test_own_bounds_take_the_shape_of_a_map(noisy):
    caps = np.add.outer(np.arange(12), np.arange(12)) / 20
    below = own(bounds=lambda self, i, j: (None, caps.ravel()[i]))
    found = gs.forge(noisy, [gs.On(sparse.eye_array(144), below)], **TIGHT)
    np.testing.assert_allclose(found.graph, np.minimum(noisy, caps), atol=1e-5)


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        (gs.On(sparse.eye_array(100), gs.Nonnegative()), "a column for each of the 144"),
        (gs.On(gs.SparseMap(sparse.eye_array(144), (5, 5)), gs.PSD()), "do not fill"),
        (gs.On(np.eye(12), gs.Nonnegative()), "not a map"),
        (gs.On(gs.LaplacianMap, gs.PSD()), "is a class"),
        (gs.On(gs.DiagonalMap(), gs.Nonnegative(), offset=[1, 2]), "its offset"),
        (gs.On(gs.DiagonalMap(), gs.Nonnegative(), scale=0), "not zero"),
        (gs.On(gs.DiagonalMap(), gs.Norm1()), "pass it as the objective"),
        (gs.On(gs.LaplacianMap(), gs.On(gs.DiagonalMap(), gs.PSD())), "one map"),
        (gs.On(gs.PairDistanceMap([(0, 12)]), gs.Nonnegative()), "the point 12"),
        (gs.On(gs.PairDistanceMap([(0, -1)]), gs.Nonnegative()), "two points"),
        (gs.On(own(apply=lambda s, G: G, adjoint=lambda s, Y, n: Y[0]), gs.PSD()), "the shape"),
    ],
)
def test_a_faulty_map_is_named(noisy, constraint, message):
    with pytest.raises(ValueError, match=message):
        gs.forge(noisy, [constraint])


def test_estimators_take_sums_without_sets(kernel):
    objective = gs.Frobenius() + 0.1 * Sparsity() + 0.1 * gs.On(gs.IdentityMap(), gs.Norm1())
    fitted = clone(gs.GraphTransformer(affinity="precomputed", objective=objective)).fit(kernel)
    for estimator in (fitted, clone(pickle.loads(pickle.dumps(fitted))).fit(kernel)):
        np.testing.assert_allclose(estimator.graph_, shrink(kernel, 0.1), atol=1e-3)


def test_estimators_take_a_dict_of_weights(kernel):
    named = gs.GraphTransformer(affinity="precomputed", method="low-rank-plus-sparse")
    found = clone(named.set_params(param={"lambda": np.float64(0.25)})).fit(kernel).result_
    stated = gs.forge(kernel, objective=gs.TraceNorm() + 0.25 * gs.L1Distance())
    assert found.objective == pytest.approx(stated.objective, rel=2e-3)
    for param, message in [({"mu": 1}, "no parameter"), ("lambda=1", "must be a dict")]:
        with pytest.raises(ValueError, match=message):
            named.set_params(param=param).fit(kernel)


def test_a_result_pickled_without_a_gap_opens(noisy):
    state = gs.forge(noisy, [gs.PSD()]).__getstate__()
    del state["relative_gap"]
    old = gs.Result.__new__(gs.Result)
    old.__setstate__(state)
    assert old.relative_gap is None
