"""`dedux run`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from dedux.cli.flags import model_flags, result_flags
from dedux.cli.output import choose_renderer
from dedux.cli.profile import ProfileTable
from dedux.cli.spec_command import SpecCommand, read_inputs
from dedux.model import Model
from dedux.results import Result
from dedux.spec import Spec


def _run(spec: Spec, /, **flags: Any) -> None:
    """Run a spec on each input line."""
    source, target, as_json, threads, folder = (
        flags.pop(name, None)
        for name in ("input", "target_input", "json", "threads", "save_forests")
    )
    only_saves = bool(folder) and not flags.get("show_forest")
    if folder:
        Path(folder).mkdir(parents=True, exist_ok=True)
        flags["show_forest"] = True
    profile = ProfileTable() if flags.pop("profile", None) else None
    model = spec.load(**flags, show_profile=profile is not None)
    results = model.run_many(read_inputs(model, source, target), threads)
    render = choose_renderer(model, bool(as_json), only_saves)

    failed = False
    unit = "network " if model.options.input_format == "confusion" else ""
    for number, result in enumerate(_with_progress(results, source, model), 1):
        if result.error is not None:
            failed = True
            place = f"{source or '<stdin>'}:{unit}{number}: " if model.encoder.takes_input else ""
            click.echo(f"dedux: error: {place}{result.error}", err=True)
        elif folder and result.forest is not None:
            result.forest.save(Path(folder) / f"{result.id}.npz")
        sys.stdout.write(render(result))
        sys.stdout.flush()
        if profile:
            profile.add(result.profile or [])
    if profile:
        click.echo("\n".join(profile.lines()), err=True)
    sys.exit(1 if failed else 0)


def _with_progress(results: Iterable[Result], source: str | None, model: Model) -> Iterator[Result]:
    typing_inputs = source in (None, "-") and sys.stdin.isatty()
    if not sys.stderr.isatty() or typing_inputs or not model.encoder.takes_input:
        yield from results
        return
    from tqdm import tqdm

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


run = SpecCommand("run", _run, [*model_flags(), *result_flags()])
