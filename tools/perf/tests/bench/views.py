#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Times the graphs and the history beside report, on a recording."""

import argparse
import shlex
import shutil
import tempfile
from pathlib import Path

from measure import heading, measure, row, run_once


def graphs_of_page(tool: Path, data: Path, work: Path) -> Path:
    """Keeps what the page gives to Graphviz, so that its share can be timed alone."""
    graphs, spy = work / "page.dot", work / "dot"
    spy.write_text(f"#!/bin/sh\ntee {shlex.quote(str(graphs))} | "
                   f'{shlex.quote(shutil.which("dot") or "dot")} "$@"\n')
    spy.chmod(0o755)
    run_once(["sh", "-c", 'PATH=$0:$PATH exec "$@"', work, tool, "graph", "-i", data, "-o",
              work / "spied.html"])
    return graphs


def bench_views(tool: Path, data: Path) -> None:
    heading(f"Viewing {data.stat().st_size / 1e6:.0f} MB")
    report = measure([tool, "report", "-i", data])
    row("report", report)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        cost = measure([tool, "graph", "-i", data, "-o", work / "hot.dot"])
        row("graph -o hot.dot", cost, f"{cost.cpu / report.cpu:.1f}x report's CPU time")
        for name, graphs in ("hot.svg", work / "hot.dot"), ("report.html",
                                                            graphs_of_page(tool, data, work)):
            dot = measure(["dot", "-Tsvg", graphs])
            cost = measure([tool, "graph", "-i", data, "-o", work / name])
            row("Graphviz alone", dot)
            row(f"graph -o {name}", cost,
                f"Graphviz + {(cost.cpu - dot.cpu) / report.cpu:.1f}x report's CPU time; "
                f"{(work / name).stat().st_size / 1e6:.2f} MB")
    cost = measure(["sh", "-c", '"$0" history -i "$1" | head', tool, data])
    row("history | head", cost, f"{cost.cpu / report.cpu:.1f}x report's CPU time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("recording", type=Path)
    args = parser.parse_args()
    bench_views(args.tool.resolve(), args.recording)
