# SPDX-License-Identifier: GPL-2.0
"""Reads, merges and writes .brbe files by Documentation/format.md alone, to hold perf-brbe to it.

With a file as its argument, it prints what the file holds.
"""

import sys
import zlib
from collections import namedtuple

WORD = 1 << 64
Event = namedtuple("Event", "name pmu filter traits")
Object = namedtuple("Object", "kind build_id anchor inode path")
Group = namedtuple("Group", "event source target flags type priv brbinf_type el starts")


class Aggregate:
    """Dictionaries by identity. A group holds its event and objects themselves, or None."""

    def __init__(self):
        self.facts = {}
        self.events = {}  # facts
        self.objects = {}  # facts
        self.paths = {}
        self.edges = {}  # by (group, from, to, start): [count, weight, cycles, mispredicted]

    def add(self, other, times=1):
        merge_facts(self.facts, other.facts, times)
        for ours, theirs in (self.events, other.events), (self.objects, other.objects):
            for key, facts in theirs.items():
                merge_facts(ours.setdefault(key, {}), facts, times)
        for key, paths in other.paths.items():
            self.paths[key] = sorted({*self.paths.get(key, ()), *paths})[:8]
        for key, sums in other.edges.items():
            self.edges[key] = [a + b * times for a, b in zip(self.edges.get(key, [0] * 4), sums)]
        return self


def merge_facts(facts, more, times):
    for key, value in more.items():
        if key % 4 == 0:
            facts[key] = min(facts.get(key, 0) + value * times, WORD - 1)
        elif key % 4 == 1:
            facts[key] = max(facts.get(key, 0), value)
        else:
            facts[key] = value if facts.get(key, value) == value else type(value)()


class Body:
    def __init__(self, data):
        self.bytes = iter(data)

    def number(self):
        value = shift = 0
        while (byte := next(self.bytes)) & 128:
            value |= (byte & 127) << shift
            shift += 7
        return value | byte << shift

    def offset(self, base):
        n = self.number()
        return (base + (-(n + 1) // 2 if n % 2 else n // 2)) % WORD

    def items(self):
        return range(self.number())

    def string(self):
        return bytes([next(self.bytes) for _ in self.items()])

    def facts(self):
        return {(key := self.number()): self.string() if key % 4 == 3 else self.number()
                for _ in self.items()}


def read(path):
    with open(path, "rb") as file:
        data = file.read()
    assert data[:12] == b"PERFBRBE\1\0\0\0"
    assert zlib.crc32(data[:-4]) == int.from_bytes(data[-4:], "little")
    body, result = Body(data[12:-4]), Aggregate()
    result.facts = body.facts()
    for _ in body.items():
        event = Event(body.string(), body.string(), body.number(), body.number())
        result.events[event] = body.facts()
    for _ in body.items():
        head = body.number(), body.string(), body.string(), body.number()
        paths = [body.string() for _ in body.items()]
        key = Object(*head, b"" if head[1] else paths[0])
        result.paths[key], result.objects[key] = paths, body.facts()
    events, objects = list(result.events), [None, *result.objects]
    for _ in body.items():
        group = Group(events[body.number()], objects[body.number()], objects[body.number()],
                      *[body.number() for _ in range(6)])
        source = 0
        for _ in body.items():
            source += body.number()
            target = body.offset(source)
            start = body.offset(source) if group.starts == 1 else 0
            result.edges[group, source, target, start] = [body.number() for _ in range(4)]
    assert next(body.bytes, None) is None
    return result


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def difference(value, base):
    signed = (value - base + WORD // 2) % WORD - WORD // 2
    return number(2 * signed if signed >= 0 else -2 * signed - 1)


def string(value):
    return number(len(value)) + value


def listed(items):
    items = list(items)
    return number(len(items)) + b"".join(items)


def facts_bytes(facts):
    return listed(number(key) + (string if key % 4 == 3 else number)(value)
                  for key, value in sorted(facts.items()))


def group_bytes(fields, edges):
    def each(before=0):
        for source, target, start, sums in sorted(edges):
            yield (number(source - before) + difference(target, source)
                   + (difference(start, source) if fields[-1] == 1 else b"")
                   + b"".join(map(number, sums)))
            before = source

    return b"".join(map(number, fields)) + listed(each())


def frame(body, version=1):
    data = b"PERFBRBE" + version.to_bytes(4, "little") + body
    return data + zlib.crc32(data).to_bytes(4, "little")


def write(path, aggregate, version=1):
    events, objects = sorted(aggregate.events), sorted(aggregate.objects)
    places, groups = [None, *objects], {}
    for (group, *offsets), sums in aggregate.edges.items():
        fields = (events.index(group.event), *map(places.index, group[1:3]), *group[3:])
        groups.setdefault(fields, []).append((*offsets, sums))
    body = (facts_bytes(aggregate.facts)
            + listed(string(e.name) + string(e.pmu) + number(e.filter) + number(e.traits)
                     + facts_bytes(aggregate.events[e]) for e in events)
            + listed(number(o.kind) + string(o.build_id) + string(o.anchor) + number(o.inode)
                     + listed(map(string, aggregate.paths[o]))
                     + facts_bytes(aggregate.objects[o]) for o in objects)
            + listed(group_bytes(*group) for group in sorted(groups.items())))
    with open(path, "wb") as file:
        file.write(frame(body, version))


def dump(aggregate):
    def name(key):
        return aggregate.paths[key][0].decode() if key else "-"

    print("facts", aggregate.facts)
    for event, facts in aggregate.events.items():
        print("event", *event, facts)
    for key, facts in aggregate.objects.items():
        print("object", key.kind, key.build_id.hex() or "-", key.anchor, key.inode,
              aggregate.paths[key], facts)
    for (group, *offsets), sums in aggregate.edges.items():
        print("edge", group.event.name.decode(), name(group.source), name(group.target),
              *group[3:], *map(hex, offsets), *sums)


if __name__ == "__main__":
    dump(read(sys.argv[1]))
