"""What the accuracy comparisons share. Their scores are computed here, not by Gramsmith."""

import numpy as np
from public_data import Classes
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

UNKNOWN = -1


def matched_accuracy(truth: Classes, clusters: Classes) -> float:
    counts = contingency_matrix(truth, clusters)
    return float(counts[linear_sum_assignment(-counts)].sum() / len(truth))


def split(truth: Classes, amount: float, seed: int) -> Classes:
    """Labels that share of each class or, from 1 up, that many points of it."""
    generator = np.random.default_rng(seed)
    known = np.full_like(truth, UNKNOWN)
    for label in np.unique(truth):
        members = generator.permutation(np.flatnonzero(truth == label))
        known[members[: max(1, round(amount if amount >= 1 else amount * len(members)))]] = label
    return known


def second_column(table: str) -> Classes:
    """Of the rows that `cluster` and `classify` write."""
    return np.array([int(row.split(",")[1] or UNKNOWN) for row in table.split()[1:]])


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
