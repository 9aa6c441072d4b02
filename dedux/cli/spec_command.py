"""A command whose flags depend on its spec, so that its command line is parsed in two steps."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from dedux.cli.flags import spec_flags
from dedux.errors import OptionError
from dedux.formats.blocks import BLOCK_FORMATS, group_inputs
from dedux.formats.files import input_path, read_input_lines
from dedux.model import Model
from dedux.spec import Spec


class SpecCommand(click.Command):
    """`action` gets the specs, then the flags that were given as keywords."""

    def __init__(
        self,
        name: str,
        action: Callable[..., None],
        flags: list[click.Option],
        specs: tuple[str, ...] = ("spec",),
    ) -> None:
        about = (
            f"{action.__doc__}\n\nEach of a spec's declarations is a flag too; `dedux {name} "
            f"{' '.join(specs).upper()} --help` lists them."
        )
        super().__init__(name, params=[*(click.Argument([x]) for x in specs), *flags], help=about)
        self.action, self.flags, self.specs = action, flags, specs

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        switches = {"-h", "--help", *(option.opts[0] for option in self.flags if option.is_flag)}
        rest, names, place = list(args), list[str](), 0
        while place < len(rest) and len(names) < len(self.specs):
            if rest[place].startswith("-"):
                place += 1 if rest[place] in switches or "=" in rest[place] else 2
            else:
                names.append(rest.pop(place))
        if len(names) < len(self.specs):
            return super().parse_args(ctx, args)
        ctx.params, ctx.args = dict(zip(self.specs, names, strict=True)), rest
        return ctx.args

    def invoke(self, ctx: click.Context) -> None:
        specs = [Spec(name) for name in ctx.params.values()]
        own = {option.name: option for spec in specs for option in spec_flags(spec.interface)}
        for clash in own.keys() & {option.name for option in self.flags}:
            raise OptionError(
                f"the spec's `{clash}` collides with an option of `dedux {self.name}`; rename it"
            )
        command = click.Command(
            self.name,
            callback=partial(self._act, *specs),
            params=[*own.values(), *self.flags],
            help=specs[0].interface.help if len(specs) == 1 else self.action.__doc__,
        )
        name = " ".join([str(self.name), *ctx.params.values()])
        with command.make_context(name, ctx.args, ctx.parent) as inner:
            command.invoke(inner)

    def _act(self, /, *specs: Spec, **flags: Any) -> None:
        for path in (flags["input"], flags["target_input"]):
            if path not in (None, "-") and not Path(path).exists():
                raise OptionError(f"{path}: no such file")
        self.action(
            *specs, **{name: value for name, value in flags.items() if value not in (None, ())}
        )


def own_options(spec: Spec) -> set[str | None]:
    return {option.name for option in spec_flags(spec.interface)}


def read_inputs(model: Model, source: str | None, target: str | None) -> Iterable[Any]:
    constrained = model.options.constrained
    if not (model.encoder.takes_input or constrained or (source and model.encoder.relations)):
        if source or target:
            raise OptionError(
                "--input needs a spec that has inputs; declare one with `input` or `use sentence.`"
            )
        return [None]
    lines = partial(read_input_lines, longest=model.options.max_input_size << 20)
    inputs = group_inputs(lines(input_path(source)), model.options.input_format)
    if target is None:
        return inputs
    if model.encoder.reads != "bitext" and not constrained:
        raise OptionError("--target-input needs --constrained, or a spec with `use pair.`")
    sources, targets = list(inputs), list(lines(input_path(target)))
    if len(sources) != len(targets):
        raise OptionError(
            f"{source or 'the input'} has {len(sources)} lines, but {target} has {len(targets)}"
        )
    return zip(sources, targets, strict=True)


def given_inputs(model: Model, source: str | None, target: str | None) -> list[Any]:
    """For a command that can do without any, and so does not wait for them to be typed."""
    is_typed = source is None and (sys.stdin is None or sys.stdin.isatty())
    return [] if is_typed else list(read_inputs(model, source, target))


def input_place(model: Model, source: str | None, number: int) -> str:
    """How a message about the nth input begins."""
    unit = f"{BLOCK_FORMATS.get(model.options.input_format, '')} ".lstrip()
    return f"{source or '<stdin>'}:{unit}{number}: " if model.encoder.takes_input else ""
