"""`dedux show`."""

import click

from dedux.errors import OptionError
from dedux.spec import STAGES, Spec
lazy from dedux.display.latex import latex as typeset


@click.command()
@click.argument("spec")
@click.option(
    "--stage", type=click.Choice([*STAGES, "all"]), multiple=True, help="[default: syntax and plan]"
)
@click.option("--semiring", metavar="NAME", default="viterbi", show_default=True)
@click.option("--without-passes", metavar="NAMES", default="", help="As for `run`.")
@click.option("--latex", is_flag=True, help="Typeset the axioms, rules and goal as a document.")
@click.option("--fragment", is_flag=True, help="With --latex: only what goes inside a document.")
@click.option("--modules", is_flag=True, help="With --latex: the shipped modules' rules too.")
def show(
    spec: str,
    stage: tuple[str, ...],
    semiring: str,
    without_passes: str,
    latex: bool,
    fragment: bool,
    modules: bool,
) -> None:
    """Print a spec as LaTeX, or what the compiler makes of it, from its rules to its C."""
    if (latex and stage) or ((fragment or modules) and not latex):
        raise OptionError("--latex takes no --stage, and --fragment and --modules need --latex")
    checked = Spec(spec)
    if latex:
        click.echo(typeset(checked, modules, fragment))
        return
    stages = STAGES if "all" in stage else stage or ("syntax", "plan")
    for name in stages:
        text = checked.show(name, semiring, without_passes)
        click.echo(f"# ---- {name}\n{text}\n" if len(stages) > 1 else text)
