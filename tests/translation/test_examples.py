"""Each folder of examples/ with an expected.txt prints it. The others are in tests/gallery/."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = sorted(path.parent for path in ROOT.glob("examples/*/expected.txt"))
SCRIPTS = [
    script for folder in FOLDERS for script in [*folder.glob("run.sh"), *folder.glob("*.py")]
]


def rounded(text):
    """The last digits of a log depend on the C library."""
    return re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.8f}", text)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.parent.name)
def test_example(script, tmp_path):
    launcher = tmp_path / "dedux"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m dedux "$@"\n')
    launcher.chmod(0o755)
    done = subprocess.run(
        ["sh" if script.suffix == ".sh" else sys.executable, script],
        env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYTHONPATH": str(ROOT)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert rounded(done.stdout) == rounded((script.parent / "expected.txt").read_text())


def test_demo(command):
    assert command("demo").stdout.splitlines()[:2] == [
        "Aozhou shi yu Beihan you bangjiao de shaoshu guojia zhiyi",
        "  -> Australia is one of the few countries that have diplomatic relations "
        "with North Korea",
    ]
