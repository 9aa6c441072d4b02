"""Runs a command again whenever a file that it read is saved.

Each run is a process of its own, which reports the files that it opens. So modules, C functions and
whatever a configuration file names are all watched, and a run that is out of date can be stopped.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any

import click

lazy from dedux.runtime.cache import folder

SECONDS_BETWEEN_LOOKS = 0.15

Stamp = tuple[int, int, int] | None


def _stamp(path: str) -> Stamp:
    """None for a file that is not there, or is a pipe."""
    try:
        status = os.stat(path)
    except OSError, ValueError:
        return None
    is_stored = os.path.isfile(path) or os.path.isdir(path)
    return (status.st_mtime_ns, status.st_size, status.st_ino) if is_stored else None


def watch(arguments: list[str]) -> None:
    """It ends only when it is interrupted. Standard input is read once, and given to every run."""
    names_input = any(x.partition("=")[0] == "--input" for x in arguments) and "-" not in arguments
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as log:
        if not (names_input or sys.stdin.isatty()):
            given.write(sys.stdin.buffer.read())
        while True:
            given.seek(0)
            log.seek(0)
            log.truncate()
            changed = _run_until_change(arguments, given, log)
            time.sleep(SECONDS_BETWEEN_LOOKS)  # an editor may save in several steps
            click.clear()
            click.echo(f"dedux: {os.path.relpath(changed)} changed", err=True)


def _run_until_change(arguments: list[str], given: IO[bytes], log: IO[bytes]) -> str:
    # -P, or Python would import from the working folder, which may be someone else's model.
    command = [sys.executable, "-P", "-m", __name__, str(log.fileno()), *arguments]
    stamps: dict[str, str] = {}
    is_running = True
    with subprocess.Popen(command, stdin=given, pass_fds=[log.fileno()]) as run:
        try:
            while True:
                has_ended = run.poll() is not None
                *fields, _ = os.pread(log.fileno(), 1 << 26, 0).split(b"\0")
                for path, stamp in zip(fields[::2], fields[1::2], strict=False):
                    stamps.setdefault(os.fsdecode(path), stamp.decode())
                for name, stamp_then in stamps.items():
                    if repr(_stamp(name)) != stamp_then:
                        return name
                if has_ended and is_running:
                    is_running = False
                    click.echo("dedux: waiting for a change; Ctrl-C ends", err=True)
                time.sleep(SECONDS_BETWEEN_LOOKS)
        finally:
            run.terminate()


def _report_reads(log: int, arguments: list[str]) -> None:
    package = str(Path(__file__).parent.parent)
    ours = tuple(f"{x}/" for x in (sys.prefix, sys.base_prefix, package, folder(), "/proc", "/dev"))
    named = {os.path.abspath(x.rpartition("=")[2] if x[:2] == "--" else x) for x in arguments}

    def report(path: str) -> None:
        os.write(log, b"%s\0%s\0" % (os.fsencode(path), repr(_stamp(path)).encode()))

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(args[0], str | os.PathLike):
            path, is_read = os.path.abspath(args[0]), args[2] & os.O_ACCMODE == os.O_RDONLY
            is_ours = path.startswith(ours) or path.endswith((".py", ".pyc"))
            if is_read and (path in named or not is_ours):
                report(path)

    sys.addaudithook(hook)
    # A file that is named but missing is never opened. It may yet be made.
    for flag, value in zip(["", *arguments], arguments, strict=False):
        if flag not in _OUTPUTS and not value.startswith("-") and not os.path.exists(value):
            report(os.path.abspath(value))


_OUTPUTS = ("--html", "--graphviz", "--save-forests")

if __name__ == "__main__":
    from dedux.cli.main import main

    descriptor = int(sys.argv.pop(1))
    _report_reads(descriptor, sys.argv[1:])
    main()
