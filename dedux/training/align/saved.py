"""Trained tables in a folder: `forward/` and `reverse/` hold facts files for the last model."""

from os import PathLike
from pathlib import Path

from dedux.errors import DeduxError, ModelError, OptionError
from dedux.learning.corpus import Corpus
from dedux.locations import SPECS
from dedux.spec import Spec
from dedux.training.align.settings import Settings
from dedux.training.align.training import LINKS, Pair, tie_both
from dedux.training.folder import read_json, write_json

Folder = str | PathLike[str]

DESCRIPTION, VERSION = "alignment.json", 1
DIRECTIONS = ("forward", "reverse")
LEAST_TRANSLATION = 1e-5  # most pairs of words that ever met are far less likely


def prepare(folder: Folder, has_something_to_save: bool) -> None:
    """Fails before training rather than after."""
    if not has_something_to_save:
        raise OptionError("--save needs a corpus to train on, and cannot go with --load")
    try:
        for direction in DIRECTIONS:
            (Path(folder) / direction).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DeduxError(f"cannot make {error.filename}: {error.strerror}") from None


def save(folder: Folder, models: Pair, settings: Settings) -> None:
    """The description comes last, so an interrupted folder is never loaded."""
    description = Path(folder) / DESCRIPTION
    description.unlink(missing_ok=True)
    for direction, model in zip(DIRECTIONS, models, strict=True):
        for name, table in model.tables.items():
            kept = table.select(table.weights >= LEAST_TRANSLATION) if name == LINKS else table
            kept.save(Path(folder) / direction / f"{name}.tsv")
    spec = settings.schedule()[-1][0]
    unaligned = [model.settings["unaligned"] for model in models]
    write_json(description, {"version": VERSION, "spec": spec, "unaligned": unaligned})


def _trusted_spec(description: Path, name: str, settings: Settings) -> Spec:
    """A spec can call C, so only the user may name one that is not shipped."""
    if name in (path.stem for path in SPECS.glob("*.dx")):
        return Spec(name)
    if Path(given := settings.schedule()[-1][0]).name != Path(name).name:
        raise OptionError(
            f"{description}: the tables are for the spec {name!r}, which is not shipped and could "
            "run any code; if you trust it, give its path as --models"
        )
    return Spec(given)


def load(folder: Folder, corpus: Corpus, settings: Settings) -> Pair:
    description = Path(folder) / DESCRIPTION
    match read_json(description):
        case {
            "version": version,
            "spec": str(name),
            "unaligned": [float(first), float(second)],
        } if version == VERSION and 0 < first < 1 and 0 < second < 1:
            spec = _trusted_spec(description, name, settings)
        case _:
            raise ModelError(f"{description}: expected what `dedux align --save` writes")
    tables, unlisted = [], []
    for direction in DIRECTIONS:
        files = {x: Path(folder) / direction / f"{x}.tsv" for x in spec.interface.default_facts}
        model = spec.load(**files)
        tables.append({name: model.facts(name) for name in files})
        unlisted.append(float(model.params.get("unlisted", 0)))
    return tie_both(spec, corpus, tables, (first, second), unlisted)
