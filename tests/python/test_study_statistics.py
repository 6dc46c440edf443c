"""A study's tests and picks, recomputed from its rows with SciPy and pandas."""

import numpy as np
import pytest
from check_significance import across, within
from scipy import stats

import gramsmith as gs

Y = np.arange(60) % 3
X = np.column_stack([Y, np.arange(60)]).astype(float)


def erring(share):
    """It reads the classes off the first feature, and gets about this share wrong."""

    def method(X, told, seed):
        random = np.random.default_rng([seed, int(X[0, 2:].sum()), int(1000 * share)])
        return (X[:, 0].astype(int) + (random.random(len(X)) < share)) % 3

    return method


def data_sets(count):
    return {f"set {i}": (np.column_stack([X, np.full(60, i)]), Y) for i in range(count)}


def holm(p):
    order = np.argsort(p)
    corrected = np.maximum.accumulate(np.asarray(p)[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)[np.argsort(order)]


@pytest.mark.parametrize("count", [9, 100])
def test_ranks_agree_with_scipy(count):
    methods = {str(share): erring(share) for share in (0.05, 0.06, 0.1, 0.3)}
    result = gs.study(data_sets(count), methods, trials=1)
    # The accuracies are whole numbers of points, and tie often.
    right = (
        48 * result.trials.pivot(index="dataset", columns="variant", values="accuracy")
    ).round()
    ranks = right.rank(axis=1, ascending=False).mean()
    found = result.ranks
    exact = stats.PermutationMethod(n_resamples=np.inf)
    p = []
    for row in found.itertuples():
        differences = (right[row.variant] - right[row.other]).to_numpy()
        differences = differences[differences != 0]
        p.append(stats.wilcoxon(differences, method=exact if count < 50 else "approx").pvalue)
    assert len(found) == 6
    np.testing.assert_allclose(found.wilcoxon_p, p, rtol=1e-9)
    np.testing.assert_allclose(found.holm_p, holm(p), rtol=1e-9)
    np.testing.assert_allclose(found.mean_rank, ranks[found.variant])
    np.testing.assert_allclose(found.friedman_p, stats.friedmanchisquare(*right.T.values).pvalue)
    assert list(found.significant) == list(found.holm_p < 0.05)
    assert found.significant.any()


@pytest.mark.parametrize(
    ("options", "overlap"), [({}, 4), ({"vary": gs.Subsample(0.5)}, 1), ({"labels": 0.5}, 1)]
)
def test_the_interval_is_that_of_the_corrected_resampled_t_test(options, overlap):
    result = gs.study((X, Y), {"a": erring(0.1), "b": erring(0.2)}, baseline="b", **options)
    first, second = result.trials.accuracy.to_numpy().reshape(2, -1)
    error = np.std(first - second, ddof=1) * np.sqrt(1 / 20 + overlap)
    mean = np.mean(first - second)
    (effect,) = result.effects.itertuples()
    assert (effect.low, effect.high) == pytest.approx(stats.t.interval(0.95, 19, mean, error))
    assert effect.p == pytest.approx(2 * stats.t.sf(abs(mean) / error, 19))


def test_trials_of_the_same_points_call_nothing_significant():
    methods = {"a": erring(0), "b": erring(0.5)}
    whole = gs.study((X, Y), methods, baseline="b", vary=gs.Subsample(1))
    assert whole.effects.low[0] > 0
    assert np.isnan(whole.effects.p[0])
    assert "↑" not in whole.table("markdown")


def test_the_table_marks_what_is_significant():
    methods = {"best": erring(0), "base": erring(0.3), "like": erring(0.301), "worst": erring(1)}
    table = gs.study(data_sets(9), methods, baseline="base", labels=0.5).table("markdown")
    rows = {line.split("|")[1].strip(): line.split("|")[2:-2] for line in table.split("\n")[5:9]}
    assert [cell.strip() for cell in rows["best"]] == ["**1.000 ± 0.000 ↑**"] * 9 + ["**1.00 ↑**"]
    assert all(cell.endswith("↓ ") for cell in rows["worst"])
    assert not set("↑↓*") & set("".join(rows["like"] + rows["base"]))


@pytest.mark.parametrize("protocol", ["k-means, subsample 0.8", "Nearest label, 80% labelled"])
def test_equal_methods_seldom_differ_on_one_data_set(protocol):
    ours, plain, _ = within(protocol, 60, 0.0)
    assert ours <= 0.07 < 0.3 < plain


def test_equal_methods_seldom_differ_across_data_sets():
    assert across(8, 60, 0.0) <= 0.1 < 0.5 < across(12, 10, 1.0)


@pytest.mark.filterwarnings("ignore::gramsmith.GraphWarning")
def test_a_method_gains_nothing_by_failing():
    def choosy(X, k, seed):
        return X[:, 0] if seed % 2 else None

    result = gs.study(data_sets(2), {"choosy": choosy, "steady": erring(0.1)})
    first, second = result.table("markdown").split("\n")[5:7]
    assert "1.000" in first and "lost" in first and "**" not in first
    assert "**1.00**" in second


def test_a_wide_table_is_split_for_latex():
    table = gs.study(data_sets(12), {"a": erring(0.1)}, trials=1, metrics="ari").table("latex")
    headers = [line for line in table.split("\n") if line.startswith("Variant")]
    assert [header.count("set") for header in headers] == [7, 5]


def test_known_labels_pick_without_the_test_labels():
    def method(X, y, seed, trust):
        """Only with trust 0 is it right where labels were hidden for validation."""
        known = stats.mode(y[y >= 0]).mode
        truth = X[:, 0].astype(int)
        is_validation = (y >= 0).sum() < 30
        return truth if is_validation == (trust == 0) else np.full(len(y), known)

    sweep = gs.Sweep(method, trust=[1, 0], pick=["known-labels", "best"])
    result = gs.study((X, Y), {"m": sweep}, labels=0.5, trials=3)
    means = result.trials.groupby("variant")[["validation", "accuracy"]].mean()
    assert means.validation["m (trust=0)"] == pytest.approx(1)
    assert means.accuracy["m (trust=1)"] == 1
    rows = result.table("markdown").split("\n")[5:7]
    assert "best †" in rows[0] and "1.000" in rows[0]
    assert "known labels" in rows[1] and "0.333" in rows[1]


def test_other_data_sets_pick_without_this_one():
    def method(X, k, seed, suits):
        return X[:, 0] if (X[0, 2] == 0) == (suits == "first") else np.zeros(len(X))

    sweep = gs.Sweep(method, suits=["first", "others"], pick="other-datasets")
    table = gs.study(data_sets(4), {"m": sweep}, trials=2).table("markdown")
    cells = table.split("\n")[5].split("|")[2:6]
    assert [float(cell.strip(" *")[:5]) for cell in cells] == [0.333, 1, 1, 1]
