"""Finds a spec's text."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from dedux.errors import OptionError, suggest
from dedux.locations import SPECS


@dataclass(frozen=True)
class SpecText:
    text: str
    name: str  # as messages show it
    path: Path | None = None

    @property
    def folder(self) -> Path:
        """Where its own modules are."""
        return self.path.parent if self.path else Path.cwd()


def read_spec_file(path: Path) -> SpecText:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise OptionError(f"cannot read {path}: {error.strerror}") from None
    if "\0" in text:
        raise OptionError(f"{path} holds NUL bytes; save it as UTF-8, not UTF-16")
    return SpecText(text, path.name if path.parent == SPECS else str(path), path.resolve())


def find_spec(name_or_path: str | PathLike[str]) -> SpecText:
    """The shipped spec of this name, or else the file at this path."""
    path = Path(name_or_path)
    shipped = {file.stem: file for file in SPECS.glob("*.dx")}
    if isinstance(name_or_path, str) and name_or_path in shipped:
        return read_spec_file(shipped[name_or_path])
    if path.exists() and not path.is_dir():
        return read_spec_file(path)
    remedy = suggest(path.stem, shipped, f"give a path or one of: {', '.join(sorted(shipped))}")
    raise OptionError(f"there is no spec {str(name_or_path)!r}; {remedy}")
