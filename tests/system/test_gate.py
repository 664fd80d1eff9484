"""`jitgrind bench` at work, on a client whose costs are known."""

import json
import os
import re
import signal
import subprocess
import time

import pytest
from command_harness import JITGRIND
from harness import PREFIX, run

FAST = ["--seeds=2", "--cache-sim=no", "--branch-sim=no"]


@pytest.fixture
def bench(client, tmp_path):
    def measure(plan, *options, status=0, folder=tmp_path, **settings):
        folder.mkdir(exist_ok=True)
        if plan:
            (folder / "plan").write_text("".join("\t".join(map(str, row)) + "\n" for row in plan))
        command = [JITGRIND, "bench", *FAST, *options, client("gate.c")]
        return run(command, cwd=folder, status=status, **settings)

    return measure


def costs_in(path):
    result = json.loads(path.read_text())
    return {
        benchmark["name"]: [seed["cost"][0] for seed in benchmark["seeds"]]
        for benchmark in result["benchmarks"]
    }


def test_a_regression_fails_the_gate_and_is_found_to_the_line(bench, tmp_path):
    scratch = tmp_path / "100% scratch"
    scratch.mkdir()
    plan = [("a b", 100_000, 1000, 0), ("a/b", 50_000, 0, 0)]
    assert "2 of 2 seeds done" in bench(plan, "-o", "old", env={"TMPDIR": str(scratch)}).stderr
    assert not list(scratch.iterdir())
    old = costs_in(tmp_path / "old")
    assert old["a b"] == [pytest.approx(202_000, abs=1000)] * 2

    plan[0] = ("a b", 100_000, 5000, 0)
    done = bench(plan, "-q", "--against=../old", status=1, folder=tmp_path / "elsewhere")
    new = costs_in(tmp_path / "elsewhere" / "jitgrind.bench.json")
    assert new == {"a b": [pytest.approx(cost + 8000) for cost in old["a b"]], "a/b": old["a/b"]}
    assert done.stderr == "jitgrind bench: a b is slower\n"
    assert re.search(r"^same +\+0.00% ± 0.00% .* a/b$", done.stdout, re.M)
    assert re.search(r"^\+8,000 .* extra gate.c:\d+$", done.stdout, re.M)
    assert re.search(r"^\+8,000 .* gate.c:\d+ +SPIN\(turns\); /\* the extra", done.stdout, re.M)
    assert "steady gate.c" not in done.stdout

    commands = re.findall(r"^jg_annotate .*", done.stdout, re.M)
    path = {"PATH": f"{PREFIX}/bin:{os.environ['PATH']}"}
    shown = run(["sh", "-ec", commands[0]], cwd=tmp_path / "elsewhere", env=path)
    assert re.search(r"\(4\.[78]%\) +extra gate.c", shown.stdout) and shown.stderr == ""


def test_seeds_that_differ_bring_more_seeds_and_then_no_verdict(bench, tmp_path):
    bench([("a", 50_000, 20_000, 0)], "-o", "old")
    done = bench([("a", 50_000, 0, 40_000)], "--against=old", "-o", "new", status=2)
    assert re.search("^unsure", done.stdout, re.M)
    assert len(set(costs_in(tmp_path / "new")["a"])) == 8


def test_estimated_cycles_are_an_event_like_any_other(bench, tmp_path):
    options = ["--cycle-costs=Ir:3", "--event=Cycles"]
    bench([("a", 50_000, 1000, 0)], "-o", "old", *options)
    done = bench([("a", 50_000, 3000, 0)], "--against=old", *options, status=1)
    assert "Cycles per iteration" in done.stdout
    assert re.search(r"^\+12,000 .* extra gate.c:\d+$", done.stdout, re.M)


