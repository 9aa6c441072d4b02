"""The flags of `dedux run`: the built-in ones, and one for each of a spec's declarations."""

from collections.abc import Callable
from typing import Any

import click

from dedux.cli.functions import load_function
from dedux.interface import Interface
from dedux.options import INPUT_FORMATS, RunOptions, flag
from dedux.runtime.arguments import file_declarations
from dedux.semirings import SEMIRING_NAMES
from dedux.variants import PASSES

_DEFAULTS = RunOptions()


# None of these has a default of its own, so that a configuration file can supply one.


def _valued(name: str, metavar: str, text: str, kind: Callable[[str], Any] = str) -> click.Option:
    return click.Option([name], metavar=metavar, help=text, type=kind)


def _switch(name: str, text: str) -> click.Option:
    return click.Option([name], is_flag=True, default=None, help=text)


def model_flags() -> list[click.Option]:
    """Where the model and the inputs come from, and what they may use."""
    return [
        _valued("--facts", "DIR", "Read DIR/NAME.tsv for each declared relation."),
        _valued("--config", "FILE", "Take options from a cdec.ini, moses.ini or joshua.config."),
        _valued("--model", "DIR", "Use what `dedux train` wrote."),
        _switch("--tokenized", "Read and write tokens, though that model is for raw text."),
        _valued("--weights", "FILE", "Feature weights, one `Name value` a line."),
        _valued("--input", "FILE", "Read inputs from here, not from standard input."),
        click.Option(
            ["--input-format"],
            type=click.Choice(INPUT_FORMATS),
            help="auto reads text, and PLF on lines that start with ((('.",
        ),
        _valued("--input-factors", "N,N", "Read only these factors of words such as a|b|c."),
        _valued("--input-symbols", "FILE", "The words that a Kaldi or OpenFst lattice numbers."),
        _switch(
            "--constrained",
            "Each input is `input ||| reference`, and its output must match the reference.",
        ),
        _valued(
            "--target-input", "FILE", "What follows `|||` in each input, as a file of its own."
        ),
        _valued("--threads", "N", "[default: the cores available]", int),
        *limit_flags(),
    ]


def scheduler_flag() -> click.Option:
    return _valued("--scheduler", "ADDRESS", "Do the work on the cluster of this Dask scheduler.")


def limit_flags() -> list[click.Option]:
    def limit(name: str, metavar: str, text: str, kind: Callable[[str], Any] = int) -> click.Option:
        default = getattr(_DEFAULTS, name) or "5000 or more, by the spec's cost"
        return _valued(flag(name), metavar, f"Refuse {text}. [default: {default}]", kind)

    return [
        limit("max_input_length", "N", "a sentence of more words"),
        limit("max_input_size", "MB", "an input whose text is larger"),
        limit("max_lattice_arcs", "N", "a lattice of more arcs"),
        limit("max_term_depth", "N", "an input that builds a deeper term or a longer list"),
        limit("max_items", "N", "an input that derives more items"),
        limit("max_memory", "MB", "an input that needs more memory"),
        limit("max_seconds", "X", "an input that takes more CPU time", float),
    ]


def result_flags() -> list[click.Option]:
    """What to compute and print."""
    return [
        _valued(
            "--semiring",
            "NAME",
            f"{', '.join(SEMIRING_NAMES)}, or a .c file of your own. [default: viterbi]",
        ),
        _switch("--json", "Print one JSON object for each input."),
        _valued(
            "--k-best",
            "K",
            "Print the K best derivations as `id ||| output ||| features ||| score`.",
            int,
        ),
        _switch("--unique-k-best", "Keep only the best derivation of each output."),
        _valued(
            "--rescore",
            "FILE.py:FUNCTION",
            "Rerank the best derivations by FUNCTION(inputs, outputs), which returns their scores.",
            load_function,
        ),
        _valued("--rescore-depth", "K", f"How many. [default: {_DEFAULTS.rescore_depth}]", int),
        _valued(
            "--rescore-batch", "N", f"Outputs in a call. [default: {_DEFAULTS.rescore_batch}]", int
        ),
        _valued("--rescore-weight", "X", "Unless the weights list it. [default: 1]", float),
        _switch("--fixed-beams", "Widen no beam for a k-best list, which may then be short."),
        _valued("--draw-samples", "N", "Print N random derivations, in the same form.", int),
        _valued("--sample-seed", "N", "[default: 0]", int),
        _valued(
            "--min-risk",
            "PATTERN",
            "Choose the derivation whose matching items have the greatest total marginal.",
        ),
        _valued("--output-factors", "N,N", "Print only these factors of words such as a|b|c."),
        _switch("--show-alignment", "Add each derivation's word alignment."),
        _switch(
            "--profile", "Finally print each rule's time, firings and items, on standard error."
        ),
        _valued("--without-passes", "NAMES", f"Switch off some of: {', '.join(PASSES)}."),
        _switch("--show-tree", "Add each derivation's tree."),
        _valued(
            "--query",
            "PATTERN",
            "Print the items that match, such as 'span(X, 0, N)', as JSON facts.",
        ),
        _switch("--show-marginals", "Weigh those items by their marginals."),
        _switch(
            "--show-expectations", "Print JSON with the features' expectations and the entropy."
        ),
        _switch("--show-forest", "Print the forest as JSON facts."),
        _switch("--show-parses", "Print the trees that the spec yields, as a packed forest."),
        _valued("--save-forests", "DIR", "Write each input's forest to DIR/ID.npz."),
        _valued("--graphviz", "DIR", "Write each input's forest to DIR/ID.dot."),
        _valued(
            "--html", "FILE", "Write a page with the first inputs' charts, trees and features."
        ),
        _switch("--watch", "Run again whenever the spec, or another file that it read, is saved."),
        _valued(
            "--prune-forest", "P", "First drop the forest's edges whose marginal is below P.", float
        ),
        _switch(
            "--check-estimates",
            "Also search without A* estimates, and fail an input if the values differ.",
        ),
    ]


def best_semiring_flag() -> click.Option:
    return click.Option(
        ["--semiring"],
        type=click.Choice(["viterbi", "tropical"]),
        help="Whether weights are potentials or costs. [default: viterbi]",
    )


def trial_flags() -> list[click.Option]:
    """Which inputs to make up."""
    return [
        _valued("--generate", "N", "How many inputs to add to those given. [default: 1000]", int),
        _valued("--max-length", "N", "The most words in one of those. [default: 8]", int),
        _valued("--seed", "N", "[default: 0]", int),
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
