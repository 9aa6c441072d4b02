"""The flags of `dedux run`: the built-in ones, and one for each of a spec's declarations."""

import click

from dedux.interface import Interface
from dedux.options import INPUT_FORMATS, RunOptions, flag
from dedux.runtime.arguments import file_declarations
from dedux.semirings import SEMIRINGS

_DEFAULTS = RunOptions()


def built_in_flags() -> list[click.Option]:
    """None has a default of its own, so that a configuration file can supply one."""

    def valued(name: str, metavar: str, text: str, kind: type = str) -> click.Option:
        return click.Option([name], metavar=metavar, help=text, type=kind)

    def choice(name: str, choices: list[str], text: str) -> click.Option:
        return click.Option([name], type=click.Choice(choices), help=text)

    def switch(name: str, text: str) -> click.Option:
        return click.Option([name], is_flag=True, default=None, help=text)

    return [
        choice("--semiring", list(SEMIRINGS), "What to compute. [default: viterbi]"),
        valued("--input", "FILE", "Read inputs from here, not from standard input."),
        valued("--target-input", "FILE", "For a spec that reads pairs: their second halves."),
        choice(
            "--input-format",
            list(INPUT_FORMATS),
            "auto reads text, and PLF on lines that start with ((('.",
        ),
        valued("--facts", "DIR", "Read DIR/NAME.tsv for each declared relation."),
        valued("--config", "FILE", "Take options from a cdec.ini."),
        valued("--weights", "FILE", "Feature weights, one `Name value` a line."),
        valued(
            "--k-best",
            "K",
            "Print the K best derivations as `id ||| output ||| features ||| score`.",
            int,
        ),
        switch("--unique-k-best", "Keep only the best derivation of each output."),
        switch("--show-alignment", "Add each derivation's word alignment."),
        switch("--show-tree", "Add each derivation's tree."),
        switch("--json", "Print one JSON object for each input."),
        valued("--threads", "N", "[default: the cores available]", int),
        valued(
            "--max-items",
            "N",
            f"Stop an input that derives more. [default: {_DEFAULTS.max_items}]",
            int,
        ),
        valued(
            "--max-memory",
            "MB",
            f"Stop an input that needs more. [default: {_DEFAULTS.max_memory}]",
            int,
        ),
    ]


def spec_flags(interface: Interface) -> list[click.Option]:
    flags = []
    for declaration in file_declarations(interface):
        note = (
            " [default: from each input]" * declaration.per_input
            + " [optional]" * declaration.optional
        )
        flags.append(_named(declaration.name, "FILE", declaration.help + note, multiple=True))
    for param in interface.params:
        metavar = "SYMBOL" if isinstance(param.default, str) else "NUMBER"
        flags.append(
            _named(param.name, metavar, f"{param.help} [default: {param.default}]".strip())
        )
    return flags


def _named(name: str, metavar: str, text: str, multiple: bool = False) -> click.Option:
    option = click.Option(
        [flag(name), "placeholder"], metavar=metavar, help=text, multiple=multiple
    )
    option.name = name  # click would change its case
    return option
