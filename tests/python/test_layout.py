"""The layout of docs/architecture.md."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]

# A folder includes only itself and the folders of earlier layers.
LAYERS = [
    "framework/base",
    "framework/linalg",
    "framework/graphs",
    "framework/maps",
    "framework/model",
    "framework/expressions framework/laws",
    "projections solvers/terms solvers/policies solvers/proximal solvers/spectral",
    "solvers/feasibility",
    "solvers/bounds",
    "solvers/driver",
    "solvers/nonnegative_factor",
    "solvers/admm solvers/directed solvers/factored solvers/log_det"
    " solvers/low_rank solvers/newton",
    "solvers",
    "solvers/alternation solvers/expressions",
    "learners/neighbors",
    "learners/affinities",
    "learners/embedding",
    "learners/classification",
    "learners/fusion",
    "learners/clustering",
    "learners/methods",
    "learners",
    "experiments/metrics",
    "experiments/pipeline",
    "experiments/methods",
    "experiments/trials",
    "experiments/study",
    "experiments/ablation experiments/reports",
    "experiments/files/io",
    "experiments/files/delimited",
    "experiments/files/text experiments/files/binary",
    "experiments/files",
    "experiments/data experiments/mpi experiments/results",
    "experiments/frontend",
    "experiments/study_files",
    "experiments/cli python/bindings",
    "experiments/benchmarks",
]
LAYER_OF = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer.split()}
CATALOGUES = {"projections", "solvers/terms", "learners/methods"}


def sources():
    by_folder = defaultdict(list)
    for top in ["framework", "projections", "solvers", "learners", "experiments", "python"]:
        for path in (ROOT / top).rglob("*.[ch]pp"):
            if not path.is_relative_to(ROOT / "experiments/examples"):
                by_folder[path.parent.relative_to(ROOT).as_posix()].append(path)
    return by_folder


def includes():
    for folder, paths in sources().items():
        for path in paths:
            for header in re.findall(r"#include <gramsmith/(.*)>", path.read_text("utf-8")):
                # gramsmith.hpp lies in learners/, and is installed one level up.
                yield folder, path.name, header.rpartition("/")[0] or "learners"


def test_every_folder_has_a_layer():
    assert set(sources()) == set(LAYER_OF)


def test_a_folder_includes_only_earlier_layers():
    wrong = {
        f"{folder}/{name} includes {other}"
        for folder, name, other in includes()
        if other != folder and LAYER_OF[other] >= LAYER_OF[folder]
    }
    assert not wrong, "\n".join(sorted(wrong))


def test_the_page_names_every_folder():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    assert not [folder for folder in LAYER_OF if f"`{folder}/`" not in page]


def test_no_solver_includes_a_particular_set():
    assert not [
        name
        for folder, name, other in includes()
        if folder.startswith("solvers")
        and folder != "solvers/expressions"
        and other == "projections"
    ]


def test_a_folder_has_at_most_twenty_units():
    units = {folder: len({path.stem for path in paths}) for folder, paths in sources().items()}
    assert not {folder: n for folder, n in units.items() if n > 20 and folder not in CATALOGUES}
