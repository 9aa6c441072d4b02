"""The derivations in a report (see `native/report.h`): outputs, features, trees and alignments."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from dedux.interface import RelationInfo, RuleInfo, Shape
from dedux.results import Derivation, Item, Proof
from dedux.values import Value, show_value, show_word

_PENN = str.maketrans({"(": "-LRB-", ")": "-RRB-"})
_IN_LABEL = str.maketrans("() ", "[]_")


PASS = -2  # the rule number of an edge that only hands on what is below it


def read_derivations(
    reported: Sequence[Any],
    relations: Sequence[RelationInfo],
    rules: Sequence[RuleInfo],
    read_score: Callable[[float], float],
    with_tree: bool,
    with_alignment: bool,
) -> list[Derivation]:
    derivations, names = [], []
    for score, words, new_names, totals, tree in reported:
        if new_names is not None:
            names = [show_word(name) for name in new_names]
        features: dict[str, float] = {}
        for name, total in zip(names, memoryview(totals).cast("d"), strict=True):
            if total:
                features[name] = features.get(name, 0.0) + total
        output = words if isinstance(words, str) else _join(words)
        derivation = Derivation(
            read_score(score), output, features, has_brackets=words[:1] == (b"(",)
        )
        if tree is not None:
            traced = _Trace(tree[0], tree[1], relations, rules)
            if with_tree:
                derivation.proof = traced.proofs[0]
                plain = [word for word in words if not isinstance(word, bytes)]
                derivation.tree = _join(traced.tree(plain))
                for place, (node, _) in enumerate(traced.origins):
                    traced.proofs[node].words[place] = show_word(plain[place])
            if with_alignment:
                derivation.alignment = traced.alignment()
        derivations.append(derivation)
    return derivations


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
            pieces.append(show_word(token).translate(_PENN) if depth else show_word(token))
    return "".join(pieces)


class _Trace:
    """A derivation's nodes, in preorder, and the node that wrote each of its words."""

    def __init__(
        self,
        nodes: Sequence[Any],
        origins: Sequence[Any],
        relations: Sequence[RelationInfo],
        rules: Sequence[RuleInfo],
    ) -> None:
        passes = next(index for index, node in enumerate(nodes) if node[2] != PASS)
        nodes = nodes[passes:]
        self.origins = [(node - passes, numbers) for node, numbers in origins]
        self.proofs: list[Proof] = []
        self.parents: list[int] = []
        self.positions: dict[int, list[int]] = {}  # the input words that each node consumes
        vacancies = [-1]
        self.owners: list[int] = []  # the nearest node that yields a string, from each node up
        for index, (number, args, rule_number, child_count) in enumerate(nodes):
            relation, parent = relations[number], vacancies.pop()
            rule = rules[rule_number] if rule_number >= 0 else None
            self.proofs.append(
                Proof(Item(relation.name, args), rule and (rule.label or rule.location))
            )
            self.proofs[index].yields_string = relation.shape is Shape.STRING
            self.parents.append(parent)
            self.owners.append(
                index if relation.shape is Shape.STRING or parent < 0 else self.owners[parent]
            )
            if parent >= 0:
                self.proofs[parent].children.append(self.proofs[index])
            vacancies += [index] * child_count
            if relation.position_column is not None:
                self.proofs[index].position = position = args[relation.position_column]
                self.positions.setdefault(self.owners[index], []).append(position)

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
                arguments = ",".join(show_value(arg).translate(_IN_LABEL) for arg in item.args)
                yield from (b"(", f"{item.relation}[{arguments}]" if item.args else item.relation)
            if word is not None:
                yield word
        yield from [b")"] * len(path)
