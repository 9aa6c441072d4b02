"""Learns the dictionaries, the tree model and the word order, and describes inputs with them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import log10
from pathlib import Path
from typing import Any

import dedux
from examples.deep_transfer.deep_trees import Form, Node, absorb_unmatched, collapse, match_nodes
from examples.deep_transfer.dictionary import Dictionary
from examples.parallel_treebank import ROOT, Bitext, Links, Tree
from examples.tree_classifier import Classifier
from examples.word_forms import WordForms

SPEC = Path(__file__).with_name("transfer.dx")
LEMMAS, FORMS = 5, 8  # proposed for each node
NO_LEMMA, NO_FORM = "", Form((), (), "", ())  # of a node that is left unsaid
FIRST_WEIGHTS = {
    "Lemma": 1.0,
    "Form": 1.0,
    "TagOfLemma": 0.5,
    "Words": 0.1,
    "lemma|lemma": 0.2,
    "form|lemma": 0.2,
    "form|form": 0.2,
}


class Bigrams:
    """Witten-Bell estimates of how much likelier a child's label is, given its parent's."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self.total, self.children = len(pairs), Counter(child for _, child in pairs)
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        for parent, child in pairs:
            self.counts[parent][child] += 1

    def gain(self, parent: str, child: str | None) -> float:
        """None is any child that the parent never had."""
        if not (counts := self.counts.get(parent)):
            return 0.0
        lift = 0 if child is None else counts[child] * self.total / (self.children[child] or 1)
        return log10((lift + len(counts)) / (counts.total() + len(counts)))


class Transfer:
    def __init__(self, pairs: Bitext, alignment: Sequence[Links]) -> None:
        lemmas, forms, orders = [], [], []
        edges: list[tuple[Node, Node]] = []
        for source_tree, target_tree, links in zip(*pairs, alignment, strict=True):
            source, target = collapse(source_tree), collapse(target_tree)
            matches = match_nodes(source, target, links)
            target = absorb_unmatched(target_tree, target, set(matches.values()))
            for s, node in enumerate(source):
                context = _context(source, s)
                lemmas.append(
                    (node.lemma, context, target[matches[s]].lemma if s in matches else NO_LEMMA)
                )
                if s in matches:
                    forms += [(key, context, target[matches[s]].form) for key in _form_keys(node)]
                orders += [
                    (_pair_context(source, s, a, b), matches[a] < matches[b])
                    for a, b in combinations(_family(source, s), 2)
                    if a in matches and b in matches
                ]
            edges += [(target[node.parent], node) for node in target if node.parent != ROOT]
        self.lemmas, self.forms = Dictionary(lemmas), Dictionary(forms)
        self.precedes = Classifier(orders)
        self.word_forms = WordForms(pairs.target)
        self.tags = Bigrams([(w.lemma, w.tag) for tree in pairs.target for w in tree.words])
        self.transitions = {
            "lemma|lemma": Bigrams([(p.lemma, c.lemma) for p, c in edges]),
            "form|lemma": Bigrams([(p.lemma, str(c.form)) for p, c in edges]),
            "form|form": Bigrams([(str(p.form), str(c.form)) for p, c in edges]),
        }

    def load(self, **options: Any) -> dedux.Model:
        seen, backoff = [], []
        for kind, model in self.transitions.items():
            for parent, counts in model.counts.items():
                seen += [(kind, parent, x, {kind: model.gain(parent, x)}) for x in counts]
                backoff.append((kind, parent, {kind: model.gain(parent, None)}))
        return dedux.load(SPEC, seen=seen, backoff=backoff, weights=FIRST_WEIGHTS, **options)

    def describe(self, tree: Tree) -> dict[str, list[tuple[Any, ...]]]:
        """The decoder's input."""
        nodes = collapse(tree)
        facts: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        pairs: dict[tuple[str, Form], None] = {(NO_LEMMA, NO_FORM): None}
        for n, node in enumerate(nodes):
            context = _context(nodes, n)
            lemmas = self.lemmas.propose(node.lemma, context, LEMMAS) or [(node.lemma, 1.0)]
            proposals = (self.forms.propose(key, context, FORMS) for key in _form_keys(node))
            forms = next(filter(None, proposals), [(Form((), (), node.head.upos, ()), 1.0)])
            facts["lemma"] += [(n, x, {"Lemma": log10(p)}) for x, p in lemmas]
            facts["form"] += [(n, str(x), {"Form": log10(p)}) for x, p in forms]
            facts["form"].append((n, str(NO_FORM), {"Unsaid": 1}))
            facts["place"] += [(n, k, member) for k, member in enumerate(self._order(nodes, n))]
            facts["root"] += [(n,)] * (node.parent == ROOT)
            pairs |= {(x, y): None for (x, _), (y, _) in product(lemmas, forms) if x != NO_LEMMA}
        facts["spelling"] = [self._spell(lemma, form) for lemma, form in pairs]
        return dict(facts)

    def _spell(self, lemma: str, form: Form) -> tuple[Any, ...]:
        if lemma == NO_LEMMA:
            return lemma, str(form), (), ()
        *names, last = lemma.split(" ")
        words = (*form.before, *names, self.word_forms.best(last, form.tag), *form.after)
        return lemma, str(form), form.opening, words, {"TagOfLemma": self.tags.gain(last, form.tag)}

    def _order(self, nodes: list[Node], n: int) -> list[int]:
        """By how many of the others each is expected to follow."""
        family = _family(nodes, n)
        follows = dict.fromkeys(family, 0.0)
        if pairs := list(combinations(family, 2)):
            found = self.precedes.predict([_pair_context(nodes, n, a, b) for a, b in pairs])
            for (a, b), chances in zip(pairs, found, strict=True):
                follows[a] += chances.get(False, 0)
                follows[b] += chances.get(True, 0)
        return sorted(family, key=follows.__getitem__)


def _family(nodes: list[Node], n: int) -> list[int]:
    return [c for c, node in enumerate(nodes) if c == n or node.parent == n]


def _markers(node: Node) -> str:
    return " ".join([*node.form.opening, *node.form.before, *node.form.after])


def _form_keys(node: Node) -> Iterator[str]:
    """The source's form, and what stands in for one that was never seen."""
    yield f"{node.head.upos} {node.head.relation}: {_markers(node)}"
    yield node.form.tag


def _context(nodes: list[Node], n: int) -> list[str]:
    node = nodes[n]
    facts = [f"lemma {node.lemma}", f"word {node.head.form}", f"tag {node.form.tag}"]
    facts += [f"relation {node.head.relation}", f"markers {_markers(node)}"]
    if node.parent != ROOT:
        parent = nodes[node.parent]
        facts += [f"parent {parent.lemma}", f"parent's markers {_markers(parent)}"]
    for c, other in enumerate(nodes):
        if other.parent == n:
            facts += [f"child {other.lemma}", f"child {other.head.relation} {_markers(other)}"]
        elif other.parent == node.parent and c != n:
            facts.append(f"sibling {c < n} {other.head.relation} {_markers(other)}")
    return facts


def _pair_context(nodes: list[Node], head: int, a: int, b: int) -> list[str]:
    first, second = (
        "head" if n == head else f"{nodes[n].head.relation} {_markers(nodes[n])}" for n in (a, b)
    )
    return [
        f"first {first}",
        f"second {second}",
        f"both {first}, {second}",
        f"first is {nodes[a].lemma}, {b == head}",
        f"second is {nodes[b].lemma}, {a == head}",
        f"lemmas {nodes[a].lemma}, {nodes[b].lemma}",
    ]
