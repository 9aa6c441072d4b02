"""All the derivations of a goal, packed, and the questions that can be asked of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dedux.errors import OptionError
from dedux.facts import as_floats
from dedux.forest.labels import Floats, Integers, Labels, address, copy_out, owners, read_labels
from dedux.forest.parses import pack_parses
from dedux.formats.parses import Parses
from dedux.options import require_count, require_integer, require_number
from dedux.patterns import Pattern, read_patterns
from dedux.results import Answer, Derivation, Item
from dedux.runtime.derivations import PASS, read_derivations
from dedux.runtime.library import Pointer
from dedux.runtime.workspace import Workspace
from dedux.values import Scalar, Value, show_word
lazy from dedux.display.graphviz import to_dot
lazy from dedux.forest.storage import load_forest, pickled_forest, save_forest


@dataclass(frozen=True)
class Meaning:
    """How a forest's scores are to be read."""

    sums: bool  # otherwise marginals are those of best derivations
    costs: bool  # values are reported negated, as under `tropical`
    exact: bool
    params: Mapping[str, Scalar]

    def report(self, score: Any) -> Any:
        return 0.0 - score if self.costs else score


@dataclass(frozen=True)
class Posteriors:
    inside: Floats
    outside: Floats
    item_counts: Floats
    edge_counts: Floats
    choices: Floats


