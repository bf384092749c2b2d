# SPDX-License-Identifier: GPL-2.0
# For tests that run programs of this machine, and record them with its perf.

need_perf_record()
{
	perf record -q -N -e cpu-clock:u -o probe.data -- true >/dev/null 2>&1 ||
		skip "perf cannot record here"
}

need_namespaces()
{
	unshare --map-root-user --mount --net --pid --fork true 2>/dev/null ||
		skip "this user cannot make namespaces"
}

# await COMMAND...: repeats it until it succeeds, for up to 20 s.
await()
{
	for _ in $(seq 400); do
		"$@" && return
		sleep 0.05
	done
	return 1
}

# Gives each sample in perf.data a branch from its address to itself, which this machine's PMU may
# not. All else stays as perf wrote it. The recording must have no sample fields after the period.
add_branches()
{
	python3 - <<'PY'
import struct
from perfdata import BRANCH_STACK, IDENTIFIER, branch, record, words
with open("perf.data", "rb") as file:
    old = bytearray(file.read())
attr_size, attrs, attrs_size, start, size = struct.unpack_from("<5Q", old, 16)
for at in range(attrs, attrs + attrs_size, attr_size):
    fields, = struct.unpack_from("<Q", old, at + 24)
    struct.pack_into("<Q", old, at + 24, fields | BRANCH_STACK)
data, at = b"", start
while at < start + size:
    kind, misc, length = struct.unpack_from("<IHH", old, at)
    body, at = old[at + 8:at + length], at + length
    if kind == 9:
        ip, = struct.unpack_from("<Q", body, 8 * bool(fields & IDENTIFIER))
        body += words(1) + branch(ip, ip)
    data += record(kind, body, misc)
for entry in range(at, at + 16 * bin(int.from_bytes(old[72:104], "little")).count("1"), 16):
    struct.pack_into("<Q", old, entry, struct.unpack_from("<Q", old, entry)[0] + len(data) - size)
struct.pack_into("<Q", old, 48, len(data))
with open("perf.data", "wb") as file:
    file.write(old[:start] + data + old[at:])
PY
}
