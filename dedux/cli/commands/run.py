"""`dedux run`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
lazy from tqdm import tqdm

from dedux.cli.flags import model_flags, result_flags, scheduler_flag
from dedux.cli.output import choose_renderer, parses_line
from dedux.cli.profile import ProfileTable
from dedux.cli.spec_command import SpecCommand, input_place, read_inputs
from dedux.errors import EXHAUSTION, OptionError, as_limit
from dedux.formats.files import writing
from dedux.model import Model
from dedux.results import Result
from dedux.runtime.spreading import check_scheduler
from dedux.spec import Spec
lazy from dedux.cli.watch import watch
lazy from dedux.display.page import html_page

INPUTS_ON_A_PAGE = 20


def _run(spec: Spec, /, **flags: Any) -> None:
    """Run a spec on each input line."""
    source, target, as_json, threads, folder, drawings, page = (
        flags.pop(name, None)
        for name in ("input", "target_input", "json", "threads", "save_forests", "graphviz", "html")
    )
    check_scheduler(scheduler := flags.pop("scheduler", None))
    shows_parses = flags.pop("show_parses", False)
    if shows_parses:
        _require_trees(spec, as_json or flags.get("show_forest") or flags.get("query"))
        flags["show_forest"] = True
    folders = [Path(name) for name in (folder, drawings) if name]
    only_saves = bool(folders) and not flags.get("show_forest")
    for path in folders:
        path.mkdir(parents=True, exist_ok=True)
        flags["show_forest"] = True
    if page and (Path(page).is_dir() or not Path(page).parent.is_dir()):
        raise OptionError(f"--html needs a file's name in a folder that exists, not {page}")
    profile = ProfileTable() if flags.pop("profile", None) else None
    model = spec.load(**flags, show_profile=profile is not None)
    first_inputs: list[Any] = []
    inputs = _noting(read_inputs(model, source, target), first_inputs)
    results = model.run_many(inputs, threads, scheduler)
    render = parses_line if shows_parses else choose_renderer(model, bool(as_json), only_saves)

    failed, number = False, 0
    for number, result in enumerate(_with_progress(results, source, model), 1):
        try:
            _save_forest(result, folder, drawings)
            text = render(result)
        except EXHAUSTION as error:
            text = render(result := Result(result.id, None, error=str(as_limit(error))))
        if result.error is not None:
            failed = True
            place = input_place(model, source, number)
            click.echo(f"dedux: error: {place}{result.error}", err=True)
        sys.stdout.write(text)
        sys.stdout.flush()
        if profile:
            profile.add(result.profile or [])
    if profile:
        click.echo("\n".join(profile.lines()), err=True)
    if page:
        k_best = model.options.k_best or 10
        html_page(model, first_inputs, page, k_best, left_out=number - len(first_inputs))
    sys.exit(1 if failed else 0)


def _save_forest(result: Result, folder: str | None, drawings: str | None) -> None:
    if result.forest is not None and folder:
        result.forest.save(Path(folder) / f"{result.id}.npz")
    if result.forest is not None and drawings:
        with writing(Path(drawings) / f"{result.id}.dot") as file:
            file.write(result.forest.to_dot().encode())


def _require_trees(spec: Spec, prints_more: object) -> None:
    if prints_more:
        raise OptionError("--show-parses cannot be used with --json, --query or --show-forest")
    if not spec.interface.has_brackets:
        raise OptionError("--show-parses needs a spec that yields trees, such as cky")


def _noting(inputs: Iterable[Any], first: list[Any]) -> Iterator[Any]:
    for given in inputs:
        if len(first) < INPUTS_ON_A_PAGE:
            first.append(given)
        yield given


def _with_progress(results: Iterable[Result], source: str | None, model: Model) -> Iterator[Result]:
    typing_inputs = source in (None, "-") and sys.stdin.isatty()
    if not sys.stderr.isatty() or typing_inputs or not model.encoder.takes_input:
        yield from results
        return
    countable = source is not None and Path(source).is_file()
    total = sum(1 for _ in read_inputs(model, source, None)) if countable else None
    with tqdm(total=total, unit="input", leave=False) as bar:
        for result in results:
            bar.update()
            if result.error is None and not sys.stdout.isatty():
                yield result
            else:
                with tqdm.external_write_mode():
                    yield result


class _RunCommand(SpecCommand):
    def invoke(self, ctx: click.Context) -> None:
        """`--watch` is seen to first, since the spec may have mistakes to begin with."""
        if "--watch" not in ctx.args or {"-h", "--help"} & set(ctx.args):
            return super().invoke(ctx)
        return watch(["run", ctx.params["spec"], *(x for x in ctx.args if x != "--watch")])


run = _RunCommand("run", _run, [*model_flags(), scheduler_flag(), *result_flags()])
