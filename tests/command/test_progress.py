"""Progress is shown on a terminal, and only there."""

import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

from dedux.locations import GRAMMARS

FOLDER = GRAMMARS / "zh-en"
ARGS = ["run", "hiero", "--config", FOLDER / "cdec.ini", "--input", FOLDER / "input.txt"]


def test_progress_goes_only_to_a_terminal(command):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    done = subprocess.run(
        [sys.executable, "-m", "dedux", *ARGS],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=theirs,
        cwd=Path(__file__).parents[2],
        text=True,
    )
    os.set_blocking(ours, False)
    shown = b""
    with suppress(BlockingIOError):
        while True:
            shown += os.read(ours, 4096)
    os.close(theirs)
    os.close(ours)
    assert b"0/3" in shown

    piped = command(*ARGS)
    assert (piped.stdout, piped.stderr) == (done.stdout, "")
