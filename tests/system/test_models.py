"""The models of current cores, through the tool and through tests/replay."""

import os
import sys
from pathlib import Path

import pytest
from harness import VALGRIND, compile_client, run, run_tool, tool_command

REPLAY = Path(os.environ["JITGRIND_BUILD"]) / "tests" / "replay"
CORES = ["zen4", "zen5", "skylake", "golden-cove", "neoverse-v2"]
TURNS, PAGES, SWEEPS = 200000, 256, 10
DICTIONARY_LOOP = """
counts = {}
for i in range(100000):
    key = str(i % 1000)
    counts[key] = counts.get(key, 0) + i
"""
PRINTER = """
#include <stdio.h>
int main(void) { for (int i = 0; i < 200; i++) printf("%f\\n", i / 7.0); }
"""


@pytest.fixture
def patterns(client, tmp_path):
    return lambda *options: run_tool(tmp_path, *options, client("patterns.c")).profile


@pytest.mark.parametrize("core", CORES)
def test_a_current_core_learns_patterns_but_not_chance(patterns, core):
    costs = patterns(f"--cpu={core}").self_cost
    assert costs["periodic_branch"]["Bcm"] < TURNS / 100
    assert costs["random_branch"]["Bcm"] == pytest.approx(TURNS / 2, rel=0.02)
    assert costs["dispatch"]["Bi"] == TURNS
    assert costs["dispatch"]["Bim"] < TURNS / 100


def test_a_preset_counts_the_same_references_as_the_classic_model(patterns):
    classic, zen4 = patterns("--cpu=classic"), patterns("--cpu=zen4")
    assert zen4.events[:13] == classic.events
    for event in ["Ir", "Dr", "Dw", "I1mr", "D1mr", "D1mw", "Bc", "Bi"]:
        assert zen4.totals[event] == classic.totals[event], event
    described = [line.split(":")[0].strip() for line in zen4.header["event"]]
    assert set(zen4.events[13:]) <= set(described)
    assert {"CPU: zen4", "Return stack: 32 entries"} <= set(zen4.header["desc"])


def test_recursion_beyond_the_return_stack_is_mispredicted(patterns):
    # The ring holds the inner return address in every place, so only the last return is wrong.
    for depth, misses in [(100, 0), (99, 1)]:
        cost = patterns(f"--return-stack={depth}").self_cost["recurse"]
        assert (cost["Br"], cost["Brm"]) == (100, misses)


def test_huge_pages_remove_tlb_misses(patterns):
    small = patterns("--cpu=zen5").self_cost["sweep_pages"]
    huge = patterns("--cpu=zen5", "--data-page-size=2M").self_cost["sweep_pages"]
    assert small["DTLBm"] > 0.95 * PAGES * SWEEPS
    assert small["Dwalk"] == PAGES
    assert huge["DTLBm"] == huge["Dwalk"] == 1


def test_misses_are_split_by_cause(patterns):
    profile = patterns("--miss-causes=yes")
    sweep, totals = profile.self_cost["sweep_pages"], profile.totals
    assert (sweep["D1comp"], sweep["D1cap"]) == (PAGES, 0)
    assert sweep["D1conf"] - PAGES * (SWEEPS - 1) in (0, 1)  # 1 if the stack is in that set
    assert totals["D1comp"] + totals["D1cap"] + totals["D1conf"] == totals["D1mr"] + totals["D1mw"]
    assert totals["I1comp"] + totals["I1cap"] + totals["I1conf"] == totals["I1mr"]


def test_functions_that_evict_each_other_are_named(patterns):
    lines = patterns("--I1=4096,1,64", "--eviction-pairs=yes").text.splitlines()
    assert f"# jitgrind-eviction: {SWEEPS}\tpong\tping" in lines
    assert f"# jitgrind-eviction: {SWEEPS - 1}\tping\tpong" in lines


def test_cycles_follow_the_formula(patterns):
    cost = patterns("--cycle-costs=Ir:2,Bcm:7", "--cache-sim=no").self_cost["random_branch"]
    assert cost["Cycles"] == 2 * cost["Ir"] + 7 * cost["Bcm"]


