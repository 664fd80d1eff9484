"""On an ordinary program the numbers are callgrind's."""

import re
from collections import Counter

import pytest
from harness import TOOL_FOLDER, VALGRIND, run
from profile_reader import Profile

GEOMETRY = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]
DETAIL = ["--dump-instr=yes", "--collect-jumps=yes", "--collect-bus=yes", "--show-below-main=yes"]


@pytest.fixture(scope="module")
def command(client):
    return [client("ordinary.cc", "-ldl"), client("plugin.c", "-shared", "-fPIC")]


@pytest.fixture(scope="module")
def profile_with(command, tmp_path_factory):
    """Both tools run from one folder: the client's work depends on the size of its environment."""
    folder = tmp_path_factory.mktemp("tools")
    stock = (TOOL_FOLDER / "vgpreload_core-amd64-linux.so").resolve().parent
    for path in [*TOOL_FOLDER.iterdir(), stock / "callgrind-amd64-linux"]:
        (folder / path.name).symlink_to(path)

    def profile(tool):
        options = ["--cache-sim=yes", "--branch-sim=yes", "--separate-recs=1", *GEOMETRY, *DETAIL]
        options += [f"--tool={tool}", f"--callgrind-out-file={folder / tool}"]
        run(
            [VALGRIND, *options, *command],
            env={"VALGRIND_LIB": str(folder), "PYTEST_CURRENT_TEST": ""},
        )
        return Profile(folder / tool)

    return profile


@pytest.fixture(scope="module")
def ours(profile_with):
    return profile_with("jitgrind").check()


@pytest.fixture(scope="module")
def theirs(profile_with):
    return profile_with("callgrind")


def own_functions(profile, command):
    objects = {str(path) for path in command}
    return {f for f, path in profile.object_of.items() if path in objects and f[:2] != "0x"}


def test_totals_agree(ours, theirs):
    assert ours.events == theirs.events
    for event in ours.events:
        tolerance = 0.001 if event in ("Ir", "Dr", "Dw", "Bc", "Bi") else 0.01
        assert ours.totals[event] == pytest.approx(theirs.totals[event], rel=tolerance), event


def test_each_function_has_the_same_references(ours, theirs, command):
    functions = own_functions(theirs, command)
    assert {"main", "fibonacci"} < functions
    for event in ("Ir", "Dr", "Dw", "Bc", "Bi"):
        assert {f: ours.self_cost[f][event] for f in functions} == {
            f: theirs.self_cost[f][event] for f in functions
        }, event


def test_the_loaders_functions_have_their_names(ours, theirs):
    loader = {f for f, path in theirs.object_of.items() if "/ld-linux" in path and f[:2] != "0x"}
    assert len(loader) > 20 and loader <= set(ours.self_cost)


def test_call_counts_are_equal(ours, theirs, command):
    functions = own_functions(theirs, command)

    def calls(profile):
        return {edge: n for edge, n in profile.calls.items() if edge[0] in functions}

    assert ours.callers("fibonacci") == {"main": 1, "fibonacci": 1972}
    assert calls(ours) == calls(theirs)


def test_jump_counts_are_equal(ours, theirs, command):
    functions = own_functions(theirs, command)

    def jumps(profile):
        return +Counter({key: n for key, n in profile.jumps.items() if key[0] in functions})

    assert len(jumps(theirs)) > 50
    assert jumps(ours) == jumps(theirs)


@pytest.mark.parametrize("options", [[], ["--inclusive=yes", "--tree=both"]])
def test_callgrind_annotate_reads_the_same_totals(ours, options):
    annotate = VALGRIND.replace("bin/valgrind", "bin/callgrind_annotate")
    result = run([annotate, "--show-percs=no", *options, ours.path])
    totals = re.search(r"^(.*) PROGRAM TOTALS", result.stdout, re.M)[1].replace(",", "").split()
    assert list(map(int, totals)) == [ours.totals[event] for event in ours.events]
    assert result.stderr == "" and "WARNING" not in result.stdout


def test_callgrinds_options_work_or_are_refused_by_name(tmp_path):
    usage = run([VALGRIND, "--tool=callgrind", "--help"]).stdout
    usage = usage[usage.index("user options for Callgrind") :]
    own = run([VALGRIND, "--tool=jitgrind", "--help"], env={"VALGRIND_LIB": str(TOOL_FOLDER)})
    for option in set(re.findall(r"^ +(--[\w-]+(?:<n>)?)=", usage, re.M)):
        if f" {option}=" in own.stdout:
            continue
        argument = option.replace("<n>", "3") + "=7"
        command = [VALGRIND, "--tool=jitgrind", argument, "true"]
        result = run(command, env={"VALGRIND_LIB": str(TOOL_FOLDER)}, cwd=tmp_path, status=1)
        assert f"Bad option: {argument}" in result.stderr, result.stderr
