import inspect
import signal
import threading
import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.exceptions import ConvergenceWarning

import gramsmith as gs
from gramsmith import _core

NLK = [gs.PSD(), gs.TraceNormBall(3), gs.Nonnegative()]


def on_spectrum(matrix, change):
    values, vectors = np.linalg.eigh(matrix)
    return vectors * change(values) @ vectors.T


def with_entry(matrix, i, j, value):
    changed = matrix.copy()
    changed[i, j] = changed[j, i] = value
    return changed


def with_row_sums(matrix, sums):
    gap = sums - matrix.sum(axis=1)
    shift = gap / len(gap) - gap.sum() / (2 * len(gap) ** 2)
    return matrix + shift[:, None] + shift


EYE = np.eye(12)
LABELS = ["a", "b"] + [-1] * 10
CLOSED_FORMS = [
    (gs.Nonnegative(), lambda W: W.clip(0)),
    (gs.Box(-0.1, 0.2), lambda W: W.clip(-0.1, 0.2)),
    (gs.Box(upper=0.2), lambda W: W.clip(None, 0.2)),
    (gs.ZeroDiagonal(), lambda W: W * (1 - EYE)),
    (gs.UnitDiagonal(), lambda W: W * (1 - EYE) + EYE),
    (gs.FixedEntries([(1, 4, 7.0)]), lambda W: with_entry(W, 1, 4, 7)),
    (gs.Support(sparse.eye(12)), lambda W: W * EYE),
    (gs.MustLink([(0, 3)], 9), lambda W: with_entry(W, 0, 3, 9)),
    (gs.MustLink([(0, 3, 8)]), lambda W: with_entry(W, 0, 3, 8)),
    (gs.CannotLink([(2, 5)]), lambda W: with_entry(W, 2, 5, 0)),
    (gs.CannotLink([]), lambda W: W),
    (gs.LabelZero(LABELS), lambda W: with_entry(W, 0, 1, 0)),
    (gs.PSD(), lambda W: on_spectrum(W, lambda d: d.clip(0))),
    (gs.Trace(5), lambda W: W + (5 - W.trace()) / 12 * EYE),
    (gs.EigenvalueBounds(-1, 2), lambda W: on_spectrum(W, lambda d: d.clip(-1, 2))),
    (gs.FrobeniusBall(2), lambda W: 2 * W / np.linalg.norm(W)),
    (gs.Rank(1), lambda W: on_spectrum(W, lambda d: d * (abs(d) == abs(d).max()))),
    (gs.Bistochastic(), lambda W: with_row_sums(W, 1)),
    (gs.RowSums(2), lambda W: with_row_sums(W, 2)),
    (gs.RowSums(range(12)), lambda W: with_row_sums(W, np.arange(12))),
    (gs.HalfSpace(EYE, -30), lambda W: W + (-30 - W.trace()) / 12 * EYE),
]


@pytest.mark.filterwarnings("ignore::gramsmith.GraphWarning")
@pytest.mark.parametrize(("given", "expected"), CLOSED_FORMS, ids=lambda x: getattr(x, "name", ""))
def test_one_set_gives_its_closed_form(noisy, given, expected):
    np.testing.assert_allclose(gs.forge(noisy, [given]).graph, expected(noisy), atol=1e-8)


def test_balls_end_on_their_boundaries(noisy):
    half = np.linalg.norm(gs.forge(noisy, [gs.TraceNormBall()]).graph, "nuc")
    assert half == pytest.approx(np.linalg.norm(noisy, "nuc") / 2)
    assert abs(gs.forge(noisy, [gs.L1Ball(4)]).graph).sum() == pytest.approx(4)
    assert gs.forge(noisy, [gs.Fantope(2)]).graph.trace() == pytest.approx(2)


def test_every_item_of_the_catalogue_has_a_class():
    for name, _, class_name, *_ in _core.catalogue():
        assert class_name in gs.__all__
        assert getattr(gs, class_name).name == name
    assert repr(gs.MustLink([], bound=2)) == "MustLink(pairs=[], bound=2)"
    assert str(inspect.signature(gs.Rank)) == "(k: int | None = None) -> None"
    assert gs.Box.__doc__ == "lower ≤ G_ij ≤ upper."


