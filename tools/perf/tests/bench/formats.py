# SPDX-License-Identifier: GPL-2.0
"""Times each of profile's formats beside its peer."""

import subprocess
from pathlib import Path

import speedtest
from measure import Command, compare, heading, measure, row

PERF2BOLT = "/usr/lib/llvm-22/bin/perf2bolt"


def bench(tool: Path, period: int) -> None:
    """Debian packages no writer of the last three formats, so perf2bolt stands in for theirs."""
    binary, data = Path("speedtest1-mapped").resolve(), "formats.data"
    if not binary.exists():
        subprocess.run([*speedtest.CLANG, "-O2", "-g", "-gdwarf-4", "-fbasic-block-address-map",
                        *speedtest.sources(Path.cwd()), "-o", binary], check=True)
    subprocess.run([tool, "record", "--emulate", "-c", str(period), "-o", data, "--", binary,
                    *speedtest.ARGS], check=True, capture_output=True)
    Path(f"{data}.old").unlink(missing_ok=True)
    peers: list[tuple[str, Command, list[str]]] = [
        ("llvm-profgen", ["llvm-profgen-22", "--perfdata", data, "--binary", binary, "-o", "peer"],
         ["llvm", "llvm-ext"]),
        ("create_gcov", ["create_gcov", f"--profile={data}", f"--binary={binary}", "--gcov=peer",
                         "--gcov_version=2"], ["gcc"]),
        ("perf2bolt", [PERF2BOLT, "-p", data, binary, "-o", "peer"],
         ["bolt", "order", "propeller", "pprof"])]
    heading(f"Profiles of {Path(data).stat().st_size / 1e6:.0f} MB")
    for name, command, forms in peers:
        theirs = measure(command)
        row(name, theirs)
        for form in forms:
            cost = measure([tool, "profile", "-i", data, "--binary", binary, "--format", form,
                            "-o", "ours"])
            row(f"profile --format {form}", cost, f"{theirs.cpu / cost.cpu:.1f}x less CPU")


def bench_large(tool: Path) -> None:
    """Ceph's storage daemon has 620 MB of DWARF. It only prints its version here."""
    root, data = Path("ceph").resolve(), "ceph.data"
    if not root.exists():
        subprocess.run([speedtest.SCRIPTS / "debian-arm64.sh", root, "--depends",
                        "ceph-osd-dbg"], check=True)
    binary = root / "ceph-osd"
    if not binary.exists():
        # llvm-profgen wants the code and its DWARF in one file.
        stripped = root / "usr/bin/ceph-osd"
        notes = subprocess.check_output(["readelf", "-n", stripped], text=True)
        build_id = notes.split("Build ID: ")[1].split()[0]
        debug = root / f"usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
        subprocess.run(["eu-unstrip", stripped, debug, "-o", binary], check=True)
        binary.chmod(0o755)
    subprocess.run([tool, "record", "--emulate", "--sysroot", root, "-c", "503", "-o", data, "--",
                    binary, "--version"], check=True, capture_output=True)
    heading("A profile of ceph-osd")
    compare("llvm-profgen",
            ["llvm-profgen-22", "--perfdata", data, "--binary", binary, "-o", "peer"],
            "profile", [tool, "profile", "-i", data, "--binary", binary, "-o", "ours"])
