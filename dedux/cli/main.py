"""The entry point. Exit status: 1 if an input failed; 2 for a bad spec, model or option."""

import io
import os
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from dedux.errors import DeduxError, SpecError
from dedux.runtime.litter import die_by


class _Commands(click.Group):
    """Imports only the command that is run, since some need libraries that are slow to import."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        members = vars(import_module(f"dedux.cli.commands.{cmd_name}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def invoke(self, ctx: click.Context) -> None:
        """SIGPIPE stays ignored until now, or a lost connection to a cluster would raise it too."""
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            die_by(signal.SIGPIPE)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="dedux")
def dedux() -> None:
    """Compile inference rules to a parser or a decoder, and run it.

    SPEC is a path, or the name of a shipped spec such as cky or hiero.
    """


def _set_up_streams() -> None:
    if sys.stdout is None:
        raise DeduxError("standard output is closed")
    # Unbuffered, it would not notice that a full disk took only part of a write.
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        sys.stdout = open(sys.stdout.fileno(), "w", closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def _fail(message: object) -> NoReturn:
    with suppress(OSError):
        click.echo(message, err=True)
    # Python would try again to write what it holds, and exit with a status of its own.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)


def main() -> None:
    # Python's own handler would wait for NumPy to return. One that is ignored, as in a background
    # job, stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.set_int_max_str_digits(0)
    warnings.formatwarning = lambda message, *_, **__: f"dedux: warning: {message}\n"
    try:
        _set_up_streams()
        dedux(prog_name="dedux")
    except SpecError as error:
        _fail(error)
    except MemoryError:
        _fail("dedux: error: out of memory")
    except OSError as error:
        _fail(f"dedux: error: {error if error.filename else error.strerror or error}")
    except DeduxError as error:
        _fail(f"dedux: error: {error}")
