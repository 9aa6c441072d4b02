"""The input formats in which one input takes several lines."""

from collections.abc import Iterable, Mapping

from dedux.formats.lattices import Lattice, group_by_blank_lines, parse_confusion_network
lazy from dedux.formats import automata, slf
lazy from dedux.formats.slf import group_slf

# What messages call each format's inputs.
BLOCK_FORMATS = {"confusion": "network"} | dict.fromkeys(
    ("slf", "kaldi", "openfst", "openfst-probabilities"), "lattice"
)


def group_inputs(lines: Iterable[str], input_format: str) -> Iterable[str]:
    if input_format == "slf":
        return group_slf(lines)
    if input_format not in BLOCK_FORMATS:
        return lines
    blocks = group_by_blank_lines(lines)
    # Only a confusion network can be written as no lines.
    return blocks if input_format == "confusion" else filter(None, blocks)


def parse_block(text: str, input_format: str, symbols: Mapping[str, str] | None) -> Lattice:
    if input_format == "confusion":
        return parse_confusion_network(text)
    if input_format == "slf":
        return slf.parse_slf(text)
    if input_format == "kaldi":
        return automata.parse_kaldi(text, symbols)
    return automata.parse_openfst(text, symbols, input_format == "openfst-probabilities")
