"""What a chart has in place of an item that it lacks."""

from dedux.diagnosis.contents import Arc, Contents
from dedux.diagnosis.partial import ANY
from dedux.results import Item


def largest_pieces(contents: Contents, wanted: Item) -> list[Item]:
    """The fewest items that cover what they can of the input, or of the wanted item's span."""
    outline = contents.outline
    relation = next(iter(outline.main_relations), None)
    if relation is None or not outline.is_span(relation):
        return []
    if not outline.depends_on_input(wanted.relation):
        return []
    best: dict[tuple[int, int], tuple[float, Item]] = {}
    for args, score in contents.all_of(relation):
        span = outline.extent(item := Item(relation, args))
        if span and span[0] < span[1] and (span not in best or score > best[span][0]):
            best[span] = (score, item)
    first, last = outline.extent(wanted) or (0, max((end for _, end in best), default=0))
    # For each position: the words left out before it, and the pieces.
    covers: dict[int, tuple[int, list[Item]]] = {first: (0, [])}
    reached = first
    for (start, end), (_, item) in sorted(best.items(), key=lambda entry: entry[0][::-1]):
        if first <= start and end <= last:
            before = max(place for place in covers if place <= start)
            options = [(covers[before][0] + start - before, [*covers[before][1], item])]
            options.append((covers[reached][0] + end - reached, covers[reached][1]))
            covers[end], reached = min(options, key=lambda x: (x[0], len(x[1]))), end
    return covers[reached][1]


def over_word(contents: Contents, arc: Arc) -> list[Item]:
    """The pattern of the items that would stand for just this word, if the spec has spans."""
    outline = contents.outline
    for relation in outline.main_relations[:1]:
        columns = outline.position_columns(relation)
        if outline.is_span(relation) and len(columns) == 2 and arc in contents.sides[0]:
            places = dict(zip(columns, (arc.start, arc.end), strict=True))
            arity = outline.program.relations[relation].arity
            return [Item(relation, tuple(places.get(i, ANY) for i in range(arity)))]
    return []
