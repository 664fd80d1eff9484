import functools

import pytest
from harness import TESTS, compile_client


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """client("name.c", *flags) builds tests/clients/name.c once and returns the program."""

    @functools.cache
    def build(name, *flags):
        source = TESTS / "clients" / name
        return compile_client(source, tmp_path_factory.mktemp("client") / source.stem, *flags)

    return build
