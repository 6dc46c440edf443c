"""Reads the sets of the accuracy comparisons, most from the folder that `gramsmith fetch` fills."""

import argparse
import gzip
import os
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import sklearn.datasets
from numpy.typing import NDArray

Array = NDArray[np.float64]
Classes = NDArray[np.intp]
Table = tuple[Any, Any]

FACE_HEIGHT, FACE_WIDTH = 112, 92
# Where Debian's package dataset-fashion-mnist puts it.
FASHION_FOLDER = Path("/usr/share/datasets/fashion-mnist")


def read_faces(folder: Path) -> Table:
    """As the means of 4 by 4 blocks."""
    people = np.repeat(np.arange(1, 41), 10)
    with zipfile.ZipFile(folder / "att_faces.zip") as archive:
        files = [archive.read(f"s{person}/{i % 10 + 1}.pgm") for i, person in enumerate(people)]
    pixels = np.array([np.frombuffer(f[-FACE_HEIGHT * FACE_WIDTH :], np.uint8) for f in files])
    blocks = pixels.reshape(len(people), FACE_HEIGHT // 4, 4, FACE_WIDTH // 4, 4)
    return blocks.mean(axis=(2, 4)).reshape(len(people), -1), people


def read_mat(name: str, folder: Path) -> Table:
    variables = scipy.io.loadmat(folder / name)
    features = variables["X"]
    return features.toarray() if scipy.sparse.issparse(features) else features, variables["y"]


def read_text(names: list[str], folder: Path, header: int = 0, first_column: int = 0) -> Table:
    """The class is the last column."""
    lines = [line for name in names for line in (folder / name).read_text().splitlines()]
    cells = np.array([line.replace(",", " ").split() for line in lines[header:] if line.strip()])
    return cells[:, first_column:-1], cells[:, -1]


def read_view(name: str, view: int, folder: Path) -> Table:
    variables = scipy.io.loadmat(folder / name)
    features, classes = variables["X"].ravel()[view], variables["y"]
    return features if len(features) == classes.size else features.T, classes


def read_bundled(name: str, _folder: Path) -> Table:
    features, classes = getattr(sklearn.datasets, f"load_{name}")(return_X_y=True)
    return features, classes


def read_fashion(parts: tuple[str, ...], _folder: Path) -> Table:
    def read(kind: str, header: int) -> Any:
        files = [(FASHION_FOLDER / f"{part}-{kind}-ubyte.gz").read_bytes() for part in parts]
        return np.concatenate([np.frombuffer(gzip.decompress(f)[header:], np.uint8) for f in files])

    return read("images-idx3", 16).reshape(-1, 28 * 28), read("labels-idx1", 8)


READERS: dict[str, Callable[[Path], Table]] = {
    "AT&T": read_faces,
    "BinAlpha": partial(read_mat, "binaryalphadigs_1404n_320d_36c.mat"),
    "Segment": partial(read_text, ["segment.dat"], header=1),
    "Vehicle": partial(read_text, [f"vehicle/xa{part}.dat" for part in "abcdefghi"]),
    "Yale": partial(read_mat, "YALE_165n_1024d_15c.mat"),
    "JAFFE": partial(read_mat, "jaffe_213n_676d_10c.mat"),
    "TR11": partial(read_mat, "tr11_414n_6429d_9c_tfidf_uni.mat"),
    "TR45": partial(read_mat, "tr45_690n_8261d_10c_tfidf_uni.mat"),
    "COIL-20": partial(read_mat, "COIL20_1440n_1024d_20c.mat"),
    "TR41": partial(read_mat, "tr41_878n_7454d_10c_tfidf_uni.mat"),
    "Pendigits": partial(read_text, ["pendigits.tra"]),
    "Yeast": partial(read_text, ["yeast.data"], header=1, first_column=1),
}

# These had no part in choosing the metric and the weights.
HELD_OUT = ("COIL-20", "TR41", "Pendigits", "Yeast")

# Each file, and how many of its views hold features. ACM's others are graphs.
VIEW_FILES = {
    "MSRC-v1": ("MSRC-v1.mat", 5),
    "100Leaves": ("views/100Leaves.mat", 3),
    "ACM": ("views/ACM.mat", 1),
    "BBCSport": ("views/BBCSport.mat", 2),
    "ORL": ("views/ORL_4views.mat", 4),
    "Prokaryotic": ("views/Prokaryotic.mat", 3),
    "Reuters": ("views/Reuters-1200.mat", 5),
    "WebKB": ("views/WebKB.mat", 2),
    "Wikipedia": ("views/Wikipedia-test.mat", 2),
}
VIEW_READERS: dict[str, Callable[[Path], Table]] = {
    f"{name} {view + 1}": partial(read_view, file, view)
    for name, (file, views) in VIEW_FILES.items()
    for view in range(views)
}
OTHER_READERS: dict[str, Callable[[Path], Table]] = {
    "Iris": partial(read_bundled, "iris"),
    "Wine": partial(read_bundled, "wine"),
    "Breast cancer": partial(read_bundled, "breast_cancer"),
    "Digits": partial(read_bundled, "digits"),
    "Fashion-MNIST test": partial(read_fashion, ("t10k",)),
}


def read_set(name: str, folder: Path) -> tuple[Array, Classes]:
    features, classes = (READERS | VIEW_READERS | OTHER_READERS)[name](folder)
    return np.asarray(features, np.float64), np.unique(np.ravel(classes), return_inverse=True)[1]


def data_folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is no folder; download it by: gramsmith fetch")
    return Path(text)


def add_data_option(parser: argparse.ArgumentParser) -> None:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gramsmith"
    parser.add_argument("--data", type=data_folder, default=str(cache))
