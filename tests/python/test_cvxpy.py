"""CVXPY problems: what they are taken to mean, what is refused, and what a solve leaves behind."""

import cvxpy as cp
import numpy as np
import pytest
from check_random_models import Oracles, check
from compare_with_scs import models_of
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning

from gramsmith.cvxpy import UnsupportedError, translate

n = 6
rng = np.random.default_rng(0)
C, X, v = rng.normal(size=(n, n)), rng.normal(size=(n, 3)), rng.uniform(0.5, 2, n)
P = rng.uniform(0.5, 2, (n, n))
W, S = (C + C.T) / 2, (P + P.T) / 2
M = (W > 0).astype(float)
eye, ones = np.eye(n), np.ones(n)
G = cp.Variable((n, n), symmetric=True, name="G")
rows = cp.sum(G, axis=1)
near = cp.sum_squares(G - W)


def minimize(objective, *constraints):
    return cp.Problem(cp.Minimize(objective), list(constraints))


def solved(problem, **options):
    problem.solve(method="gramsmith", **{"tolerance": 1e-6, **options})
    return problem.variables()[0].value


def assert_as_clarabel(problem):
    optimum = problem.solve(solver="CLARABEL")
    best = problem.variables()[0].value
    found = solved(problem)
    assert problem.status == "optimal"
    assert problem.value == pytest.approx(optimum, rel=2e-5, abs=2e-5)
    np.testing.assert_allclose(found, best, atol=2e-3)
    # The model's own objective is the problem's, constants and all.
    model, result = translate(problem), problem.solver_stats.extra_stats["result"]
    assert model.sign * (result.objective + model.constant) == pytest.approx(problem.value)


