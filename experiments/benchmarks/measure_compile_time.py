"""Compile time of a program with a set of its own, over that of an empty Armadillo program.

Usage: measure_compile_time.py BUILD [COMPILER]. See docs/performance.md.
"""

import subprocess
import sys
import timeit
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/own_set/own_set.cpp"


def main(build: str, compiler: str = "g++") -> None:
    command = [compiler, "-std=c++20", "-O2", f"-I{build}/include", "-xc++", "-", "-c"]
    command += ["-o", "/dev/null"]

    def seconds(source: str) -> float:
        return timeit.timeit(
            lambda: subprocess.run(command, input=source.encode(), check=True), number=1
        )

    sources = [EXAMPLE.read_text("utf-8"), "#include <armadillo>\nint main() {}\n"]
    own, empty = map(min, zip(*([seconds(s) for s in sources] for _ in range(5)), strict=True))
    print(f"{own:.2f} s over {empty:.2f} s: {own / empty:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
