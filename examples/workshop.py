"""The steps of `dedux train` one at a time, for systems whose inputs are not plain sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dedux
from dedux.formats.weights import format_weights, read_weights
from dedux.training.align import align_bitext
from dedux.training.bitext import read_bitext
from dedux.training.extraction import Extractor, build_index
from dedux.training.first_weights import first_weights
from dedux.training.output import write_lines
from dedux.training.progress import Progress
from dedux.training.steps import Steps, digest_lines, open_steps
from dedux.training.text import read_sentences
from dedux.training.train import ALIGNING, ITERATIONS, ORDER
from examples.experiment import translate_and_time


@dataclass(frozen=True)
class Workshop:
    """Each step writes one file, and is skipped if an earlier run made it from the same data."""

    steps: Steps

    def file(self, name: str, needs: object, write: Callable[[Path], object]) -> Path:
        path = self.steps.folder / name

        def work(_: Path) -> None:
            write(path)

        self.steps.run(name, [name], needs, work)
        return path

    def lines(self, name: str, needs: object, make: Callable[[], Iterable[str]]) -> Path:
        return self.file(name, needs, lambda path: write_lines(path, make()))

    def links(self, name: str, source: list[str], target: list[str]) -> list[str]:
        def align() -> Iterable[str]:
            return align_bitext(read_bitext(source, target), ALIGNING).lines()

        return read_sentences(self.lines(f"{name}.links", _digests(source, target), align))

    def extractor(self, name: str, *bitext: list[str]) -> Extractor:
        """Of Hiero rules, from the source's lines, the target's and the links."""
        source, target, links = bitext
        index = self.file(
            f"{name}.index", _digests(*bitext), lambda out: build_index(source, target, links, out)
        )
        return Extractor(index, "hiero")

    def language_model(self, name: str, lines: list[str]) -> Path:
        text = [line for line in lines if line.strip()]
        return self.file(
            f"{name}.arpa", _digests(text), lambda out: dedux.estimate_lm(text, out, ORDER)
        )

    def tune(
        self,
        name: str,
        model: dedux.Model,
        inputs: Sequence[Any],
        references: Sequence[list[str]],
        files: Sequence[str],
        **tuning: Any,
    ) -> None:
        """Leaves the model with its tuned weights. `files` are those that it was loaded from."""

        def write(out: Path) -> None:
            tuned = dedux.tune(model, inputs, references, **{"iterations": ITERATIONS, **tuning})
            out.write_bytes(format_weights(tuned.weights))
            print(f"{name}: dev BLEU {tuned.score:.2f}", flush=True)

        needs = (
            (model.spec.source.text, model.params, model.weights),
            list(map(self.steps.digest, files)),
            _digests(list(map(repr, inputs)), *references),
            *tuning.items(),
        )
        model.update(weights=read_weights(self.file(f"{name}.weights", needs, write)))

    def translate(
        self, name: str, model: dedux.Model, inputs: Sequence[Any], sentences: Sequence[str]
    ) -> list[str]:
        """Leaves the translations in the working folder."""
        outputs = translate_and_time(name, model, inputs, sentences)
        write_lines(self.steps.folder.parent / f"{name}.out", outputs)
        return outputs


@contextmanager
def open_workshop(work: Path) -> Iterator[Workshop]:
    with open_steps(work / "models", Progress(False)) as steps:
        yield Workshop(steps)


def load_untuned(spec: dedux.Spec, **options: Any) -> dedux.Model:
    """With the weights from which `dedux train` starts."""
    return spec.load(weights=first_weights(spec.interface, []), **options)


def _digests(*texts: Sequence[str]) -> list[str]:
    return list(map(digest_lines, texts))
