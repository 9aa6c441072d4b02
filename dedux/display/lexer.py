"""Highlighting for specs. Pygments finds it by the name `dedux`, or by the ending `.dx`."""

from collections.abc import Callable
from typing import ClassVar

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Whitespace,
)

_NAME = r"[^\W\dA-Z_]\w*(?:\.[a-z]\w*)?"
_BUILT_IN = ("weight", "logweight", "feature", "value", "forall", "min", "max", "abs", "log", "exp")
_JOINING_WORDS = (
    "model",
    "input",
    "as",
    "by",
    "in",
    "words",
    "pop",
    "keep",
    "within",
    "top",
    "over",
    "without",
)

Rules = list[tuple[object, ...]]

_groups: Callable[..., object] = bygroups

_BLANK: Rules = [(r"\s+", Whitespace), (r"#.*", Comment.Single)]
_TERMS: Rules = [
    (r'"(?:[^"\\\n]|\\.)*"', String),
    (
        r"(?:\d+\.\d+|(?<![.\w)])\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+|\d+\.(?=[,)\]])",
        Number.Float,
    ),
    (r"\d+", Number.Integer),
    (r"\$\d+", Name.Variable.Magic),
    (r"[A-Z_]\w*", Name.Variable),
    (words(_BUILT_IN, suffix=r"(?=\()"), Name.Builtin),
    (rf"{_NAME}(?=\()", Name.Function),
    (_NAME, Name),
    (r"<-|\.\.|//|[=!<>]=|[-+*/%<>=?|]", Operator),
    (r"\.", Punctuation, "#pop"),
    (r"[(),:\[\]{}]", Punctuation),
]


class DeduxLexer(RegexLexer):
    name = "dedux"
    aliases = ("dedux", "dx")
    filenames = ("*.dx",)
    mimetypes = ("text/x-dedux",)

    tokens: ClassVar = {
        "root": [
            *_BLANK,
            (rf"({_NAME})(\s*)(:)", _groups(Name.Label, Whitespace, Punctuation), "rule"),
            # No word is reserved, but only a declaration starts with two in a row.
            (rf'{_NAME}(?=\s+(?:[^\W\d]|"))', Keyword.Declaration, "declaration"),
            (r"(?=\S)", Whitespace, "rule"),
        ],
        "declaration": [
            *_BLANK,
            (rf"(:)(\s*)({_NAME})", _groups(Punctuation, Whitespace, Keyword.Type)),
            (words(_JOINING_WORDS, suffix=r"(?=\s)"), Keyword),
            *_TERMS,
        ],
        "rule": [
            *_BLANK,
            (words(("not", "in"), suffix=r"(?=\s)"), Operator.Word),
            (r"yields\b(?!\()", Keyword),
            *_TERMS,
        ],
    }
