"""From the two directions' posteriors of each link to one alignment."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from dedux.forest.labels import Floats, Integers
from dedux.learning.batch import Share
from dedux.learning.corpus import Chunk
from dedux.learning.tied import TiedModel, map_chunks
from dedux.model import Model
from dedux.runtime.library import part
from dedux.runtime.spreading import Scheduler
from dedux.spec import load
from dedux.training.align.settings import Settings
from dedux.training.align.training import LINKS

# Arrays here have three axes: pairs of the same lengths, source positions and target positions.
Links = NDArray[np.bool_]
Method = Callable[[Floats, Floats], Links]


def decode(
    forward: TiedModel,
    reverse: TiedModel,
    settings: Settings,
    threads: int | None,
    scheduler: Scheduler,
) -> Integers:
    """A row for each link: its pair, its source position and its target position."""
    method = _method(settings)
    steps = [(model.step([LINKS]), model.arrays_of(LINKS)[0]) for model in (forward, reverse)]

    def links(chunk: Chunk, *shares: Share) -> Integers:
        posteriors = [
            step(chunk, share).counts[array]
            for (step, array), share in zip(steps, shares, strict=True)
        ]
        found, start = [], 0
        for run in chunk.runs:
            shape = (len(run.inputs), *run.lengths)
            cells = slice(start, start := start + int(np.prod(shape)))
            pair, i, j = np.nonzero(method(*(x[cells].reshape(shape) for x in posteriors)))
            found.append(np.stack([run.inputs[pair], i, j], axis=1, dtype=np.int32))
        return np.concatenate(found)

    chosen = map_chunks(links, [forward, reverse], threads, scheduler)
    return np.concatenate([found for _, found in chosen])


def _method(settings: Settings) -> Method:
    threshold = settings.threshold
    if settings.method == "posterior":
        return lambda forward, reverse: forward * reverse > threshold**2
    if settings.method == "itg":
        return lambda forward, reverse: np.stack(
            [best_itg_links(_itg(), gains) for gains in np.sqrt(forward * reverse) - threshold]
        )
    return lambda forward, reverse: symmetrise(
        _likeliest(forward, 1), _likeliest(reverse, 2), settings.method
    )


@cache
def _itg() -> Model:
    """Its blocks are few, which suits the agenda."""
    return load("itg_links", without_passes="kernel")


def _likeliest(posteriors: Floats, axis: int) -> Links:
    """Each word's likeliest link along the axis, unless it is likelier to have none."""
    best, links = posteriors.argmax(axis, keepdims=True), np.zeros(posteriors.shape, bool)
    unlinked = 1 - posteriors.sum(axis, keepdims=True)
    np.put_along_axis(links, best, np.take_along_axis(posteriors, best, axis) > unlinked, axis)
    return links


def symmetrise(forward: Links, reverse: Links, method: str) -> Links:
    plain = {
        "forward": forward,
        "reverse": reverse,
        "intersect": forward & reverse,
        "union": forward | reverse,
    }
    if method in plain:
        return plain[method]
    library = part("align")
    c, pointer = library.c, partial(library.ffi.from_buffer, "uint8_t[]")
    cells = forward * np.uint8(c.DX_FORWARD_LINK) | reverse * np.uint8(c.DX_REVERSE_LINK)
    cells, taken = np.ascontiguousarray(cells), np.empty(sum(cells.shape[1:]), np.uint8)
    final = {"final": c.DX_FINAL_EITHER_FREE, "and": c.DX_FINAL_BOTH_FREE}.get(
        method.rpartition("-")[2], c.DX_NO_FINAL
    )
    c.dx_grow_links(pointer(cells), *cells.shape, method != "grow", final, pointer(taken))
    chosen: Links = cells & c.DX_CHOSEN_LINK > 0
    return chosen


def best_itg_links(itg: Model, gains: Floats) -> Links:
    """For one pair."""
    links = np.zeros(gains.shape, bool)
    output = itg.run({"link": np.where(gains > 0, gains, -np.inf)}).output
    for link in (output or "").split():
        links[tuple(map(int, link.split("-")))] = True
    return links