PUBLISHED = {
    "nlk": "frobenius with psd, trace-norm, nonnegative",
    "sparse-nlk": "frobenius + 0.01 * norm1 with psd, trace-norm, nonnegative, row-sum-bounds",
    "peng-wei": "cost with psd, trace, nonnegative, bistochastic",
    "sdp-1": "cost with psd, nonnegative, unit-diagonal, row-sums",
    "max-cut": "cost with psd, unit-diagonal",
    "sparse-spectral": "0.001 * norm1 + cost with fantope",
    "graphical-lasso": "neg-log-det + 0.1 * norm1 + cost",
    "low-rank-plus-sparse": "nuclear-norm + 0.4 * l1 with nonnegative, box",
    "fastest-mixing": "spectral-norm with nonnegative, support, bistochastic",
    "log-degree": "0.5 * squared-norm + degree-barrier + cost with nonnegative, zero-diagonal",
    "smooth-signal": (
        "0.5 * squared-norm + 0.5 * squared-degrees + cost "
        "with nonnegative, zero-diagonal, total-weight"
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_models_become_built_in_parts(name):
    model = models_of(load_digits().data[:25])[name]
    problem = model.problem(25)
    assert str(translate(problem)) == PUBLISHED[name]
    optimum = problem.solve(solver="SCS", eps=1e-5)
    found = solved(problem, tolerance=None)
    assert problem.status == "optimal"
    assert model.value(found) == pytest.approx(optimum, rel=3e-3)
    assert all(rule.distance(found) < 3e-3 * np.linalg.norm(found) for rule in model.rules)


def in_objective(*spellings):
    return [minimize(near + one) for one in spellings]


def as_constraint(*spellings):
    return [minimize(near, *(one if isinstance(one, list) else [one])) for one in spellings]


SPELLINGS = {
    "frobenius": [
        minimize(near),
        minimize(cp.norm(W - G, "fro") ** 2),
        minimize(cp.sum(cp.square(G.T - W))),
        minimize(cp.sum(cp.sum_squares(G - W, axis=0))),
        minimize(cp.sum_squares(2 * G - 2 * W) / 4),
        minimize(cp.quad_over_lin(cp.vec(G - W, order="F"), 2) * 2),
        minimize(cp.sum(cp.abs(G - W) ** 2)),
        minimize(cp.sum_squares(eye @ G - W)),
        minimize(sum(cp.sum_squares(G[i] - W[i]) for i in range(n))),
        cp.Problem(cp.Maximize(-near)),
    ],
    "frobenius + inner": in_objective(
        cp.trace(C @ G),
        cp.trace(G @ C.T),
        cp.sum(cp.multiply(C, G)),
        cp.vdot(C, G),
        C.ravel() @ cp.vec(G, order="C"),
        cp.trace(C @ (G + eye)) - np.trace(C),
        cp.sum(cp.diag(sparse.csr_array(C) @ G)),
    ),
    "frobenius + 0.5 * norm1": in_objective(
        0.5 * cp.sum(cp.abs(G)),
        cp.norm1(cp.vec(G, order="F")) / 2,
        cp.norm1(G / 2),
        cp.sum(cp.norm(-G, 1, axis=0)) * 0.5,
        cp.norm1(cp.upper_tri(G)) + cp.norm1(cp.diag(G)) / 2,
    ),
    "frobenius + off-diagonal-norm1": in_objective(
        cp.norm1(cp.multiply(1 - eye, G)),
        cp.sum(cp.multiply(1 - eye, cp.abs(G))),
        cp.norm1(G - cp.diag(cp.diag(G))),
        2 * cp.norm1(G[np.triu_indices(n, 1)]),
    ),
    "frobenius + degree-barrier": in_objective(
        -cp.sum(cp.log(rows)), -ones @ cp.log(ones @ G), n * np.log(2) - cp.sum(cp.log(2 * rows))
    ),
    "frobenius with bistochastic": as_constraint(
        rows == 1,
        cp.sum(G, axis=0, keepdims=True) == 1,
        G @ ones == ones,
        ones @ G == 1,
        3 * G @ np.ones((n, 1)) - 3 == 0,
        [rows <= 1, rows >= 1],
        [cp.sum(G[i]) == 1 for i in range(n)],
    ),
    "frobenius with psd": as_constraint(
        G >> 0, -2 * G << 0, G + G.T >> 0, cp.lambda_min(G) >= 0, G + (C - C.T) >> 0
    ),
    "frobenius with fantope": as_constraint(
        [G >> 0, eye - G >> 0, cp.trace(G) == 2],
        [G >> 0, G << eye, cp.sum(cp.diag(G)) == 2],
        [G >> 0, cp.lambda_max(G) <= 1, cp.trace(eye @ G) / 2 == 1],
        [G >> 0, cp.norm(G, 2) <= 1, cp.trace(G) <= 2, cp.trace(G) >= 2],
    ),
    "frobenius with nonnegative, zero-diagonal": as_constraint(
        [G >= 0, cp.diag(G) == 0],
        [-G <= np.zeros((n, n)), cp.multiply(eye, G) == 0],
        [cp.upper_tri(G) >= 0, *(G[i, i] == 0 for i in range(n))],
        [cp.min(G) >= 0, cp.diag(G) <= 0],
    ),
    "frobenius with support": as_constraint(
        cp.multiply(1 - np.maximum(M, eye), G) == 0,
        G[np.maximum(M, eye) == 0] == 0,
        cp.multiply(sparse.csr_array(np.maximum(M, eye)), G) == G,
    ),
    "frobenius with box": as_constraint(
        [G >= -0.5, G <= 0.5], cp.abs(G) <= 0.5, 4 * cp.square(G) <= 1, cp.norm_inf(G) <= 0.5
    ),
    "frobenius with psd, centered": as_constraint([G >> 0, cp.sum(G) == 0], [G >> 0, rows == 0]),
    "frobenius with frobenius-ball": as_constraint(
        cp.norm(G, "fro") <= 2, cp.sum_squares(2 * G) <= 16, cp.norm(G, "fro") ** 2 - 4 <= 0
    ),
}


@pytest.mark.parametrize("parts", SPELLINGS)
def test_spellings_give_the_same_parts_and_answer(parts):
    first, *others = SPELLINGS[parts]
    assert_as_clarabel(first)
    graph, value = G.value, first.value
    for problem in [first, *others]:
        assert str(translate(problem)) == parts, problem
        np.testing.assert_allclose(solved(problem), graph, atol=1e-5)
        assert abs(problem.value) == pytest.approx(abs(value), rel=1e-5, abs=1e-9)


laplacian = cp.diag(rows) - G
TERMS = [
    cp.sum_squares(G - C) + 3,
    cp.sum(cp.multiply(P, cp.square(G - C))),
    cp.sum_squares(G - v),
    cp.sum_squares(cp.multiply(v[:, None], G) + 1),
    v @ cp.sum_squares(G + 1, axis=1),
    cp.sum_squares(cp.diag(G) - v),
    cp.sum_squares(rows - v),
    v @ cp.square(rows),
    cp.sum_squares(laplacian),
    cp.sum_squares(X - G @ X),
    cp.sum_squares(X.T @ G @ X - 1),
    cp.square(cp.trace(G) - 3),
    cp.trace(X.T @ G @ X) + v @ G @ v / 10,
    cp.trace(S @ laplacian),
    cp.norm1(G - C),
    cp.norm1(cp.multiply(M, G - W) + 1),
    cp.sum(cp.multiply(P, cp.abs(G))),
    cp.norm1(G[0, 1] - v),
    cp.norm1(cp.hstack([rows, G[0], ones])),
    cp.norm1(cp.diff(G)),
    cp.sum(cp.pos(G - 0.1)) + cp.sum(cp.neg(rows)),
    cp.sum(cp.huber(2 * G - C, 0.3)),
    cp.sum(cp.multiply(P, cp.huber(G, 0.3))),
    cp.sum(cp.multiply(S * M, cp.huber(G - S, 0.3))),
    -v @ cp.log(rows + 1),
    -cp.sum(cp.log(1 - G)),
    -cp.sum(cp.log1p(cp.diag(G))),
    cp.sum(cp.kl_div(G, S)),
    cp.sum(cp.kl_div(S, G)),
    cp.sum(cp.rel_entr(rows, v)),
    -cp.sum(cp.entr(G)),
    2 * cp.norm(G - C, "fro"),
    cp.norm(rows - 1),
    cp.norm_inf(G),
    cp.max(rows) - cp.min(cp.diag(G)),
    cp.normNuc(-G / 2),
    cp.normNuc(G - C),
    cp.sigma_max(G @ X),
    cp.sigma_max(G - 1 / n),
    cp.lambda_max(2 * G + eye),
    -cp.lambda_min(G),
    cp.lambda_max(laplacian),
    -cp.log_det(3 * G),
    -cp.log_det(eye - G),
    -cp.log_det(G[:3, :3]),
    cp.sum_squares(0 * G + 1),
]


@pytest.mark.parametrize("term", TERMS, ids=range(len(TERMS)))
def test_a_term_means_what_it_does_to_clarabel(term):
    assert_as_clarabel(minimize(near + term))


ALONE = [
    cp.norm1(2 * G - W),
    cp.sum(cp.huber(W - 2 * G, 0.3)),
    cp.sum(cp.kl_div(2 * G, S)),
    cp.sum_squares(cp.multiply(P, G - C)),
]


@pytest.mark.parametrize("term", ALONE, ids=range(len(ALONE)))
def test_a_term_that_takes_the_input(term):
    assert_as_clarabel(minimize(term + cp.sum_squares(G) + cp.trace(G), rows == 1))


CONSTRAINTS = [
    G <= C,
    G >= v - 1,
    cp.multiply(C, G) <= 0.1,
    G <= np.where(M > 0, 0.1, 1e3),
    cp.diag(G) == v,
    cp.diag(G, 1) >= 0.5,
    G[:2, 3:] == 1,
    rows == v,
    rows == 2,
    cp.multiply(v, rows) <= -1,
    rows[:2] >= 3,
    cp.sum(G) >= 5,
    cp.trace(G) <= -4,
    cp.trace(C @ G) <= -1,
    cp.trace(C @ G) == 1,
    G @ v >= 1,
    G[0, 0] + G[1, 1] - 2 * G[0, 1] == 4,
    cp.NonNeg(G[0] - G[1] - 0.1),
    cp.Zero(cp.vstack([rows, cp.diag(G)]) - 1),
    G >> 1,
    G >> -0.5 * eye,
    G << C,
    cp.multiply(P, G) >> 0,
    laplacian >> 0,
    X.T @ G @ X >> np.eye(3),
    cp.bmat([[G, v[:, None]], [v[None, :], np.array([[10.0]])]]) >> 0,
    cp.normNuc(2 * G) <= 3,
    cp.normNuc(G - C) <= 12,
    cp.sigma_max(G - eye) <= 1,
    cp.sigma_max(G - S) <= 1,
    cp.lambda_max(laplacian) <= 1,
    cp.norm1(G) <= 3,
    cp.sum(cp.multiply(P, cp.abs(G - 1))) <= 5,
    cp.norm(G - P, "fro") <= 3,
    cp.sum_squares(rows - 1) <= 0.5,
    cp.abs(rows) <= v / 10,
    cp.max(G @ X) <= 0.2,
]


@pytest.mark.parametrize("constraint", CONSTRAINTS, ids=range(len(CONSTRAINTS)))
def test_a_constraint_means_what_it_does_to_clarabel(constraint):
    assert_as_clarabel(minimize(near, constraint))


def test_the_laplacian_splits_only_at_a_zero_diagonal():
    problem = minimize(near + cp.sum_squares(2 * laplacian), cp.diag(G) == 0)
    assert str(translate(problem)) == "5 * frobenius + 4 * squared-degrees with zero-diagonal"
    assert_as_clarabel(problem)


def test_a_function_keeps_its_domain_at_a_weight_of_zero():
    assert solved(minimize(near - 0 * cp.sum(cp.log(G)))) == pytest.approx(np.maximum(W, 0))
    assert np.linalg.eigvalsh(solved(minimize(near - 0 * cp.log_det(G))))[0] > -1e-9


def test_a_dense_product_needs_no_matrix():
    A = np.random.default_rng(1).normal(size=(60, 50)) / 8
    H = cp.Variable((50, 50), symmetric=True)
    problem = minimize(cp.sum_squares(A @ H - A) + cp.sum_squares(H))
    assert "product" in str(translate(problem))
    best = np.linalg.solve(A.T @ A + np.eye(50), A.T @ A)
    np.testing.assert_allclose(solved(problem), best, atol=1e-5)


@pytest.mark.parametrize(
    ("attributes", "parts"),
    [
        ({"PSD": True}, "psd"),
        ({"NSD": True}, "eigenvalue-bounds"),
        ({"symmetric": True, "nonneg": True}, "nonnegative"),
        ({"symmetric": True, "bounds": [-0.2, S / 10]}, "box, bounds of diagonal, bounds"),
    ],
)
def test_attributes_are_constraints(attributes, parts):
    problem = minimize(cp.sum_squares(cp.Variable((n, n), **attributes) - W))
    assert str(translate(problem)) == f"frobenius with {parts}"
    assert_as_clarabel(problem)


def test_a_plain_variable_is_directed_unless_its_symmetry_is_stated():
    Z = cp.Variable((n, n), name="Z")
    objective = cp.sum_squares(Z - C)
    for symmetry in (Z == Z.T, 2 * (Z.T - Z) == 0, cp.upper_tri(Z) == cp.upper_tri(Z.T)):
        problem = minimize(objective, symmetry, Z >= 0)
        assert str(translate(problem)) == "frobenius with nonnegative"
        assert_as_clarabel(problem)
    for less in (Z >> 0, Z == -Z.T, cp.multiply(M, Z - Z.T) == 0, Z - Z.T == C - C.T):
        assert "directed" in str(translate(minimize(objective, less)))
        assert_as_clarabel(minimize(objective, less))


def test_parameters_take_their_current_values():
    weight, target = cp.Parameter(nonneg=True), cp.Parameter((n, n))
    problem = minimize(cp.sum_squares(G - target) + weight * cp.norm1(G))
    with pytest.raises(cp.error.ParameterError):
        solved(problem)
    for weight.value, target.value in [(0.4, W), (0.0, W), (1.0, S)]:
        best = np.sign(target.value) * np.maximum(np.abs(target.value) - weight.value / 2, 0)
        np.testing.assert_allclose(solved(problem, warm_start=True), best, atol=1e-6)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (minimize(cp.sum(cp.exp(G))), r"exp\(G\): it has no term"),
        (minimize(cp.norm(G, 1)), r"norm1\(G.*its argument is not affine"),
        (minimize(cp.sum(G**4)), "only power"),
        (minimize(cp.pnorm(G, 3)), "only norms"),
        (minimize(cp.trace(G @ G)), "one factor must be constant"),
        (minimize(near - cp.normNuc(G)), r"normNuc\(G\).*not convex"),
        (cp.Problem(cp.Maximize(near)), "not convex"),
        (minimize(cp.lambda_max(G - C)), "not symmetric"),
        (minimize(cp.sum_squares(G - np.full((n, n), 1j))), "complex"),
        (minimize(cp.sum(cp.maximum(G, -np.inf))), "not finite"),
        (minimize(near - cp.sum(cp.minimum(G, np.where(M, 1, np.inf)))), "not finite"),
        (minimize(cp.norm1(G - np.inf)), "not finite"),
        (minimize(near, cp.norm1(G) >= 1), "not convex"),
        (minimize(near, cp.norm1(G) == 1), "not convex"),
        (minimize(near, cp.norm1(G) <= cp.trace(G)), "against one constant"),
        (minimize(near, cp.log_det(G) >= 0), "only in the objective"),
        (minimize(near, cp.SOC(G[0, 0], rows)), "SOC"),
        (minimize(near + cp.Variable(name="t")), "one variable, but the problem has G, t"),
        (minimize(cp.sum(cp.Variable(3))), "square matrix"),
        (minimize(cp.sum(cp.Variable((3, 3), symmetric=True, integer=True))), "integer"),
    ],
)
def test_what_it_cannot_take_is_shown(problem, message):
    with pytest.raises(UnsupportedError, match=message):
        solved(problem)
    assert problem.status is None


