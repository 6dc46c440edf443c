"""Times `cluster` on Fashion-MNIST, beside 50 principal components, 15 neighbours and Leiden.

Needs `pip install scanpy igraph`, and Debian's package dataset-fashion-mnist. Both sides start from
one .npy file. Our time is that of the whole process. scanpy's leaves out its import, and it has
already compiled its functions in a small run.
"""

import argparse
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import scanpy
from public_data import Classes, read_fashion
from scoring import matched_accuracy, print_row, second_column
from sklearn.metrics import normalized_mutual_info_score
from whole_command import run_command

# Past this many points scanpy searches approximately, with code that it compiles at first use.
WARM_UP_POINTS = 9000


def by_leiden(path: Path, points: int | None = None) -> Classes:
    data = scanpy.AnnData(np.load(path)[:points].astype(np.float32))
    scanpy.pp.pca(data, n_comps=50, svd_solver="covariance_eigh")
    scanpy.pp.neighbors(data, n_neighbors=15)
    scanpy.tl.leiden(data, flavor="igraph", n_iterations=2, directed=False)
    return np.asarray(data.obs["leiden"].cat.codes, np.intp)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("program", help="the gramsmith executable")
    program = parser.parse_args().program
    warnings.simplefilter("ignore")
    scanpy.settings.n_jobs = -1
    features, truth = read_fashion(("train", "t10k"), Path())

    def show(route: str, seconds: float, clusters: Classes) -> None:
        scores = matched_accuracy(truth, clusters), normalized_mutual_info_score(truth, clusters)
        print_row(route, f"{seconds:.1f}", clusters.max() + 1, *(f"{one:.3f}" for one in scores))

    print_row("Route", "Seconds", "Clusters", "Accuracy", "NMI")
    print_row(*["---"] * 5)
    with tempfile.TemporaryDirectory() as folder:
        images, rows = Path(folder, "images.npy"), Path(folder, "clusters.csv")
        np.save(images, features)
        for flags in (["--method", "nlk-factor"], []):
            cost = run_command([program, "cluster", images, "-k", "10", "-o", rows, *flags])
            show(" ".join(["cluster", *flags]), cost.seconds, second_column(rows.read_text()))
        by_leiden(images, WARM_UP_POINTS)
        start = time.perf_counter()
        clusters = by_leiden(images)
        show("Leiden", time.perf_counter() - start, clusters)


if __name__ == "__main__":
    main()
