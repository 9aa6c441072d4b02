"""The functions on sets. Each takes a set and a range from I up to, but not including, J."""

from dedux.values import Type

EMPTY_SET = "set.empty"
HOLE = "set.hole"  # the generator of an estimate's `forall`
OVER_HOLES = "set.holes"  # what that `forall` becomes; its name goes on with @ and a rule's head

_RANGE = (Type.SET, Type.INT, Type.INT)

SET_FUNCTIONS: dict[str, tuple[tuple[Type, ...], Type]] = {
    EMPTY_SET: ((), Type.SET),
    "set.add": (_RANGE, Type.SET),
    "set.remove": (_RANGE, Type.SET),
    "set.count": (_RANGE, Type.INT),
    "set.next": (_RANGE, Type.INT),
    "set.gap": (_RANGE, Type.INT),
    OVER_HOLES: ((Type.SET, Type.INT), Type.FLOAT),
}


def signature(op: str) -> tuple[tuple[Type, ...], Type] | None:
    return SET_FUNCTIONS.get(op.partition("@")[0])
