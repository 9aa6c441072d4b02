"""Works out how to deduce what a set of options asks for."""

from dataclasses import dataclass
from enum import Enum, auto

from dedux.errors import OptionError, SpecError
from dedux.interface import Interface
from dedux.options import RunOptions
from dedux.patterns import read_patterns
from dedux.semirings import SEMIRINGS, SYMBOLIC, UNIFORM, Reading, Semiring


class Use(Enum):
    RESULT = auto()
    COUNTS = auto()  # a chart that builds no forest until it must
    FOREST = auto()
    QUERY = auto()  # items' values, with no language model


@dataclass(frozen=True)
class Method:
    deduction: Semiring
    sum: bytes  # see DxRequest
    k_best: int
    forest: bool
    counts: bool = False


def choose_method(interface: Interface, options: RunOptions, has_lm: bool, forest: bool) -> Method:
    """Ranking, pruning and constraints need best scores; a sum is then taken over what they
    leave."""
    semiring = options.chosen_semiring
    forest |= options.needs_forest or semiring is SYMBOLIC
    picked_later = bool(options.draw_samples or options.min_risk)
    ranks = bool(options.k_best or options.show_tree or options.show_alignment) and not picked_later
    if interface.missing_goal and not options.query:
        raise SpecError([interface.missing_goal])
    if options.constrained and (interface.has_brackets or not interface.has_output):
        raise OptionError("--constrained needs a spec whose goal yields words, and no brackets")
    if options.min_risk:  # a wrong pattern is a bad option even if no input comes
        read_patterns(
            options.min_risk, interface.arities, {p.name: p.default for p in interface.params}
        )
    if options.check_estimates and not (interface.has_estimates and semiring.selective):
        raise OptionError(
            "--check-estimates needs a spec with `estimate`, under viterbi or tropical"
        )
    if ranks and not semiring.has_scores:
        raise OptionError(
            f"--semiring {semiring.name} cannot rank derivations for --k-best, --show-tree "
            "or --show-alignment"
        )
    if forest and not semiring.has_scores and semiring is not SEMIRINGS["count"]:
        raise OptionError(
            f"--semiring {semiring.name} gives no distribution over derivations; use inside"
        )
    if semiring.reading is Reading.OWN and (has_lm or options.constrained):
        raise OptionError("a semiring of your own cannot score a language model or a constraint")
    if semiring is SYMBOLIC and (has_lm or options.query):
        raise OptionError("--semiring symbolic takes neither a language model nor a --query")

    deduction = semiring
    if semiring is SYMBOLIC or (
        semiring.reading is Reading.POTENTIALS and (ranks or has_lm or options.constrained)
    ):
        deduction = SEMIRINGS["viterbi"]
    elif semiring.reading is Reading.UNWEIGHTED and options.constrained:
        deduction = UNIFORM
    code = (
        {"inside": b"i", "count": b"c"}.get(semiring.name, b"\0")
        if deduction is not semiring
        else b"\0"
    )
    shows_best = ranks or (semiring.selective and interface.has_output and not picked_later)
    return Method(deduction, code, options.k_best or int(shows_best), forest)
