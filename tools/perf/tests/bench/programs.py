# SPDX-License-Identifier: GPL-2.0
"""The programs whose profiles are scored."""

import subprocess
from pathlib import Path
from typing import Callable, NamedTuple

import speedtest

HERE = Path(__file__).resolve().parent


class Program(NamedTuple):
    sources: list[str]
    args: list[str]  # for the run that is recorded, and the one that is counted
    check_args: list[str]  # for a run whose result must not change
    result: str  # a pattern for the lines that hold the result
    period: int
    cxx: bool = False


def speedtest1(work: Path) -> Program:
    return Program(["-DSQLITE_THREADSAFE=0", *speedtest.sources(work)], speedtest.ARGS,
                   ["--memdb", "--size", "1", "--verify"], "Verification Hash.*", 10007)


def tinyxml2(work: Path) -> Program:
    tree = work / "tinyxml2"
    if not tree.exists():
        subprocess.run([speedtest.SCRIPTS / "debian-source.sh", "tinyxml2", tree], check=True)
    args = [str(tree / "resources/dream.xml")]
    return Program([f"-I{tree}", str(tree / "tinyxml2.cpp"), str(HERE / "xml-words.cc")],
                   args, args, ".+", 10007, cxx=True)


def calc(_: Path) -> Program:
    return Program([str(HERE.parent / "workloads/calc.c")], [], [], ".+", 10007)


PROGRAMS: dict[str, Callable[[Path], Program]] = {
    "speedtest1": speedtest1, "tinyxml2": tinyxml2, "calc": calc}
