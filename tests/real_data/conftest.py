import pytest


@pytest.fixture
def optimised_specs(monkeypatch):
    monkeypatch.delenv("DEDUX_SPEC_CFLAGS")
