"""Times pairs of kernels that differ in one thing, and asks each model which is the faster.
No figure of a model may be fitted to these pairs. Run it as: make bench-fidelity"""

import argparse
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from report import print_table

KB, MB, RANDOM = 1 << 10, 1 << 20, 1 << 20
MODELS = {"host": ["--cpu=host"], "classic": ["--cpu=classic", "--estimate-cycles=yes"]}
ROUNDS, PASSES = 5, 3
CLEAR_DIFFERENCE = 1.1

Kernel = tuple[str, int, int]  # see the files of kernels/ for what the numbers mean
Costs = Mapping[Kernel, float]


@dataclass(frozen=True)
class Pair:
    title: str
    first: Kernel
    second: Kernel

    def ratio(self, costs: Costs) -> float:
        return costs[self.second] / costs[self.first]


PAIRS = [
    Pair("layout: list of 16 KB, 128 KB", ("chase", 256, 64), ("chase", 2048, 64)),
    Pair("layout: list of 128 KB, 4 MB", ("chase", 2048, 64), ("chase", 65536, 64)),
    Pair("layout: list of 4 MB, 64 MB", ("chase", 65536, 64), ("chase", MB, 64)),
    Pair("layout: list in order, shuffled", ("chase-in-order", 65536, 64), ("chase", 65536, 64)),
    Pair("layout: nodes of 16, 64 bytes", ("chase", 1024, 16), ("chase", 1024, 64)),
    Pair("layout: table of 256 KB, 4 MB", ("scatter", 256 * KB, 0), ("scatter", 4 * MB, 0)),
    Pair("layout: padded rows, unpadded", ("transpose", 1032, 1024), ("transpose", 1024, 1024)),
    Pair("layout: tiled, plain transpose", ("transpose", 1024, 16), ("transpose", 1024, 1024)),
    Pair("stride: reads 8, 64 bytes apart", ("scan", 64 * MB, 8), ("scan", 64 * MB, 64)),
    Pair("stride: reads 64, 320 bytes apart", ("scan", 64 * MB, 64), ("scan", 64 * MB, 320)),
    Pair("stride: reads 320, 8256 bytes apart", ("scan", 64 * MB, 320), ("scan", 64 * MB, 8256)),
    Pair("stride: writes 8, 64 bytes apart", ("fill", 64 * MB, 8), ("fill", 64 * MB, 64)),
    Pair("stride: 32 nodes in 32 sets, in 2", ("chase", 32, 2112), ("chase", 32, 2048)),
    Pair("pages: 256 nodes packed, spread", ("chase", 256, 64), ("chase", 256, 4160)),
    Pair("pages: 4096 nodes packed, spread", ("chase", 4096, 64), ("chase", 4096, 4160)),
    Pair("pages: 2 MB, 4 KB", ("chase-huge-pages", 4096, 4160), ("chase", 4096, 4160)),
    Pair("pages: 256 jumps packed, spread", ("jumps", 256, 64), ("jumps", 256, 4160)),
    Pair("branches: period 200, random", ("branch", 200, 50), ("branch", RANDOM, 50)),
    Pair("branches: period 1000, random", ("branch", 1000, 50), ("branch", RANDOM, 50)),
    Pair("branches: period 16, 200", ("branch", 16, 50), ("branch", 200, 50)),
    Pair("branches: 2%, 20% taken", ("branch", RANDOM, 2), ("branch", RANDOM, 20)),
    Pair("branches: none, a random one", ("branch-free", RANDOM, 50), ("branch", RANDOM, 50)),
    Pair("branches: none, one of period 200", ("branch-free", 200, 50), ("branch", 200, 50)),
    Pair("branches: loop lengths repeat, random", ("loops", 4, 0), ("loops", RANDOM, 0)),
    Pair("returns: 16, 256 calls deep", ("nested-calls", 16, 16), ("nested-calls", 256, 16)),
    Pair("returns: paired, unpaired", ("paired-returns", 64, 32), ("unpaired-returns", 64, 32)),
    Pair("dispatch: period 24, random", ("switch", 24, 0), ("switch", RANDOM, 0)),
    Pair("dispatch: period 200, random", ("threaded", 200, 0), ("threaded", RANDOM, 0)),
    Pair("dispatch: threaded, switch", ("threaded", 24, 0), ("switch", 24, 0)),
    Pair("dispatch: threaded, calls", ("threaded", 24, 0), ("calls", 24, 0)),
    Pair("dispatch: one callee, 24 in turn", ("calls", 1, 0), ("calls", 24, 0)),
    Pair("code size: 16 KB, 256 KB", ("straight", 256, 64), ("straight", 4096, 64)),
    Pair("code size: 256 KB, 2 MB", ("straight", 4096, 64), ("straight", 32768, 64)),
    Pair("code size: 512, 16384 jumps", ("jumps", 512, 16), ("jumps", 16384, 16)),
]


