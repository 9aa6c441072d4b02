"""Czech to English from surface forms, lemmas or morphs, and from networks that offer a choice."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import dedux
from dedux.formats.lattices import split_words
from dedux.training.text import read_sentences
from examples.backoff.morphs import marked, morph_facts, segment
from examples.backoff.network import NetworkRules, with_room_for_morphs
from examples.czech import SAMPLE, lemma_of, read_splits
from examples.experiment import compare_systems, run_experiment
from examples.workshop import load_untuned, open_workshop

HERE = Path(__file__).parent


def rewrite(lines: list[str], analyse: Callable[[str], Sequence[str]]) -> list[str]:
    return [" ".join(x for word in split_words(line) for x in analyse(word)) for line in lines]


def count_words(lines: list[str]) -> Counter[str]:
    return Counter(word for line in lines for word in split_words(line))


def experiment(data: Path, work: Path) -> None:
    """Tunes and compares five systems on Multi30k's Czech-English files in DATA."""
    train, dev, test = read_splits(data)
    counts = count_words(train.czech)
    known, words = sorted(counts), sorted(count_words(train.czech + dev.czech + test.czech))

    def frequency(word: str) -> str:
        """Lets backing off cost more for a form that is well known."""
        return f"FormCount={math.log10(1 + counts[word]):.3f}"

    spec, outputs = dedux.compile(HERE / "backoff.dx"), {}
    with open_workshop(work) as shop:
        lm = shop.language_model("english", train.english)

        def system(name: str, bitext: list[list[str]], inputs: Any, **analyses: Path) -> None:
            rules: Any = shop.extractor(name, *bitext)
            rules = NetworkRules(rules, **analyses) if analyses else rules
            model = load_untuned(spec, grammar=rules, lm=lm, input_format="text", **analyses)
            files = [f"{name}.index", lm.name, *(path.name for path in analyses.values())]
            shop.tune(name, model, inputs(dev.czech), [dev.english], files)
            outputs[name] = shop.translate(name, model, inputs(test.czech), test.czech)

        def with_surface(source: list[str], links: list[str]) -> list[list[str]]:
            return [train.czech + source, train.english * 2, word_links + links]

        def lemmatise(lines: list[str]) -> list[str]:
            return rewrite(lines, lambda word: [lemma_of(word)])

        lemmas = lemmatise(train.czech)
        word_links = shop.links("lemmas", lemmas, train.english)
        system("surface", [train.czech, train.english, word_links], list)
        system("lemmas", [lemmas, train.english, word_links], lemmatise)
        facts = [f"{word}\tL:{lemma_of(word)}\t{frequency(word)}" for word in words]
        system(
            "surface+lemmas",
            with_surface(rewrite(lemmas, lambda lemma: [f"L:{lemma}"]), word_links),
            list,
            lemma=shop.lines("lemma.tsv", facts, lambda: facts),
        )

        path = shop.lines("segmentations.tsv", (known, words), lambda: segment(known, words))
        segmentations = {
            word: list(map(split_words, line.split("\t")))
            for word, line in zip(words, read_sentences(path), strict=True)
        }

        def split(lines: list[str]) -> list[str]:
            return rewrite(lines, lambda word: segmentations[word][0])

        # Marks would use up the few letters by which the aligner groups words.
        morph_links = shop.links("morphs", split(train.czech), train.english)
        system("morphs", [split(train.czech), train.english, morph_links], split)
        facts = [
            fact for word in words for fact in morph_facts(segmentations[word], frequency(word))
        ]
        morph = shop.lines("morph.tsv", facts, lambda: facts)
        system(
            "surface+morphs",
            with_surface(rewrite(train.czech, lambda w: marked(segmentations[w][0])), morph_links),
            lambda lines: with_room_for_morphs(lines, morph),
            morph=morph,
        )
    compare_systems(outputs, test.english)
    compare_systems({name: outputs[name] for name in ("lemmas", "surface+lemmas")}, test.english)
    compare_systems({name: outputs[name] for name in ("morphs", "surface+morphs")}, test.english)


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
