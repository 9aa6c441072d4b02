"""Edited copies of `hiero`, which should be as fast as it is."""

import re

import dedux

_KEYWORDS = {
    *("use", "optional", "model", "input", "param", "default", "intersect", "as", "penalize"),
    *("words", "by", "beam", "pop", "top", "yields", "not", "in", "goal", "feature"),
    *("scfg", "ngram", "lattice", "symbol"),
}
RENAMED_FLAGS = ["--my-grammar", "grammar.gz", "--my-lm", "lm.arpa.gz", "--weights", "weights"]


def _whole_spec() -> list[str]:
    lines = dedux.Spec("hiero").show("syntax").split("\n")
    return [line for line in lines if not line.startswith("use ")]


def renamed() -> str:
    """With its rules in reverse order, and another name for each relation, param and variable."""

    def rename(found: re.Match[str]) -> str:
        name = found[0]
        if name in _KEYWORDS or name[0] in '"_.':
            return name
        return f"My{name}" if name[0].isupper() else f"my_{name}"

    text = "\n".join(reversed(_whole_spec()))
    return re.sub(r'"[^"]*"|\.[a-z]\w*|\b[A-Za-z_]\w*', rename, text)


def constrained() -> str:
    """No gap that follows a word may cover a comma."""
    text, changes = re.subn(
        r"(?m)^(complete: .*?) yields", r"\1, not has_comma(K, L) yields", "\n".join(_whole_spec())
    )
    assert changes == 1
    return f'{text}\nhas_comma(I, L) <- ?fits(I, L), ?word(",", J, K), I <= J, K <= L.\n'
