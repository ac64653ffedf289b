"""Downloads and unpacks the packages of packages.txt, and runs nothing of theirs: packages.py FOLDER"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DOWNLOADERS = {
    "pypi": [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    + ["--python-version=3.13", "--platform=manylinux2014_x86_64"],
    "npm": ["npm", "pack", "--silent", "--ignore-scripts"],
    "debian": ["apt-get", "download", "-qq"],
}


def fetch(registry: str, name: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        subprocess.run([*DOWNLOADERS[registry], name], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        [archive] = Path(scratch).iterdir()
        unpacked = Path(scratch, "unpacked")
        if registry == "debian":
            subprocess.run(["dpkg-deb", "--extract", archive, unpacked], check=True)
        elif registry == "npm":
            shutil.unpack_archive(archive, unpacked, "gztar", filter="data")
        else:
            shutil.unpack_archive(archive, unpacked, "zip")
        unpacked.rename(folder)


def fetch_all(root: Path) -> None:
    """Each package gets a folder under `root`/train or `root`/check."""
    for line in Path(__file__).with_name("packages.txt").read_text().splitlines():
        if not line.startswith("#"):
            use, registry, name = line.split()
            folder = root / use / name.replace("/", "+")
            folder.parent.mkdir(parents=True, exist_ok=True)
            if not folder.exists():
                fetch(registry, name, folder)


if __name__ == "__main__":
    fetch_all(Path(sys.argv[1]))
