"""The E-step of two models that are trained to agree (Liang, Taskar and Klein 2006)."""

from dedux.errors import OptionError
from dedux.learning.batch import Share
from dedux.learning.corpus import Chunk
from dedux.learning.tied import Tally, TiedModel, Uses, map_chunks
from dedux.learning.totals import Counts
from dedux.runtime.spreading import Scheduler


def agreed_counts(
    first: TiedModel,
    second: TiedModel,
    shared: str,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> tuple[Counts, Counts]:
    """For both models, each use of a `shared` fact counts as the product of its two posteriors."""
    if not (
        shared in first.tied.keys() & second.tied.keys()
        and first.tied[shared].cells.grounding is second.tied[shared].cells.grounding
    ):
        raise OptionError(f"the two models must look `{shared}` up by the same words")

    steps = first.step(), second.step()
    twins = list(zip(first.arrays_of(shared), second.arrays_of(shared), strict=True))

    def both(chunk: Chunk, *shares: Share) -> tuple[Uses, Uses]:
        own, other = (step(chunk, share) for step, share in zip(steps, shares, strict=True))
        for name, twin in twins:
            own.counts[name] *= other.counts.pop(twin)
        return own, other

    tallies = Tally(first), Tally(second)
    tallies[1].sums[shared] = tallies[0].sums[shared]
    for chunk, (own, other) in map_chunks(both, [first, second], threads, scheduler):
        tallies[0].add(chunk, own)
        tallies[1].add(chunk, other, without=[shared])
    return tallies[0].counts(), tallies[1].counts()