def output_of(*command: object) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300)
    if result.returncode:
        sys.exit(f"{result.stderr}status {result.returncode} from {' '.join(map(str, command))}")
    return result.stdout


def time_natively(program: Path, kernels: Sequence[Kernel]) -> Costs:
    """The kernels take turns, so that a busy spell spoils only one round of each."""
    rounds = [[float(output_of(program, PASSES, *k)) for k in kernels] for _ in range(ROUNDS)]
    return {kernel: min(times) for kernel, times in zip(kernels, zip(*rounds))}


def estimate(arguments: argparse.Namespace, model: str, kernel: Kernel) -> float:
    options = [*MODELS[model], "--instr-atstart=no"]
    if model == "host" and kernel[0].endswith("huge-pages"):
        options.append("--data-page-size=2M")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "profile"
        tool = [arguments.valgrind, "--tool=jitgrind", f"--jitgrind-out-file={path}", *options]
        output_of(*tool, arguments.program, 1, *kernel)
        header = dict(re.findall(r"^(events|totals): (.*)$", path.read_text(), re.M))
    return float(dict(zip(header["events"].split(), header["totals"].split()))["Cycles"])


def summarize(model: str, native: Costs, predicted: Costs) -> list[str]:
    """A model picks a kernel only if it sees a difference of over 1%."""
    logs = [(math.log(pair.ratio(native)), math.log(pair.ratio(predicted))) for pair in PAIRS]
    clear = [(real, guess) for real, guess in logs if abs(real) > math.log(CLEAR_DIFFERENCE)]
    right = sum(real * guess > 0 and abs(guess) > math.log(1.01) for real, guess in clear)
    errors = [math.exp(abs(real - guess)) for real, guess in logs]
    factors = (statistics.median(errors), statistics.geometric_mean(errors), max(errors))
    picks = f"{right} of {len(clear)} ({right / len(clear):.0%})"
    return [model, picks, *(f"{factor:.2f}" for factor in factors)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--valgrind", type=Path, required=True, help="the valgrind command")
    parser.add_argument("--prefix", type=Path, required=True, help="where jitgrind is installed")
    parser.add_argument("--program", type=Path, required=True, help="the built kernels")
    arguments = parser.parse_args()
    if os.uname().machine != "x86_64":
        sys.exit("the kernels generate x86-64 code")
    os.environ["VALGRIND_LIB"] = str(arguments.prefix / "libexec" / "jitgrind")
    kernels = sorted({kernel for pair in PAIRS for kernel in (pair.first, pair.second)})
    native = time_natively(arguments.program, kernels)
    models = {model: {k: estimate(arguments, model, k) for k in kernels} for model in MODELS}
    print_table(
        "Cost of the second kernel over that of the first",
        ["pair", "native", *MODELS],
        ([p.title, *(f"{p.ratio(c):.2f}" for c in (native, *models.values()))] for p in PAIRS),
    )
    print_table(
        "Right picks where native times differ by over 10%, and the factor by which ratios are off",
        ["model", "right", "median", "geometric mean", "worst"],
        (summarize(model, native, costs) for model, costs in models.items()),
    )


if __name__ == "__main__":
    main()
