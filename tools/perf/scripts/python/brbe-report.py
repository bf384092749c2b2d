# SPDX-License-Identifier: GPL-2.0
"""Sums a recording's branch records inside perf, as 'perf brbe report' does.

Run it as: perf script -s brbe-report.py -- [OPTION...]
"""

import argparse
import json
import struct
import sys
from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any, Callable, Mapping, Union

Value = Union[str, int, None]
Entry = Mapping[str, Any]

# Only a perf with the BRBE patches gives these to a script.
DECODED = ("type", "priv", "brbinf_type", "el")
CONFIG1_OFFSET = struct.calcsize("IIQQQQQII")
EMULATED_MAGIC = b"BRBE-EMU"


def known(name: str) -> Value:
    return None if name in ("", "[unknown]") else name


def symbol(text: str) -> Value:
    return known(text.rpartition("+0x")[0] or text)


def decoded(key: str) -> Callable[[Entry, Entry], Value]:
    return lambda entry, _: entry.get(key)


KEYS: dict[str, Callable[[Entry, Entry], Value]] = {
    "addr_from": lambda entry, _: hex(entry["from"]),
    "addr_to": lambda entry, _: hex(entry["to"]),
    "symbol_from": lambda _, names: symbol(names["from"]),
    "symbol_to": lambda _, names: symbol(names["to"]),
    "dso_from": lambda entry, _: known(entry["from_dsoname"]),
    "dso_to": lambda entry, _: known(entry["to_dsoname"]),
    **{key: decoded(key) for key in DECODED},
}


@dataclass
class Sums:
    count: int = 0
    cycles: int = 0
    mispredicted: int = 0


def shown(value: Value) -> str:
    """Keeps a name from a binary from reaching the terminal as an escape code."""
    text = "-" if value is None else str(value)
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class Report:
    def __init__(self, arguments: list[str]) -> None:
        parser = argparse.ArgumentParser(prog="perf script -s brbe-report.py --")
        parser.add_argument("--sort", default="symbol_from,symbol_to,type", metavar="KEYS",
                            help="fields to group by, from " + ", ".join(KEYS))
        parser.add_argument("--format", choices=("text", "json"), default="text")
        options = parser.parse_args(arguments)
        self.keys: list[str] = options.sort.split(",")
        for key in self.keys:
            if key not in KEYS:
                parser.error(f"--sort has no key '{key}'; choose from {', '.join(KEYS)}")
        self.as_json: bool = options.format == "json"
        self.rows: dict[tuple[Value, ...], Sums] = defaultdict(Sums)
        self.emulated = self.undecoded = False

    def add(self, sample: Entry) -> None:
        self.emulated |= sample["attr"].startswith(EMULATED_MAGIC, CONFIG1_OFFSET)
        for entry, names in zip(sample["brstack"], sample["brstacksym"]):
            if not entry["from"] and not entry["to"]:
                continue  # padding
            self.undecoded |= "type" not in entry
            sums = self.rows[tuple(KEYS[key](entry, names) for key in self.keys)]
            sums.count += 1
            sums.cycles += entry["cycles"]
            sums.mispredicted += entry["mispred"]

    def hottest_first(self) -> list[tuple[tuple[Value, ...], Sums]]:
        return sorted(self.rows.items(), key=lambda row: (-row[1].count, repr(row[0])))

    def write_json(self) -> None:
        for values, sums in self.hottest_first():
            print(json.dumps({**dict(zip(self.keys, values)), **asdict(sums),
                              "emulated": self.emulated}))

    def write_text(self) -> None:
        total = sum(sums.count for sums in self.rows.values())
        table = [["share", "count", "missed", "cycles", *self.keys]] + [
            [f"{sums.count / total:.2%}", str(sums.count), f"{sums.mispredicted / sums.count:.1%}",
             f"{sums.cycles / sums.count:.1f}", *map(shown, values)]
            for values, sums in self.hottest_first()]
        widths = [min(max(map(len, column)), 60) for column in zip(*table)]
        print(f"# {total} branches")
        if self.emulated:
            print("# Emulated: branches are exact; cycles and mispredictions are a model's.")
        for row in table:
            print("  ".join(cell.rjust(width) if i < 4 else cell.ljust(width)
                            for i, (cell, width) in enumerate(zip(row, widths))).rstrip())

    def finish(self) -> None:
        if not self.rows:
            sys.exit("brbe-report: no branch stacks in this recording; record with -j any,u")
        lacking = [key for key in self.keys if key in DECODED and self.undecoded]
        if lacking:
            print(f"brbe-report: this perf does not give scripts a branch's {', '.join(lacking)}, "
                  "so rows are not told apart by that; use a perf with the BRBE patches, "
                  "or 'perf brbe report'", file=sys.stderr)
        try:
            self.write_json() if self.as_json else self.write_text()
            sys.stdout.flush()
        except BrokenPipeError:
            pass


report = Report(sys.argv[1:])


def process_event(sample: Entry) -> None:
    report.add(sample)


def trace_unhandled(_name: str, _context: object, _fields: Entry, sample: Entry) -> None:
    """A tracepoint can carry a branch stack too."""
    report.add(sample)


def trace_end() -> None:
    report.finish()