def test_the_result_holds_its_evidence(kernel):
    result = gs.forge(kernel, NLK, tolerance=1e-6)
    assert result.status == "optimal"
    assert result.algorithm == "admm"
    assert not result.graph.flags.writeable
    assert result.objective == pytest.approx(((result.graph - kernel) ** 2).sum())
    assert result.lower_bound == pytest.approx(result.objective, rel=1e-5)
    assert result.factor.shape == (45, result.rank)
    np.testing.assert_allclose(result.factor @ result.factor.T, result.graph, atol=1e-5)
    assert [report.name for report in result.constraints] == ["psd", "trace-norm", "nonnegative"]
    assert gs.forge(kernel, [gs.Box(0, 0.5)]).factor is None


def test_objectives(kernel):
    sinkhorn = kernel
    for _ in range(500):
        sinkhorn = sinkhorn / np.sqrt(np.outer(sinkhorn.sum(axis=1), sinkhorn.sum(axis=1)))
    scaled = gs.forge(kernel, [gs.Bistochastic()], objective=gs.KLDivergence(), tolerance=1e-8)
    np.testing.assert_allclose(scaled.graph, sinkhorn, atol=1e-6)
    top = gs.forge(kernel, [gs.Fantope(3)], objective=gs.Linear(), tolerance=1e-6)
    assert -top.objective == pytest.approx(np.linalg.eigvalsh(kernel)[-3:].sum(), rel=1e-4)
    for objective, value in [
        (gs.L1Distance(), (kernel - 0.5).clip(0).sum()),
        (gs.WeightedFrobenius(np.full((45, 45), 3)), 3 * ((kernel - 0.5).clip(0) ** 2).sum()),
    ]:
        found = gs.forge(kernel, [gs.Box(0, 0.5)], objective=objective, tolerance=1e-6)
        assert found.objective == pytest.approx(value, rel=1e-4)


def with_duplicates(matrix):
    half = sparse.coo_array(matrix / 2)
    return sparse.coo_array((np.tile(half.data, 2), np.tile(half.coords, 2)))


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        sparse.csr_matrix,
        sparse.csc_array,
        with_duplicates,
        lambda W: np.repeat(W, 2, axis=0)[::2],
        lambda W: W[::-1, ::-1].copy()[::-1, ::-1],
        lambda W: W.astype(">f8"),
        lambda W: W.astype(np.float32),
    ],
)
def test_any_form_of_a_matrix_gives_one_graph(kernel, form):
    expected = gs.forge(kernel, NLK, tolerance=1e-7).graph
    np.testing.assert_allclose(
        gs.forge(form(kernel), NLK, tolerance=1e-7).graph, expected, atol=1e-6
    )


def test_input_and_output_are_not_copied_by_numpy():
    matrix = np.random.default_rng(0).normal(size=(400, 400))
    matrix += matrix.T
    before = matrix.copy()
    matrix.flags.writeable = False
    tracemalloc.start()
    graph = gs.forge(matrix, [gs.Nonnegative()]).graph
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrix.nbytes / 10
    np.testing.assert_array_equal(matrix, before)
    np.testing.assert_allclose(graph, before.clip(0))


def test_a_factored_graph_acts_as_its_matrix(kernel):
    result = gs.forge(sparse.csr_array(kernel * (kernel > 0.3)), NLK, storage="factored")
    factored, block = result.factored, np.random.default_rng(0).normal(size=(45, 2))
    np.testing.assert_allclose(factored @ block, result.graph @ block, atol=1e-6)
    np.testing.assert_allclose(factored.diagonal(), result.graph.diagonal(), atol=1e-6)
    assert eigsh(factored, 1)[0][0] == pytest.approx(np.linalg.eigvalsh(result.graph)[-1], 1e-5)
    with pytest.raises(ValueError, match="cannot multiply"):
        factored @ np.ones(3)


