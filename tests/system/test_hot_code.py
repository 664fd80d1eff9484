"""Code counts and behaves the same once it has a generated recorder and links to other hot code.

clients/script.c explains the steps. `write=AT,N` runs for 2 * N + 2 instructions.
"""

import re
import signal
import subprocess
from pathlib import Path

import pytest
from harness import TIMEOUT, VALGRIND, run, run_tool, tool_command
from profile_reader import Profile

DETAIL = ["--dump-instr=yes", "--collect-jumps=yes", "--collect-bus=yes"]


@pytest.fixture
def ordinary(client):
    return [client("ordinary.cc", "-ldl"), client("plugin.c", "-shared", "-fPIC")]


def parts_with_each_recorder(folder, *arguments):
    # If Valgrind has to add this variable, it comes just before the kernel's random bytes. The
    # loader's strcspn reads past its end and indexes a table with them, which a tiny cache shows.
    environment = {"LD_PRELOAD": ""}
    for choice in ("yes", "no"):
        options = [f"--compile-recorders={choice}", "--combine-dumps=yes"]
        run_tool(folder, *options, *arguments, env=environment)
        text = (folder / "profile").read_text()
        yield [line for line in text.split("\n") if not line.startswith("pid:")]


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--cache-sim=no", "--branch-sim=no"],
        ["--cpu=zen5", "--stacks=yes"],
        ["--separate-callers=3", "--stacks=yes"],
        ["--D1=512,8,64", "--I1=1536,2,32", "--toggle-collect=main", "--fn-skip=*interpret*"],
        ["--I1=1024,1,64", "--D1=1536,3,32", "--LL=24576,6,128"],
        ["--I1=128,2,16", "--D1=512,2,64", "--LL=4096,4,64"],
        ["--I1=8192,32,64", "--D1=3072,12,64", "--LL=61440,20,64"],
    ],
)
def test_generated_recorders_count_as_the_portable_one_does(ordinary, tmp_path, options):
    arguments = ["--check-ir=yes", *DETAIL, *options, *ordinary]
    generated, portable = parts_with_each_recorder(tmp_path, *arguments)
    assert generated == portable


def shares(result):
    """What --stats=yes says: instructions by recorder."""
    rows = re.findall(r"(\d+) instructions \( *[\d.]+%\) (.*)", result.stderr)
    return {text: int(count) for count, text in rows}


def apart_from_the_handover(costs):
    return {key: cost for key, cost in costs.items() if "pass_turn" not in str(key)}


@pytest.mark.parametrize("options", [[], ["--cpu=zen5", "--toggle-collect=take_turn"]])
def test_the_recorders_agree_on_jit_code_threads_and_signals(client, tmp_path, options):
    arguments = ["--stats=yes", "--instr-atstart=no", *DETAIL, *options, client("stress/relay.c")]
    fast = run_tool(tmp_path, *arguments)
    portable = run_tool(tmp_path, "--compile-recorders=no", *arguments).profile
    assert shares(fast)["in hot copies"] > 0.8 * portable.totals["Ir"]
    assert sum(portable.jit_functions().values()) == 80 * (4001 + 2 * 281)
    for table in ("instruction_cost", "calls", "call_cost", "jumps"):
        costs = [apart_from_the_handover(getattr(p, table)) for p in (fast.profile, portable)]
        assert costs[0] == costs[1], table


@pytest.mark.parametrize("callers", [0, 2])
def test_the_recorders_agree_on_separate_threads(client, tmp_path, callers):
    def costs(choice):
        options = ["--stats=yes", "--instr-atstart=no", f"--compile-recorders={choice}", *DETAIL]
        options += ["--separate-threads=yes", f"--separate-callers={callers}"]
        command = tool_command(*options, f"--jitgrind-out-file={choice}", client("stress/relay.c"))
        assert ("because of" in run(command, cwd=tmp_path).stderr) == (choice == "no")
        profiles = [Profile(path).check() for path in sorted(tmp_path.glob(f"{choice}-*"))]
        assert len(profiles) >= 2
        return [apart_from_the_handover(profile.instruction_cost) for profile in profiles]

    assert costs("yes") == costs("no")


