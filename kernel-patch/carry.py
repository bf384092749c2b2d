#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Generates the copies of our sources that the patch series carry into other trees."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

OURS = Path(__file__).resolve().parent.parent / "tools/perf"
DECODER = ["util/brbe-decoder/brbe-decoder.c", "util/brbe-decoder/brbe-decoder.h"]
MODEL = ["util/brbe-decoder/brbe-registers.h", "arch/arm64/model/brbe-model.c",
         "arch/arm64/model/brbe-model.h"]
QEMU_STYLE = """{BasedOnStyle: LLVM, IndentWidth: 4, ColumnLimit: 80, BreakBeforeBraces: Linux,
    InsertBraces: true, SortIncludes: false, AllowShortFunctionsOnASingleLine: None,
    AllowShortEnumsOnASingleLine: false, Cpp11BracedListStyle: false}"""


def copy_of(source: str) -> str:
    """The file with a notice, and with its includes pointing at its own folder."""
    licence, text = (OURS / source).read_text().split("\n", 1)
    text = re.sub(r'#include "\S+/', '#include "', text)
    notice = f"/* Generated from perf-brbe's {Path(source).name}: edit that file. */"
    return f"{licence}\n{notice}\n{text}"


def in_qemu_style(source: str) -> str:
    # QEMU takes only the licence's full name.
    text = re.sub(r"^.*GPL-2.0.*", "/* SPDX-License-Identifier: GPL-2.0-only */", copy_of(source))
    text = re.sub(r"#include <.*>\n", "", text)
    if source.endswith(".c"):
        text = text.replace('#include "', '#include "qemu/osdep.h"\n#include "', 1)
    # QEMU wants the markers of a long comment on lines of their own.
    text = re.sub(r"^(\t*)/\* (.*) \*/$", widen_comment, text, flags=re.MULTILINE)
    return subprocess.run(["clang-format-22", f"--style={QEMU_STYLE}", "--assume-filename=x.c"],
                          input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


def widen_comment(match: re.Match[str]) -> str:
    if len(match[0].expandtabs(4)) <= 80:
        return match[0]
    return f"{match[1]}/*\n{match[1]} * {match[2]}\n{match[1]} */"


def carried(name: str) -> dict[str, str]:
    if name != "qemu":
        return {f"tools/perf/{source}": copy_of(source) for source in DECODER}
    return {f"target/arm/brbe/{Path(source).name}": in_qemu_style(source)
            for source in DECODER + MODEL}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say what is out of date")
    parser.add_argument("name", choices=["linux", "mainline", "qemu"])
    parser.add_argument("tree", type=Path)
    args = parser.parse_args()
    status = 0
    for relative, text in carried(args.name).items():
        path = args.tree / relative
        if path.exists() and path.read_text() == text:
            continue
        if args.check:
            print(f"{relative} is out of date: run 'make refresh-{args.name}'", file=sys.stderr)
            status = 1
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    return status


if __name__ == "__main__":
    sys.exit(main())
