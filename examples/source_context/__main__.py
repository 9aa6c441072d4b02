from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dedux
from dedux.training.extraction import Extractor
from dedux.training.first_weights import first_weights
from dedux.training.output import write_lines
from dedux.training.train import ITERATIONS
from examples.bitext import read_part, train_baseline
from examples.experiment import compare_systems, run_experiment, sign_test, translate_and_time
from examples.source_context.senses import Judgement, Senses, sense_facts
from examples.source_context.similarity import Sentences, similarity_features

HERE = Path(__file__).parent
SAMPLE = HERE / "sample"


def compare_choices(judged: Sequence[list[Judgement]], references: Sequence[str]) -> None:
    """A choice counts as right if the reference has it. Sentences are the test's units."""
    by_frequency, by_context = [], []
    for judgements, reference in zip(judged, references, strict=True):

        def is_right(x: Judgement, scores: Any, reference: str = reference) -> bool:
            return f" {' '.join(x.classifier.targets[scores.argmax()])} " in f" {reference} "

        by_frequency.append(sum(is_right(x, x.classifier.frequencies) for x in judgements))
        by_context.append(sum(is_right(x, x.probabilities) for x in judgements))
    spans = max(sum(map(len, judged)), 1)
    print(
        f"of {spans} ambiguous spans, the most frequent translation is right for "
        f"{sum(by_frequency) / spans:.1%} and the classifier's for {sum(by_context) / spans:.1%} "
        f"(sentences: {sign_test(by_context, by_frequency)})",
        flush=True,
    )


def experiment(data: Path, work: Path) -> dict[str, list[str]]:
    """Translates English into Spanish, with and without features of the source's context."""
    folder = train_baseline(data, work, "phrase", "en", "es")
    (dev, dev_references), (test, references) = (
        read_part(data, part, "en", "es") for part in ("dev", "test")
    )
    matcher = Extractor(folder / "bitext.index", "phrase", keep_occurrences=True)
    bitext = [matcher.index[line] for line in range(len(matcher.index))]
    sentences = Sentences([pair.source for pair in bitext])
    senses = Senses(matcher, bitext, sentences)
    judged = {sentence: senses.judge(sentence) for sentence in dev + test}
    compare_choices([judged[sentence] for sentence in test], references)

    tf_idf = similarity_features("TfIdf", sentences.tf_idf)
    latent = similarity_features("Latent", sentences.latent)
    systems = {
        "tf-idf": (tf_idf, False),
        "latent": (latent, False),
        "senses": ({}, True),
        "all": (tf_idf | latent, True),
    }
    baseline = dedux.load("phrase", model=folder, input_format="text")
    outputs = {"baseline": translate_and_time("baseline", baseline, test, test)}
    spec = dedux.compile(HERE / "context.dx")
    for name, (features, has_senses) in systems.items():
        extractor = Extractor(matcher.index, "phrase", user_features=features)
        model = spec.load(
            grammar=extractor,
            reordering=extractor,
            lm=folder / "lm.arpa",
            weights=first_weights(spec.interface, []),
            input_format="text",
        )
        inputs = [
            {"sentence": x, "sense": list(sense_facts(judged[x])) if has_senses else []}
            for x in dev + test
        ]
        tuned = dedux.tune(model, inputs[: len(dev)], dev_references, iterations=ITERATIONS)
        own = [x for x in (*features, "Sense") if x in tuned.weights]
        weights = ", ".join(f"{x} {tuned.weights[x]:.2f}" for x in own)
        print(f"{name}: dev BLEU {tuned.score:.2f} with {weights}")
        outputs[name] = translate_and_time(name, model, inputs[len(dev) :], test)
    for name, lines in outputs.items():
        write_lines(work / f"{name}.out", lines)
    compare_systems(outputs, references)
    return outputs


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
