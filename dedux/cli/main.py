"""The commands. Exit status: 1 if an input failed; 2 for a bad spec, model or option."""

import io
import signal
import sys

import click

from dedux.cli.em import em
from dedux.cli.pcfg import pcfg
from dedux.cli.run import run
from dedux.errors import DeduxError, SpecError
from dedux.formats.files import read_lines
from dedux.locations import GRAMMARS
from dedux.spec import STAGES, Spec, load


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="dedux")
def dedux() -> None:
    """Compile inference rules to a parser or a decoder, and run it.

    SPEC is a path, or the name of a shipped spec such as cky or hiero.
    """


dedux.add_command(run)
dedux.add_command(em)
dedux.add_command(pcfg)


@dedux.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
def check(specs: tuple[str, ...]) -> None:
    """Report every mistake in a spec, without running it."""
    mistakes = []
    for name in specs:
        try:
            if missing_goal := Spec(name).interface.missing_goal:
                raise SpecError([missing_goal])
            click.echo(f"{name}: ok")
        except SpecError as error:
            mistakes += error.diagnostics
    if mistakes:
        raise SpecError(mistakes)


@dedux.command()
@click.argument("spec")
@click.option(
    "--stage", type=click.Choice([*STAGES, "all"]), multiple=True, help="[default: syntax and plan]"
)
@click.option("--semiring", metavar="NAME", default="viterbi", show_default=True)
def show(spec: str, stage: tuple[str, ...], semiring: str) -> None:
    """Print what the compiler makes of a spec, from its rules to its C."""
    checked = Spec(spec)
    stages = STAGES if "all" in stage else stage or ("syntax", "plan")
    for name in stages:
        text = checked.show(name, semiring)
        click.echo(f"# ---- {name}\n{text}\n" if len(stages) > 1 else text)


@dedux.command()
def demo() -> None:
    """Translate a few sentences with a small shipped Hiero system."""
    folder = GRAMMARS / "zh-en"
    model = load("hiero", config=folder / "cdec.ini")
    for line in read_lines(folder / "input.txt"):
        click.echo(f"{line}\n  -> {model.run(line).output}")


def main() -> None:
    # Nothing is left to tidy up, and Python's own handlers would wait for the C to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.set_int_max_str_digits(0)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        dedux(prog_name="dedux")
    except SpecError as error:
        click.echo(error, err=True)
        sys.exit(2)
    except (DeduxError, OSError, MemoryError) as error:
        click.echo(f"dedux: error: {str(error) or 'out of memory'}", err=True)
        sys.exit(2)
