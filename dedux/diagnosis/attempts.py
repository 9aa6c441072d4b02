"""The nearest attempts at an item that was not derived, and the item that a beam lost."""

import heapq
from dataclasses import dataclass, replace
from itertools import count

from dedux.diagnosis.contents import Contents
from dedux.diagnosis.instances import Instance, Instances, Test
from dedux.diagnosis.partial import is_whole
from dedux.diagnosis.tries import fits_trie, without_new_node
from dedux.results import Item

BUDGET = 40_000  # partial instances: a few seconds at most
ENOUGH = 300  # attempts to choose among


@dataclass(frozen=True)
class Attempt:
    """Each step lacks only the next one's item. The last lacks facts, or fails a test."""

    steps: tuple[Instance, ...]

    @property
    def lacks(self) -> tuple[Item | Test, ...]:
        return self.steps[-1].lacks

    @property
    def score(self) -> float:
        return sum(step.score for step in self.steps)


def nearest_attempts(contents: Contents, wanted: Item, unknown: set[str]) -> list[Attempt]:
    """Those that lack a single fact or test, the likeliest first; or else those that came nearest.
    `unknown` are the words that the model does not have."""

    def distance(attempt: Attempt) -> tuple[float, ...]:
        facts = [lack for lack in attempt.lacks if isinstance(lack, Item)]
        names_word = any(arg in unknown for fact in facts for arg in fact.args)
        strange = sum(_strange_values(contents, fact) for fact in facts)
        # What the model has all the facts for says most, unless the user switched it off.
        is_switched_off = any(isinstance(x, Test) and x.is_switch for x in attempt.lacks)
        size = (len(attempt.lacks), is_switched_off, len(facts), strange)
        return not names_word, *size, -round(attempt.score, 9), len(attempt.steps)

    instances = Instances(contents, BUDGET // 4 if unknown else BUDGET)
    complete, stuck = _descend(instances, wanted, blame_input=False)
    if not (complete or unknown):
        complete, _ = _descend(instances, wanted, blame_input=True)
    distinct: dict[object, Attempt] = {}
    for attempt in sorted(complete or _with_more_misses(contents, wanted, stuck), key=distance):
        lacks = (without_new_node(contents, x) if isinstance(x, Item) else x for x in attempt.lacks)
        last = replace(attempt.steps[-1], lacks=tuple(lacks))
        distinct.setdefault(last.lacks, Attempt((*attempt.steps[:-1], last)))
    return list(distinct.values())


def _descend(
    instances: Instances, wanted: Item, blame_input: bool
) -> tuple[list[Attempt], list[Attempt]]:
    """Follows the one thing that each rule lacks, the narrowest first. Returns the attempts that
    end at a fact or a test, and those that could go no further."""
    contents = instances.contents
    complete: list[Attempt] = []
    stuck = [Attempt(())]
    order = count()
    frontier = [(0.0, 0.0, next(order), wanted, Attempt(()))]
    seen = {wanted}
    while frontier and instances.budget > 0 and len(complete) < ENOUGH:
        *_, item, above = heapq.heappop(frontier)
        found = [
            Attempt((*above.steps, instance))
            for instance in instances.near(item, 1, blame_input)
            if instance.lacks and _could_hold(contents, instance.lacks[0])
        ]
        if not found and above.steps:
            stuck.append(above)
        for attempt in sorted(found, key=lambda attempt: -attempt.score):
            lack = attempt.lacks[0]
            if isinstance(lack, Test) or _may_be_given(contents, instances, lack):
                complete.append(attempt)
            if isinstance(lack, Item) and instances.is_derived(lack.relation) and lack not in seen:
                seen.add(lack)
                entry = (_width(contents, lack), -attempt.score, next(order), lack, attempt)
                heapq.heappush(frontier, entry)
    return complete, stuck


def _could_hold(contents: Contents, lack: Item | Test) -> bool:
    if isinstance(lack, Test):
        return True
    return contents.outline.is_possible(lack) and fits_trie(contents, lack)


def _with_more_misses(contents: Contents, wanted: Item, stuck: list[Attempt]) -> list[Attempt]:
    """No one fact would do, so go on from the narrowest place where the search stopped."""

    def lacking(attempt: Attempt) -> Item:
        lack = attempt.lacks[0] if attempt.steps else wanted
        assert isinstance(lack, Item)
        return lack

    above = min(stuck, key=lambda x: (not x.steps, _width(contents, lacking(x)), -x.score))
    for misses in (1, 2, 3):
        near = Instances(contents, BUDGET // 10).near(lacking(above), misses, misses == 3)
        found = [Attempt((*above.steps, instance)) for instance in near if instance.lacks]
        if found and (misses > 1 or not above.steps):
            return found[:ENOUGH]
    return [above] * bool(above.steps)


def _may_be_given(contents: Contents, instances: Instances, item: Item) -> bool:
    relation = contents.outline.program.relations[item.relation]
    return relation.has_facts or not instances.is_derived(item.relation)


def _width(contents: Contents, item: Item) -> float:
    """How much of the input an item stands for. One with a single position stands for a prefix."""
    outline = contents.outline
    if extent := outline.extent(item):
        return extent[1] - extent[0]
    places = [item.args[column] for column in outline.position_columns(item.relation)]
    if not places:
        return 0
    return places[0] if len(places) == 1 and isinstance(places[0], int) else float("inf")


def _strange_values(contents: Contents, fact: Item) -> int:
    """A fact is a likelier omission if each of its values is already used in that column."""
    return sum(
        is_whole(arg) and not contents.has_value(fact.relation, column, arg)
        for column, arg in enumerate(fact.args)
    )


def lost_items(pruned: Contents, whole: Contents, wanted: Item) -> list[Item]:
    """The items beneath `wanted` that a beam dropped although it had all of some rule's atoms."""
    instances, beamed = Instances(whole, BUDGET), {name for name, _ in whole.outline.program.beams}
    todo = [Item(wanted.relation, args) for args, _ in whole.rows(wanted)]
    seen, lost = set(todo), list[Item]()
    while todo and instances.budget > 0 and len(lost) < 3:
        item = todo.pop()
        absent = [
            [atom for atom in instance.has if not pruned.rows(atom)]
            for instance in instances.near(item, 0)
        ]
        if [] in absent and item.relation in beamed:
            lost.append(item)
        elif new := [x for atoms in sorted(absent, key=len) for x in atoms if x not in seen]:
            seen.update(new)
            todo += reversed(dict.fromkeys(new))
    return lost
