import numpy as np
import pytest

import gramsmith as gs


class Cap:
    def bounds(self, i, j):
        return None, 0.05


class Contraction:
    name = "contraction"
    implies_psd = True

    def project_spectrum(self, eigenvalues):
        return eigenvalues.clip(0, 0.5)


class Degrees:
    def row_sum(self, i):
        return i / 10


class InPlace:
    def project(self, matrix):
        return np.maximum(matrix, 0, out=matrix)


class Rescaled:
    def project_spectrum(self, eigenvalues):
        return eigenvalues / max(1, abs(eigenvalues).sum())


def own(**members):
    return type("Own", (), members)()


@pytest.mark.parametrize(
    ("written", "built_in", "beside"),
    [
        (Cap(), gs.Box(upper=0.05), gs.PSD()),
        (Contraction(), gs.EigenvalueBounds(0, 0.5), gs.Nonnegative()),
        (Degrees(), gs.RowSums(np.arange(12) / 10), gs.Nonnegative()),
        (InPlace(), gs.Nonnegative(), gs.PSD()),
    ],
)
def test_a_set_of_each_kind_acts_as_its_built_in_twin(noisy, written, built_in, beside):
    found, expected = (gs.forge(noisy, [s, beside], tolerance=1e-7) for s in (written, built_in))
    np.testing.assert_allclose(found.graph, expected.graph, atol=1e-5)
    assert gs.check_laws(written, 6)
    assert gs.check_laws(built_in, 12)


def test_bounds_hold_in_both_directions(noisy):
    band = own(bounds=lambda self, i, j: (np.where(i > j + 2, 0, -9), np.where(i > j + 2, 0, 9)))
    expected = np.triu(np.tril(noisy, 2), -2)
    np.testing.assert_allclose(gs.forge(noisy, [band]).graph, expected)


def test_own_sets_work_in_factored_storage(kernel):
    sets = [
        Contraction(),
        gs.Trace(1),
        own(bounds=lambda self, i, j: (0, np.where(i == j, 0.025, 1))),
    ]
    factored, dense = (gs.forge(kernel, sets, storage=form) for form in ("factored", "dense"))
    assert factored.factored is not None
    assert np.linalg.norm(factored.graph - dense.graph) < 5e-3 * np.linalg.norm(dense.graph)


def test_traits_reach_the_solver(noisy):
    result = gs.forge(noisy, [Contraction()])
    assert result.constraints[0].name == "contraction"
    assert result.factor is not None
    with pytest.warns(gs.GraphWarning, match="not convex"):
        signs = gs.forge(noisy, [own(project=lambda self, X: np.sign(X), convex=False)])
    assert signs.status == "stationary"


def test_the_laws_find_a_wrong_projection():
    report = gs.check_laws(Rescaled(), 3)
    failure = report.failures[0]
    assert not report
    assert str(report).startswith("Rescaled breaks the law of the nearest point")
    x, y, project = failure.x.ravel(), failure.y.ravel(), Rescaled().project_spectrum
    assert np.linalg.norm(x - project(y)) < np.linalg.norm(x - project(x))


def test_the_laws_cover_objectives_and_report_exceptions():
    assert "the minimiser" in gs.check_laws(gs.KLDivergence(), 4).checked
    assert "division by zero" in str(gs.check_laws(own(project=lambda self, X: 1 / 0), 3))


def test_ctrl_c_is_no_broken_law():
    def interrupted(self, matrix):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gs.check_laws(own(project=interrupted), 3)


@pytest.mark.parametrize(
    ("members", "error", "message"),
    [
        ({"projct": lambda self, X: X}, ValueError, "exactly one of the methods"),
        ({"project": lambda self, X: X, "row_sum": lambda self, i: 1}, ValueError, "exactly one"),
        ({"project": lambda self, X: X[0]}, ValueError, r"Own.project has the shape \(12,\)"),
        ({"project_spectrum": lambda self, d: d * np.nan}, ValueError, "not finite"),
        ({"project": lambda self, X: None}, ValueError, "return the new array"),
        ({"bounds": lambda self, i, j: 0}, ValueError, "a pair"),
        ({"row_sum": lambda self, i: [1, 2]}, ValueError, "has the shape"),
        ({"project": lambda self, X: {}["mine"]}, KeyError, "mine"),
    ],
)
def test_a_faulty_set_is_named(noisy, members, error, message):
    with pytest.raises(error, match=message):
        gs.forge(noisy, [own(**members), gs.Nonnegative()])
