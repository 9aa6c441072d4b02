from pathlib import Path

import pytest

import dedux

GRAMMARS = Path(__file__).parents[2] / "grammars"


@pytest.fixture(scope="session")
def duck():
    return dedux.load("cky", facts=GRAMMARS / "duck")


@pytest.fixture(scope="session")
def chinese():
    return dedux.load("hiero", config=GRAMMARS / "zh-en/cdec.ini")
