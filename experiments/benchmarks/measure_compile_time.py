"""Compile times of users' programs, in user CPU time, over those of programs that do nothing.

Usage: measure_compile_time.py BUILD [COMPILER [ROUNDS]]. See docs/performance.md.
"""

import resource
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/own_set/own_set.cpp"

NEW_MODEL = """#include <gramsmith/gramsmith.hpp>
using namespace gramsmith;
Result learn(const arma::mat& D, double a, double b) {
  const SymmetricVariable G{D.n_rows};
  return minimize(inner(D, G) - a * sum_log(row_sums(G)) + b * sum_squares(G))
      .subject_to(G >= 0, diag(G) == 0).solve();
}
"""

SOURCES = {
    "a set of one's own": EXAMPLE.read_text("utf-8"),
    "Armadillo alone": "#include <armadillo>\nint main() {}\n",
    "a new model": NEW_MODEL,
    "the umbrella header alone": "#include <gramsmith/gramsmith.hpp>\nint main() {}\n",
}
RATIOS = [("a set of one's own", "Armadillo alone"), ("a new model", "the umbrella header alone")]


def main(build: str, compiler: str = "g++", rounds: str = "5") -> None:
    command = [compiler, "-std=c++20", "-O2", f"-I{build}/include", "-xc++", "-", "-c"]
    command += ["-o", "/dev/null"]

    def seconds(source: str) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run(command, input=source.encode(), check=True)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    # The programs take turns, so that all meet the same load on the machine.
    times = [{name: seconds(text) for name, text in SOURCES.items()} for _ in range(int(rounds))]
    best = {name: min(each[name] for each in times) for name in SOURCES}
    for program, baseline in RATIOS:
        print(
            f"{program}, {best[program]:.2f} s, over {baseline}, {best[baseline]:.2f} s: "
            f"{best[program] / best[baseline]:.2f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
