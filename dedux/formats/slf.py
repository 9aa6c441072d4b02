"""Lattices in HTK's Standard Lattice Format, with words on their nodes or on their links."""

import math
import re
from collections.abc import Iterable, Iterator

from dedux.errors import InputError
from dedux.formats.automata import in_order
from dedux.formats.lattices import Arc, Lattice, log_probability, split_lines
from dedux.formats.numbers import not_a_number, parse_number
from dedux.runtime.wire import to_bytes, to_text

_SILENT = ("!NULL", "!SENT_START", "!SENT_END", "!ENTER", "!EXIT", "<s>", "</s>")
_SHORT_NAMES = {
    "NODES": "N",
    "LINKS": "L",
    "SUBLAT": "S",
    "WORD": "W",
    "START": "S",
    "END": "E",
    "acoustic": "a",
    "language": "l",
}
# Each score of a link, with the header's scale for it and the feature that holds it unscaled.
_SCORES = (("a", "acscale", "Acoustic"), ("l", "lmscale", "InputLM"), ("r", "prscale", None))
_FIELD = re.compile(r"""[ \t]*(\w+)=(?:"((?:[^"\\]|\\.)*)"(?![^ \t])|((?:[^ \t\\]|\\.)*))""")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")


class _Line:
    def __init__(self, number: int, text: str) -> None:
        self.place, self.fields = f"line {number} of the lattice", {}
        at = 0
        while field := _FIELD.match(text, at):
            self.fields[_SHORT_NAMES.get(field[1], field[1])] = field[2] or field[3] or ""
            at = field.end()
        if at < len(text):
            raise InputError(f"{self.place}: expected name=value, but found {text[at:][:60]!r}")

    def number(self, name: str, default: float) -> float:
        value = parse_number(self.fields[name]) if name in self.fields else default
        if value is None:
            raise InputError(
                f"{self.place}: {not_a_number(self.fields[name], f'a number as {name}')}"
            )
        return value

    def count(self, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text := self.fields.get(name, "")):
            raise InputError(f"{self.place}: expected {name}= and a whole number")
        return int(text)


def parse_slf(text: str) -> Lattice:
    header: dict[str, _Line] = {}  # the line that has each field
    nodes: dict[int, str | None] = {}
    links: list[_Line] = []
    for number, written in enumerate(split_lines(text), 1):
        if not _is_blank(written):
            line = _Line(number, written.strip(" \t\r"))
            if "J" in line.fields:
                links.append(line)
            elif "I" in line.fields:
                if "L" in line.fields:
                    raise InputError(f"{line.place}: sub-lattices are not supported")
                nodes[line.count("I")] = line.fields.get("W")
            else:
                header |= dict.fromkeys(line.fields, line)
    for name, what, found in (("N", "nodes", len(nodes)), ("L", "links", len(links))):
        if name not in header:
            raise InputError("expected the size of an SLF lattice, as N=nodes L=links")
        if (stated := header[name].count(name)) != found:
            raise InputError(f"the lattice states {stated} {what}, but has {found}")

    def setting(name: str, default: float) -> float:
        return header[name].number(name, default) if name in header else default

    if (base := setting("base", math.e)) < 0 or base == 1:
        raise InputError(
            f"{header['base'].place}: the base of logs must be 0, or positive and not 1"
        )

    def natural_log(score: float) -> float:
        return score * math.log(base) if base else log_probability(score)

    penalty = natural_log(setting("wdpenalty", 0)) if "wdpenalty" in header else 0.0
    scales = [setting(scale, 1) for _, scale, _ in _SCORES]
    arcs = []
    for link in links:
        start, end = link.count("S"), link.count("E")
        if start not in nodes or end not in nodes:
            raise InputError(f"{link.place}: the link joins a node that is not listed")
        word = _word(link.fields.get("W", nodes[end]))
        features = {"LatticeCost_0": penalty if word else 0.0}
        for (name, _, feature), scale in zip(_SCORES, scales, strict=True):
            if name in link.fields:
                score = natural_log(link.number(name, 0))
                features["LatticeCost_0"] += scale * score
                features |= {feature: score} if feature else {}
        if not math.isfinite(features["LatticeCost_0"]):
            raise InputError(f"{link.place}: the score overflows")
        arcs.append(Arc(word, start, end, features))

    def terminus(name: str, others: set[int]) -> int:
        found = [header[name].count(name)] if name in header else list(nodes.keys() - others)
        if len(found) != 1 or found[0] not in nodes:
            raise InputError(f"expected one {name} node; name it in the header, as {name}=NUMBER")
        return found[0]

    first = terminus("start", {arc.end for arc in arcs})
    last = terminus("end", {arc.start for arc in arcs})
    if word := _word(nodes[first]):  # No link leads to it.
        arcs.append(Arc(word, before := max(nodes) + 1, first, {"LatticeCost_0": penalty}))
        first = before
    return in_order(arcs, first, {last: {}})


def _word(text: str | None) -> str | None:
    """HTK writes a byte beyond ASCII as a backslash and three octal digits."""
    if not text or text in _SILENT:
        return None

    def unescape(escape: re.Match[bytes]) -> bytes:
        return bytes([int(escape[1], 8)]) if len(escape[1]) == 3 else escape[1]

    word = to_text(_ESCAPE.sub(unescape, to_bytes(text))) if "\\" in text else text
    if "\0" in word:
        raise InputError(f"the word {text!r} holds a NUL byte")
    return word


def _is_blank(line: str) -> bool:
    return (line := line.strip(" \t\r")) in ("", ".") or (line[0] == "#" and "\r" not in line)


def group_slf(lines: Iterable[str]) -> Iterator[str]:
    """Files may be joined. A lattice ends at a line `.`, or where the next one's header begins."""
    lattice: list[str] = []
    has_body = False
    for line in lines:
        line = line.removeprefix("\ufeff")
        is_body = line.lstrip().startswith(("I=", "J="))
        if has_body and not is_body and (line.strip() == "." or not _is_blank(line)):
            yield "\n".join(lattice)
            lattice, has_body = [], False
        lattice.append(line)
        has_body |= is_body
    if not all(map(_is_blank, lattice)):
        yield "\n".join(lattice)
