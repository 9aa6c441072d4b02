"""Trees of content words, in which function words are part of a node's form."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from examples.parallel_treebank import ROOT, Links, Tree, Word

FUNCTION_RELATIONS = {"aux", "case", "cc", "cop", "fixed", "mark", "punct"}
ARTICLES = {"a", "an", "the", "bir"}


class Form(NamedTuple):
    """How a lemma is said."""

    opening: tuple[str, ...]  # the words that come before its dependents
    before: tuple[str, ...]
    tag: str
    after: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([*self.opening, "[", *self.before, f"<{self.tag}>", *self.after, "]"])


@dataclass(frozen=True)
class Node:
    lemma: str  # a name of several words has spaces
    form: Form
    head: Word
    parent: int
    content: tuple[int, ...]  # the positions of the lemma's words
    members: tuple[int, ...]  # and of its function words too


def collapse(tree: Tree) -> list[Node]:
    """In the order of their head words."""
    words, groups = tree.words, {ROOT: ROOT}
    for n in tree.subtree(ROOT)[1:]:
        joins = words[n].head != ROOT and (_is_function(words[n]) or _is_name(words[n]))
        groups[n] = groups[words[n].head] if joins else n
    heads = sorted(set(groups.values()) - {ROOT})
    nodes = []
    for head in heads:
        members = [n for n in range(len(words)) if groups[n] == head]
        content = [n for n in members if n == head or _is_name(words[n])]
        others = [n for n in members if n not in content]
        *names, last = (words[n] for n in content)
        opening = [n for n in others if n < head and words[n].relation == "cc"]
        before = [n for n in others if n < content[-1] and n not in opening]
        after = [n for n in others if n > content[-1]]
        start, left, right = (tuple(words[n].form for n in x) for x in (opening, before, after))
        above = groups[words[head].head]
        nodes.append(
            Node(
                " ".join([*(word.form for word in names), last.lemma]),
                Form(start, left, last.tag, right),
                words[head],
                ROOT if above == ROOT else heads.index(above),
                tuple(content),
                tuple(members),
            )
        )
    return nodes


def _is_function(word: Word) -> bool:
    relation = word.relation.split(":")[0]
    return relation in FUNCTION_RELATIONS or (relation == "det" and word.lemma in ARTICLES)


def _is_name(word: Word) -> bool:
    return word.relation.startswith("flat")


def match_nodes(source: list[Node], target: list[Node], links: Links) -> dict[int, int]:
    """One to one, by their words' links. Those between content words count most."""
    source_of, target_of = (
        {word: n for n, node in enumerate(side) for word in node.members}
        for side in (source, target)
    )
    votes: Counter[tuple[int, int]] = Counter()
    for i, j in links:
        s, t = source_of[i], target_of[j]
        votes[s, t] += 3 if i in source[s].content and j in target[t].content else 1
    matches: dict[int, int] = {}
    for (s, t), _ in votes.most_common():
        if s not in matches and t not in matches.values():
            matches[s] = t
    return matches


def absorb_unmatched(tree: Tree, nodes: list[Node], matched: set[int]) -> list[Node]:
    """Transfer keeps the tree's shape, so a node that translates nothing joins the form of the
    child just before it or of its neighbouring parent, if it has one."""
    nodes = list(nodes)
    for n, node in enumerate(list(nodes)):
        words = tuple(tree.words[x].form for x in node.members)
        if n in matched:
            continue
        if n - 1 in matched and (nodes[n - 1].parent == n or node.parent == n - 1):
            form = nodes[n - 1].form
            nodes[n - 1] = replace(nodes[n - 1], form=form._replace(after=form.after + words))
        elif n + 1 in matched and node.parent == n + 1:
            form = nodes[n + 1].form
            nodes[n + 1] = replace(nodes[n + 1], form=form._replace(before=words + form.before))
    return nodes
