"""Prints the measured columns of docs/runtimes.md: make measure-runtimes [RUNTIMES='node java']"""

import sys

from command_harness import profiles_in
from runtime_cases import CASES

RUNS = 5
ONLY_INSTRUCTIONS = [
    f"--{name}=no"
    for name in ("cache-sim", "branch-sim", "dump-instr", "dump-line", "collect-jumps")
]


def spread(counts):
    return f"{(max(counts) - min(counts)) / min(counts):.3%}"


def measure(case):
    profiles = []
    with case.prepared() as folder:
        case.run_natively(folder)  # fills the runtime's caches on disk
        for _ in range(RUNS):
            profiles.append(case.profile(folder, "-q", "--stable", *ONLY_INSTRUCTIONS).profile)
            for path in profiles_in(folder):
                path.unlink()
    totals = [profile.totals["Ir"] for profile in profiles]
    named = jit_spread = "-"
    if case.has_jit:
        named = f"{min(profile.named_share() for profile in profiles):.3%}"
        jit_spread = spread([sum(profile.jit_functions().values()) for profile in profiles])
    return case.name, named, f"{min(totals) / 1e6:,.0f} M", spread(totals), jit_spread


if __name__ == "__main__":
    print("| Runtime | Named | Ir | Spread | Spread in JIT code |")
    for name in sys.argv[1:] or CASES:
        print("|", " | ".join(measure(CASES[name])), "|", flush=True)
