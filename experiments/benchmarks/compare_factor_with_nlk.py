"""Solves the benchmark problems with NLK and on a nonnegative factor, and compares the objectives.

    PYTHONPATH=build/python python experiments/benchmarks/compare_factor_with_nlk.py

Needs the data of `gramsmith fetch`. Prints Markdown.
"""

import argparse

import numpy as np
from public_data import add_data_option, read_set
from scipy import sparse
from scoring import print_row

import gramsmith as gs

# The radius is half of the graph's trace norm, or the number of classes.
PROBLEMS = (
    ("AT&T", "half"),
    ("AT&T", "k"),
    ("Vehicle", "k"),
    ("BinAlpha", "half"),
    ("BinAlpha", "k"),
    ("Segment", "half"),
    ("Segment", "k"),
    ("Pendigits", "k"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    add_data_option(parser)
    folder = parser.parse_args().data
    widths = ("NLK's rank", "4k")
    print_row("Problem", "NLK's rank", "Optimum", *(f"Factor of {width}" for width in widths))
    print_row(*["---"] * (3 + len(widths)))
    for name, rule in PROBLEMS:
        features, truth = read_set(name, folder)
        builder = gs.GraphTransformer(method="none", normalize="symmetric")
        graph = sparse.csr_array(builder.fit_transform(features))
        classes = int(truth.max()) + 1
        radius = classes if rule == "k" else np.abs(np.linalg.eigvalsh(graph.toarray())).sum() / 2
        ball = gs.TraceNormBall(radius)
        optimum = gs.forge(graph, [ball, gs.PSD(), gs.Nonnegative()], tolerance=2e-4)
        at_zero = (graph.data**2).sum()
        cells = []
        for width in (optimum.rank, 4 * classes):
            factor = np.asarray(gs.forge(graph, [ball, gs.NonnegativeFactor(width)]).factor)
            # The objective from the returned factor, not from the solver's own sums.
            gain = 2 * (factor * (graph @ factor)).sum() - ((factor.T @ factor) ** 2).sum()
            cells.append(f"{at_zero - gain:.5g} ({gain / (at_zero - optimum.objective):.1%})")
        print_row(f"{name}, {rule}", optimum.rank, f"{optimum.objective:.5g}", *cells)


if __name__ == "__main__":
    main()
