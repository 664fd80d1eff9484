"""Real runtimes, with their default flags, repeat their counts under --deterministic=yes."""

import pytest
from busy_cases import ALL_CASES, CASES, count


@pytest.mark.parametrize("name", CASES)
def test_a_busy_runtime_repeats_itself(name):
    case = CASES[name]
    with case.prepared() as folder:
        native = case.run_natively(folder).stdout
        first, second = (count(case, folder, "--deterministic=yes") for _ in range(2))
    assert first.stdout == native
    # Unless it is minimal, Erlang asks another process for the host's domain while its threads run.
    # Wine's threads wait for each other through its server.
    assert first == second or name in ("erlang", "wine")
    starts_helper = name in ("erlang", "erlang-minimal", "julia", "wine")
    assert (first.verdict == "seed 1, sealed") != starts_helper


@pytest.mark.parametrize("mode", ["yes", "no"])
def test_php_compiles_a_file_that_looks_new(mode):
    case = next(case for case in ALL_CASES if case.name == "php")
    with case.prepared() as folder:
        (folder / "busy" / "busy.php").touch()
        profile = case.profile(folder, "-q", f"--deterministic={mode}").profile
    assert sum(profile.jit_functions().values()) > profile.totals["Ir"] / 100
