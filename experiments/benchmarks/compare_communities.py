"""Compares with Leiden's method: on networks with k given, and on features without k."""

import argparse
import itertools
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import igraph
import leidenalg
import networkx as nx
import numpy as np
import scipy.io
from public_data import OTHER_READERS, READERS, VIEW_READERS, Classes, add_data_option, read_set
from scipy import sparse
from scoring import matched_accuracy, print_row
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import gramsmith as gs

MIXINGS = (0.3, 0.4, 0.5, 0.6)
# Nodes, mean and largest degree, and the least and largest community.
LFR_SHAPES = ((1000, 20, 50, 10, 50), (3000, 15, 150, 40, 400))

Network = tuple[sparse.csr_array, Classes]


def undirected(matrix: Any) -> sparse.csr_array:
    edges = sparse.triu(sparse.csr_array(matrix).maximum(matrix.T), 1).astype(float)
    both = sparse.csr_array(edges + edges.T)
    both.indices, both.indptr = both.indices.astype(np.int32), both.indptr.astype(np.int32)
    return both


def lfr_graph(shape: tuple[int, ...], mixing: float, seed: int) -> Network:
    nodes, degree, most, least, largest = shape
    for attempt in itertools.count(1000 * (seed + 1)):
        try:
            graph = nx.LFR_benchmark_graph(
                nodes, 2.5, 1.5, mixing, degree, None, most, least, largest, seed=attempt
            )
            break
        except nx.ExceededMaxIterations:
            continue
    truth = np.array([min(graph.nodes[node]["community"]) for node in graph])
    return undirected(nx.to_scipy_sparse_array(graph)), truth


def networks(folder: Path, seeds: range) -> Iterator[tuple[str, list[Network]]]:
    ends = np.loadtxt(folder / "email-Eu-core.txt", dtype=int).T
    truth = np.loadtxt(folder / "email-Eu-core-department-labels.txt", dtype=int)[:, 1]
    email = sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (len(truth), len(truth)))
    yield "email-Eu-core", [(undirected(email), truth)] * len(seeds)
    acm = scipy.io.loadmat(folder / "views/ACM.mat")
    yield "ACM", [(undirected(acm["X"].ravel()[1]), acm["y"].ravel())] * len(seeds)
    for shape, mixing in itertools.product(LFR_SHAPES, MIXINGS):
        yield f"LFR {shape[0]}, {mixing}", [lfr_graph(shape, mixing, seed) for seed in seeds]


def leiden(graph: Any, seed: int) -> Classes:
    edges = sparse.triu(graph, 1).tocoo()
    network = igraph.Graph(graph.shape[0], np.c_[edges.row, edges.col].tolist())
    found = leidenalg.find_partition(
        network, leidenalg.ModularityVertexPartition, None, edges.data, -1, seed=seed
    )
    return np.array(found.membership)


def network_scores(graph: Any, truth: Classes, seed: int) -> dict[str, float]:
    k = len(np.unique(truth))
    ours = gs.GraphClustering(k, affinity="precomputed", random_state=seed)
    theirs = SpectralClustering(k, affinity="precomputed", random_state=seed)
    found = {
        "Gramsmith": ours.fit_predict(graph),
        "Not refined": ours.set_params(refine=False).fit_predict(graph),
        "Published cut": ours.set_params(keep_strays=True).fit_predict(graph),
        "scikit-learn": theirs.fit_predict(graph),
        "Leiden": leiden(graph, seed),
    }
    scores = {name: matched_accuracy(truth, clusters) for name, clusters in found.items()}
    for name in ("Gramsmith", "Leiden"):
        scores[f"NMI, {name}"] = normalized_mutual_info_score(truth, found[name])
    return scores


def compare_networks(folder: Path, seeds: range) -> None:
    rows: list[Any] = []
    for name, drawn in networks(folder, seeds):
        runs = [network_scores(*network, seed) for network, seed in zip(drawn, seeds, strict=True)]
        if not rows:
            print_row("Network", *runs[0])
        rows.append(np.mean([list(run.values()) for run in runs], axis=0))
        print_row(name, *(f"{100 * score:.1f}" for score in rows[-1]))
    print_row("Mean", *(f"{100 * score:.1f}" for score in np.mean(rows, axis=0)))


def compare_counts(names: list[str], folder: Path, seeds: range) -> None:
    print_row("Data set", "Classes", "auto", "Leiden", "ARI: auto", "Leiden", "True k")
    rows: list[Any] = []
    for name in names:
        features, truth = read_set(name, folder)
        runs = []
        for seed in seeds:
            auto = gs.GraphClustering("auto", random_state=seed).fit_predict(features)
            given = gs.GraphClustering(truth.max() + 1, normalize="none", random_state=seed)
            given.fit(features)
            found = (auto, leiden(given.graph_, seed), given.labels_)
            runs.append([adjusted_rand_score(truth, clusters) for clusters in found])
        rows.append(np.mean(runs, axis=0))
        counts = (clusters.max() + 1 for clusters in (truth, *found[:2]))
        print_row(name, *counts, *(f"{score:.3f}" for score in rows[-1]))
    print_row("Mean", "", "", "", *(f"{score:.3f}" for score in np.mean(rows, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("networks", "count", "count-others"))
    add_data_option(parser)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.task == "networks":
        compare_networks(arguments.data, range(arguments.seeds))
    else:
        others = [name for name in VIEW_READERS | OTHER_READERS if "Fashion" not in name]
        names = list(READERS) if arguments.task == "count" else others
        compare_counts(names, arguments.data, range(arguments.seeds))


if __name__ == "__main__":
    main()
