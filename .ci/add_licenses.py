"""Adds the licence texts of what a wheel bundles to that wheel, once it is unpacked.

Usage: add_licenses.py FOLDER. The texts come from the installed Debian and Python packages.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

# Compiled into the module, so auditwheel does not see them.
HEADERS = [
    "/usr/include/armadillo",
    "/usr/include/boost/version.hpp",
    "/usr/include/faiss/Index.h",
    "/usr/include/nlohmann/json.hpp",
]


def installed_files(pattern: str) -> list[tuple[str, Path]]:
    """Each file that matches, after the name of its Debian package."""
    found = subprocess.check_output(["dpkg-query", "--search", pattern], text=True)
    lines = (line.split(": ", 1) for line in found.splitlines())
    return [(package.split(":")[0], Path(path)) for package, path in lines]


def package_of(library: Path) -> str:
    """auditwheel names a copy after its original, with the start of that file's SHA-256."""
    match = re.fullmatch(r"([^.]+)-([0-9a-f]{8})(\..+)", library.name)
    if match is None:
        sys.exit(f"{library.name} is not one of auditwheel's copies")
    stem, digest, suffix = match.groups()
    for package, path in installed_files(f"*/{stem}{suffix}"):
        if hashlib.sha256(path.read_bytes()).hexdigest().startswith(digest):
            return package
    sys.exit(f"{library.name} comes from no Debian package, so its licence is unknown")


def copy_debian_licenses(package: str, licenses: Path) -> None:
    documents = Path("/usr/share/doc", package)
    # Debian keeps the usual licences in one folder, to which a package's file refers.
    text = (documents / "copyright").read_text(encoding="utf-8")
    names = re.findall(r"/usr/share/common-licenses/([\w.+-]*\w)", text)
    common = [Path("/usr/share/common-licenses", name) for name in set(names)]
    (licenses / package).mkdir()
    for path in [documents / "copyright", *documents.glob("NOTICE*"), *common]:
        shutil.copy(path, licenses / package)


def copy_nanobind_licenses(licenses: Path) -> None:
    files = {path.name: path for path in metadata.files("nanobind") or []}
    # The hash map inside nanobind has its licence only at the top of its headers.
    robin_map = files["robin_map.h"].read_text().partition("*/")[0] + "*/\n"
    for name, text in [("nanobind", files["LICENSE"].read_text()), ("robin-map", robin_map)]:
        (licenses / name).mkdir()
        (licenses / name / "LICENSE").write_text(text, encoding="utf-8")


def main(wheel: Path) -> None:
    (licenses,) = wheel.glob("*.dist-info/licenses")
    bundled = {package_of(library) for library in (wheel / "gramsmith.libs").iterdir()}
    compiled_in = {package for header in HEADERS for package, _ in installed_files(header)}
    for package in bundled | compiled_in:
        copy_debian_licenses(package, licenses)
    copy_nanobind_licenses(licenses)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