class Forest:
    """Items are numbered with tails before heads, apart from cycles. Scores are natural logs.

    Edge e of item i is one of `first_edge[i]:first_edge[i + 1]`, and its tails are
    `tails[first_tail[e]:first_tail[e + 1]]`. With no derivation, every array is empty.
    """

    def __init__(self, workspace: Workspace, graph: Pointer, meaning: Meaning) -> None:
        self.workspace, self.graph, self.meaning = workspace, graph, meaning
        self._c = workspace.core.c
        self._posteriors: dict[bool, Posteriors] = {}

    def __repr__(self) -> str:
        pruned = "" if self.exact else ", pruned"
        return (
            f"<dedux.Forest: {self.graph.item_count} items, {self.graph.edge_count} edges{pruned}>"
        )

    def __len__(self) -> int:
        return int(self.graph.item_count)

    @property
    def exact(self) -> bool:
        """False after pruning. Every answer then describes the derivations that are left."""
        return self.meaning.exact

    # ---- Arrays

    @property
    def root(self) -> int:
        return int(self.graph.root)

    @cached_property
    def first_edge(self) -> Integers:
        return copy_out(self.graph.first_edge, len(self) + 1, np.int64)

    @cached_property
    def first_tail(self) -> Integers:
        return copy_out(self.graph.first_tail, self.graph.edge_count + 1, np.int64)

    @cached_property
    def tails(self) -> Integers:
        return copy_out(self.graph.tails, int(self.first_tail[-1]), np.int32)

    @cached_property
    def heads(self) -> Integers:
        return owners(self.first_edge)

    @cached_property
    def scores(self) -> Floats:
        return copy_out(self.graph.scores, self.graph.edge_count, np.float64)

    @cached_property
    def labels(self) -> Labels:
        return read_labels(self.workspace, self.graph, features_only=False)

    @cached_property
    def items(self) -> list[Item]:
        """Under a language model or a constraint, an item stands once for each of its states."""
        args = (self.labels.terms[place] for place in self.labels.arrays["args"].tolist())
        relations = (self.workspace.relations[r] for r in self.labels.arrays["relations"].tolist())
        return [Item(relation.name, tuple(islice(args, relation.arity))) for relation in relations]

    @property
    def rules(self) -> list[str | None]:
        """For each edge, its rule's label or place; None for a fact."""
        names = [rule.label or rule.location for rule in self.workspace.rules]
        return [names[rule] if rule >= 0 else None for rule in self.labels.arrays["rules"].tolist()]

    def features(self) -> tuple[list[str], Integers, Integers, Floats]:
        """The features' names, and a sparse matrix of them: edge numbers, name numbers, values."""
        labels = self._feature_labels
        arrays = labels.arrays
        names = [show_word(term) for term in labels.terms]
        return (
            names,
            owners(arrays["first_feature"]),
            arrays["feature_names"],
            arrays["feature_values"],
        )

    @cached_property
    def _feature_labels(self) -> Labels:
        return read_labels(self.workspace, self.graph, features_only=True)

    # ---- Inside and outside

    def posteriors(self, sums: bool | None = None) -> Posteriors:
        sums = self.meaning.sums if sums is None else sums
        if sums not in self._posteriors:
            sizes = [len(self)] * 3 + [self.graph.edge_count] * 2
            arrays = [np.zeros(size) for size in sizes]
            if self:
                out = self.workspace.core.ffi.new("DxPosteriors *", list(map(address, arrays)))
                self.workspace.call(self._c.dx_graph_posteriors, self.graph, sums, out)
            self._posteriors[sums] = Posteriors(*arrays)
        return self._posteriors[sums]

    @property
    def value(self) -> float | None:
        """log Z, or the best score or least cost."""
        return float(self.inside[self.root]) if self else None

    @property
    def inside(self) -> Floats:
        scores: Floats = self.meaning.report(self.posteriors().inside)
        return scores

    @property
    def outside(self) -> Floats:
        scores: Floats = self.meaning.report(self.posteriors().outside)
        return scores

    @cached_property
    def marginals(self) -> Floats:
        """Each item's expected number of uses. Under `viterbi` or `tropical`, instead, the
        weight of the best derivation that uses it, as a share of the very best's."""
        found = self.posteriors()
        if self.meaning.sums or not self:
            return found.item_counts
        losses: Floats = found.inside + found.outside - found.inside[self.root]
        return np.exp(np.minimum(losses, 0))

    @property
    def edge_marginals(self) -> Floats:
        found = self.posteriors()
        return (
            found.edge_counts
            if self.meaning.sums
            else self.marginals[self.heads] * np.exp(found.choices)
        )

    def query(self, pattern: str) -> list[Answer]:
        """The items of the forest that match, with the states of each taken together."""
        return self.answers(self.read_patterns(pattern))

    def answers(self, patterns: list[Pattern]) -> list[Answer]:
        answers: dict[Item, list[int]] = {}
        for item, place in self.places(patterns):
            answers.setdefault(item, []).append(place)
        found, report = self.posteriors(), self.meaning.report
        total = (np.logaddexp if self.meaning.sums else np.maximum).reduce

        def answer(item: Item, places: list[int]) -> Answer:
            first = places[0]
            if len(places) == 1:
                inside, outside, marginal = (
                    found.inside[first],
                    found.outside[first],
                    self.marginals[first],
                )
            else:
                inside = total(found.inside[places])
                outside = total(found.inside[places] + found.outside[places]) - inside
                shares = self.marginals[places]
                marginal = shares.sum() if self.meaning.sums else shares.max()
            return Answer(
                item, report(float(inside)), report(float(outside)), snap_to_one(float(marginal))
            )

        return [answer(item, places) for item, places in answers.items()]

    def read_patterns(self, text: str) -> list[Pattern]:
        # The compiler's helpers come later, under the names of the relations that they serve.
        arities = {r.name: r.arity for r in reversed(self.workspace.relations)}
        return read_patterns(text, arities, self.meaning.params)

    def places(self, patterns: list[Pattern]) -> list[tuple[Item, int]]:
        return list(
            dict.fromkeys(pair for p in patterns for pair in self.workspace.match(p, self.graph))
        )

    def count(self) -> int:
        """How many derivations there are."""
        return (
            int.from_bytes(self.workspace.ask(self._c.dx_graph_count, self.graph)[0], "little")
            if self
            else 0
        )

    def entropy(self) -> float:
        """Of the distribution over derivations, in nats."""
        found = self.posteriors(sums=True)
        return 0.0 - float(found.edge_counts @ found.choices)

    def expectations(self, sums: bool = True) -> dict[str, float]:
        """Each feature's expected total; or without `sums`, its total in the best derivation."""
        totals: dict[str, float] = {}
        for term, total in self.term_expectations(sums).items():
            totals[show_word(term)] = totals.get(show_word(term), 0.0) + total
        return totals

    def term_expectations(self, sums: bool = True) -> dict[Value, float]:
        """The same, with each name as the term that it is."""
        terms, arrays = self._feature_labels.terms, self._feature_labels.arrays
        uses = self.posteriors(sums).edge_counts[owners(arrays["first_feature"])]
        totals = np.bincount(arrays["feature_names"], uses * arrays["feature_values"], len(terms))
        return dict(zip(terms, totals.tolist(), strict=True))

    # ---- Derivations

    def best(self, k: int = 1, unique: bool = False, trees: bool = False) -> list[Derivation]:
        """The k best derivations, or as many as there are. `trees` adds trees and alignments."""
        require_count("k", k)
        return self._derivations(self._c.dx_graph_best, (), k, unique, trees)

    def sample(self, count: int = 1, seed: int = 0, trees: bool = False) -> list[Derivation]:
        """Independent draws, in proportion to weight."""
        require_count("count", count)
        require_integer("seed", seed)
        choices = address(self.posteriors(sums=True).choices)
        return self._derivations(
            self._c.dx_graph_sample, (choices, int(seed) % 2**64), count, False, trees
        )

    def min_risk(
        self,
        gain: str | Callable[[Item], float] | ArrayLike,
        cost: float = 0.0,
        trees: bool = False,
    ) -> Derivation | None:
        """The derivation with the most expected gain. Each of its items earns its gain times the
        amount by which its marginal exceeds `cost`.

        `gain` is a pattern, whose items are worth 1; a function of an item; or an array.
        """
        require_number("cost", cost)
        complaint = f"expected a finite gain for each of the forest's {len(self)} items"
        if isinstance(gain, str):
            worth = np.zeros(len(self))
            worth[[place for _, place in self.places(self.read_patterns(gain))]] = 1
        else:
            worth = as_floats(list(map(gain, self.items)) if callable(gain) else gain, complaint)
        if worth.shape != (len(self),) or not np.isfinite(worth).all():
            raise OptionError(complaint)
        gains = worth * (self._pooled(self.posteriors(sums=True).item_counts) - cost)
        found = self._derivations(self._c.dx_graph_most_gain, (address(gains),), 1, False, trees)
        return found[0] if found else None

    def _pooled(self, counts: Floats) -> Floats:
        """An item that stands once for each of several states is right if any of them is."""
        is_pass = self.labels.arrays["rules"][self.first_edge[:-1]] == PASS
        if not is_pass.any():
            return counts
        numbers: dict[Item, int] = {}
        groups = np.array([numbers.setdefault(item, len(numbers)) for item in self.items])
        pooled: Floats = np.bincount(groups, counts * ~is_pass)[groups] * ~is_pass
        return pooled

    def _derivations(
        self, function: Callable[..., Any], args: tuple[Any, ...], k: int, unique: bool, trees: bool
    ) -> list[Derivation]:
        if not self:
            return []
        space = self.workspace
        request = space.core.ffi.new("DxRequest *", {"k_best": k, "unique": unique, "trees": trees})
        (reported,) = space.ask(function, self.graph, *args, request)
        return read_derivations(
            reported, space.relations, space.rules, self.meaning.report, trees, trees
        )

    # ---- Other forests

    def prune(self, threshold: float) -> Forest:
        """Drops the edges whose marginal is below the threshold. The best derivation stays."""
        require_number("the threshold", threshold, 0, 1)
        keep = (self.edge_marginals >= threshold) | (self.posteriors(sums=False).edge_counts > 0)
        return self.rescore(np.where(keep, self.scores, -np.inf))

    def rescore(self, scores: ArrayLike) -> Forest:
        """The forest with other scores on its edges. Minus infinity removes an edge."""
        complaint = f"expected a score below infinity for each of {len(self.scores)} edges"
        array = as_floats(scores, complaint)
        if array.shape != self.scores.shape or not (array < np.inf).all():
            raise OptionError(complaint)
        graph = self.workspace.call(self._c.dx_graph_rescore, self.graph, address(array))
        exact = self.exact and graph.edge_count == self.graph.edge_count
        return Forest(self.workspace, graph, replace(self.meaning, exact=exact))

    def parses(self) -> Parses:
        """The trees that the derivations yield, packed. Edges that close a cycle are left out."""
        return pack_parses(self)

    def save(self, path: str | PathLike[str]) -> None:
        """As a NumPy .npz file, with no pickles in it."""
        save_forest(self, Path(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled_forest(self)

    def to_dot(self, max_edges: int = 500) -> str:
        """For Graphviz. A larger forest is cut to its best derivation and its likeliest edges."""
        return to_dot(self, max_edges)

    @staticmethod
    def load(path: str | PathLike[str]) -> Forest:
        """Needs neither the spec nor the model."""
        return load_forest(Path(path))


def snap_to_one(marginal: float) -> float:
    """What is certain may come out a little over one."""
    return 1.0 if 1 < marginal < 1 + 1e-9 else marginal