@pytest.mark.parametrize(
    ("matrix", "sets", "options", "message"),
    [
        (np.ones((2, 3)), [gs.PSD()], {}, "square"),
        (np.ones((2, 3)), [gs.TraceNormBall()], {}, "square"),
        (np.ones(3), [gs.PSD()], {}, "must be a matrix"),
        (np.ones((0, 0)), [gs.PSD()], {}, "empty"),
        ([[1, np.nan], [0, 1]], [gs.PSD()], {}, "row 1, column 2"),
        ([["a"]], [gs.PSD()], {}, "real numbers"),
        (EYE * 1j, [gs.PSD()], {}, "real numbers"),
        (sparse.csc_array((10_000_001, 10_000_001)), NLK, {}, "limit of 10000000"),
        (sparse.csc_array(([1.0, 1.0], [0, 2], [0, 1, 2]), shape=(2, 2)), NLK, {}, "indices"),
        (EYE, [gs.RowSums(np.ones((3, 4)))], {}, "must be a vector"),
        (EYE, [], {}, "one set or more"),
        (EYE, gs.PSD(), {}, "a list"),
        (EYE, [gs.PSD], {}, r"write PSD\(\)"),
        (EYE, ["psd"], {}, "is not a set"),
        (EYE, [gs.Linear()], {}, "pass it as the objective"),
        (EYE, [gs.PSD()], {"objective": gs.PSD()}, "is not a term"),
        (EYE, [gs.TraceNormBall(-1)], {}, "trace-norm: .*radius"),
        (EYE, [gs.Trace()], {}, r"as in Trace\(3\)"),
        (EYE, [gs.LabelZero()], {}, "needs known labels"),
        (EYE, [gs.LabelZero(np.array([1, "a"] * 6, dtype=object))], {}, "all numbers or all text"),
        (EYE, [gs.CannotLink([(0, 12)])], {}, "12 is not one of the points"),
        (EYE, [gs.CannotLink([(0, -1)])], {}, "-1 is not one of the points"),
        (EYE, [gs.MustLink([(0, 1)])], {}, r"\(i, j, value\)"),
        (EYE, [gs.RowSums([1, 2])], {}, "12"),
        (EYE, [gs.L1Ball([1, 2])], {}, "one number"),
        (EYE, [gs.PSD()], {"tolerance": -1}, "tolerance"),
        (EYE, [gs.PSD()], {"max_iterations": 1.5}, "max_iterations= must be a whole number"),
        (EYE, [gs.PSD()], {"storage": "thin"}, "one of automatic, dense, factored"),
        (EYE, [gs.Nonnegative()], {"storage": "factored"}, "^storage='factored' does not apply"),
    ],
)
def test_bad_input_names_its_cause(matrix, sets, options, message):
    with pytest.raises(ValueError, match=message):
        gs.forge(matrix, sets, **options)


def test_limits_and_repairs_warn(noisy):
    with pytest.warns(ConvergenceWarning, match="iteration-limit") as caught:
        assert gs.forge(noisy, NLK, max_iterations=2).status == "iteration-limit"
    assert caught[0].filename == __file__
    with pytest.warns(gs.GraphWarning, match="not symmetric"):
        gs.forge(noisy + np.triu(noisy), NLK)
    with pytest.warns(gs.GraphWarning, match="no graph satisfies"):
        none = gs.forge(noisy, [gs.PSD(), gs.Box(upper=9), gs.Trace(-1)])
    assert (none.status, none.conflict) == ("infeasible", ["psd", "trace"])


def test_the_callback_sees_each_iteration_and_can_stop_or_raise(noisy):
    seen = []
    result = gs.forge(noisy, NLK, callback=seen.append)
    assert [progress.iteration for progress in seen] == list(range(1, result.iterations + 1))
    with pytest.warns(ConvergenceWarning):
        stopped = gs.forge(noisy, NLK, callback=lambda progress: progress.iteration == 3)
    assert (stopped.status, stopped.iterations) == ("interrupted", 3)
    assert gs.forge(noisy, NLK, callback=lambda progress: 1).status == "optimal"
    with pytest.raises(ZeroDivisionError):
        gs.forge(noisy, NLK, callback=lambda progress: 1 / 0)


def test_a_warm_start_resumes(noisy):
    first = gs.forge(noisy, NLK, tolerance=1e-6)
    assert gs.forge(noisy, NLK, tolerance=1e-6, warm_start=first).iterations < first.iterations / 2


def test_another_thread_runs_during_a_solve_and_ctrl_c_ends_it():
    matrix = np.random.default_rng(0).normal(size=(150, 150))
    solving = threading.Event()

    def press_ctrl_c():
        solving.wait()
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    # A process that was started in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    presser = threading.Thread(target=press_ctrl_c)
    presser.start()
    solving.set()
    with pytest.raises(KeyboardInterrupt):
        # Rounding keeps it from this tolerance, so only Ctrl-C can end it.
        gs.forge(
            matrix + matrix.T,
            [gs.PSD(), gs.Bistochastic(), gs.L1Ball(200)],
            objective=gs.L1Distance(),
            tolerance=1e-300,
            max_iterations=10**9,
        )
    presser.join()
    signal.signal(signal.SIGINT, before)
