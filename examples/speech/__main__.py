"""Spanish speech to English, from the recogniser's best guess, lattices or confusion networks."""

import re
from pathlib import Path

import dedux
from dedux.formats.lattices import Lattice, parse_plf, split_words
from dedux.training.text import read_parallel
from examples.experiment import compare_systems, data_file, run_experiment
from examples.speech.confusion import confusion_network
from examples.workshop import load_untuned, open_workshop

HERE = Path(__file__).parent
TUNING_LINES = 1000
PATH_TUNING = {"iterations": 2, "k_best": 50}


def as_spoken(lines: list[str]) -> list[str]:
    """Like the recogniser's output, with neither case nor punctuation."""
    apostrophes = str.maketrans("\N{ACUTE ACCENT}\N{RIGHT SINGLE QUOTATION MARK}`", "'''")
    return [" ".join(re.findall(r"\w+|\b'\w+", x.lower().translate(apostrophes))) for x in lines]


def read_set(
    data: Path, name: str, most: int | None = None
) -> tuple[dict[str, list[Lattice]], list[list[str]]]:
    """Each kind of input, and the references, for at most `most` evenly spread lines."""
    files = [data_file(data, f"{name}.{kind}") for kind in ("asr.es", "oracle.es", "plf")]
    best, oracle, plf, *references = read_parallel(*files, *sorted(data.glob(f"{name}.en*")))
    if not references:
        raise dedux.ModelError(f"{data / name}.en.0: no such file")
    lattices = list[Lattice]()
    for number, line in enumerate(plf, 1):
        try:
            lattices.append(parse_plf(line, probabilities=False))
        except dedux.InputError as error:
            raise dedux.InputError(f"{files[2]}:{number}: {error}") from None
    chosen = slice(None, None, len(plf) // most + 1 if most else 1)
    posteriors = dedux.load(HERE / "posteriors.dx")
    inputs = {
        "1-best": [Lattice.of_words(split_words(line)) for line in best[chosen]],
        "lattice": lattices[chosen],
        "network": [confusion_network(lattice, posteriors) for lattice in lattices[chosen]],
        "oracle": [Lattice.of_words(split_words(line)) for line in oracle[chosen]],
    }
    return inputs, [as_spoken(lines[chosen]) for lines in references]


def experiment(data: Path, work: Path) -> None:
    """Trains on CALLHOME, and tunes and tests on Fisher, with the corpus's files in DATA."""
    spanish, english = read_parallel(
        data_file(data, "callhome_train.oracle.es"), data_file(data, "callhome_train.en")
    )
    english = as_spoken(english)
    dev, dev_references = read_set(data, "fisher_dev", TUNING_LINES)
    test, references = read_set(data, "fisher_test")
    spec, outputs = dedux.compile(HERE / "speech.dx"), {}
    with open_workshop(work) as shop:
        links, lm = (
            shop.links("callhome", spanish, english),
            shop.language_model("english", english),
        )

        def decoder() -> dedux.Model:
            """A new one has no rules cached, so that the times can be compared."""
            rules = shop.extractor("callhome", spanish, english, links)
            return load_untuned(spec, grammar=rules, lm=lm, source_word_penalty=1.0)

        model, files = decoder(), ["callhome.index", lm.name]
        shop.tune("1-best", model, dev["1-best"], dev_references, files)
        weights = {"1-best": model.weights, "oracle": model.weights}
        # Only the weights that choose a path are tuned again, so any gain is the input's.
        shared = sorted(model.weights.keys() - {"LatticeCost_0", "SourceWordPenalty"})
        for name in ("lattice", "network"):
            model.update(weights=weights["1-best"])
            shop.tune(name, model, dev[name], dev_references, files, fix=shared, **PATH_TUNING)
            weights[name] = model.weights
            print(f"{name}: the arcs weigh {weights[name]['LatticeCost_0']:.2f}")
        for name, inputs in test.items():
            model = decoder()
            model.update(weights=weights[name])
            outputs[name] = shop.translate(name, model, inputs, references[0])
    compare_systems(outputs, references)


if __name__ == "__main__":
    run_experiment(experiment, HERE / "sample")
