import pytest


@pytest.fixture(autouse=True)
def optimised_specs(monkeypatch):
    monkeypatch.delenv("DEDUX_SPEC_CFLAGS")
