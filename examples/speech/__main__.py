"""Spanish speech to English, from the recogniser's best guess, lattices or confusion networks."""

import re
from pathlib import Path

import dedux
from dedux.formats.lattices import Lattice, parse_plf, split_words
from dedux.training.text import read_parallel
from examples.experiment import compare_systems, run_experiment
from examples.speech.confusion import confusion_network
from examples.workshop import data_file, load_untuned, open_workshop

HERE = Path(__file__).parent
TUNING_LINES = 1000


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
    spec, outputs, models = dedux.compile(HERE / "speech.dx"), {}, {}
    with open_workshop(work) as shop:
        links, lm = (
            shop.links("callhome", spanish, english),
            shop.language_model("english", english),
        )
        for name in ("1-best", "lattice", "network"):
            rules = shop.extractor("callhome", spanish, english, links)
            model = models[name] = load_untuned(spec, grammar=rules, lm=lm, source_word_penalty=1.0)
            shop.tune(name, model, dev[name], dev_references, ["callhome.index", lm.name])
            outputs[name] = shop.translate(name, model, test[name])
        outputs["oracle"] = shop.translate("oracle", models["1-best"], test["oracle"])
    for name in ("lattice", "network"):
        print(f"{name}: the arcs weigh {models[name].weights['LatticeCost_0']:.2f}")
    compare_systems(outputs, references)


if __name__ == "__main__":
    run_experiment(experiment, HERE / "sample")