@pytest.mark.parametrize(
    "constraints",
    [
        [G >= 1, G[0, 1] <= 0],
        [G == C],
        [G[0, 1] == 1e-6, G[0, 1] == 0, G[2, 2] == 1e8],
        [cp.multiply(eye[0], G @ v) == 1e-6, G[1] @ v + G[2, 3] == 1e8],
        [G >= np.where(eye, -1e20, 1), G[0, 1] <= 0],
        [cp.multiply(M, G) == 1],
        [G >> eye, G << 0],
        [cp.norm1(G) <= -1],
        [G - G >= 1],
        [G >> 0, cp.diag(G) == 1, G[0, 1] >= 2],
    ],
)
def test_infeasible(constraints):
    G.value = W
    problem = cp.Problem(cp.Maximize(-near), constraints)
    assert problem.solve(method="gramsmith") == -np.inf
    assert (problem.status, G.value) == ("infeasible", None)


def test_rounding_is_no_contradiction():
    nearly = W * (1 + 1e-15 * np.triu(np.ones((n, n))))
    np.testing.assert_allclose(solved(minimize(0, G == nearly)), W)
    cancelled = eye + (1e-17 * C)
    np.testing.assert_allclose(solved(minimize(0, G == cancelled)), eye, atol=1e-12)
    np.testing.assert_allclose(solved(minimize(near, G >= 0.1 + 0.2, G <= 0.3)), 0.3)
    np.testing.assert_allclose(solved(minimize(near, 0.1 * G + 0.2 * G == 0.3 * G)), W)


