"""Reranks each input's best derivations by a Python function, which sees them in batches."""

import math
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from queue import Queue
from threading import Thread
from typing import Any

from dedux.errors import OptionError
from dedux.options import RunOptions
from dedux.results import Result
from dedux.semirings import Reading

FEATURE = "Rescore"
POOLED_BATCHES = 16  # outputs are sorted by length among this many, so that little is padding
READ_AHEAD = 256
PATIENCE = 0.02  # seconds to wait for another input before scoring those at hand

Pool = list[tuple[Any, Result]]  # each after its input


class Rescorer:
    def __init__(self, options: RunOptions, weights: Mapping[str, float]) -> None:
        self.options, self.weights = options, weights
        self.sign = -1 if options.chosen_semiring.reading is Reading.COSTS else 1

    @property
    def search_options(self) -> dict[str, Any]:
        """The function sees only outputs, so a second derivation of one matters only to a list."""
        k_best = self.options.k_best
        return {
            "rescore": None,
            "k_best": max(k_best or 1, self.options.rescore_depth),
            "unique_k_best": self.options.unique_k_best or not k_best,
        }

    def rerank_stream(self, feed: Feed, results: Iterable[Result]) -> Iterator[Result]:
        pool: Pool = []
        size = 0
        for result in results:
            pool.append((feed.given.popleft(), result))
            size += len(result.derivations) or 1
            if size >= POOLED_BATCHES * self.options.rescore_batch or not feed.has_more():
                yield from self.rerank(pool)
                pool, size = [], 0
        yield from self.rerank(pool)

    def rerank(self, pool: Pool) -> list[Result]:
        candidates = sorted(
            dict.fromkeys(
                (n, d.output) for n, (_, result) in enumerate(pool) for d in result.derivations
            ),
            key=lambda candidate: len(candidate[1]),
        )
        features: dict[tuple[int, str], dict[str, float]] = {}
        for start in range(0, len(candidates), size := self.options.rescore_batch):
            batch = candidates[start : start + size]
            columns = self._call([pool[n][0] for n, _ in batch], [output for _, output in batch])
            for row, candidate in enumerate(batch):
                features[candidate] = {name: values[row] for name, values in columns.items()}
        for n, (_, result) in enumerate(pool):
            for derivation in result.derivations:
                for name, value in features[n, derivation.output].items():
                    derivation.features[name] = derivation.features.get(name, 0.0) + value
                    weight = self.weights.get(name, self.options.rescore_weight)
                    derivation.score += self.sign * weight * value
            result.derivations.sort(key=lambda derivation: -self.sign * derivation.score)
            if result.derivations:
                result.value = result.derivations[0].score
                # A derivation beyond a full list might have won.
                result.exact &= len(result.derivations) < self.search_options["k_best"]
            del result.derivations[self.options.k_best or 1 :]
        return [result for _, result in pool]

    def _call(self, inputs: list[Any], outputs: list[str]) -> dict[str, Sequence[float]]:
        assert self.options.rescore
        returned = self.options.rescore(inputs, outputs)
        columns = returned if isinstance(returned, Mapping) else {FEATURE: returned}
        return {str(name): _as_scores(values, len(outputs)) for name, values in columns.items()}


def _as_scores(returned: Any, count: int) -> list[float]:
    values = returned.tolist() if hasattr(returned, "tolist") else returned  # arrays and tensors
    scores = list(values) if isinstance(values, Iterable) else None
    if scores is None or len(scores) != count:
        found = repr(values) if scores is None else len(scores)
        raise OptionError(f"the rescoring function got {count} outputs, but returned {found}")
    for score in scores:
        if not (isinstance(score, Real) and math.isfinite(score)):
            raise OptionError(f"the rescoring function must return finite numbers, not {score!r}")
    return [float(score) for score in scores]


class Feed:
    """Reads inputs ahead, to tell a caller who waits for an answer from one who has more to say."""

    def __init__(self, inputs: Iterable[Any]) -> None:
        self.inputs = inputs
        self.given: deque[Any] = deque()  # read, and not yet answered
        self._ready: Queue[bool | BaseException] = Queue(READ_AHEAD)
        self._unsearched: deque[Any] = deque()
        self._is_read = False

    def __iter__(self) -> Iterator[Any]:
        Thread(target=self._read, daemon=True).start()
        while (outcome := self._ready.get()) is True:
            yield self._unsearched.popleft()
        if outcome:
            raise outcome

    def has_more(self) -> bool:
        if not (self.given or self._is_read):
            time.sleep(PATIENCE)
        return bool(self.given)

    def _read(self) -> None:
        ending: bool | BaseException = False
        try:
            for given in self.inputs:
                self.given.append(given)
                self._unsearched.append(given)
                self._ready.put(True)
        except BaseException as error:
            ending = error
        self._is_read = True
        self._ready.put(ending)
