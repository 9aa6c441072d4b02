"""Parses one file. After a syntax error it skips that statement and carries on."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

import lark
from lark import Lark, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from dedux.errors import OptionError, Position, Report
from dedux.runtime import cache as disk
from dedux.syntax.builder import Builder
from dedux.syntax.nodes import Atom, Rule, Statement

MAX_SYNTAX_ERRORS = 20

# Strings and comments are matched only so that the full stops inside them are passed over.
_FULL_STOP = re.compile(r'"(?:[^"\\\n]|\\.)*"|#.*|((?<!\.)\.(?=\s|#|$))')

# Habits from other languages, by the text at which parsing stops.
_HABITS = (
    (r":-|:=|\+=|max=|min=|->|=>|←|<=", "write a rule as `head <- body.`"),
    (r"'|“|”", 'write a symbol in straight double quotes, as in "dog"'),
    (r'"', "close the symbol with a double quote on the same line"),
    (r"//|/\*|%|--", "a comment starts with `#`"),
    (r"!|\\\+|~", "write negation as `not atom`"),
    (r"&|and\b", "separate the parts of a body with commas"),
    (r";|or\b", "end each statement with `.`, and write one rule for each alternative"),
    (
        r"\*",
        "a body's atoms are multiplied already, so separate them with commas; there is no `**`",
    ),
)

_TOKEN_NAMES = {
    "NAME": "a name",
    "VARIABLE": "a variable",
    "STRING": "a symbol",
    "INTEGER": "a number",
    "FLOAT": "a number",
    "NTH": "`$1`",
}


@cache
def _lark() -> Lark:
    """Its tables take longer to build than most specs take to compile, so they are cached."""
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    key = f"grammar-{disk.digest(grammar, lark.__version__)}"
    if isinstance(saved := disk.recall(key), bytes):
        return Lark.load(BytesIO(saved))
    parser = Lark(grammar, parser="lalr", propagate_positions=True)
    parser.save(file := BytesIO())
    disk.remember(key, file.getvalue())
    return parser


def parse(text: str, file: str, report: Report) -> list[Statement]:
    """The statements that parse. The others are reported."""
    lines = [line.rstrip("\r") for line in text.split("\n")]
    for _ in range(MAX_SYNTAX_ERRORS):
        try:
            return Builder(file, lines, report).transform(_lark().parse(text))
        except UnexpectedInput as error:
            at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            offset = len(text) if at_end else error.pos_in_stream or 0
            stops = [0, *(m.end() for m in _FULL_STOP.finditer(text) if m[1])]
            start = max(stop for stop in stops if stop <= offset)
            end = min((stop for stop in stops if stop > offset), default=len(text))
            where, message, remedy = _explain(error, text, start, offset)
            line = text.count("\n", 0, where)
            column = where - text.rfind("\n", 0, where)
            report.error(Position(file, line + 1, column, 1, lines[line]), message, remedy)
            text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    return []


def _explain(error: UnexpectedInput, text: str, start: int, offset: int) -> tuple[int, str, str]:
    """Where to point, what went wrong and what to do about it."""
    assert isinstance(error, UnexpectedToken | UnexpectedCharacters)
    acceptable = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    found = re.match(r"\w+|\S?", text[offset:])
    assert found
    message = f"syntax error at `{found[0]}`" if found[0] else "the spec ends in mid-statement"
    code = re.sub(
        r'("(?:[^"\\\n]|\\.)*")|#.*', lambda m: m[1] or " " * len(m[0]), text[start:offset]
    )
    after_last_token = start + len(code.rstrip())
    on_new_line = "\n" in text[after_last_token:offset] or not found[0]

    if code.endswith(":") and found[0] in ("-", "="):
        return offset - 1, f"syntax error at `:{found[0]}`", _HABITS[0][1]
    if found[0] == "'" and code[-1:].isalnum():
        return offset, message, "a name cannot have a prime; write X2 for X'"
    if found[0] == "(" and re.search(r"\bnot\s*$", code):
        return offset, message, "write `not atom`, with no parentheses around the atom"
    if found[0] in ("<", ">") and re.search(r"[<>]=?[\w\s+]+$", code):
        return offset, message, "tests cannot be chained; write `I < J, J < K`"
    for pattern, remedy in _HABITS:
        if re.match(pattern, text[offset:]):
            return offset, message, remedy
    if "DOT" in acceptable and on_new_line:
        return after_last_token, "this statement does not end", "end it with `.`, or go on with `,`"
    if code.endswith("(") and found[0] == ")":
        return offset, message, "an atom with no arguments has no parentheses"
    if not code.strip() and found[0][:1].isupper():
        return offset, message, "a relation's name starts with a lower-case letter"
    if "RPAR" in acceptable and (found[0] in (".", "<") or on_new_line):
        return after_last_token, "a parenthesis is still open here", "close it with `)`"
    if "COMMA" in acceptable and re.match(r'[\w?"]', found[0]):
        return offset, message, "put a comma before it"
    return offset, message, f"expected {_describe(acceptable)}"


def _describe(terminals: set[str]) -> str:
    spellings = set()
    for terminal in terminals - {"$END"}:
        spelling = _lark().get_terminal(terminal).pattern.value
        if not (spelling.isalpha() and "NAME" in terminals):
            spellings.add(_TOKEN_NAMES.get(terminal, f"`{spelling}`"))
    return " or ".join(sorted(spellings))


def parse_patterns(text: str) -> list[Atom]:
    """Atoms separated by commas, as an option gives them."""
    report = Report()
    match parse(f"pattern <- {text.rstrip().removesuffix('.')}.", "<pattern>", report):
        case [Rule(body=body, factors=atoms)] if len(atoms) == len(body) and not report.diagnostics:
            return list(atoms)
    raise OptionError(f"expected a pattern such as span(X, 0, _), but found {text!r}")
