"""Times our CSV reader against `pandas.read_csv` on generated tables. Needs pandas."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

ROWS_IN_BLOCK = 500


def tables() -> dict[str, Callable[[], str]]:
    """Each gives a header and a block of rows."""
    random = np.random.default_rng(0)
    normal = pd.DataFrame(random.normal(size=(ROWS_IN_BLOCK, 200))).add_prefix("x")
    pixels = pd.DataFrame(random.integers(0, 256, (ROWS_IN_BLOCK, 784))).add_prefix("p")
    named = normal.iloc[:, :20].round(4).rename(index=lambda row: f"sample, {row}")
    return {
        "17 digits": lambda: normal.to_csv(index=False),
        "6 decimals": lambda: normal.to_csv(index=False, float_format="%.6f"),
        "whole numbers": lambda: pixels.to_csv(index=False),
        "quoted names": named.to_csv,
    }


def write(path: Path, text: str, megabytes: float) -> None:
    header, block = text.split("\n", 1)
    with path.open("w") as file:
        file.write(header + "\n")
        for _ in range(round(megabytes * 1e6 / len(block))):
            file.write(block)


def time_ours(program: str, path: Path) -> tuple[float, float]:
    """Seconds, and the process's peak memory over the matrix's."""
    output = subprocess.check_output([program, "--benchmark_format=json", path])
    result = json.loads(output)["benchmarks"][0]
    return result["real_time"], result["peak_over_matrix"]


def time_pandas(path: Path) -> float:
    """In a new process, as ours is, but without the time to start it and import pandas."""
    script = (
        "import sys, time, pandas; start = time.perf_counter(); "
        "table = pandas.read_csv(sys.argv[1]); print(time.perf_counter() - start)"
    )
    return float(subprocess.check_output([sys.executable, "-c", script, path]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the gramsmith_read_benchmark executable")
    parser.add_argument("--megabytes", type=float, default=200)
    options = parser.parse_args()

    print(f"pandas {pd.__version__}; the best of seven runs, taken in turns")
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.csv"), Path(folder, "small.csv")
        for name, make in tables().items():
            write(large, make(), options.megabytes)
            write(small, make(), options.megabytes / 10)
            runs = [(time_ours(options.program, large), time_pandas(large)) for _ in range(7)]
            seconds, memory = min(ours for ours, _ in runs)
            theirs = min(pandas for _, pandas in runs)
            tenth, _ = min(time_ours(options.program, small) for _ in runs)
            print(
                f"{name}: {seconds:.2f} s, {theirs / seconds:.2f} times as fast as pandas, "
                f"{memory:.2f} times the matrix's memory, "
                f"{seconds / tenth:.1f} times as long as a tenth of the rows"
            )


if __name__ == "__main__":
    main()
