"""The C in native/extract/, and the constants that an index shares with it."""

from dedux.runtime.library import Core, part

MAX_SPAN = 32
MAX_GAPS = 4
LABEL_BITS, LONGEST_LABEL = 15, 255
PADDING = 2 * MAX_SPAN
BOUNDARY, UNKNOWN_WORD, EPSILON = 0, -1, -2
PAIR_HASH = 0x9E3779B97F4A7C15


def library() -> Core:
    return part("extract")