@pytest.mark.parametrize("option", ["--stacks=no", "--stacks=yes", "--separate-callers=2"])
def test_a_hot_loop_runs_in_a_hot_copy(client, tmp_path, option):
    steps = ["write=0,1000000", "run=0,1"]
    result = run_tool(tmp_path, "--stats=yes", option, client("script.c"), *steps)
    assert shares(result)["in hot copies"] > 2 * (1000000 - 50)
    assert shares(result)["by recorders generated in place"] > 0
    assert sum(shares(result).values()) == result.profile.totals["Ir"]
    assert "because of" not in result.stderr


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("--compile-recorders=no", "--compile-recorders=no"),
        ("--valgrind-internals=no", "--valgrind-internals=no"),
        ("--count-code-stores=yes", "CodeW"),
        ("--fn-skip=absent", "--fn-skip in JIT code"),
    ],
)
def test_the_statistics_say_what_kept_hot_code_slow(client, tmp_path, option, reason):
    steps = ["write=0,100000", "run=0,1"]
    result = run_tool(tmp_path, "--stats=yes", option, client("script.c"), *steps)
    assert shares(result)[f"by the portable recorder, because of {reason}"] > 2 * (100000 - 50)
    assert sum(shares(result).values()) == result.profile.totals["Ir"]


def test_the_statistics_say_what_ruled_a_fast_model_out(tmp_path):
    result = run_tool(tmp_path, "--stats=yes", "--L2=262144,8,64", "--LL=8388608,16,64", "true")
    assert "no fast classic caches, because of --L2" in result.stderr


def test_most_translations_come_from_the_tools_own_back_end(ordinary, tmp_path):
    def share(*options):
        log = run_tool(tmp_path, "--stats=yes", *options, *ordinary).stderr
        own = re.search(r"(\d+) translations by the tool's own back end", log)[1]
        return int(own) / int(re.search(r"transtab: new +([\d,]+)", log)[1].replace(",", ""))

    assert share() > 0.85
    assert share("--compile-recorders=no") == 0


def test_time_slices_keep_their_length(client, tmp_path):
    steps = "jump=0,64 write=64,100 run=0,10000".split()
    runs = parts_with_each_recorder(tmp_path, "--dump-every-bb=50000", client("script.c"), *steps)
    # A slice is 100,000 backward or indirect jumps, and each call makes 101.
    assert [sum(line.startswith("totals:") for line in lines) for lines in runs] == [11, 11]


LINKED = "jump=0,64 write=64,10 run=0,100"
CHANGES = {
    "the target is rewritten": ("write=64,20 run=0,100", 100 * 43),
    "the source is rewritten": ("write=128,5 jump=0,128 run=0,100", 100 * 13),
    "the target returns to its old bytes": ("write=64,20 run=0,50 write=64,10 run=0,50", 3300),
    "both are rewritten while they cannot run": ("unprotect write=64,2 protect run=0,100", 700),
    "the memory is mapped again": ("remap jump=0,64 write=64,3 run=0,100", 100 * 9),
    "the memory moves": ("mremap write=64,3 run=0,100", 100 * 9),
}


@pytest.mark.parametrize("case", CHANGES)
def test_a_link_does_not_outlive_its_code(client, tmp_path, case):
    steps, instructions = CHANGES[case]
    profile = run_tool(tmp_path, client("script.c"), *f"{LINKED} {steps}".split()).profile
    assert sum(profile.jit_functions().values()) == 100 * 23 + instructions


def test_linked_code_does_not_run_while_it_is_not_executable(client, tmp_path):
    steps = f"{LINKED} unprotect run=0,1".split()
    profile = run_tool(tmp_path, client("script.c"), *steps, status=-signal.SIGSEGV).profile
    assert sum(profile.jit_functions().values()) == 100 * 23


def discarded(result):
    return int(re.search(r"transtab: discarded +([\d,]+)", result.stderr)[1].replace(",", ""))


