"""The entry point. Exit status: 1 if an input failed; 2 for a bad spec, model or option."""

import io
import signal
import sys
import warnings
from importlib import import_module
from pathlib import Path

import click

from dedux.errors import DeduxError, SpecError


class _Commands(click.Group):
    """Imports only the command that is run, since some need libraries that are slow to import."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        members = vars(import_module(f"dedux.cli.commands.{cmd_name}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="dedux")
def dedux() -> None:
    """Compile inference rules to a parser or a decoder, and run it.

    SPEC is a path, or the name of a shipped spec such as cky or hiero.
    """


def main() -> None:
    # Nothing is left to tidy up, and Python's own handlers would wait for the C to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.set_int_max_str_digits(0)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    warnings.formatwarning = lambda message, *_, **__: f"dedux: warning: {message}\n"
    try:
        dedux(prog_name="dedux")
    except SpecError as error:
        click.echo(error, err=True)
        sys.exit(2)
    except (DeduxError, OSError, MemoryError) as error:
        click.echo(f"dedux: error: {str(error) or 'out of memory'}", err=True)
        sys.exit(2)
