from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

import dedux
from examples.bitext import read_part
from examples.experiment import run_experiment, sign_test, translate, translate_and_time
from examples.monolingual_em.dictionary import questions, read_off_dictionary

HERE = Path(__file__).parent
SAMPLE = HERE / "sample"
ORDER, ITERATIONS = 3, 6

Dictionary = dict[str, list[str]]


def count_right(
    dictionary: Dictionary, part: list[list[str]], outputs: Sequence[str] | None
) -> list[float]:
    """For each sentence. With no outputs, what a uniform choice can expect."""
    totals = []
    for number, (sentence, reference) in enumerate(zip(*part, strict=True)):
        asked = questions(dictionary, sentence, reference)
        if outputs is None:
            totals.append(sum(1 / len(choices) for _, choices, _ in asked))
        else:
            chosen = outputs[number].split()
            totals.append(sum(chosen[place] == answer for place, _, answer in asked))
    return totals


def word_by_word(
    dictionary: Dictionary, sentences: Sequence[str], choose: Callable[[list[str]], str]
) -> list[str]:
    return [" ".join(choose(dictionary.get(x, [x])) for x in line.split()) for line in sentences]


def learn(
    model: dedux.Model, foreign: Sequence[str], dictionary: Dictionary, dev: list[list[str]]
) -> None:
    """Leaves the model as it was after the iteration that was best on the dev set."""
    history = []
    for number, step in enumerate(dedux.em(model, foreign, "translation(E, _)", ITERATIONS), 1):
        right = sum(count_right(dictionary, dev, translate(model, dev[0])))
        history.append((right, model.facts("translation")))
        print(
            f"iteration {number}: log likelihood {step.log_likelihood:.0f}, "
            f"then {right} dev words right",
            flush=True,
        )
    model.update(translation=max(history, key=lambda entry: entry[0])[1])


def report(dictionary: Dictionary, test: list[list[str]], outputs: Mapping[str, list[str]]) -> None:
    total = sum(len(questions(dictionary, *pair)) for pair in zip(*test, strict=True))
    scores = {"uniform choice": count_right(dictionary, test, None)}
    scores |= {name: count_right(dictionary, test, lines) for name, lines in outputs.items()}
    print(f"of {total} ambiguous words, the share that is right, and EM's sentences against it:")
    for name, right in scores.items():
        against = "" if name == "EM" else sign_test(scores["EM"], right)
        print(f"{name:22} {np.sum(right) / total:6.1%}  {against}".rstrip())


def experiment(data: Path, work: Path) -> dict[str, list[str]]:
    """Learns which translation a German word takes, from texts that are not parallel."""
    (german, english), dev, test = (
        read_part(data, part, "de", "en") for part in ("train", "dev", "test")
    )
    dictionary = read_off_dictionary(german, english)
    half = len(german) // 2
    german, english = german[:half], english[half:]
    dedux.estimate_lm(english, work / "lm.arpa", ORDER)
    frequencies = Counter(word for line in english for word in line.split())

    # Sorted, so that not even a tie is decided by how often words were linked.
    entries = sorted((x, word) for word, choices in dictionary.items() for x in choices)
    model = dedux.load(HERE / "decipher.dx", translation=entries, lm=work / "lm.arpa")
    outputs = {
        "most frequent English": word_by_word(
            dictionary, test[0], lambda choices: max(sorted(choices), key=frequencies.__getitem__)
        ),
        "language model alone": translate(model, test[0]),
    }
    learn(model, german, dictionary, dev)
    outputs["EM"] = translate_and_time("EM", model, test[0], test[0])
    outputs["most often linked"] = word_by_word(dictionary, test[0], lambda choices: choices[0])
    model.facts("translation").save(work / "translation.tsv")
    report(dictionary, test, outputs)
    return outputs


if __name__ == "__main__":
    run_experiment(experiment, SAMPLE)
