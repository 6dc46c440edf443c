"""Inputs whose search for neighbours is approximate, or long."""

import json
import os
import signal
import subprocess

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

import gramsmith as gs


@pytest.fixture(scope="module")
def many():
    """Just too many points for the exact search, in two groups."""
    points = np.random.default_rng(0).normal(size=(41_000, 8))
    points[::2] += 4
    return points


def test_the_graph_has_the_neighbours_that_scikit_learn_finds(many):
    graph = sparse.csr_array(gs.GraphTransformer(method="none").fit(many).graph_)
    nearest = NearestNeighbors(n_neighbors=11).fit(many).kneighbors(many[:500])[1][:, 1:]
    assert (graph[np.arange(500).repeat(10), nearest.ravel()] > 0).mean() >= 0.95


@pytest.mark.parametrize(("points", "approximate"), [(41_000, True), (1000, False)])
def test_the_summary_and_the_report_name_an_approximate_search(many, tmp_path, points, approximate):
    np.save(tmp_path / "x.npy", many[:points])
    command = "cluster x.npy -k 2 --method none -o out.csv --report report.json"
    arguments = [os.environ["GRAMSMITH_PROGRAM"], *command.split()]
    summary = subprocess.check_output(arguments, cwd=tmp_path, text=True)
    report = json.loads((tmp_path / "report.json").read_text())
    assert ("neighbours  approximate" in summary) == approximate
    assert report["approximate_neighbors"] == approximate
    assert report["recall"] >= 0.95 if approximate else report["recall"] is None


def test_signals_are_answered_during_a_search():
    # An exact search of these would take most of a minute.
    features = sparse.random_array((39_000, 100), density=0.8, random_state=0)
    answered = []

    def interrupt_at_the_fifth(_signal, frame):
        # Python by itself answers once, when the compiled call has returned.
        answered.append((frame.f_code, frame.f_lasti))
        if frame.f_code.co_name == "_fit" and answered.count(answered[-1]) == 5:
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt_at_the_fifth)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            gs.GraphTransformer(method="none").fit(features)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