def test_dead_recorders_are_cleared_away_and_nothing_is_lost(client, tmp_path):
    rounds = [1 + version % 2 for version in range(12000)]
    steps = [step for count in rounds for step in (f"write=0,{count}", "run=0,60")]
    result = run_tool(tmp_path, "--stats=yes", client("script.c"), *steps)
    assert sum(result.profile.jit_functions().values()) == sum(60 * (2 * n + 2) for n in rounds)
    assert discarded(result) > len(rounds) + 1000


def test_dead_recorders_of_native_code_are_cleared_away_too(client, tmp_path):
    result = run_tool(tmp_path, "--stats=yes", client("stress/hot.c"), "discard")
    assert result.profile.ir("store") == 12000 * 60 * 5
    assert discarded(result) > 12000 + 1000


def test_a_fault_in_hot_code_counts_what_ran(client, tmp_path):
    profile = run_tool(tmp_path, client("stress/hot.c"), "fault").profile
    assert (profile.ir("store"), profile.self_cost["store"]["Dw"]) == (990 * 5 + 10 * 3, 990)
    assert profile.callers("leave_fault") == {"store": 10}


def test_hot_loops_let_threads_and_signals_in(client, tmp_path):
    profile = run_tool(tmp_path, "--fair-sched=yes", client("stress/hot.c"), "wait").profile
    interrupted = {"spin_directly": 1, "spin_indirectly": 1}
    assert interrupted.items() <= profile.callers("raise_flag").items()


def test_code_that_is_called_past_its_wrapper_may_change(client, tmp_path):
    result = run_tool(tmp_path, client("stress/hot.c"), "bypass")
    assert int(result.stdout) == 100 * sum(range(50))
    assert sum(result.profile.jit_functions().values()) == 50 * 100 * 5


def test_a_block_that_several_translations_share_is_not_copied_from_two(client, tmp_path):
    result = run_tool(tmp_path, client("stress/hot.c"), "share")
    assert (int(result.stdout), result.profile.ir("seven")) == (10 * 3 + 249 * 7, 249 * 2)


def debug(folder, program, case, steps, *options):
    """Returns what gdb and the client print."""
    prefix = f"--vgdb-prefix={folder}/pipe"
    options = [*options, prefix, "-q", "--vgdb-error=0", f"--jitgrind-out-file={folder}/profile"]
    command = tool_command(*options, program, case)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        vgdb = f"{Path(VALGRIND).with_name('vgdb')} --wait=60 {prefix} --pid={process.pid}"
        steps = [f"target remote | {vgdb}", "tbreak warm", "continue", *steps, "continue"]
        try:
            output = run(["gdb", "-nx", "-batch", *(f"-ex={s}" for s in steps), program]).stdout
            assert process.wait(TIMEOUT) == 0
            return output, process.stdout.read()
        finally:
            process.kill()


def test_a_debugger_stops_in_hot_code_and_steps_out_of_it(client, tmp_path):
    steps = ["tbreak *store", "continue", *["stepi", "info symbol $pc"] * 5]
    output, _ = debug(tmp_path, client("stress/hot.c"), "debug", steps)
    places = re.findall(r"^(\w+) \+ (\d+) in section", output, re.M)
    assert places[:4] == [("store", offset) for offset in "1 2 7 9".split()]
    assert places[4][0] == "debug"
    assert Profile(tmp_path / "profile").ir("store") == 2000 * 5


def test_a_debugger_may_switch_instrumentation_while_the_client_is_stopped(client, tmp_path):
    switches = ["monitor instrumentation off", "monitor instrumentation on"]
    steps = ["break *hop", *["continue"] * 4, *switches, "delete"]
    _, printed = debug(tmp_path, client("stress/hot.c"), "switch", steps, "--vgdb=full")
    assert int(printed) == 1204
    assert Profile(tmp_path / "profile").ir("increment") == 1204 * 2


@pytest.mark.parametrize("options", [[], ["-q"]])
def test_a_crash_has_its_backtrace_with_and_without_unwinding_tables(client, tmp_path, options):
    result = run_tool(tmp_path, *options, client("crash.c"), status=-signal.SIGSEGV)
    frames = re.findall(r"(?:at|by) 0x\w+: (\w+) \(\S*crash.c:(\d+)\)", result.stderr)
    assert frames == [("innermost", "6"), ("middle", "11"), ("main", "16")]
