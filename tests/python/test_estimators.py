import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import SpectralClustering
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import gramsmith as gs
from gramsmith import _core

pytestmark = pytest.mark.filterwarnings("ignore::gramsmith.GraphWarning")


def expected_failures(estimator):
    if isinstance(estimator, gs.GraphClassifier):
        return {"check_classifiers_classes": "it uses -1 as a class, which here means unlabelled"}
    return {}


@parametrize_with_checks(
    [
        gs.GraphClustering(2),
        gs.GraphClustering(2, missing="fill"),
        gs.GraphClassifier(),
        gs.GraphTransformer(),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


# The first takes correlations, and the second is meant to blur groups.
NOT_FOR_GROUPS = {"nearest-correlation", "fastest-mixing"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("method", sorted(set(_core.method_names()) - NOT_FOR_GROUPS))
def test_any_method_finds_far_groups(blobs, partial, method):
    X, truth = blobs
    clustering = gs.GraphClustering(3, method=method)
    assert adjusted_rand_score(truth, clustering.fit_predict(X, partial)) == 1
    assert adjusted_rand_score(truth, clustering.predict(X + 0.01)) == 1
    found = gs.GraphClassifier(method=method).fit(X, partial).transduction_
    np.testing.assert_array_equal(found, truth)


def test_sets_take_what_they_lack_from_the_estimator(blobs, partial):
    X = blobs[0]
    assert gs.GraphClustering(3, constraints=[gs.Nonnegative(), gs.Trace()]).fit(
        X
    ).graph_.trace() == pytest.approx(3, abs=0.01)
    cut = gs.GraphClassifier(affinity="gaussian", constraints=[gs.LabelZero()]).fit(X, partial)
    known = partial >= 0
    differ = np.outer(known, known) & (partial[:, None] != partial)
    np.testing.assert_array_equal(
        cut.graph_ == 0, differ | (cut.graph_ == 0) & np.eye(45, dtype=bool)
    )


def test_the_number_of_clusters_can_be_counted(blobs):
    assert gs.GraphClustering("auto").fit(blobs[0]).n_clusters_ == 3


def test_text_labels_with_unknown_ones(blobs, partial):
    names = np.array(["pear", "fig", "plum", -1], dtype=object)
    for y in (names[partial], names[partial].astype(str), pd.Series(names[partial])):
        classifier = gs.GraphClassifier().fit(blobs[0], y)
        assert list(classifier.classes_) == ["fig", "pear", "plum"]
        assert list(classifier.transduction_) == list(names[blobs[1]])


def test_points_beyond_every_label(blobs):
    truth = blobs[1]
    graph = sparse.csr_array(truth[:, None] == truth, dtype=float)
    with pytest.warns(gs.GraphWarning):
        fitted = gs.GraphClassifier(affinity="precomputed").fit(
            graph, np.where(truth < 2, truth, -1)
        )
    np.testing.assert_array_equal(fitted.transduction_, np.where(truth < 2, truth, -1))
    with pytest.warns(gs.GraphWarning, match="no label reaches 15 of the new points"):
        shares = fitted.predict_proba(graph)
    np.testing.assert_allclose(shares[truth == 2], 0)


def test_a_stray_node_has_the_cluster_minus_one():
    graph = np.kron(np.eye(2), np.ones((8, 8))) + 0.05
    graph = sparse.block_diag([graph, np.eye(1)]).toarray()
    with pytest.warns(gs.GraphWarning):
        fitted = gs.GraphClustering(2, affinity="precomputed").fit(graph)
    np.testing.assert_array_equal(fitted.labels_, [0] * 8 + [1] * 8 + [-1])
    with pytest.warns(gs.GraphWarning, match="no label reaches 1"):
        np.testing.assert_array_equal(fitted.predict(graph), fitted.labels_)


@pytest.mark.parametrize("make", [lambda **o: gs.GraphClustering(3, **o), gs.GraphTransformer])
def test_a_method_equals_its_sets_and_takes_more(blobs, make):
    sets = [gs.PSD(), gs.TraceNormBall(), gs.Nonnegative()]
    named = make(method="nlk").fit(blobs[0]).graph_
    np.testing.assert_allclose(make(constraints=sets).fit(blobs[0]).graph_, named, atol=1e-12)
    capped = make(method="nlk", constraints=[gs.Box(upper=0.05)]).fit(blobs[0]).graph_
    assert named.max() > capped.max() == 0.05


def test_a_search_over_a_pipeline_with_partial_labels(blobs):
    X, truth = blobs
    grid = [
        {"graphclassifier__learner": ["lgc", "poisson"]},
        {"graphclassifier__constraints": [[gs.Nonnegative(), gs.Bistochastic()]]},
    ]
    search = GridSearchCV(make_pipeline(StandardScaler(), gs.GraphClassifier()), grid, cv=3)
    search.fit(X, np.where(np.arange(45) % 2 == 0, truth, -1))
    assert min(search.cv_results_["mean_test_score"]) > 0.9


@pytest.mark.parametrize(
    ("options", "prepare"),
    [
        ({}, sparse.csr_array),
        ({"views": [slice(0, 3), [3, 4, 5]]}, np.asarray),
        (
            {"views": [list("abc"), list("def")], "method": "smkl"},
            lambda X: pd.DataFrame(X, columns=list("abcdef")),
        ),
        ({"affinity": "precomputed", "method": "nlk"}, lambda X: rbf_kernel(X, gamma=0.05)),
        (
            {"affinity": "precomputed"},
            lambda X: sparse.csr_array(rbf_kernel(X, gamma=0.05).round(1)),
        ),
        ({"metric": "precomputed"}, pairwise_distances),
        (
            {"affinity": "precomputed", "method": "smkl"},
            lambda X: np.dstack([rbf_kernel(X, gamma=gamma) for gamma in (0.02, 0.1)]),
        ),
    ],
)
def test_each_kind_of_input_cross_validates(blobs, options, prepare):
    X, truth = prepare(blobs[0]), blobs[1]
    clustering = gs.GraphClustering(3, **options)
    assert min(cross_val_score(clustering, X, truth, scoring="adjusted_rand_score", cv=3)) == 1
    assert min(cross_val_score(gs.GraphClassifier(**options), X, truth, cv=3)) == 1


def test_a_list_of_views_is_a_split_of_the_columns(blobs):
    X = blobs[0]
    listed = gs.GraphClustering(3).fit([X[:, :2], X[:, 2:]])
    split = gs.GraphClustering(3, views=[slice(2), slice(2, None)]).fit(X)
    assert (listed.graph_ != split.graph_).nnz == 0
    with pytest.raises(ValueError, match=r"have \[3, 3\] columns, but had \[2, 4\]"):
        listed.predict([X[:, :3], X[:, 3:]])


def test_the_transformer_feeds_estimators_of_precomputed_graphs(blobs):
    X, truth = blobs
    thin = gs.GraphTransformer(keep_edges=5, trace_norm=3)
    assert thin.fit_transform(X).nnz <= 45 * 11
    with pytest.warns(UserWarning, match="not fully connected"):
        cut = make_pipeline(thin, SpectralClustering(3, affinity="precomputed", random_state=0))
        assert adjusted_rand_score(truth, cut.fit_predict(X)) == 1
    chain = make_pipeline(gs.GraphTransformer(), gs.GraphClassifier(affinity="precomputed"))
    assert min(cross_val_score(chain, X, truth, cv=3)) == 1


def test_fit_leaves_its_input_alone(kernel):
    lopsided = np.asfortranarray(np.triu(kernel))
    gs.GraphClustering(3, affinity="precomputed", method="nlk").fit(lopsided)
    np.testing.assert_array_equal(lopsided, np.triu(kernel))


def test_a_limit_warns_and_progress_shows(blobs):
    seen = []
    with pytest.warns(ConvergenceWarning):
        fitted = gs.GraphClustering(3, method="smkl", max_iterations=2, callback=seen.append)
        fitted.fit(blobs[0])
    assert len(seen) == fitted.result_.iterations == 2
    assert len(fitted.result_.weights) == len(fitted.result_.kernel_names) == 12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 46}, "46"),
        ({"n_clusters": 0}, "n_clusters= must be a whole number of 1 or more, or auto, but is 0"),
        ({"method": "nkl"}, "method= must be one of nlk, nlk-semi"),
        ({"method": "nlk-semi"}, "method='nlk-semi' needs known labels"),
        ({"method": "bbs", "trace_norm": 2}, "method='bbs' has no radius for trace_norm="),
        ({"method": "nlk", "objective": gs.L1Distance()}, "not both"),
        ({"affinity": "gaussian", "n_neighbors": 3}, "n_neighbors= needs affinity='knn'"),
        ({"affinity": "precomputd"}, "one of precomputed, adaptive"),
        ({"max_clusters": 5}, "max_clusters= needs n_clusters='auto'"),
        ({"affinity": "precomputed"}, "square"),
        ({"views": [[0], [9]]}, r"views: \[9\]"),
        ({"constraints": [gs.Nonnegative(), gs.Trace(-1)]}, "no graph satisfies"),
        ({"method": "nearest-correlation"}, "taken as features"),
    ],
)
def test_bad_parameters_are_named_as_python_spells_them(blobs, options, message):
    with pytest.raises(ValueError, match=message):
        gs.GraphClustering(**options).fit(blobs[0])


