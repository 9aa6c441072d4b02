"""A command whose flags depend on its spec, so that its command line is parsed in two steps."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from dedux.cli.flags import spec_flags
from dedux.errors import OptionError
from dedux.formats.blocks import group_inputs
from dedux.formats.files import read_lines, split_lines
from dedux.model import Model
from dedux.spec import Spec


class SpecCommand(click.Command):
    """`action` gets the spec, then the flags that were given as keywords."""

    def __init__(self, name: str, action: Callable[..., None], flags: list[click.Option]) -> None:
        about = (
            f"{action.__doc__}\n\nEach of the spec's declarations is a flag too; `dedux {name} "
            "SPEC --help` lists them."
        )
        super().__init__(name, params=[click.Argument(["spec"]), *flags], help=about)
        self.action, self.flags = action, flags

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        switches = {"-h", "--help", *(option.opts[0] for option in self.flags if option.is_flag)}
        place = 0
        while place < len(args) and args[place].startswith("-"):
            place += 1 if args[place] in switches or "=" in args[place] else 2
        if place >= len(args):
            return super().parse_args(ctx, args)
        ctx.params, ctx.args = {"spec": args[place]}, args[:place] + args[place + 1 :]
        return ctx.args

    def invoke(self, ctx: click.Context) -> None:
        spec = Spec(ctx.params["spec"])
        own = spec_flags(spec.interface)
        for clash in {option.name for option in own} & {option.name for option in self.flags}:
            raise OptionError(
                f"the spec's `{clash}` collides with an option of `dedux {self.name}`; rename it"
            )
        command = click.Command(
            self.name,
            callback=partial(self._act, spec),
            params=[*own, *self.flags],
            help=spec.interface.help,
        )
        with command.make_context(
            f"{self.name} {ctx.params['spec']}", ctx.args, ctx.parent
        ) as inner:
            command.invoke(inner)

    def _act(self, spec: Spec, /, **flags: Any) -> None:
        for path in (flags["input"], flags["target_input"]):
            if path not in (None, "-") and not Path(path).exists():
                raise OptionError(f"{path}: no such file")
        self.action(
            spec, **{name: value for name, value in flags.items() if value not in (None, ())}
        )


def _lines(path: str | None) -> Iterator[str]:
    return split_lines(sys.stdin.buffer) if path in (None, "-") else read_lines(Path(path))


def read_inputs(model: Model, source: str | None, target: str | None) -> Iterable[Any]:
    constrained = model.options.constrained
    if not (model.encoder.takes_input or constrained or (source and model.encoder.relations)):
        if source or target:
            raise OptionError(
                "--input needs a spec that has inputs; declare one with `input` or `use sentence.`"
            )
        return [None]
    inputs = group_inputs(_lines(source), model.options.input_format)
    if target is None:
        return inputs
    if model.encoder.reads != "bitext" and not constrained:
        raise OptionError("--target-input needs --constrained, or a spec with `use pair.`")
    sources, targets = list(inputs), list(_lines(target))
    if len(sources) != len(targets):
        raise OptionError(
            f"{source or 'the input'} has {len(sources)} lines, but {target} has {len(targets)}"
        )
    return zip(sources, targets, strict=True)
