"""Lattices as OpenFst and Kaldi print them, whose states may be numbered in any order."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from dedux.errors import InputError, ModelError
from dedux.formats.files import read_lines
from dedux.formats.lattices import Arc, Lattice, log_probability, split_lines, split_words
from dedux.formats.numbers import not_a_number, parse_number

Features = dict[str, float]
_EPSILONS = ("<eps>", "<epsilon>")
_INFINITY = ("infinity", "inf")


def in_order(arcs: list[Arc], start: int, finals: dict[int, Features]) -> Lattice:
    """Keeps what lies between the start and a final state, and numbers it so that arcs go
    forwards to one last node."""
    last = -1
    arcs = arcs + [Arc(None, state, last, features) for state, features in finals.items()]
    useful = _reached(start, [(arc.start, arc.end) for arc in arcs])
    useful &= _reached(last, [(arc.end, arc.start) for arc in arcs])
    arcs = [arc for arc in arcs if arc.start in useful and arc.end in useful]
    if not arcs:
        return Lattice([], 1)  # which has no path
    endings = [arc for arc in arcs if arc.end == last]
    if len(endings) == 1 and not any(endings[0].features.values()):
        arcs.pop()
    sorter = TopologicalSorter({start: ()})
    for arc in arcs:
        sorter.add(arc.end, arc.start)
    try:
        numbers = {state: number for number, state in enumerate(sorter.static_order())}
    except CycleError as error:
        raise InputError(f"the lattice has a cycle through state {error.args[1][0]}") from None
    renumbered = [Arc(x.word, numbers[x.start], numbers[x.end], x.features) for x in arcs]
    return Lattice(renumbered, len(numbers) - 1)


def _reached(start: int, steps: list[tuple[int, int]]) -> set[int]:
    following = defaultdict(list)
    for state, end in steps:
        following[state].append(end)
    reached, waiting = {start}, [start]
    while waiting:
        new = set(following[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return reached


def read_symbols(path: Path) -> dict[str, str]:
    """A symbol table, `word number` on each line, by number."""
    symbols = {}
    for number, line in enumerate(read_lines(path), 1):
        if fields := split_words(line):
            if len(fields) != 2 or not _is_count(fields[1]):
                raise ModelError(
                    f"{path}:{number}: expected a word and its number, but found {line[:60]!r}"
                )
            symbols[fields[1]] = fields[0]
    return symbols


def parse_openfst(text: str, symbols: Mapping[str, str] | None, probabilities: bool) -> Lattice:
    """Weights are costs, or else probabilities. A transducer's words are its output labels."""
    rows = list(_rows(text))
    label = 3 if _is_transducer([fields for _, fields in rows]) else 2
    are_numbers = all(_is_count(fields[label]) for _, fields in rows if len(fields) > label)
    arcs, finals = [], {}
    for place, fields in rows:
        if 2 < len(fields) <= label or len(fields) > label + 2:
            raise InputError(f"{place}: expected `from to label [weight]` or `state [weight]`")
        weight = "".join(fields[label + 1 :] if len(fields) > 2 else fields[1:])
        if weight.lower() in _INFINITY and not probabilities:
            continue
        number = _number(place, weight) if weight else float(probabilities)
        if probabilities and number < 0:
            raise InputError(f"{place}: a probability is negative; costs need the format openfst")
        features = {"LatticeCost_0": log_probability(number) if probabilities else 0.0 - number}
        if len(fields) <= 2:
            finals[_state(place, fields[0])] = features
        else:
            word = _word(place, fields[label], symbols, are_numbers)
            arcs.append(Arc(word, _state(place, fields[0]), _state(place, fields[1]), features))
    if all(len(fields) > 2 for _, fields in rows):
        finals = {state: {} for state in {x.end for x in arcs} - {x.start for x in arcs}}
    return in_order(arcs, _state(rows[0][0], rows[0][1][0]) if rows else 0, finals)


def _is_transducer(rows: list[list[str]]) -> bool:
    """A fourth field is an acceptor's weight or a transducer's output label."""
    sizes = {len(fields) for fields in rows}
    if sizes & {3, 5} or 4 not in sizes:
        return 5 in sizes
    thirds, fourths = zip(*(fields[2:] for fields in rows if len(fields) == 4), strict=True)
    if all(map(_is_count, thirds + fourths)):
        raise InputError(
            "the fourth column may hold weights or output labels; print the lattice with its "
            "symbols, or with fstprint --show_weight_one"
        )
    words = (x.replace(",", ".").lower() for x in fourths)  # a decimal comma is reported later
    return any(parse_number(x) is None and x not in _INFINITY for x in words)


def parse_kaldi(text: str, symbols: Mapping[str, str] | None) -> Lattice:
    """After the utterance's name, arcs `from to word graph,acoustic,ids` or, in a lattice that is
    not compact, `from to id word graph,acoustic`."""
    rows = list(_rows(text))
    if rows and len(rows[0][1]) > 2 and "," in rows[0][1][-1]:
        raise InputError("expected the utterance's name on the lattice's first line")
    arcs, finals = [], {}
    for place, fields in rows[1:]:
        if fields[-1].count(",") > 2:
            raise InputError(f"{place}: expected two costs; write them with a point, not a comma")
        costs = fields.pop().split(",")[:2] if "," in fields[-1] else ["0", "0"]
        if len(fields) not in (1, 3, 4):
            raise InputError(f"{place}: expected `from to word graph,acoustic,` or a final state")
        if costs[0].lower() in _INFINITY:
            continue
        graph, acoustic = (0.0 - _number(place, cost) for cost in costs)
        features = {"LatticeCost_0": graph + acoustic, "Acoustic": acoustic, "InputLM": graph}
        if len(fields) == 1:
            finals[_state(place, fields[0])] = features
        else:
            word = _word(place, fields[-1], symbols, _is_count(fields[-1]))
            arcs.append(Arc(word, _state(place, fields[0]), _state(place, fields[1]), features))
    return in_order(arcs, _state(rows[1][0], rows[1][1][0]) if rows[1:] else 0, finals)


def _rows(text: str) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(split_lines(text), 1):
        if fields := split_words(line):
            yield f"line {number} of the lattice", fields


def _is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 19


def _state(place: str, text: str) -> int:
    if not _is_count(text):
        raise InputError(f"{place}: expected a state's number, but found {text[:60]!r}")
    return int(text)


def _number(place: str, text: str) -> float:
    if (value := parse_number(text)) is None:
        raise InputError(f"{place}: {not_a_number(text, 'a weight')}")
    return value


def _word(place: str, label: str, symbols: Mapping[str, str] | None, is_number: bool) -> str | None:
    if label in _EPSILONS or (is_number and label == "0"):
        return None
    if symbols is None or not is_number:
        return label
    if label not in symbols:
        raise InputError(f"{place}: the symbol table has no word number {label}")
    return symbols[label]