def test_the_pipelines_cycles_are_too(bench):
    options = ["--cache-sim=yes", "--branch-sim=yes", "--cycle-model=pipeline", "--event=Cycles"]
    bench([("a", 20_000, 1000, 0)], "-o", "old", *options)
    done = bench([("a", 20_000, 3000, 0)], "--against=old", *options, status=1)
    # A turn of the loop waits one cycle for the turn before.
    change = re.search(r"^\+([\d,]+) .* extra gate.c:\d+$", done.stdout, re.M)[1]
    assert int(change.replace(",", "")) == pytest.approx(2000, rel=0.05)


def test_a_command_without_marks_is_one_benchmark_whatever_the_job(bench, tmp_path):
    bench([("-", 100_000, 0, 0)], "-o", "old", env={"GITHUB_RUN_ID": "1"})
    assert costs_in(tmp_path / "old") == {"whole command": [pytest.approx(8.2e6, rel=0.03)] * 2}
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    bench(None, "-o", "new", "--against=old", env={"GITHUB_X": "", "GITHUB_Y": "23"}, **one_core)
    assert costs_in(tmp_path / "new") == costs_in(tmp_path / "old")

    before = (tmp_path / "old").read_text()
    assert "replace the baseline" in bench(None, "-o", "./old", "--against=old", status=2).stderr
    assert (tmp_path / "old").read_text() == before


def test_other_options_and_flags_in_the_environment_are_other_settings(bench):
    bench([("a", 50_000, 0, 0)], "-o", "old")
    text = bench(None, "--against=old", "--stable", env={"NODE_OPTIONS": "secret"}, status=2).stdout
    assert "Only this run has the option --stable" in text
    assert "Only this run has a value of NODE_OPTIONS" in text and "secret" not in text


def test_a_command_that_fails_leaves_no_result_and_shows_its_output(bench, tmp_path):
    done = bench(None, status=2)
    assert "there is no \\x1bplan" in done.stderr and "failed with status 7" in done.stderr
    assert "!begun" in bench([("!begun", 1, 0, 0)], status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["plan"]


def test_benchmarks_of_one_name_in_two_processes_are_not_averaged(client, tmp_path):
    (tmp_path / "plan").write_text("parse\t1000\t0\t0\n")
    command = [JITGRIND, "bench", *FAST, "sh", "-c", '"$0"; "$0"', client("gate.c")]
    assert "two benchmarks are called parse" in run(command, cwd=tmp_path, status=2).stderr


def test_a_signal_ends_all_runs_and_leaves_nothing(client, tmp_path):
    (tmp_path / "plan").write_text("a\t100000000000\t0\t0\n")
    options = {"cwd": tmp_path, "env": {**os.environ, "TMPDIR": str(tmp_path)}}
    with subprocess.Popen([JITGRIND, "bench", "-q", client("gate.c")], **options) as process:
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob("*/progress.*")) and time.monotonic() < deadline:
            time.sleep(0.05)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert [path.name for path in tmp_path.iterdir()] == ["plan"]


def test_a_helper_is_copied_once(tmp_path):
    for language in ["js", "java", "python", "lua"]:
        run([JITGRIND, "bench", f"--helper={language}"], cwd=tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".cjs", ".java", ".lua", ".py"]
    assert "here already" in run([JITGRIND, "bench", "--helper=js"], cwd=tmp_path, status=2).stderr


def test_the_pipelines_cycles_can_be_compared(bench, tmp_path):
    models = ["--cache-sim=yes", "--branch-sim=yes", "--cycle-model=pipeline", "--event=Cycles"]
    bench([("spin", 100_000, 0, 0)], *models, "-o", "timed")
    result = json.loads((tmp_path / "timed").read_text())
    for seed in result["benchmarks"][0]["seeds"]:
        cost = dict(zip(result["events"], seed["cost"]))
        causes = [event for event in cost if re.match("Cy[A-Z]", event)]
        assert cost["Cycles"] == pytest.approx(100_000, rel=0.02)  # a turn waits for one `dec`
        assert sum(cost[event] for event in causes) == pytest.approx(cost["Cycles"], abs=9)
