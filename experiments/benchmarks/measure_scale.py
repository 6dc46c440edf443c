"""Times `cluster --method nlk` on generated neighbour graphs with 20 clusters, and plots it.

Needs NumPy and threadpoolctl, and gnuplot for the plot. An iteration's floor is n²·rank operations
at the rate that NumPy's sgemm reaches just before the run.
"""

import argparse
import csv
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from whole_command import run_command

CLUSTERS = 20
DIMENSIONS = 10

PLOT = """
set terminal svg size 640,400 background "white" font "sans-serif,13"
set logscale xy
set xlabel "Points"
set ylabel "Seconds to solve"
set key top left
set grid
plot $runs using 1:2:xtic(1) with linespoints pointtype 7 linewidth 2 title "NLK", \\
     $runs using 1:3 with lines dashtype 2 linewidth 2 title "Growth as n²·rank"
"""


@dataclass
class Run:
    points: int
    rank: int
    iterations: int
    seconds: float
    command_seconds: float
    gibibytes: float
    # An iteration's time over its floor.
    mean_over_floor: float
    worst_over_floor: float
    sgemm_rate: float

    @property
    def work(self) -> int:
        return self.points**2 * self.rank


def sgemm_rate() -> float:
    size = 3000
    matrix = np.ones((size, size), dtype=np.float32)
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        np.matmul(matrix, matrix.copy())
        seconds.append(time.perf_counter() - start)
    return 2 * size**3 / min(seconds)


def save_points(count: int, path: Path) -> None:
    """Unit Gaussians that overlap enough for the graph to be connected."""
    generator = np.random.default_rng(0)
    centres = 1.5 * generator.standard_normal((CLUSTERS, DIMENSIONS))
    noise = generator.standard_normal((count, DIMENSIONS))
    np.save(path, centres[np.arange(count) % CLUSTERS] + noise)


def measure(program: str, count: int, threads: int, folder: Path) -> Run:
    points, report, history = folder / "points.npy", folder / "report.json", folder / "history.csv"
    save_points(count, points)
    rate = sgemm_rate()
    command = [program, "cluster", str(points), "-k", str(CLUSTERS), "--method", "nlk"]
    command += ["--affinity", "knn"]
    command += ["--threads", str(threads), "-o", str(folder / "clusters.csv")]
    command += ["--report", str(report), "--history", str(history)]
    cost = run_command(command)
    outcome = json.loads(report.read_text())
    with history.open(newline="") as stream:
        rows = list(csv.DictReader(stream))
    durations = np.diff([0.0] + [float(row["seconds"]) for row in rows])
    floors = np.array([count**2 * int(row["rank"]) / rate for row in rows])
    return Run(
        points=count,
        rank=outcome["rank"],
        iterations=outcome["iterations"],
        seconds=outcome["seconds"],
        command_seconds=cost.seconds,
        gibibytes=cost.gibibytes,
        mean_over_floor=outcome["seconds"] / floors.sum(),
        # The first iteration finds the basis, and the last makes the check in double precision.
        worst_over_floor=float((durations / floors)[1:-1].max()),
        sgemm_rate=rate,
    )


def row(run: Run, first: Run) -> str:
    growth = (run.seconds / run.work) / (first.seconds / first.work)
    return (
        f"| {run.points:,} | {run.rank} | {run.iterations} | {run.seconds:,.1f} "
        f"| {run.command_seconds:,.1f} | {run.gibibytes:.2f} | {run.mean_over_floor:.2f} "
        f"| {run.worst_over_floor:.2f} | {growth:.2f} | {run.sgemm_rate / 1e9:.0f} |"
    )


def plot(runs: list[Run], path: Path) -> None:
    pace = runs[0].seconds / runs[0].work
    data = "".join(f"{run.points} {run.seconds} {pace * run.work}\n" for run in runs)
    script = f"$runs << END\n{data}END{PLOT}".encode()
    drawn = subprocess.run(["gnuplot"], input=script, stdout=subprocess.PIPE, check=True)
    path.write_bytes(drawn.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the gramsmith executable")
    parser.add_argument("sizes", type=int, nargs="+", metavar="N", help="numbers of points")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="time against n")
    options = parser.parse_args()
    print(
        "| n | Rank | Iterations | Solve, s | Command, s | Peak GiB | Mean iteration over floor "
        "| Slowest over floor | Time per n²·rank, relative | sgemm, GFLOP/s |\n" + "|---" * 10 + "|"
    )
    runs = []
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(options.threads):
        for count in options.sizes:
            runs.append(measure(options.program, count, options.threads, Path(folder)))
            print(row(runs[-1], runs[0]), flush=True)
    if options.plot:
        plot(runs, options.plot)


if __name__ == "__main__":
    main()
