"""Why an item was derived, or why it was not."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from dedux.check.program import GOAL
from dedux.diagnosis.attempts import Attempt, lost_items, nearest_attempts
from dedux.diagnosis.contents import Arc, Contents
from dedux.diagnosis.instances import Test
from dedux.diagnosis.partial import ANY, show_item
from dedux.diagnosis.pieces import largest_pieces, over_word
from dedux.diagnosis.proofs import Proofs, Step, proof_lines
from dedux.diagnosis.tries import missing_rule
from dedux.errors import InputError, ModelError, OptionError
from dedux.forest.chart import Chart
from dedux.interface import Interface
from dedux.layout import counted, number, show_features, table
from dedux.model import Model
from dedux.options import require_count
from dedux.patterns import VARIABLE, Pattern, read_patterns
from dedux.results import Item
from dedux.runtime.tasks import Use
from dedux.syntax.unparse import unparse
from dedux.values import Scalar, Term, Value, quote

ITEMS_WITHOUT_BEAMS = 2_000_000  # at which an exact search is given up


class Cause(StrEnum):
    UNKNOWN_WORD = "an unknown word"
    GAP = "a gap in the grammar"
    PRUNED = "a loss to pruning"
    TEST = "a test that fails"
    INPUT = "something that the input lacks"
    CONSTRAINT = "a reference that no derivation yields"


@dataclass(repr=False)
class Explanation:
    """`print` it for the whole story."""

    pattern: str
    proofs: list[Step] = field(default_factory=list)  # of the best items that match
    outputs: list[str] = field(default_factory=list)  # one for each proof
    cause: Cause | None = None  # if no item matches
    unknown_words: list[Arc] = field(default_factory=list)
    lost: list[Item] = field(default_factory=list)  # to a beam
    attempts: list[Attempt] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    @property
    def derived(self) -> bool:
        return self.cause is None

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def explain(
    model: Model, given: Any = None, query: str = GOAL, limit: int = 3, all_steps: bool = False
) -> Explanation:
    """The best proofs of the items that match `query`, or else the nearest attempts at one. `limit`
    is how many of either. Without `all_steps`, a word of the input takes one line."""
    require_count("limit", limit)
    relation = _one_pattern(query, model.interface, model.params).relation
    return explain_chart(model.best_chart(given, query=relation), query, limit, all_steps)


def _one_pattern(query: str, interface: Interface, params: dict[str, Scalar]) -> Pattern:
    patterns = read_patterns(query, interface.arities, params)
    if len(patterns) != 1:
        raise OptionError(f"explain takes one pattern, not {query!r}")
    return patterns[0]


def explain_chart(
    chart: Chart, query: str = GOAL, limit: int = 3, all_steps: bool = False
) -> Explanation:
    pattern = _one_pattern(query, chart.interface, chart.snapshot.loaded.params)
    contents = Contents(chart)
    wanted = Item(pattern.relation, tuple(map(_with_holes, pattern.args)))
    found = Explanation(show_item(wanted))
    matches = dict(chart.workspace.match(pattern))
    if chart.value is not None if pattern.relation == GOAL else matches:
        best = sorted(matches, key=lambda item: -(matches[item] or 0))[:limit]
        _add_proofs(found, chart, pattern, best)
        found.lines = list(_tell_proofs(found, contents, len(matches), all_steps))
    else:
        _find_cause(found, contents, wanted, limit)
        found.lines = list(_tell_failure(found, contents, wanted))
    return found


def _with_holes(value: Value) -> Value:
    if not isinstance(value, Term):
        return value
    args = tuple(map(_with_holes, value.args))
    return ANY if value.functor == VARIABLE else Term(value.functor, args)


def _add_proofs(found: Explanation, chart: Chart, pattern: Pattern, items: list[Item]) -> None:
    if pattern.relation == GOAL:
        forests = [chart.forest.prune(1.0)]
    else:
        over = chart.forest_over([pattern.relation])
        places, forests = Proofs(over).places, []
        for item in filter(places.__contains__, items):
            scores, first = over.scores.copy(), over.first_edge[over.root]
            scores[first:] = np.where(
                over.tails[over.first_tail[first] :] == places[item], 0, -np.inf
            )
            forests.append(over.rescore(scores))
    for forest in forests:
        found.proofs.append(Proofs(forest).step(forest.root))
        found.outputs.append(forest.best()[0].output)


def _tell_proofs(
    found: Explanation, contents: Contents, matches: int, all_steps: bool
) -> Iterator[str]:
    outline, chart = contents.outline, contents.chart
    if matches > 1:
        yield f"{counted(matches, 'item')} match {found.pattern}; the best come first."
    for step, output in zip(found.proofs, found.outputs, strict=True):
        yield from [""] * (matches > 1)
        yield f"{show_item(step.item)} = {number(step.value)}" + f": {output}" * bool(output)
        yield from proof_lines(step, lambda name: not all_steps and outline.is_routine(name))
        if _is_small(step) and (features := step.total_features()):
            yield f"features: {show_features(features)}"
    if found.pattern != GOAL and chart.is_searched:
        yield "A language model or other scorer sees only the goal's proof, and is left out here."
    elif not chart.exact:
        yield "The search was pruned, so a better proof may exist."


def _is_small(step: Step) -> bool:
    """A proof that shares its parts may have exponentially many steps."""
    return all(count < 1_000_000 for count, _ in enumerate(step.walk()))


def _find_cause(found: Explanation, contents: Contents, wanted: Item, limit: int) -> None:
    chart, outline = contents.chart, contents.outline
    if wanted.relation == GOAL and chart.runner.options.constrained and contents.rows(wanted):
        found.cause = Cause.CONSTRAINT
        return
    last = max((arc.end for side in contents.sides[:1] for arc in side), default=None)
    places = [wanted.args[column] for column in outline.position_columns(wanted.relation)]
    if last is not None and any(isinstance(place, int) and place > last + 1 for place in places):
        found.cause = Cause.INPUT
        found.lines.append(f"The input ends at position {last}.")
        return
    if not chart.exact:
        try:
            options = {"semiring": "boolean", "max_items": chart.item_limit(ITEMS_WITHOUT_BEAMS)}
            whole = Contents(chart.rerun(Use.QUERY, query=wanted.relation, **options))
            found.lost = lost_items(contents, whole, wanted)
        except InputError, ModelError:
            found.lines.append(
                "Pruning may be the cause too: an exact search is too large to tell."
            )
    if found.lost:
        found.cause = Cause.PRUNED
        return
    if chart.value is None and outline.depends_on_input(wanted.relation):
        start, end = outline.extent(wanted) or (0, float("inf"))
        first_side = contents.sides[0] if contents.sides else []
        found.unknown_words = [
            arc
            for arc in _blocking(contents, contents.unknown_words())
            if arc not in first_side or start <= arc.start < end
        ]
    words = {str(arc.word) for arc in found.unknown_words}
    attempts = nearest_attempts(contents, wanted, words)
    if words:
        attempts = _naming(words, attempts) or [
            attempt
            for arc in found.unknown_words[:limit]
            for item in over_word(contents, arc)
            for attempt in _naming({str(arc.word)}, nearest_attempts(contents, item, words))[:1]
        ]
    found.attempts = attempts[:limit]
    lack = attempts[0].lacks[0] if attempts else wanted
    if words:
        found.cause = Cause.UNKNOWN_WORD
    elif isinstance(lack, Test):
        found.cause = Cause.TEST
    else:
        # A sentence is as it is, so the grammar is to blame for wanting another word.
        is_given = outline.program.relations[lack.relation].scopes == {"input"}
        is_fact = is_given and lack.relation not in outline.line_relations
        found.cause = Cause.INPUT if is_fact or outline.is_of_line(wanted.relation) else Cause.GAP


def _naming(words: set[str], attempts: list[Attempt]) -> list[Attempt]:
    return [
        attempt
        for attempt in attempts
        if any(isinstance(lack, Item) and words & set(lack.args) for lack in attempt.lacks)
    ]


def _blocking(contents: Contents, unknown: list[Arc]) -> list[Arc]:
    """In a lattice, unknown words do no harm if some path avoids them all."""
    blocking = []
    for side in filter(None, contents.sides):
        reached = {0}
        for arc in side:
            if arc.start in reached and arc not in unknown:
                reached.add(arc.end)
        if max(arc.end for arc in side) not in reached:
            blocking += [arc for arc in side if arc in unknown]
    return blocking


def _tell_failure(found: Explanation, contents: Contents, wanted: Item) -> Iterator[str]:
    yield f"{found.pattern} was not derived. The cause is {found.cause}."
    yield from found.lines
    for arc in found.unknown_words:
        yield f"The model does not have the word {quote(str(arc.word))}, at position {arc.start}."
    for item in found.lost:
        beams = contents.outline.program.beams.items()
        own = [f"`{unparse(b)}` ({b.at})" for (name, _), b in beams if name == item.relation]
        yield f"It needs {show_item(item)}, which was dropped by {' or '.join(own)}"
    if found.cause is Cause.GAP and (pieces := largest_pieces(contents, wanted)):
        yield f"The largest pieces are {', '.join(map(show_item, pieces))}."
    for place, attempt in enumerate(found.attempts, 1):
        yield from ("", f"Attempt {place} lacks {' and '.join(map(_show, attempt.lacks))}:")
        rows = [
            [show_item(x.item), x.rule, ", ".join(map(show_item, x.has))] for x in attempt.steps
        ]
        yield from table([["wanted", "by the rule", "which has"], *rows])
        rules = (missing_rule(contents, lack) for lack in attempt.lacks if isinstance(lack, Item))
        yield from (f"  {rule}" for rule in rules if rule)
    if not (found.attempts or found.lines) and found.cause in (Cause.GAP, Cause.INPUT):
        yield "No fact matches it, and no rule comes near."


def _show(lack: Item | Test) -> str:
    return show_item(lack) if isinstance(lack, Item) else str(lack)