def test_an_infinite_bound_is_none():
    upper = np.where(M > 0, 0.1, np.inf)
    found = solved(minimize(near, G <= upper, rows >= -np.inf, G @ v <= np.inf))
    np.testing.assert_allclose(found, np.minimum(W, upper))


def test_a_logarithm_of_weight_zero_adds_nothing_to_the_value():
    problem = minimize(cp.sum_squares(G + 1) - cp.sum(cp.multiply(eye, cp.log(G))))
    root = (np.sqrt(3) - 1) / 2
    optimum = n * ((root + 1) ** 2 - np.log(root)) + n * (n - 1)
    assert problem.solve(method="gramsmith", tolerance=1e-6) == pytest.approx(optimum, rel=1e-5)
    assert (problem.status, problem.value) == ("optimal", pytest.approx(optimum, rel=1e-5))


def test_unbounded():
    problem = minimize(cp.trace(W @ G), G >> 0)
    assert solved(problem) is None
    assert (problem.status, problem.value) == ("unbounded", -np.inf)


def test_the_evidence_is_in_the_problems_own_terms(capsys):
    problem = cp.Problem(cp.Maximize(cp.trace(C @ G) + 10), [G >> 0, G >= 0, cp.trace(G) == 1])
    optimum = problem.solve(solver="CLARABEL")
    value = problem.solve(method="gramsmith", verbose=True)
    stats = problem.solver_stats
    bound = stats.extra_stats["upper_bound"]
    assert value == problem.value == pytest.approx(np.vdot(C, G.value) + 10)
    assert optimum - 1e-7 <= bound <= optimum * 1.001
    assert stats.extra_stats["relative_gap"] == pytest.approx((bound - value) / max(bound, value))
    assert (stats.solver_name, problem.constraints[0].dual_value) == ("GRAMSMITH", None)
    assert "cost with psd" in capsys.readouterr().out

    with pytest.warns(ConvergenceWarning):
        assert solved(problem, max_iterations=2) is not None
    assert (problem.status, problem.solver_stats.num_iters) == ("user_limit", 2)
    with pytest.raises(TypeError, match="eps"):
        problem.solve(method="gramsmith", eps=1e-4)


def test_one_point():
    g = cp.Variable((1, 1))
    assert solved(minimize(cp.sum_squares(g - 3) + cp.normNuc(g), g >> 0, cp.sum(g) <= 2)) == 2


# The last has a half-space whose bound is far from zero, which must not be taken for an equation.
@pytest.mark.parametrize("seed", [*range(40), 3676])
def test_a_random_model_agrees_with_an_oracle(seed):
    verdict = check(seed, Oracles())
    assert verdict.judged
    assert not verdict.faults, str(verdict)
