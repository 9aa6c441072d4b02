"""`dedux show`."""

import click

from dedux.spec import STAGES, Spec


@click.command()
@click.argument("spec")
@click.option(
    "--stage", type=click.Choice([*STAGES, "all"]), multiple=True, help="[default: syntax and plan]"
)
@click.option("--semiring", metavar="NAME", default="viterbi", show_default=True)
@click.option("--without-passes", metavar="NAMES", default="", help="As for `run`.")
def show(spec: str, stage: tuple[str, ...], semiring: str, without_passes: str) -> None:
    """Print what the compiler makes of a spec, from its rules to its C."""
    checked = Spec(spec)
    stages = STAGES if "all" in stage else stage or ("syntax", "plan")
    for name in stages:
        text = checked.show(name, semiring, without_passes)
        click.echo(f"# ---- {name}\n{text}\n" if len(stages) > 1 else text)
