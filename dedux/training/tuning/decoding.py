"""One pass of the decoder over the tuning inputs, and the file that saves it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from dedux.errors import InputError
from dedux.model import Model
from dedux.results import Derivation
from dedux.runtime.spreading import Scheduler
from dedux.semirings import Reading
from dedux.training.output import open_output
from dedux.training.progress import Progress
from dedux.training.tuning.objectives import Objective
from dedux.training.tuning.pool import Pool

_NOTHING = Derivation(0.0, "", {})


@dataclass(frozen=True)
class Pass:
    candidates: Pool  # each sentence's best first
    names: list[str]  # of the columns from 1
    underivable: int  # the inputs that failed or had no derivation
    failed: int

    def save(self, path: Path) -> None:
        pool = self.candidates
        with open_output(path) as file:
            np.savez(
                file,
                sentences=pool.sentences,
                statistics=pool.statistics,
                values=pool.features.data.astype(np.float32),
                columns=pool.features.indices,
                starts=pool.features.indptr,
                names=np.array(self.names, str),
                underivable=self.underivable,
                failed=self.failed,
            )

    @classmethod
    def load(cls, path: Path, objective: Objective) -> Pass:
        with np.load(path, allow_pickle=False) as saved:
            names, sentences = saved["names"].tolist(), saved["sentences"]
            entries = (saved["values"].astype(np.float64), saved["columns"], saved["starts"])
            features = csr_array(entries, (len(sentences), len(names) + 1))
            pool = Pool(objective, sentences, features, saved["statistics"])
            return cls(pool, names, int(saved["underivable"]), int(saved["failed"]))


@dataclass(frozen=True)
class Decoder:
    model: Model
    inputs: Sequence[Any]
    objective: Objective
    k_best: int
    fixed: Collection[str]
    threads: int | None
    progress: Progress
    scheduler: Scheduler = None

    def run(self, known: list[str]) -> Pass:
        """Features that are not yet `known` get the next columns."""
        numbers = {name: number for number, name in enumerate(known, 1)}
        counts, sizes, columns, values, scores, statistics, errors = [], [], [], [], [], [], []
        results = self.model.run_many(
            self.inputs,
            self.threads,
            self.scheduler,
            k_best=self.k_best,
            unique_k_best=True,
            fixed_beams=True,
        )
        underivable = 0
        for sentence, result in enumerate(self.progress.track(results, len(self.inputs))):
            if result.error is not None:
                errors.append(f"input {sentence + 1}: {result.error}")
            underivable += not result.derivations
            found = result.derivations or [_NOTHING]
            names = [name for d in found for name in d.features]
            for name in dict.fromkeys(names):
                numbers.setdefault(name, len(numbers) + 1)
            counts.append(len(found))
            sizes += [len(d.features) for d in found]
            scores += [d.score for d in found]
            columns.append(np.fromiter(map(numbers.__getitem__, names), np.int32))
            values.append(np.array([value for d in found for value in d.features.values()]))
            statistics.append(self.objective.statistics(sentence, [d.output for d in found]))
        if underivable == len(self.inputs):
            raise InputError(errors[0] if errors else "no input has a derivation to tune on")
        if errors:
            self.progress.say(f"warning: {len(errors)} inputs failed; the first is {errors[0]}")
        entries = (np.concatenate(values), np.concatenate(columns), np.cumsum([0, *sizes]))
        features = csr_array(entries, (len(sizes), len(numbers) + 1))
        pool = Pool(
            self.objective,
            np.repeat(np.arange(len(counts)), counts),
            self._with_untuned_part(features, list(numbers), scores),
            np.concatenate(statistics),
        )
        return Pass(pool, list(numbers), underivable, len(errors))

    def _with_untuned_part(
        self, features: csr_array, names: list[str], scores: list[float]
    ) -> csr_array:
        """Fixed features, and weights that are no features, together become column 0."""
        weights = self.model.weights
        features.data *= np.array([False, *(name not in self.fixed for name in names)])[
            features.indices
        ]
        sign = -1 if self.model.options.chosen_semiring.reading is Reading.COSTS else 1
        vector = np.array([0, *(weights.get(name, 0) for name in names)])
        rest = sign * np.array(scores) - features @ vector
        rest[np.abs(rest) < 1e-5 * (abs(features) @ np.abs(vector))] = 0  # rounding
        rows = np.arange(len(rest))
        features = features + csr_array((rest, (rows, rows * 0)), features.shape)
        features.sort_indices()
        # Sums that differ only by the order of their terms must compare equal.
        features.data = features.data.astype(np.float32).astype(np.float64)
        return features
