# SPDX-License-Identifier: GPL-2.0
"""SQLite's speedtest1, from Debian's source, as a workload."""

import subprocess
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
CLANG = ["clang-22", "--target=aarch64-linux-gnu", "-fuse-ld=lld"]
ARGS = ["--memdb", "--size", "10"]
SYSROOT = "/usr/aarch64-linux-gnu"


def sources(work: Path) -> list[str]:
    """Fetches them once. Returns what a compiler needs to be given."""
    tree = work / "sqlite"
    if not tree.exists():
        subprocess.run([SCRIPTS / "debian-source.sh", "sqlite3", tree], check=True)
    if not (tree / "sqlite3.c").exists():
        for step in (["./configure"], ["make", "sqlite3.c"]):
            subprocess.run(step, cwd=tree, check=True, stdout=subprocess.DEVNULL)
    return [f"-I{tree}", str(tree / "sqlite3.c"), str(tree / "test/speedtest1.c"), "-lm"]


def build(work: Path) -> Path:
    """With clang -O2 -g, once."""
    binary = work / "speedtest1"
    if not binary.exists():
        print("Building speedtest1", flush=True)
        subprocess.run([*CLANG, "-O2", "-g", *sources(work), "-o", binary], check=True)
    return binary
