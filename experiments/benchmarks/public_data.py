"""Reads the twelve sets of the accuracy comparison from the folder that `gramsmith fetch` fills."""

import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

Array = NDArray[np.float64]
Classes = NDArray[np.intp]
Table = tuple[Any, Any]

FACE_HEIGHT, FACE_WIDTH = 112, 92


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


def read_set(name: str, folder: Path) -> tuple[Array, Classes]:
    features, classes = READERS[name](folder)
    return np.asarray(features, np.float64), np.unique(np.ravel(classes), return_inverse=True)[1]
