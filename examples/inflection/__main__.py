"""English to Czech: translate to stems, and then choose their forms."""

from collections.abc import Sequence
from pathlib import Path

import dedux
from dedux.formats.lattices import split_words
from dedux.formats.weights import format_weights, read_weights
from examples.czech import SAMPLE, lemma_of, read_splits
from examples.experiment import compare_systems, run_experiment, sign_test, translate
from examples.inflection import training
from examples.inflection.facts import Facts, Lexicon, Sentence, describe
from examples.workshop import Workshop, load_untuned, open_workshop

HERE = Path(__file__).parent


def stems_of(lines: list[str]) -> list[str]:
    return [" ".join(map(lemma_of, split_words(line))) for line in lines]


def aligned(stems: list[str], english: list[str], links: list[str]) -> list[Sentence]:
    def pairs(line: str) -> list[tuple[int, int]]:
        return [(int(i), int(j)) for i, j in (link.split("-") for link in line.split())]

    rows = zip(stems, english, links, strict=True)
    return [Sentence(split_words(a), split_words(b), pairs(line)) for a, b, line in rows]


def translated(model: dedux.Model, english: list[str]) -> list[Sentence]:
    sentences = []
    for line in english:
        found = model.run(line, show_alignment=True).derivations
        stems, links = (found[0].output, found[0].alignment or []) if found else ("", [])
        sentences.append(Sentence(split_words(stems), split_words(line), links))
    return sentences


def as_inputs(sentences: list[Sentence], lexicon: Lexicon) -> list[Facts]:
    return [describe(x, lexicon) | {"length": [(len(x.stems),)]} for x in sentences]


def commonest_forms(sentences: list[Sentence], lexicon: Lexicon) -> list[str]:
    return [" ".join(lexicon.forms(stem)[0] for stem in x.stems) for x in sentences]


def learn(
    shop: Workshop, sentences: list[Sentence], czech: list[str], lexicon: Lexicon
) -> dict[str, float]:
    examples = list(zip(sentences, map(split_words, czech), strict=True))
    sources = [(HERE / name).read_bytes() for name in ("maxent.dx", "facts.py", "training.py")]
    path = shop.file(
        "maxent.weights",
        (examples, sources),
        lambda out: out.write_bytes(format_weights(training.train(examples, lexicon))),
    )
    return read_weights(path)


def compare_forms(outputs: dict[str, list[str]], references: Sequence[str]) -> None:
    """Prints word accuracy, with a sign test over sentences against the first system."""

    def right(output: str, reference: str) -> int:
        return sum(a == b for a, b in zip(split_words(output), split_words(reference), strict=True))

    counts = {
        name: list(map(right, lines, references, strict=True)) for name, lines in outputs.items()
    }
    total, first = sum(len(split_words(line)) for line in references), next(iter(counts.values()))
    for name, row in counts.items():
        test = f" (sentences: {sign_test(row, first)})" * (row is not first)
        print(f"{name}: {100 * sum(row) / total:.2f}% of the reference's stems get its forms{test}")


def experiment(data: Path, work: Path) -> None:
    """Compares ways to choose Czech forms, on Multi30k's Czech-English files in DATA."""
    train, dev, test = read_splits(data)
    lexicon = Lexicon(word for line in train.czech for word in split_words(line))
    stems, test_stems = stems_of(train.czech), stems_of(test.czech)
    hiero, chain = dedux.compile("hiero"), dedux.compile(HERE / "inflection.dx")
    with open_workshop(work) as shop:
        links = shop.links("stems", train.english, stems)

        def decoder(name: str, target: list[str], references: list[str]) -> dedux.Model:
            rules = shop.extractor(name, train.english, target, links)
            lm = shop.language_model(name, target)
            model = load_untuned(hiero, grammar=rules, lm=lm, input_format="text")
            shop.tune(name, model, dev.english, [references], [f"{name}.index", lm.name])
            return model

        direct = decoder("direct", train.czech, dev.czech)
        outputs = {"direct": shop.translate("direct", direct, test.english, test.english)}
        to_stems = decoder("stems", stems, stems_of(dev.czech))
        dev_inputs = as_inputs(translated(to_stems, dev.english), lexicon)
        ours = translated(to_stems, test.english)
        # The test set is aligned along with the training set, but teaches no system anything.
        more_links = shop.links("test", train.english + test.english, stems + test_stems)
        true = aligned(test_stems, test.english, more_links[len(links) :])

        weights = learn(shop, aligned(stems, train.english, links), train.czech, lexicon)
        lm, inflected = shop.language_model("direct", train.czech), {}
        for name, chosen in (
            ("lm", {"LanguageModel": 1.0}),
            ("maxent", weights | {"Inflection": 1.0}),
            ("maxent+lm", weights | {"Inflection": 1.0, "LanguageModel": 1.0}),
        ):
            model = chain.load(lm=lm, weights=chosen)
            if name == "maxent+lm":
                shop.tune(name, model, dev_inputs, [dev.czech], [lm.name])
            outputs[name] = shop.translate(name, model, as_inputs(ours, lexicon), test.english)
            inflected[name] = translate(model, as_inputs(true, lexicon))
    compare_forms(inflected | {"commonest": commonest_forms(true, lexicon)}, test.czech)
    compare_systems(outputs | {"commonest": commonest_forms(ours, lexicon)}, test.czech)
    print("As stems:")
    compare_systems(
        {"direct": stems_of(outputs["direct"]), "stems": [" ".join(x.stems) for x in ours]},
        test_stems,
    )


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
