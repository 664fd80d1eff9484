"""Compares jg_annotate's CPU time and peak memory with callgrind_annotate's."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from report import Target, megabytes, print_table

CALLGRIND = [
    "--tool=callgrind",
    "--dump-instr=yes",
    "--collect-jumps=yes",
    "--cache-sim=yes",
    "--branch-sim=yes",
    "--separate-callers=14",
]
PROGRAM = [sys.executable, "-c", "import argparse, decimal, json"]
COPIES = 10


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int


def measure(folder: Path, repeat: int, *command: str | Path) -> Usage:
    """The median by CPU time. GNU time starts the command, as a child of ours would inherit our
    peak memory."""
    runs = []
    for _ in range(repeat):
        timed: list[str | Path] = ["time", "-f", "%U %S %M", "-o", folder / "usage", *command]
        subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
        user, system, kilobytes = (folder / "usage").read_text().split()
        runs.append(Usage(float(user) + float(system), int(kilobytes) * 1024))
    return sorted(runs)[(repeat - 1) // 2]


def write_copies(profile: Path, copies: Path) -> None:
    """Each copy is a part with files and functions of its own, so that nothing is summed away."""
    template = re.sub(rb"(?m)^(\w+=\()(\d+\) ?)", b"\\1\0\\2\1", profile.read_bytes())
    template = template.replace(b")\1", b")")
    with open(copies, "wb") as output:
        for copy in range(COPIES):
            number = b"%d" % (COPIES + copy)
            output.write(template.replace(b"\0", number).replace(b"\1", number))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--valgrind", type=Path, required=True)
    parser.add_argument("--annotate", type=Path, required=True)
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=".") as name:
        folder = Path(name)
        profile, copies = folder / "profile", folder / "copies"
        output = f"--callgrind-out-file={profile}"
        subprocess.run([options.valgrind, "-q", *CALLGRIND, output, *PROGRAM], check=True)
        write_copies(profile, copies)
        size, copies_size = profile.stat().st_size, copies.stat().st_size
        stock_program = options.valgrind.with_name("callgrind_annotate")
        stock = measure(folder, options.repeat, stock_program, profile)
        ours = measure(folder, options.repeat, options.annotate, profile)
        scaled = measure(folder, options.repeat, options.annotate, copies)
    runs = [
        ("callgrind_annotate", size, stock),
        ("jg_annotate", size, ours),
        (f"jg_annotate, {COPIES} copies", copies_size, scaled),
    ]
    print_table(
        "The standard report",
        ["program", "input, MB", "CPU seconds", "peak MB"],
        ([n, megabytes(s), f"{u.seconds:.2f}", megabytes(u.peak_bytes)] for n, s, u in runs),
    )
    targets = [
        Target("input, MB", size / 2**20, 50, is_minimum=True),
        Target("times as fast", stock.seconds / ours.seconds, 20, is_minimum=True),
        Target("times the memory", ours.peak_bytes / stock.peak_bytes, 1),
        Target(f"times the time for {COPIES} copies", scaled.seconds / ours.seconds, 1.3 * COPIES),
    ]
    print_table("Targets", ["case", "measured", "target", ""], (t.row() for t in targets))


if __name__ == "__main__":
    main()
