"""All the text that `dedux train` is given: read, checked, and perhaps tokenised."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dedux.errors import ModelError, OptionError
from dedux.formats.lattices import split_words
from dedux.training.evaluate import as_references
from dedux.training.progress import Progress
from dedux.training.raw import SOURCE, TARGET, RawText
from dedux.training.text import Lines, name_of, read_parallel, read_sentences

HELD_OUT, HELD_OUT_SHARE = 1000, 10  # at most this many pairs, and one in this many


@dataclass(frozen=True)
class Corpora:
    source: list[str]
    target: list[str]
    dev_source: list[str]
    dev_targets: list[list[str]]
    monolingual: list[str]
    links: list[str] | None

    def tokenized(self, text: RawText, lowercase: bool, progress: Progress) -> Corpora:
        """Teaches `text` the training data's casing."""

        def learn(lines: list[str], side: int) -> list[str]:
            sentences = [text.tokenize(line, side) for line in progress.track(lines, len(lines))]
            if not lowercase:
                text.learn_casing(sentences, side)
            return [text.recase(words, side) for words in sentences]

        source, target = learn(self.source, SOURCE), learn(self.target + self.monolingual, TARGET)
        return Corpora(
            source,
            target[: len(source)],
            [text.prepare(line, SOURCE) for line in self.dev_source],
            [[text.prepare(line, TARGET) for line in lines] for lines in self.dev_targets],
            target[len(source) :],
            self.links,
        )

    def usable_dev(self, max_length: int) -> Corpora:
        kept = [
            n
            for n, (source, *targets) in enumerate(
                zip(self.dev_source, *self.dev_targets, strict=True)
            )
            if 0 < len(split_words(source)) <= max_length and any(map(split_words, targets))
        ]
        if not kept:
            raise ModelError("there is nothing to tune on: every dev pair is empty or overlong")
        targets = [[lines[n] for n in kept] for lines in self.dev_targets]
        return replace(self, dev_source=[self.dev_source[n] for n in kept], dev_targets=targets)


def read_corpora(
    source: Lines,
    target: Lines,
    dev_source: Lines | None,
    dev_target: Lines | Sequence[Lines] | None,
    monolingual: Lines | Sequence[Lines] | None,
    alignment: Lines | None,
) -> Corpora:
    """With no dev set, evenly spread pairs are blanked in the bitext and become one."""
    if (dev_source is None) != (dev_target is None):
        raise OptionError("give both --dev-source and --dev-target, or neither")
    bitext = read_parallel(source, target, *([] if alignment is None else [alignment]))
    if dev_source is not None and dev_target is not None:
        dev = read_parallel(dev_source, *as_references(dev_target))
    elif len(bitext[0]) < HELD_OUT_SHARE:
        raise ModelError(
            f"{name_of(source, 'the source')} has {len(bitext[0])} lines, too few to hold any out; "
            "give --dev-source and --dev-target"
        )
    else:
        stride = max(HELD_OUT_SHARE, -(-len(bitext[0]) // HELD_OUT))
        dev = [lines[stride - 1 :: stride] for lines in bitext[:2]]
        for lines in bitext:
            lines[stride - 1 :: stride] = [""] * len(dev[0])
    more = [line for file in as_references(monolingual or []) for line in read_sentences(file)]
    return Corpora(
        bitext[0], bitext[1], dev[0], dev[1:], more, None if alignment is None else bitext[2]
    )
