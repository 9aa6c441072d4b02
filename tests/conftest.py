import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from dedux.runtime.library import core

ROOT = Path(__file__).parent.parent

# Most of the suite's time would go on optimising specs. A few in `real_data/` still do.
os.environ.setdefault("DEDUX_SPEC_CFLAGS", "-O0")
# A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart():
    """Builds the core once, before the workers start and each build it."""
    core()


@pytest.fixture(scope="session")
def shared():
    """The folder of real models with known answers, which is no part of the project."""
    folder = Path(os.environ.get("DEDUX_SHARED", ROOT.parent / "shared")) / "data"
    if not folder.is_dir():
        pytest.skip(f"needs the real data in {folder}; set DEDUX_SHARED to its parent")
    return folder


@pytest.fixture
def command():
    """Runs `dedux` as a user would."""

    def run(*args, stdin="", cwd=None, **environment):
        return subprocess.run(
            [sys.executable, "-m", "dedux", *map(str, args)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        )

    return run
