"""What a run gives back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from dedux.errors import OptionError
from dedux.graphs import preorder
from dedux.values import Value, show_value
lazy from dedux.display.notebook import derivation_html, result_html
lazy from dedux.forest.forest import Forest

type MaybeForest = Forest | None  # a dataclass would import Forest, and so NumPy, to read this


@dataclass(frozen=True)
class Item:
    relation: str
    args: tuple[Value, ...]

    def __str__(self) -> str:
        return (
            f"{self.relation}({','.join(map(show_value, self.args))})"
            if self.args
            else self.relation
        )


@dataclass
class Answer:
    """An item that matches a pattern."""

    item: Item
    value: Any
    outside: float | None = None
    marginal: float | None = None


@dataclass(eq=False)
class Proof:
    """An item, the rule that derived it (None for a fact), and the proofs of that rule's atoms."""

    item: Item
    rule: str | None
    children: list[Proof] = field(default_factory=list, repr=False)
    # The output's words that its rule wrote, by their positions.
    words: dict[int, str] = field(default_factory=dict, repr=False)
    position: int | None = field(default=None, repr=False)  # if it is a word of the input
    yields_string: bool = field(default=False, repr=False)

    def walk(self) -> Iterator[Proof]:
        return preorder(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """As a list, since pickle would recurse as deep as the proof goes."""
        nodes = [vars(node) | {"children": len(node.children)} for node in self.walk()]
        return _proof_from_preorder, (nodes,)


def _proof_from_preorder(nodes: list[dict[str, Any]]) -> Proof:
    built: list[Proof] = []
    for node in reversed(nodes):
        built.append(Proof(**node | {"children": [built.pop() for _ in range(node["children"])]}))
    return built.pop()


@dataclass
class Derivation:
    score: float
    output: str
    features: dict[str, float]
    tree: str | None = None  # with show_tree
    proof: Proof | None = field(default=None, repr=False)  # likewise
    alignment: list[tuple[int, int]] | None = None  # with show_alignment: (source, target)
    has_brackets: bool = field(default=False, repr=False, compare=False)

    def _repr_html_(self) -> str:
        return str(derivation_html(self))

    def to_nltk(self) -> Any:
        """An nltk.Tree of the output if that is a tree, and otherwise of `tree`."""
        try:
            from nltk import Tree
        except ImportError:
            raise OptionError("converting a tree needs NLTK: pip install nltk") from None
        text = self.output if self.has_brackets else self.tree
        if text is None:
            raise OptionError(
                "the output is not a tree; run with show_tree=True for the derivation's"
            )

        # NLTK's own patterns would split a word at a no-break space.
        return Tree.fromstring(text, node_pattern="[^ ()]+", leaf_pattern="[^ ()]+")


@dataclass(frozen=True)
class RuleProfile:
    rule: str
    seconds: float
    firings: int  # in a kernel, the cells that its loops visited, zeros included
    items: int  # that the rule was the first to derive
    in_kernel: bool

    def __add__(self, other: RuleProfile) -> RuleProfile:
        return RuleProfile(
            self.rule,
            self.seconds + other.seconds,
            self.firings + other.firings,
            self.items + other.items,
            self.in_kernel or other.in_kernel,
        )


def sum_by_rule(entries: Iterable[RuleProfile]) -> list[RuleProfile]:
    totals: dict[str, RuleProfile] = {}
    for entry in entries:
        totals[entry.rule] = totals[entry.rule] + entry if entry.rule in totals else entry
    return list(totals.values())


@dataclass
class Result:
    id: int
    value: Any  # a float, an int, a bool or None, by the semiring
    derivations: list[Derivation] = field(default_factory=list)
    exact: bool = True  # false after pruning
    items: int = field(default=0, repr=False, compare=False)  # how many this input derived
    error: str | None = None  # only from run_many; run raises it
    answers: list[Answer] | None = None  # with query
    expectations: dict[str, float] | None = None  # with show_expectations
    entropy: float | None = None  # likewise
    forest: MaybeForest = None  # with show_forest
    profile: list[RuleProfile] | None = None  # with show_profile

    @property
    def output(self) -> str | None:
        """That of the best derivation."""
        return self.derivations[0].output if self.derivations else None

    def _repr_html_(self) -> str | None:
        return result_html(self)
