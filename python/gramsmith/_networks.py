"""NetworkX graphs, read as edge lists are."""

import operator
import sys
from collections.abc import Hashable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def is_network(X: Any) -> bool:
    """Whoever has a graph has imported NetworkX already."""
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(X, networkx.Graph)


def nodes_of(graph: Any) -> NDArray[Any]:
    """One object for each, although nodes may be tuples."""
    return np.fromiter(graph, dtype=object, count=len(graph))


def adjacency(
    graph: Any,
    columns: Sequence[Hashable],
    *,
    distances: bool,
    rows: Sequence[Hashable] | None = None,
) -> sparse.csr_array:
    """The edges from each node, or each of `rows`, to `columns`. A weight of zero stays stored."""
    combine = min if distances else operator.add
    weights: dict[tuple[Hashable, Hashable], float] = {}
    for source, target, weight in graph.edges(data="weight", default=None if distances else 1):
        if not isinstance(weight, Real) or not np.isfinite(float(weight)):
            raise ValueError(
                f"the edge from {source!r} to {target!r} needs a finite number as its 'weight', "
                f"but has {weight!r}"
            )
        pair = (source, target)
        weights[pair] = combine(weights[pair], float(weight)) if pair in weights else float(weight)
    both_ways = {}
    for (source, target), weight in weights.items():
        mean = (weight + weights.get((target, source), weight)) / 2
        both_ways[source, target] = both_ways[target, source] = mean
    row_of = {node: place for place, node in enumerate(graph if rows is None else rows)}
    column_of = {node: place for place, node in enumerate(columns)}
    entries = [
        (row_of[source], column_of[target], weight)
        for (source, target), weight in both_ways.items()
        if target in column_of
    ]
    table = np.array(entries, dtype=float).reshape(-1, 3)
    places = table[:, :2].T.astype(np.int64)
    return sparse.csr_array((table[:, 2], tuple(places)), (len(row_of), len(column_of)))
