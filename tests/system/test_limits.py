"""Input far past a limit is refused with its cause, under a cap on memory."""

import resource

import pytest
from annotating import annotate
from harness import run_tool

MEMORY_CAP = 256 << 20


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


@pytest.mark.parametrize(
    "case, warning",
    [
        ("name", "a text of over 65,536 bytes"),
        ("lines", "over 4,194,304 rows, 1,048,576 sites or 1,024 levels"),
        ("sizes", "its object is over 256 MiB"),
        ("perf-map", "any other bad line: its name is too long"),
        ("jitdump", "not read from byte 40 on: a record is too large"),
    ],
)
def test_the_tool_warns_and_goes_on(client, tmp_path, case, warning):
    result = run_tool(tmp_path, "-q", client("oversized.c"), case, preexec_fn=cap_memory)
    assert result.profile.jit_functions() == {"good": 30}
    assert warning in result.stderr


def test_the_annotator_refuses_an_endless_line(tmp_path):
    with open(tmp_path / "profile", "w") as file:
        file.write("# callgrind format\nevents: Ir\nfn=")
        file.truncate(3 << 30)
    result = annotate(tmp_path / "profile", status=2, preexec_fn=cap_memory)
    assert "profile:3: the line is longer than the limit of 16 MiB" in result.stderr
