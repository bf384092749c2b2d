#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""check-layers.py DIR: fails if a C file under DIR includes a header of a higher layer."""

import os
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

# From the bottom up, as in Documentation/architecture.md. A file's is the first that matches it.
LAYERS = [
    r"util/base/",
    r"util/brbe-decoder/",
    r"arch/(x86/|(\w+/)?insn[\w-]*\.[ch])",
    r"util/perfdata/",
    r"util/machine/",
    r"util/symbols/",
    r"util/flow/",
    r"util/fdo/",
    r"util/render/",
    r"arch/",
    r"cmd/",
]
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"([^"]+)"|<((?:util|arch|cmd|tests)/[^>]+)>)')
# Other trees carry copies of its files.
STANDS_ALONE = LAYERS.index("util/brbe-decoder/")


def layer_of(path: str) -> Optional[int]:
    return next((i for i, pattern in enumerate(LAYERS) if re.match(pattern, path)), None)


def faults(root: Path, file: Path) -> Iterator[str]:
    name = str(file.relative_to(root))
    own = layer_of(name)
    if own is None:
        yield f"{name}: is in no layer; add its folder to {Path(__file__).name}"
        return
    for number, line in enumerate(file.read_text().splitlines(), 1):
        match = INCLUDE.match(line)
        if not match:
            continue
        header = match[1] or match[2]
        beside = header.startswith(".") or "/" not in header
        other = layer_of(os.path.normpath(Path(name).parent / header if beside else header))
        if other is None or other > own:
            yield f"{name}:{number}: includes {header}, which is not in a lower layer"
        elif own == STANDS_ALONE != other:
            yield f"{name}:{number}: includes {header}, but the decoder must stand alone"


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    files = sorted(file for top in ("util", "arch", "cmd") for file in (root / top).rglob("*.[ch]"))
    if not files:
        sys.exit(f"{root}: has no sources; name tools/perf")
    sys.exit("\n".join(fault for file in files for fault in faults(root, file)) or 0)


if __name__ == "__main__":
    main()
