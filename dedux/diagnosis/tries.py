"""A grammar's missing trie arcs, in terms of its rules."""

from dedux.diagnosis.contents import Contents
from dedux.diagnosis.partial import ANY
from dedux.results import Item
from dedux.values import Value, show_word


def _kind(contents: Contents, fact: Item) -> str | None:
    """`word`, `gap`, `rule` or `target`, if the fact starts from a known node of a trie."""
    relation = contents.outline.program.relations[fact.relation]
    from_node = (
        relation.provided and relation.arity > 1 and relation.columns[0] in ("node", "state")
    )
    return fact.relation.partition(".")[2] if from_node and fact.args[0] is not ANY else None


def _symbol(kind: str, symbol: Value) -> str:
    return show_word(symbol) if kind == "word" else f"[{show_word(symbol)}]"


def _path(contents: Contents, fact: Item, node: Value) -> tuple[Value | None, list[str]]:
    """The parent whose trie the node is in, if each has its own, and the symbols up to it."""
    grammar, symbols = fact.relation.partition(".")[0], list[str]()
    while arcs := [
        (kind, args)
        for kind in ("word", "gap")
        for args, _ in contents.rows(Item(f"{grammar}.{kind}", (ANY, ANY, node)))
    ]:
        kind, (node, symbol, _) = arcs[0]
        symbols.insert(0, _symbol(kind, symbol))
    roots = contents.rows(Item(f"{grammar}.first", (ANY, node)))
    return roots[0][0][0] if roots else None, symbols


def fits_trie(contents: Contents, fact: Item) -> bool:
    """False if it would lead from one parent's rules into another's."""
    kind = _kind(contents, fact)
    if not kind or f"{fact.relation.partition('.')[0]}.first" not in contents.relations:
        return True
    parent, last = _path(contents, fact, fact.args[0])[0], fact.args[-1]
    return last is ANY or parent == (last if kind == "rule" else _path(contents, fact, last)[0])


def without_new_node(contents: Contents, fact: Item) -> Item:
    """A new arc would lead to a new node, whichever the attempt had in mind."""
    is_arc = _kind(contents, fact) in ("word", "gap")
    return Item(fact.relation, (*fact.args[:2], ANY)) if is_arc else fact


def missing_rule(contents: Contents, fact: Item) -> str | None:
    if not (kind := _kind(contents, fact)) or fact.args[1] is ANY:
        return None
    parent, symbols = _path(contents, fact, fact.args[0])
    if kind in ("word", "gap"):
        start = " ".join([*symbols, _symbol(kind, fact.args[1])])
        return f"No rule{f' for {show_word(parent)}' if parent else ''} starts with `{start}`."
    return f"No rule for {show_word(fact.args[1])} is exactly `{' '.join(symbols)}`."
