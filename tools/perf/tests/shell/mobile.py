# SPDX-License-Identifier: GPL-2.0
"""Adds simpleperf's and hiperf's symbol tables to a recording of perfdata.py.

A file is (kind, path, an address in its code, that place's offset, symbols), and a symbol is
(address, size, name).
"""

from perfdata import pack, padded

KERNEL_FILE, MODULE_FILE, ELF_FILE = range(3)


def sized(data):
    return pack("I", len(data)) + data


def simpleperf_files(recording, files):
    recording.sections[128] = b"".join(
        sized(padded(path, 1) + pack("IQI", kind, vaddr, len(symbols))
              + b"".join(pack("QI", at, size) + padded(name, 1) for at, size, name in symbols)
              + pack("Q", offset) * (kind != KERNEL_FILE))
        for kind, path, vaddr, offset, symbols in files)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """A protocol buffer of (number, value) pairs."""
    return b"".join(varint(number << 3) + varint(value) if isinstance(value, int) else
                    varint(number << 3 | 2) + varint(len(value)) + value
                    for number, value in fields if value != 0)


def simpleperf_files2(recording, files):
    recording.sections[132] = b"".join(
        sized(message((1, path.encode()), (2, kind), (3, vaddr),
                      *((4, message((1, at), (2, size), (3, name.encode())))
                        for at, size, name in symbols),
                      (6 if kind == ELF_FILE else 7, message((1, offset)))))
        for kind, path, vaddr, offset, symbols in files)


def hiperf_files(recording, files):
    recording.sections[192] = pack("I", len(files)) + b"".join(
        sized(padded(path, 1)) + pack("IQQ", kind, vaddr, offset) + sized(b"\0")
        + pack("I", len(symbols))
        + b"".join(pack("QI", at, size) + sized(padded(name, 1)) for at, size, name in symbols)
        for kind, path, vaddr, offset, symbols in files)
