"""`dedux run`. Its flags depend on the spec, so the command line is parsed in two steps."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from dedux.cli.flags import built_in_flags, spec_flags
from dedux.cli.output import json_line, k_best_lines, plain_line
from dedux.errors import OptionError
from dedux.formats.files import read_lines, split_lines
from dedux.formats.lattices import group_networks
from dedux.model import Model
from dedux.results import Result
from dedux.semirings import SEMIRINGS
from dedux.spec import Spec


class _RunCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        place = _place_of_spec(args)
        if place is None:
            return super().parse_args(ctx, args)
        ctx.params = {"spec": args[place]}
        ctx.args = args[:place] + args[place + 1 :]
        return ctx.args


def _place_of_spec(args: list[str]) -> int | None:
    switches = {"-h", "--help", *(option.opts[0] for option in built_in_flags() if option.is_flag)}
    place = 0
    while place < len(args) and args[place].startswith("-"):
        place += 1 if args[place] in switches or "=" in args[place] else 2
    return place if place < len(args) else None


@click.command(cls=_RunCommand, params=[click.Argument(["spec"]), *built_in_flags()])
@click.pass_context
def run(context: click.Context, spec: str) -> None:
    """Run a spec on each input line.

    Each of the spec's declarations is a flag too; `dedux run SPEC --help` lists them.
    """
    checked = Spec(spec)
    command = click.Command(
        spec,
        callback=partial(_run, checked),
        params=[*spec_flags(checked.interface), *built_in_flags()],
        help=checked.interface.help,
    )
    with command.make_context(f"run {spec}", context.args, context.parent) as inner:
        command.invoke(inner)


def _run(spec: Spec, /, **flags: Any) -> None:
    source, target, as_json, threads = map(flags.pop, ("input", "target_input", "json", "threads"))
    for path in (source, target):
        if path not in (None, "-") and not Path(path).exists():
            raise OptionError(f"{path}: no such file")
    model = spec.load(**{name: value for name, value in flags.items() if value != ()})
    results = model.run_many(_inputs(model, source, target), threads)
    render: Callable[[Result], str] = json_line
    if not as_json:
        shows_output = model.interface.has_output and SEMIRINGS[model.options.semiring].selective
        render = (
            k_best_lines if model.options.k_best else partial(plain_line, shows_output=shows_output)
        )

    failed = False
    unit = "network " if model.options.input_format == "confusion" else ""
    for number, result in enumerate(_with_progress(results, source, model), 1):
        if result.error is not None:
            failed = True
            place = f"{source or '<stdin>'}:{unit}{number}: " if model.encoder.takes_input else ""
            click.echo(f"dedux: error: {place}{result.error}", err=True)
        sys.stdout.write(render(result))
        sys.stdout.flush()
    sys.exit(1 if failed else 0)


def _lines(path: str | None) -> Iterator[str]:
    return split_lines(sys.stdin.buffer) if path in (None, "-") else read_lines(Path(path))


def _inputs(model: Model, source: str | None, target: str | None) -> Iterable[Any]:
    if target is not None:
        if model.encoder.reads != "bitext":
            raise OptionError("--target-input needs a spec that reads pairs, with `use pair.`")
        sources, targets = list(_lines(source)), list(_lines(target))
        if len(sources) != len(targets):
            raise OptionError(
                f"{source or 'the input'} has {len(sources)} lines, but {target} has {len(targets)}"
            )
        return zip(sources, targets, strict=True)
    if not model.encoder.takes_input and not (source and model.encoder.relations):
        if source:
            raise OptionError(
                "--input needs a spec that has inputs; declare one with `input` or `use sentence.`"
            )
        return [None]
    return (
        group_networks(_lines(source))
        if model.options.input_format == "confusion"
        else _lines(source)
    )


def _with_progress(results: Iterable[Result], source: str | None, model: Model) -> Iterator[Result]:
    typing_inputs = source in (None, "-") and sys.stdin.isatty()
    if not sys.stderr.isatty() or typing_inputs or not model.encoder.takes_input:
        yield from results
        return
    from tqdm import tqdm

    countable = source is not None and Path(source).is_file()
    total = sum(1 for _ in _inputs(model, source, None)) if countable else None
    with tqdm(total=total, unit="input", leave=False) as bar:
        for result in results:
            bar.update()
            if result.error is None and not sys.stdout.isatty():
                yield result
            else:
                with tqdm.external_write_mode():
                    yield result
