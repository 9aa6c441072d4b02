"""The E-step of two models that are trained to agree (Liang, Taskar and Klein 2006)."""

from dedux.errors import OptionError
from dedux.learning.corpus import Chunk
from dedux.learning.tied import Tally, TiedModel, Uses, map_chunks
from dedux.learning.totals import Counts


def agreed_counts(
    first: TiedModel, second: TiedModel, shared: str, threads: int | None = None
) -> tuple[Counts, Counts]:
    """For both models, each use of a `shared` fact counts as the product of its two posteriors."""
    if not (
        shared in first.tied.keys() & second.tied.keys()
        and first.tied[shared].cells.grounding is second.tied[shared].cells.grounding
    ):
        raise OptionError(f"the two models must look `{shared}` up by the same words")

    def both(chunk: Chunk) -> tuple[Uses, Uses]:
        own, other = first.uses(chunk), second.uses(chunk)
        for name, twin in zip(first.arrays_of(shared), second.arrays_of(shared), strict=True):
            own.counts[name] *= other.counts[twin]
        return own, other

    tallies = Tally(first), Tally(second)
    tallies[1].sums[shared] = tallies[0].sums[shared]
    for own, other in map_chunks(both, first.corpus, threads):
        tallies[0].add(own)
        tallies[1].add(other, without=[shared])
    return tallies[0].counts(), tallies[1].counts()
