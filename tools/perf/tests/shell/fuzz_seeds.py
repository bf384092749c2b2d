# SPDX-License-Identifier: GPL-2.0
"""Small inputs that together use every part of the formats, for fuzzers and for damage."""

import re
import struct
import subprocess

import perfdata as p
from perfdata import Elf, Recording, branch, record, words

KERNEL_TEXT, MODULE_TEXT, JIT_TEXT = 0xffff800008000000, 0xffff800000a00000, 0x7f0000000000
UNMAPPED = 1 << 46


def add_ranges(r, path, base=0, **options):
    """A sample for each straight run of the binary's code, ended by a taken branch."""
    text = subprocess.check_output(
        ["llvm-objdump", "-d", "-j", ".text", "--no-show-raw-insn", path], text=True)
    start = None
    for at, name, operands in re.findall(r"^ *(\w+): +\t(\S+)(.*)", text, re.M):
        at = base + int(at, 16)
        start = start or at
        if re.fullmatch(r"b|b\..*|bl|bl?r|[ct]bn?z|retq?|j.*|callq?", name):
            target = re.search(r"0x(\w+) <", operands)
            target = base + int(target[1], 16) if target else start
            if target == at:  # A module's call, which waits for its relocation.
                target = UNMAPPED
            r.sample(branch(at, target, cycles=3), branch(UNMAPPED, start), ip=at, **options)
            start = None


def of_binary(path, arch="aarch64"):
    """A recording of the file, under the name 'program'."""
    r = Recording()
    r.arch, r.pipe = arch, True
    if path.endswith(".ko"):
        r.kernel(MODULE_TEXT, "[program]", 0x1000)
        add_ranges(r, path, MODULE_TEXT)
    else:
        r.load(Elf(path), path="/program", build_id=False)
        add_ranges(r, path)
    return r.as_pipe()


def add_trip(r, e, **options):
    """Calls that lead through the kernel, a module and code that a JIT compiler made."""
    r.sample(*reversed([
        branch(e["main"] + 8, e["work"], "CALL", "user", cycles=9),
        branch(e["work"] + 4, KERNEL_TEXT + 0x400, "SYSCALL", "kernel"),
        branch(KERNEL_TEXT + 0x408, MODULE_TEXT, "IND_CALL", "kernel", missed=True),
        branch(MODULE_TEXT + 8, MODULE_TEXT + 0x100, "UNCOND", "kernel"),
        branch(KERNEL_TEXT + 0x800, 0, "ERET"),
        branch(e["work"] + 8, JIT_TEXT, "IND_CALL", "user"),
        branch(JIT_TEXT + 0x48, e["work"] + 12, "RET", "user")]), **options)


def busy(r, e):
    r.comm("program", exec=True)
    r.load(e, path="/program")
    r.kernel(KERNEL_TEXT)
    r.kernel(MODULE_TEXT, "[module]", 0x1000)
    r.mmap("//anon", JIT_TEXT)
    r.fork(2, 1)
    for i, event in enumerate([event for event in r.events if not event.kind] * 2):
        add_trip(r, e, event=event, pid=1 + i % 2)
    r.data.append(record(68, b""))
    r.side(2, words(100, 7), 1, None)
    r.side(13, words(7), 1, None)
    r.side(4, struct.pack("<iiii", 2, 1, 2, 1) + words(0), 2, None)
    return r


def plain(r, e):
    r.caps, r.cpu_id = {"branches": "32"}, "0x00000000410fd4f0"
    r.first()
    add_ranges(busy(r, e), e.path)


def every_field(r, e):
    r.event(fields=(p.IDENTIFIER << 1) - 1, read_format=31,
            branches=p.ANY | p.HW_INDEX | p.COUNTERS)
    r.event(fields=p.USUAL | p.IDENTIFIER | p.READ, read_format=7, branches=p.ANY_CALL)
    busy(r, e)


def call_stacks(r, e):
    r.arch = "x86_64"
    r.event(branches=p.CALL_STACK | p.USER)
    busy(r, e)


def no_branches(r, e):
    r.event(fields=p.IP | p.TID | p.PERIOD)
    r.load(e, path="/program")
    for offset in range(0, 64, 4):
        r.sample(ip=e["work"] + offset)


def tracepoints(r, e):
    r.event(fields=p.USUAL | p.IDENTIFIER)
    point = r.tracepoint("sched:sched_switch", ("char prev_comm[8]", 8, 0), ("long state", 8, 1),
                         ("__data_loc char[] name", 4, 0), ("void * at", 8, 0))
    r.sample(event=point, raw=b"idle\0\0\0\0" + words(-1) + struct.pack("<HH", 36, 3)
             + words(KERNEL_TEXT) + b"sh\0")
    busy(r, e)


def compressed(r, e):
    """zstd's raw blocks, in which a changed byte is a changed record, in both kinds of record."""
    r.first()
    data = b"".join(busy(r, e).data)
    stream = b"\x28\xb5\x2f\xfd\0\x40" + struct.pack("<I", len(data) << 3)[:3] + data
    rest = stream[300:]
    r.data = [record(81, stream[:300]), record(83, words(len(rest)) + rest + bytes(-len(rest) % 8))]


def write_recordings(folder, binary):
    for make in plain, every_field, call_stacks, no_branches, tracepoints, compressed:
        r = Recording()
        make(r, Elf(binary))
        for r.pipe in False, True:
            r.save(f"{folder}/{make.__name__}{'-pipe' * r.pipe}.data")
