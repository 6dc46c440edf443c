"""What derives from the table of options in experiments/pipeline/settings.hpp."""

import inspect
import re
from pathlib import Path

import pytest

import gramsmith as gs

ROOT = Path(__file__).parents[2]

SHARED = dict.fromkeys(
    re.findall(
        r"\w+",
        """affinity views feature_columns drop id_column n_neighbors dimensions bandwidth
        standardize method constraints objective trace_norm trace_fraction normalize alpha beta
        gamma tolerance max_iterations time_limit callback algorithm storage precision""",
    )
) | {"metric": "euclidean", "missing": "refuse"}
RELEASED = {
    gs.GraphTransformer: {"keep_edges": None, "n_clusters": None, "adapt_alpha": False},
    gs.GraphClassifier: {"learner": None, "spread": None, "class_mass": False},
    gs.GraphClustering: {
        "n_clusters": 8,
        "max_clusters": None,
        "keep_strays": False,
        "adapt_alpha": False,
        "random_state": 0,
    },
}


@pytest.mark.parametrize("estimator", RELEASED)
def test_the_released_parameters_keep_their_defaults(estimator):
    assert (SHARED | RELEASED[estimator]).items() <= estimator().get_params().items()
    parameters = inspect.signature(estimator).parameters.values()
    positional = [one.name for one in parameters if one.kind is not one.KEYWORD_ONLY]
    assert positional == (["n_clusters"] if estimator is gs.GraphClustering else [])
    assert '"smkl-equal-weights"' in estimator.__doc__


def test_every_option_that_a_message_names_is_in_the_table():
    table = (ROOT / "experiments/pipeline/settings.hpp").read_text()
    rows = re.findall(r'\{"([a-z-]+)", &Settings::|\.letter = "(.)"', table)
    named = {
        name
        for path in (ROOT / "experiments").rglob("*.[ch]pp")
        for name in re.findall(r'OptionName\{"([^"]+)"', path.read_text())
    }
    assert "max-clusters" in named
    # `as_study_argument` spells an ablation's own.
    assert named - {"leave-one-out", "sweep-radius"} <= {name or letter for name, letter in rows}
