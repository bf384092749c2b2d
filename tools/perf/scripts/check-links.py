#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""check-links.py PAGE...: fails if a link leads to no file or heading, or no link to a page."""

import re
import sys
from pathlib import Path
from typing import Iterator

FENCED = re.compile(r"^ *```.*?^ *```", re.M | re.S)
CODE = re.compile(r"`[^`]*`")
LINK = re.compile(r"\]\(([^)#\s]*)(?:#([^)\s]*))?\)")


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """As GitHub makes them of the headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ +(.*?) *$", prose(page), re.M)}


def faults(pages: list[Path]) -> Iterator[str]:
    reached = set()
    for page in pages:
        for path, anchor in LINK.findall(CODE.sub("", prose(page))):
            if re.match(r"\w+:", path):
                continue
            target = page.parent / path if path else page
            if path:
                reached.add(target.resolve())
            if not target.exists():
                yield f"{page}: links to {path}, which does not exist"
            elif anchor and (target.suffix != ".md" or anchor not in anchors(target)):
                yield f"{page}: links to {path}#{anchor}, which is no heading there"
    for page in pages:
        if page.name != "README.md" and page.resolve() not in reached:
            yield f"{page}: no other page links to it"


if __name__ == "__main__":
    sys.exit("\n".join(faults([Path(name) for name in sys.argv[1:]])) or 0)
