"""Tree rules as text: ISI's and Galley's notation, cdec's, and flattened for Joshua and cdec."""

from collections.abc import Iterator, Mapping
from itertools import count

from dedux.formats.escapes import escape_rule_word
from dedux.training.extraction.ghkm.binarization import Features, binarize
from dedux.training.extraction.ghkm.features import Lexicon, rule_features, shares
from dedux.training.extraction.ghkm.flat import FlatRule, flatten
from dedux.training.extraction.ghkm.fragments import Branch, TreeRule, Variable
from dedux.training.trees import as_grammar_label

DECODER_FORMATS = ("cdec", "t2s")
FORMATS = ("isi", "xrs", "joshua", *DECODER_FORMATS)


def as_xrs(rule: TreeRule) -> str:
    """VP(VBD("were") x0:VP) -> x0"""
    string = " ".join(f"x{x}" if isinstance(x, int) else f'"{x}"' for x in rule.string)
    return f"{_xrs_fragment(rule.tree, count())} -> {string}"


def _xrs_fragment(part: Branch | Variable | str, numbers: Iterator[int]) -> str:
    if isinstance(part, str):
        return f'"{part}"'
    if isinstance(part, Variable):
        return f"x{next(numbers)}:{part.label}"
    return f"{part.label}({' '.join([_xrs_fragment(child, numbers) for child in part.children])})"


def as_tree_to_string(rule: TreeRule) -> str:
    """(VP (VBD were) [VP]) ||| [1]"""
    string = " ".join(
        f"[{x + 1}]" if isinstance(x, int) else escape_rule_word(x) for x in rule.string
    )
    return f"{_bracketed(rule.tree)} ||| {string}"


def _bracketed(part: Branch | Variable | str) -> str:
    if isinstance(part, str):
        return escape_rule_word(part)
    if isinstance(part, Variable):
        return f"[{part.label}]"
    return f"({' '.join([part.label, *map(_bracketed, part.children)])})"


def as_synchronous(rule: FlatRule) -> str:
    """[VP] ||| [VP,1] ||| were [VP,1]"""
    gaps = [f"[{as_grammar_label(label)},{n}]" for n, label in enumerate(rule.gaps, 1)]
    source, target = (
        " ".join([gaps[x] if isinstance(x, int) else escape_rule_word(x) for x in side])
        for side in (rule.source, rule.target)
    )
    return f"[{as_grammar_label(rule.label)}] ||| {source} ||| {target}"


def format_rules(
    rules: Mapping[TreeRule, int], lexicon: Lexicon, format: str, binarizes: bool
) -> Iterator[str]:
    if format == "isi":
        return map(as_xrs, rules)
    if format in DECODER_FORMATS:
        return _with_features(rules, lexicon, format, binarizes)
    counts = list(rules.values())
    sides = map(as_xrs, rules) if format == "xrs" else map(as_synchronous, map(flatten, rules))
    roots = shares(counts, (rule.tree.label for rule in rules))
    trees = shares(counts, (rule.tree for rule in rules))
    return (
        f"{text} ||| {n / root:.8g} {n / tree:.8g}"
        for text, n, root, tree in zip(sides, counts, roots, trees, strict=True)
    )


def _with_features(
    rules: Mapping[TreeRule, int], lexicon: Lexicon, format: str, binarizes: bool
) -> Iterator[str]:
    flat = list(map(flatten, rules))
    features = rule_features(rules, flat, lexicon)
    if format == "t2s":
        scored = zip(map(as_tree_to_string, rules), features, strict=True)
        return (_line(*pair) for pair in scored)
    synchronous = list(zip(flat, features, strict=True))
    if binarizes:
        synchronous = binarize(sorted(synchronous, key=lambda pair: pair[1]["Rarity"]))
    return (_line(as_synchronous(rule), own) for rule, own in synchronous)


def _line(sides: str, features: Features) -> str:
    return f"{sides} ||| " + " ".join([f"{name}={x:.8g}" for name, x in features.items() if x])
