import pytest
from troubles import OPTIONS, SPEC

import dedux


@pytest.fixture(scope="session")
def troubled_spec(tmp_path_factory):
    (path := tmp_path_factory.mktemp("spec") / "troubled.dx").write_text(SPEC)
    return path


@pytest.fixture(scope="session")
def troubled(troubled_spec):
    return dedux.load(troubled_spec, **OPTIONS)
