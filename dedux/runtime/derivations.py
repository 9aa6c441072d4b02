"""The derivations in a report (see `native/report.h`): outputs, features, trees and alignments."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dedux.interface import Compiled, Interface, Shape
from dedux.options import RunOptions
from dedux.results import Derivation, Item, Proof
from dedux.semirings import Semiring
from dedux.values import Value, show_value

_PENN = str.maketrans({"(": "-LRB-", ")": "-RRB-"})
_SQUARE = str.maketrans("()", "[]")


def read_derivations(
    reported: Sequence[Any],
    interface: Interface,
    compiled: Compiled,
    semiring: Semiring,
    options: RunOptions,
) -> list[Derivation]:
    derivations, names = [], []
    for score, words, new_names, totals, tree in reported:
        if new_names is not None:
            names = [_text(name) for name in new_names]
        features: dict[str, float] = {}
        for name, total in zip(names, memoryview(totals).cast("d"), strict=True):
            if total:
                features[name] = features.get(name, 0.0) + total
        output = words if isinstance(words, str) else _join(words)
        derivation = Derivation(semiring.from_native(score), output, features)
        if tree is not None:
            traced = _Trace(tree[0], tree[1], interface, compiled)
            if options.show_tree:
                derivation.proof = traced.proofs[0]
                derivation.tree = _join(
                    traced.tree([word for word in words if not isinstance(word, bytes)])
                )
            if options.show_alignment:
                derivation.alignment = traced.alignment()
        derivations.append(derivation)
    return derivations


def _text(word: Value) -> str:
    return word if isinstance(word, str) else show_value(word)


def _join(tokens: Iterable[Value | bytes]) -> str:
    """Inside brackets, a word's own parentheses are written as in the Penn Treebank."""
    pieces, depth, after_open = [], 0, True
    for token in tokens:
        if not after_open and token != b")":
            pieces.append(" ")
        after_open = token == b"("
        if isinstance(token, bytes):
            depth += 1 if after_open else -1
            pieces.append(token.decode())
        else:
            pieces.append(_text(token).translate(_PENN) if depth else _text(token))
    return "".join(pieces)


class _Trace:
    """A derivation's nodes, in preorder, and the node that wrote each of its words."""

    def __init__(
        self, nodes: Sequence[Any], origins: Sequence[Any], interface: Interface, compiled: Compiled
    ) -> None:
        self.origins = origins
        self.proofs: list[Proof] = []
        self.parents: list[int] = []
        self.positions: dict[int, list[int]] = {}  # the input words that each node consumes
        vacancies = [-1]
        self.owners: list[int] = []  # the nearest node that yields a string, from each node up
        for index, (number, args, rule_number, child_count) in enumerate(nodes):
            relation, parent = compiled.relations[number], vacancies.pop()
            rule = compiled.rules[rule_number] if rule_number >= 0 else None
            self.proofs.append(
                Proof(Item(relation.name, args), rule and (rule.label or rule.location))
            )
            self.parents.append(parent)
            self.owners.append(
                index if relation.shape is Shape.STRING or parent < 0 else self.owners[parent]
            )
            if parent >= 0:
                self.proofs[parent].children.append(self.proofs[index])
            vacancies += [index] * child_count
            column = (
                None
                if relation.source is None
                else interface.sources[relation.source].position_column
            )
            if column is not None:
                self.positions.setdefault(self.owners[index], []).append(args[column])

    def alignment(self) -> list[tuple[int, int]]:
        """A word with no links of its own is linked to every input word that its rule consumed."""
        links = []
        for target, (node, numbers) in enumerate(self.origins):
            consumed = sorted(self.positions.get(self.owners[node], ()))
            links += [
                (source, target)
                for k, source in enumerate(consumed)
                if numbers is None or k in numbers
            ]
        return sorted(links)

    def tree(self, words: Sequence[Value]) -> Iterator[Value | bytes]:
        """The items that yield strings, over the output's words; or with no words, every item."""
        leaves: list[tuple[int, Value | None]]
        if words:
            leaves = [
                (self.owners[node], word)
                for (node, _), word in zip(self.origins, words, strict=True)
            ]
        else:
            leaves = [(node, None) for node, proof in enumerate(self.proofs) if not proof.children]
        path: dict[int, None] = {}
        for node, word in leaves:
            entering = []
            while node >= 0 and node not in path:
                entering.append(node)
                node = self.parents[node]
                node = self.owners[node] if words and node >= 0 else node
            while path and next(reversed(path)) != node:
                path.popitem()
                yield b")"
            for node in reversed(entering):
                path[node] = None
                item = self.proofs[node].item
                arguments = ",".join(show_value(arg).translate(_SQUARE) for arg in item.args)
                yield from (b"(", f"{item.relation}[{arguments}]" if item.args else item.relation)
            if word is not None:
                yield word
        yield from [b")"] * len(path)
