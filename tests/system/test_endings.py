"""No profile is lost, however the client ends. See clients/stress/ending.c."""

import os
import resource
import signal
import stat
import subprocess
import threading
import time

import pytest
from harness import TIMEOUT, run, run_tool, tool_command
from profile_reader import Profile

BEFORE = 2000001


@pytest.fixture
def ending(client):
    return client("stress/ending.c")


@pytest.mark.parametrize(
    "how, status",
    [("term", -signal.SIGTERM), ("segv", -signal.SIGSEGV), ("exec", 0), ("kill", None)],
)
def test_the_profile_is_written(ending, tmp_path, how, status):
    assert run_tool(tmp_path, ending, how, status=status).profile.ir("work_before") == BEFORE


def test_the_default_name_is_in_the_first_folder(ending, tmp_path):
    run(tool_command(ending, "chdir"), cwd=tmp_path)
    (path,) = tmp_path.iterdir()
    assert path.name == f"jitgrind.out.{Profile(path).header['pid'][0]}"


@pytest.mark.parametrize("name", ["out", "out.%p"])
def test_a_child_starts_from_zero_in_a_file_of_its_own(ending, tmp_path, name):
    run(tool_command(f"--jitgrind-out-file={name}", ending, "fork"), cwd=tmp_path)
    costs = [Profile(path).check().self_cost for path in tmp_path.iterdir()]
    assert sorted((c["work_before"]["Ir"], c["work_child"]["Ir"]) for c in costs) == [
        (0, 2001),
        (BEFORE, 0),
    ]


def test_following_exec_keeps_every_program(ending, tmp_path):
    script = f"cd /; {ending} exec; exec {ending} exec"
    options = ["--trace-children=yes", "--jitgrind-out-file=out"]
    run(tool_command(*options, "sh", "-c", script), cwd=tmp_path)
    profiles = {path.name: Profile(path).check() for path in tmp_path.iterdir()}
    assert len(profiles) == 6 and {"out", "out.1", "out.2"} < set(profiles)
    assert sum(p.self_cost["work_before"]["Ir"] for p in profiles.values()) == 2 * BEFORE


def test_following_exec_keeps_combined_parts(ending, tmp_path):
    options = ["--trace-children=yes", "--combine-dumps=yes", "--dump-after=work_before"]
    run_tool(tmp_path, *options, ending, "exec")
    assert sorted(os.listdir(tmp_path)) == ["profile", "profile.2"]
    assert Profile(tmp_path / "profile.2").check().ir("work_before") == BEFORE


@pytest.mark.parametrize("combines", ["yes", "no"])
@pytest.mark.parametrize("follows", ["yes", "no"])
def test_an_exec_that_fails_counts_nothing_twice(client, tmp_path, follows, combines):
    options = [f"--trace-children={follows}", f"--combine-dumps={combines}"]
    result = run_tool(tmp_path, *options, client("control.c"), "100", "bad-exec", "200")
    assert result.profile.ir("work") == 602 and os.listdir(tmp_path) == ["profile"]


def test_a_checkpoint_survives_sigkill(client, tmp_path):
    path = tmp_path / "profile"
    command = tool_command("--checkpoint=1", f"--jitgrind-out-file={path}", client("control.c"))
    with subprocess.Popen([*command, "100", "other", str(10**15)]) as process:
        deadline = time.monotonic() + TIMEOUT
        while not (path.exists() and "other" in path.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        process.kill()
    assert Profile(path).check().ir("other") == 21


def test_the_exit_status_is_the_clients(tmp_path):
    assert run_tool(tmp_path, "sh", "-c", "exit 42", status=42).profile.totals["Ir"]


@pytest.mark.parametrize("path, cause", [("none/out", "No such file"), (".", "Is a directory")])
def test_a_bad_path_is_refused_before_the_client_runs(tmp_path, path, cause):
    result = run(tool_command(f"--jitgrind-out-file={path}", "echo", "ran"), cwd=tmp_path, status=1)
    assert cause in result.stderr and result.stdout == ""


def test_a_full_disk_is_an_error():
    result = run(tool_command("-q", "--jitgrind-out-file=/dev/full", "true"), status=1)
    assert "cannot write /dev/full: No space left on device" in result.stderr
    assert stat.S_ISCHR(os.stat("/dev/full").st_mode)


def test_a_profile_that_does_not_fit_leaves_the_old_one(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    (tmp_path / "out").write_text("old")
    command = tool_command("--jitgrind-out-file=out", "true")
    result = run(command, cwd=tmp_path, status=1, preexec_fn=limit)
    assert "File too large" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


def test_a_pipe_is_written_in_place(ending, tmp_path):
    pipe, copy = tmp_path / "pipe", tmp_path / "copy"
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: copy.write_text(pipe.read_text()), daemon=True)
    reader.start()
    run(tool_command(f"--jitgrind-out-file={pipe}", ending))
    reader.join(TIMEOUT)
    assert pipe.is_fifo() and Profile(copy).check().ir("work_before") == BEFORE


def test_a_link_stays_a_link(ending, tmp_path):
    (tmp_path / "profile").symlink_to("real")
    run_tool(tmp_path, ending)
    assert Profile(tmp_path / "real").ir("work_before") == BEFORE
