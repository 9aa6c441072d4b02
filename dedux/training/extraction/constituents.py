"""The arrays of an index that hold the target's constituents, for labelled rules."""

import numpy as np

from dedux.errors import ModelError
from dedux.formats.trees import ROOT, is_no_tree
from dedux.runtime.wire import to_bytes
from dedux.training.extraction.arrays import Arrays, Corpus, spelling_arrays
from dedux.training.extraction.native import LABEL_BITS, LONGEST_LABEL
from dedux.training.trees import as_grammar_label, read_tree_at


def constituent_arrays(name: str, lines: list[str], target: Corpus) -> Arrays:
    """A span gets its highest label but ROOT. In a sentence with no tree, every span is X."""
    numbers = {"": 0}
    found: dict[tuple[int, int], int] = {}
    starts = target.starts.tolist()
    for number, line in enumerate(lines):
        start, length = starts[number], starts[number + 1] - starts[number] - 1
        if not length or is_no_tree(line):
            continue
        place = f"{name}:{number + 1}"
        spans = read_tree_at(place, line).spans()
        if spans[-1][2] != length:
            raise ModelError(
                f"{place}: the tree has {spans[-1][2]} leaves, but its target sentence has "
                f"{length} words"
            )
        for node, low, high in spans:
            if low < high and not (node.label == ROOT and (start + low, start + high) in found):
                if node.label not in numbers:
                    _check_label(place, node.label, len(numbers))
                found[start + low, start + high] = numbers.setdefault(node.label, len(numbers))
    rows = np.array([(*span, found[span]) for span in sorted(found)], np.int32).reshape(-1, 3)
    names = spelling_arrays([to_bytes(as_grammar_label(label)) + b"\n" for label in numbers])
    return {
        "first_constituent": np.searchsorted(rows[:, 0], range(len(target.text) + 1)).astype("i4"),
        "constituents": rows[:, 1:],
        **{f"labels.{key}": array for key, array in names.items()},
    }


def _check_label(place: str, label: str, number: int) -> None:
    if len(to_bytes(as_grammar_label(label))) > LONGEST_LABEL:
        raise ModelError(f"{place}: a label may have at most {LONGEST_LABEL} bytes")
    if number >> LABEL_BITS:
        raise ModelError(f"{place}: the trees may have at most {number - 1} different labels")
