"""`penalize words` becomes a feature on each rule that writes words of its own.

The words of a fact's template are counted by the core, when it weighs the fact.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from dedux.syntax import nodes as n
from dedux.values import NOTE


def add_word_penalty(penalize: n.Penalize | None, rule: n.Rule) -> n.Rule:
    at = rule.at

    def counts(piece: n.Piece) -> Iterator[n.Expr]:
        match piece:
            case n.Var():
                yield n.Op("words", (piece, n.Const(0, at=at)), at=at)
            case n.Apply(n.Var() as template):
                yield n.Op("words", (template, n.Const(1, at=at)), at=at)
            case n.Compound(functor) if functor == NOTE:
                pass
            case n.Const() | n.Param() | n.Compound():
                yield n.Const(1, at=at)
            case n.Bracket(pieces):
                for inner in pieces:
                    yield from counts(inner)

    terms = [count for piece in n.yield_pieces(rule) for count in counts(piece)]
    if penalize is None or not terms:
        return rule
    words = reduce(lambda a, b: n.Op("+", (a, b), at=at), terms)
    feature = n.Feature(penalize.feature, n.Op("*", (penalize.amount, words), at=at), at=at)
    return replace(rule, body=(*rule.body, feature))