def test_cpython_dispatch_is_predicted(tmp_path):
    command = ["--cpu=zen5", sys.executable, "-S", "-c", DICTIONARY_LOOP]
    totals = run_tool(tmp_path, *command, env={"PYTHONHASHSEED": "0"}).profile.totals
    assert totals["Bim"] < 0.05 * totals["Bi"]


def test_an_impossible_machine_is_refused(tmp_path):
    result = run(tool_command("--LL-inclusion=victim", "true"), cwd=tmp_path, status=1)
    assert "needs three levels" in result.stderr


def replay(trace, *options):
    lines = run([REPLAY, *options], input=trace).stdout.splitlines()
    rows = (line.rsplit(" ", 1) for line in lines if not line.startswith("desc:"))
    return {name: int(count) for name, count in rows}


TRACE = """\
I  00001000,5
call 1000 2000 1
I  00002000,4
 L 00008000,8
 M 00008000,8
 S 00009000,512
cond 2004 2000 0
ret 2006 1005 1
icall 1005 2000 1
ret 2006 1007 1
ijump 1007 3000 1
jump 3000 1000 1
ret 1000 5000 1
"""


def test_replay_counts_a_hand_worked_trace():
    references = {"Ir": 2, "Dr": 1, "Dw": 2, "Bc": 1, "Bi": 2, "Br": 3}
    misses = {"I1mr": 2, "D1mr": 1, "D1mw": 1, "ILmr": 2, "DLmr": 1, "DLmw": 1, "Bcm": 0, "Bim": 2}
    options = ["--return-stack=4", "--BTB=64", "--estimate-cycles=yes"]
    assert replay(TRACE, *options) == {**references, **misses, "BTBm": 4, "Brm": 1, "Cycles": 462}
    assert replay(TRACE, "--I1=64,1,64", "--eviction-pairs=yes")["evicts 2000 1000"] == 1


@pytest.mark.parametrize(
    "variant",
    [
        TRACE.replace("\n", "\r\n"),
        TRACE.replace("\n", "\r"),
        TRACE.replace(" ", "\t").upper().rstrip(),
        TRACE.replace(" 2000", " 0x2000").replace("\n", " \n\n"),
        "\ufeff# a comment\n==12== Lackey\n" + TRACE,
    ],
)
def test_replay_takes_a_trace_however_it_is_spelt(variant):
    assert replay(variant, "--cpu=zen5") == replay(TRACE, "--cpu=zen5")


@pytest.mark.parametrize(
    "line, reason",
    [
        ("X 1000,4", "expected `I|L|S|M"),
        ("cond 1000 2000", "expected `I|L|S|M"),
        ("L -10,4", "expected a hexadecimal address"),
        ("L 10000000000000000,4", "expected a hexadecimal address"),
        ("L 1000,0", "expected a hexadecimal address"),
        ("cond 1000 2000 2", "expected two hexadecimal addresses and 0 or 1"),
        ("ret 1000 2000 0", "only a conditional branch"),
        ("I\0", "a NUL byte"),
        pytest.param("I" * 5000, "the line is longer", id="long"),
    ],
)
def test_replay_names_a_bad_line(line, reason):
    result = run([REPLAY], input=f"I 1000,4\r\n{line}\n", status=1)
    assert f"-:2: {reason}" in result.stderr
    assert not result.stdout


def test_replay_of_lackeys_trace_agrees_with_the_tool(tmp_path):
    trace, source = tmp_path / "trace", tmp_path / "print.c"
    source.write_text(PRINTER)
    program = compile_client(source, tmp_path / "print", "-static")
    run([VALGRIND, "--tool=lackey", "--trace-mem=yes", f"--log-file={trace}", program])
    replayed = replay("", "--cpu=zen5", trace)
    totals = run_tool(tmp_path, "--cpu=zen5", program).profile.totals
    # The two runs differ a little, as each has its own environment.
    for event in ["Ir", "Dr", "Dw", "I1mr", "D1mr", "D1mw", "ILmr", "DTLBm", "Pfm"]:
        assert replayed[event] == pytest.approx(totals[event], rel=0.05), event
