"""Scores clustering with a known pair for every five points, on the twelve public sets."""

import argparse
import warnings
from typing import Any

import numpy as np
from public_data import READERS, Array, Classes, add_data_option, read_set
from scoring import matched_accuracy, print_row

import gramsmith as gs


def draw_pairs(truth: Classes, seed: int, wrong: float = 0.0) -> list[tuple[int, int, bool]]:
    """n/10 of each kind, uniformly among the pairs of that kind. A share is then turned over."""
    generator = np.random.default_rng(seed)
    count = len(truth) // 10
    one, other = generator.integers(len(truth), size=(2, 50 * len(truth)))
    same = truth[one] == truth[other]
    kept = np.r_[np.flatnonzero(same & (one != other))[:count], np.flatnonzero(~same)[:count]]
    said = same[kept]
    said[generator.permutation(len(kept))[: round(wrong * len(kept))]] ^= True
    return list(zip(one[kept].tolist(), other[kept].tolist(), said.tolist(), strict=True))


def variants(features: Array, truth: Classes, seed: int) -> dict[str, Classes]:
    def clusters(pairs: Any, data: Any = features, **options: Any) -> Any:
        model = gs.GraphClustering(truth.max() + 1, random_state=seed, **options)
        return model.fit_predict(data, pairs=pairs)

    pairs = draw_pairs(truth, seed)
    graph = gs.GraphClustering(1, normalize="none").fit(features).graph_
    return {
        "No pairs": clusters(None),
        "Edges": clusters(pairs, graph, affinity="precomputed", refine=False),
        "And the metric": clusters(pairs, refine=False),
        "And the refinement": clusters(pairs),
        "A tenth wrong": clusters(draw_pairs(truth, seed, 0.1)),
        "Only the same": clusters([pair for pair in pairs if pair[2]]),
        "Only the different": clusters([pair for pair in pairs if not pair[2]]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--seeds", type=int, nargs=2, default=(100, 105), metavar=("FIRST", "END"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    rows: list[Any] = []
    for name in READERS:
        features, truth = read_set(name, arguments.data)
        scores: dict[str, list[float]] = {}
        for seed in range(*arguments.seeds):
            for variant, clusters in variants(features, truth, seed).items():
                scores.setdefault(variant, []).append(matched_accuracy(truth, clusters))
        if not rows:
            print_row("Data set", *scores)
        rows.append([np.mean(own) for own in scores.values()])
        print_row(name, *(f"{100 * score:.1f}" for score in rows[-1]))
    print_row("Mean", *(f"{100 * score:.1f}" for score in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
