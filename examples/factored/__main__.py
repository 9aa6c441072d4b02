from pathlib import Path
from typing import Any

from dedux import LanguageModel
from examples.experiment import compare_systems, run_experiment
from examples.factored import factors
from examples.parallel_treebank import (
    SAMPLE,
    align_trees,
    index,
    language_model,
    phrase_based,
    read_atis,
    texts,
    tuned_translations,
    words_of,
)

SPEC = Path(__file__).with_name("factored.dx")
TAG_ORDER = 7
FIRST_WEIGHTS = {
    "Tags": 0.15,
    "Analysed": -0.3,
    "Generation": 0.2,
    "TagGivenLemma": 0.05,
    "Guessed": -0.1,
    **{f"Lemma{name}": -0.2 for name in factors.FEATURES},
    **{f"Tag{name}": -0.1 for name in factors.FEATURES},
}


def experiment(data: Path, work: Path) -> None:
    """Translates English to Turkish by forms, with a model of tags, and by lemmas and tags too."""
    splits = read_atis(data)
    train, test = splits.train, splits.test
    links, source = align_trees(train), texts(train.source)
    words = language_model(texts(train.target), work / "words.arpa")
    tags = language_model(factors.lines(train.target, factors.tag), work / "tags.arpa", TAG_ORDER)
    wholes = index(source, factors.lines(train.target, factors.whole), links)
    options: dict[str, Any] = {
        "lm": [LanguageModel(words, factor=0), LanguageModel(tags, "Tags", factor=2)],
        "output_factors": "0",
        "weights": FIRST_WEIGHTS,
    }
    forms = phrase_based(index(source, texts(train.target), links), lm=words)
    factored = phrase_based(wholes, SPEC, **options, **factors.tables(train, links, work))
    outputs = {
        name: tuned_translations(name, model, describe, splits)
        for name, model, describe in (
            ("forms", forms, words_of),
            ("tag model", phrase_based(wholes, **options), words_of),
            ("factored", factored, factors.describe),
        )
    }
    compare_systems(outputs, texts(test.target))
    known = {word.form for side in train for tree in side for word in tree.words}
    rows = zip(outputs["factored"], texts(test.source), texts(test.target), strict=True)
    new = [
        word in reference.split()
        for output, given, reference in rows
        for word in output.split()
        if word not in known and word not in given.split()
    ]
    print(f"{len(new)} forms were generated that the bitext lacks; the references have {sum(new)}")


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