def test_a_fit_outlives_changes_to_its_input_and_parameters(blobs):
    X = blobs[0].copy()
    fitted = gs.GraphClustering(3, method="nlk", views=[[0, 1, 2], [3, 4, 5]]).fit(X)
    plain = gs.GraphClustering(3, method="nlk").fit(X)
    X *= -10
    fitted.set_params(views=[[3, 4, 5], [0, 1, 2]])
    for estimator in (fitted, plain):
        np.testing.assert_array_equal(estimator.predict(blobs[0]), estimator.labels_)
    assert fitted.labels_.dtype.type is np.int64


def test_a_failed_fit_leaves_nothing_of_the_last(blobs):
    fitted = gs.GraphClustering(3).fit(blobs[0])
    with pytest.raises(ValueError, match="46"):
        fitted.set_params(n_clusters=46).fit(blobs[0])
    assert not hasattr(fitted, "labels_")


def test_new_points_that_would_be_misread_are_refused(blobs):
    frame = pd.DataFrame(blobs[0], columns=list("abcdef"))
    views = [frame[list("abc")], frame[list("def")]]
    with pytest.raises(ValueError, match="in that order"):
        gs.GraphClustering(3).fit(views).predict(views[::-1])


def test_warnings_name_the_users_classes_and_idle_parameters(blobs):
    with pytest.warns(gs.GraphWarning, match="'7' is the only labelled class"):
        gs.GraphClassifier().fit(blobs[0], np.where(np.arange(45) % 2 == 0, 7, -1))
    with pytest.warns(gs.GraphWarning, match="tolerance= needs a method"):
        gs.GraphClustering(3, tolerance=0.1).fit(blobs[0])
