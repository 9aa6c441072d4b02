"""cdec's `<seg id="7" grammar="g.gz"> text </seg>` around an input."""

import re
from pathlib import Path
from typing import NamedTuple

from dedux.errors import InputError
from dedux.formats.files import written_path

_START = re.compile(r"\s*<seg\s")
_ATTRIBUTE = r"""([\w:-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)"""
_SEGMENT = re.compile(
    rf"\s*<seg(?P<attributes>(?:\s+{_ATTRIBUTE})*)\s*>(?P<text>.*)</seg>", re.DOTALL
)


class Segment(NamedTuple):
    text: str
    id: int | None
    files: dict[str, list[Path]]  # grammar, grammar1, ... are all under "grammar"


def parse_segment(line: str) -> Segment:
    found = _SEGMENT.match(line)
    if not found:
        if _START.match(line):
            raise InputError('bad markup: expected <seg name="value" ...> text </seg>')
        return Segment(line, None, {})
    number, files = None, dict[str, list[Path]]()
    for name, quoted in re.findall(_ATTRIBUTE, found["attributes"]):
        value = quoted[1:-1] if quoted[0] in "\"'" else quoted
        if name != "id":
            files.setdefault(name.rstrip("0123456789"), []).append(written_path(value))
        elif re.fullmatch(r"[0-9]{1,18}", value):
            number = int(value)
        else:
            raise InputError(f"bad markup: expected a whole number as the id, but found {value!r}")
    return Segment(found["text"].strip(" \t"), number, files)
