"""A run that goes wrong says why and what to do, or is put right. A good one says nothing."""

import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from annotating import require
from command_harness import JITGRIND, lines_of, profile_command
from harness import VALGRIND, run, run_tool, tool_command

FAST = ("--cache-sim=no", "--branch-sim=no")


@pytest.fixture
def program(client):
    return client("goes_wrong.c")


def said(result):
    """Standard error, whatever its line breaks."""
    return " ".join(result.stderr.split())


def test_a_good_run_gets_no_advice_and_a_line_of_its_own(program, tmp_path):
    text = profile_command(tmp_path, "--toggle-collect=main", program).stderr
    assert re.match(r"unfinished\n[\d,]+ instructions, none in JIT code.\n", text)
    assert "jitgrind:" not in text and "\n* " not in text


@pytest.mark.parametrize(
    "option, advice",
    [
        ("--toggle-collect=mian", "mian matched no function. The nearest that ran: 'main'"),
        ("--toggle-collect=start_threads", "It may have been inlined: try its caller."),
        ("--start-at-jit=yes", "--start-at-jit=yes waits for JIT code, and none ran."),
        ("--instr-atstart=no", "--instr-atstart=no waits for CALLGRIND_START_INSTRUMENTATION"),
        ("--collect-atstart=no", "collection was off from the start"),
    ],
)
def test_nothing_was_counted(program, tmp_path, option, advice):
    result = profile_command(tmp_path, option, program)
    assert re.match(r"unfinished\n==\d+== jitgrind: nothing was counted in goes_w", result.stderr)
    assert advice in result.stderr and "* Nothing was counted." in result.stderr
    assert "Next:" not in result.stderr


def test_jit_code_without_names(program, tmp_path):
    text = said(profile_command(tmp_path, program, "unnamed"))
    assert re.search(r"9\d% of the run is JIT code that has no name. .*<valgrind/jitgrind.h>", text)


def test_an_exec_is_followed_or_explained(program, tmp_path):
    command = (*FAST, program, "exec", program)
    followed = said(profile_command(tmp_path, *command))
    assert "exec," not in followed and "command (2 in all)" in followed
    lost = said(profile_command(tmp_path, "--runtime=none", *command))
    assert "replaced itself by exec" in lost and "add --trace-children=yes" in lost
    assert "add --trace-children=yes" in run_tool(tmp_path, *command).stderr
    assert "by exec" not in run_tool(tmp_path, "--trace-children=yes", *command).stderr


def without_core():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.mark.parametrize(
    "action, status, count",
    [("avx512", -signal.SIGILL, 1), ("caught-avx512", signal.SIGILL, 1), ("trap", -4, 0)],
)
def test_sigill(program, tmp_path, action, status, count):
    result = profile_command(tmp_path, program, action, status=status, preexec_fn=without_core)
    advice = r"an AVX-512 instruction at 0x\w+, in wide_vectors\. .*-march=x86-64-v3"
    assert len(re.findall(advice, result.stderr)) == result.stderr.count("SIGILL came") == count


def test_the_command_has_room_for_more_than_500_threads(program, tmp_path):
    assert "jitgrind:" not in profile_command(tmp_path, *FAST, program, "threads", 520).stderr
    own = {"VALGRIND_OPTS": "--max-threads=9000"}
    assert "--max-threads" not in run([JITGRIND, "--dry-run", program], env=own).stdout


def test_threads_and_the_room_for_more_take_little_memory(program, tmp_path):
    """Valgrind alone would hold 1 MB for each thread, and 7 KB for each that there is room for."""
    options = ("-q", *FAST, "--max-threads=20000", program, "threads", 200)
    result = run_tool(tmp_path, *options, "status")
    assert int(re.search(r"RssAnon:\s+(\d+) kB", result.stdout)[1]) < 100_000


@pytest.mark.parametrize(
    "option", ["--deterministic=no", "--deterministic=yes", "--data-objects=yes", "--sharing=yes"]
)
def test_late_threads_do_not_inherit_the_queue_of_signals(program, tmp_path, option):
    assert run_tool(tmp_path, "-q", option, program, "signalled-threads", 80).stderr == "unfinished"


def test_vgdb_looks_for_all_threads_that_a_child_may_have(program, tmp_path):
    prefix = f"--vgdb-prefix={tmp_path}/pipe"
    options = ("-q", prefix, "--trace-children=yes", "--max-threads=300", program, "child-waits")
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with subprocess.Popen(tool_command(*options), cwd=tmp_path, **pipes) as process:
        child = int(process.stdout.readline())
        while ") R " in Path(f"/proc/{child}/stat").read_text():
            time.sleep(0.01)  # vgdb stops only a process that does not answer by itself
        vgdb = [Path(VALGRIND).with_name("vgdb"), "-d", prefix, f"--pid={child}"]
        log = run([*vgdb, "v.info", "n_errs_found"]).stderr
    assert "from tid 1 to tid 299\n" in log


@pytest.mark.parametrize("mode", ["no", "yes"])
@pytest.mark.parametrize("limit", [5, 70])  # past 64, the tool first hides Valgrind's records
def test_past_the_limit_on_threads_there_is_advice_and_a_profile(program, tmp_path, mode, limit):
    command = ("-q", f"--deterministic={mode}", f"--max-threads={limit}", program, "threads")
    assert run_tool(tmp_path, *command, limit - 2).stderr == "unfinished"
    result = run_tool(tmp_path, *command, limit - 1, status=1)
    assert f"more than {limit - 1} threads at once" in result.stderr
    assert f"--max-threads={4 * limit}\n" in result.stderr
    assert result.profile.totals["Ir"] and "impossible" not in result.stderr


def test_a_run_that_is_killed(program, tmp_path):
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with subprocess.Popen([JITGRIND, program, "wait"], cwd=tmp_path, **pipes) as process:
        os.kill(int(process.stdout.readline()), signal.SIGKILL)
        assert re.search("no profile, since SIGKILL .*--checkpoint", process.stderr.read())


@pytest.mark.parametrize("flags", ["-O0", "-O1 -ffunction-sections -gz"])
def test_clangs_dwarf_5_gives_the_lines_that_dwarf_4_does(tmp_path, flags):
    (tmp_path / "a.c").write_text("int f(int);\nint main(void) {\n return f(9) != 81;\n}\n")
    (tmp_path / "b.c").write_text("int f(int x) {\n return x * x;\n}\nvoid unused(void) {}\n")
    lines = {}
    for version in "45":
        command = [require("clang-14"), f"-gdwarf-{version}", *flags.split(), "a.c", "b.c"]
        run(command, cwd=tmp_path)
        result = run_tool(tmp_path, "-q", *FAST, "./a.out")
        assert result.stderr == ""
        lines[version] = lines_of(result.profile, "^(main|f)$")
    assert lines["5"] == lines["4"] and {("a.c", 3), ("b.c", 2)} <= set(lines["5"])
