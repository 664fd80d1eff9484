"""Instructions behave as they do natively, and count exactly, also when they trap.

JITGRIND_SEEDS says how many generated sequences to try.
"""

import os
import signal

import pytest
from harness import TESTS, compile_client, run, run_tool
from integer_sequences import IntegerSequence
from sequences import HAS_AVX2, Sequence, assembly

BITS = 32 if "-m32" in os.environ.get("CC", "") else 64
SEEDS = range(int(os.environ.get("JITGRIND_SEEDS", 40)))
RECORDERS = ["--compile-recorders=yes", "--compile-recorders=no"]


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sequences")
    sequences = [Sequence(f"seed_{seed}", BITS) for seed in SEEDS]
    sequences += [IntegerSequence(f"seed_{seed}_integer", BITS) for seed in SEEDS if BITS == 64]
    (folder / "sequences.s").write_text(assembly(sequences, BITS))
    source = TESTS / "clients" / "sequences.c"
    program = compile_client(source, folder / "sequences", folder / "sequences.s", "-no-pie")
    return program, sequences


@pytest.mark.parametrize("recorder", RECORDERS)
@pytest.mark.parametrize("place", ["native", "generated"])
def test_sequences_leave_the_native_state_and_have_known_counts(
    generated, tmp_path, place, recorder
):
    program, sequences = generated
    expected = run([program, place]).stdout.split("\n")
    result = run_tool(tmp_path, "-q", "--check-ir=yes", recorder, program, place)
    heading = ""
    for native, ours in zip(expected, result.stdout.split("\n"), strict=True):
        heading = native if native.startswith("seed") else heading
        assert ours == native, heading
    for sequence in sequences:
        cost = result.profile.self_cost[sequence.name]
        assert {event: cost[event] for event in sequence.cost} == sequence.cost, sequence.name


@pytest.mark.parametrize("option", [*RECORDERS, "--instr-atstart=no"])
def test_a_bit_test_of_a_register_touches_no_memory(client, tmp_path, option):
    result = run_tool(tmp_path, option, client("stress/traps.c"), "bits")
    assert result.stdout == "intact\n"
    if option in RECORDERS:
        cost = result.profile.self_cost["test_bits"]
        assert (cost["Ir"], cost["Dr"], cost["Dw"]) == (700, 100, 0)


def test_an_unused_division_by_zero_ends_the_client_there(client, tmp_path):
    result = run_tool(tmp_path, client("stress/traps.c"), "divide", status=-signal.SIGFPE)
    assert ": divide " in result.stderr


@pytest.mark.skipif(not HAS_AVX2, reason="masked accesses need AVX2")
@pytest.mark.parametrize("recorder", RECORDERS)
def test_the_first_access_to_a_line_is_the_one_that_misses(client, tmp_path, recorder):
    costs = run_tool(tmp_path, recorder, client("stress/traps.c"), "order").profile.self_cost
    misses = {name: (c["D1mr"], c["D1mw"]) for name, c in costs.items() if "_then_" in name}
    assert len(misses) == 8
    assert misses == {name: (0, 1000) if name[:5] == "store" else (1000, 0) for name in misses}


def test_a_locked_instruction_that_faults_locks_no_bus(client, tmp_path):
    profile = run_tool(tmp_path, "--collect-bus=yes", client("stress/traps.c"), "lock").profile
    assert profile.self_cost["add_locked"]["Ge"] == 90
