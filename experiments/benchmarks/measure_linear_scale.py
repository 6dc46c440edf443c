"""Times `cluster`, from a .npy file to the rows, on 20 overlapping groups of points."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from public_data import Classes
from scoring import matched_accuracy, print_row, second_column
from whole_command import run_command

GROUPS = 20
FEATURES = 32


def save_groups(count: int, path: Path) -> tuple[Classes, Classes]:
    """Unit Gaussians. Returns each point's group, and the group whose centre is nearest to it."""
    generator = np.random.default_rng(0)
    centres = 0.8 * generator.standard_normal((GROUPS, FEATURES), np.float32)
    truth = generator.integers(GROUPS, size=count)
    points = centres[truth] + generator.standard_normal((count, FEATURES), np.float32)
    np.save(path, points)
    return truth, np.argmin((centres**2).sum(axis=1) - 2 * points @ centres.T, axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the gramsmith executable")
    parser.add_argument("sizes", type=int, nargs="+", metavar="N", help="numbers of points")
    parser.add_argument("--method", default="nlk-factor")
    options = parser.parse_args()
    columns = ["n", "Seconds", "Relative", "Memory, GiB", "Iterations", "Solve, seconds", "Recall"]
    print_row(*columns, "Accuracy", "Accuracy of the true centres")
    print_row(*["---"] * (len(columns) + 2))
    times = []
    with tempfile.TemporaryDirectory() as folder:
        points, rows, report = (Path(folder, name) for name in ("x.npy", "rows.csv", "report.json"))
        for count in options.sizes:
            truth, nearest = save_groups(count, points)
            flags = ["-k", str(GROUPS), "-o", str(rows), "--report", str(report)]
            flags += ["--method", options.method]
            cost = run_command([options.program, "cluster", points, *flags])
            times.append(cost.seconds)
            outcome = json.loads(report.read_text())
            print_row(
                f"{count:,}",
                f"{cost.seconds:.1f}",
                f"{cost.seconds / times[0]:.1f}",
                f"{cost.gibibytes:.2f}",
                outcome["iterations"],
                f"{outcome['seconds']:.1f}",
                f"{outcome['recall'] or 1:.2f}",
                f"{matched_accuracy(truth, second_column(rows.read_text())):.3f}",
                f"{matched_accuracy(truth, nearest):.3f}",
            )


if __name__ == "__main__":
    main()
