# SPDX-License-Identifier: GPL-2.0
"""Samples a known path as a counter of cycles would."""

from perfdata import branch


def sample_each_cycle(recording, path, depth, period=1, late=()):
    """The path is a ring of (a branch's source, the cycles of the run before it).

    late is what a late freeze adds to each stack.
    """
    entries = [branch(source, source + 8, cycles=cycles) for source, cycles in path]
    entries = (entries * (depth // len(path) + 2))[::-1]
    now = 0
    for index, (_, cycles) in enumerate(path):
        newest = (len(path) - index) % len(path)
        for _ in range((now + cycles) // period - now // period):
            recording.sample(*late, *entries[newest:newest + depth - len(late)], period=period)
        now += cycles
