import json
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

import dedux
from dedux.locations import GRAMMARS, SPECS
from dedux.training.folder import Manifest
from dedux.training.text import read_sentences
from dedux.training.tuning.decoding import Decoder

DATA = {
    name: read_sentences(GRAMMARS / "de-en" / name)
    for name in (f"{part}.{side}" for part in ("train", "dev", "test") for side in ("de", "en"))
}
QUICK = {"systems": ["hiero"], "iterations": 1, "k_best": 10, "order": 3, "classes": [12]}


def train(out, **changes):
    dev = {"dev_source": DATA["dev.de"][:10], "dev_target": DATA["dev.en"][:10]}
    texts = {"source": DATA["train.de"], "target": DATA["train.en"]}
    return dedux.train(out=out, **texts | dev | QUICK | changes)


def translate(spec, folder, lines=DATA["test.de"][:20], **options):
    return [result.output for result in dedux.load(spec, model=folder, **options).run_many(lines)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def stamps(folder):
    names = ("alignment.txt", "bitext.index", "lm.arpa", "hiero.weights")
    return [(folder / name).stat().st_mtime_ns for name in names]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    train(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture
def folder(trained, tmp_path):
    """The same model, moved."""
    return Path(shutil.copytree(trained, tmp_path / "moved"))


def test_a_moved_model_translates_unseen_sentences(folder, trained, tmp_path):
    outputs = translate("hiero", folder)
    assert dedux.evaluate(outputs, DATA["test.en"][:20])[0].score > 85
    assert not any(str(trained).encode() in data for data in contents(folder).values())
    shutil.copy(SPECS / "hiero.dx", tmp_path / "renamed.dx")
    assert translate(tmp_path / "renamed.dx", folder) == outputs


def test_phrases_are_tuned_only_if_asked_for(folder):
    with pytest.raises(dedux.OptionError, match="--system phrase"):
        dedux.load("phrase", model=folder)
    manifest = train(folder, systems=["hiero", "phrase"])
    assert manifest.systems["phrase"].extraction["max_gaps"] == 0
    assert dedux.evaluate(translate("phrase", folder), DATA["test.en"][:20])[0].score > 85


def test_lattices_unknown_words_and_extra_rules(folder, tmp_path):
    lattice = "((('der',0,1),),(('hund',-9,1),('mann',0,1),),(('schläft',0,1),),)"
    outputs = translate("hiero", folder, [lattice, "der mann sieht den [X,1] ."])
    assert outputs == ["the man is sleeping", "the man sees the [X,1] ."]
    (tmp_path / "glossary").write_text("[X] ||| dackel ||| dog\n")
    outputs = translate("hiero", folder, ["der dackel schläft"], grammar=tmp_path / "glossary")
    assert outputs == ["the dog is sleeping"]


def test_only_what_changed_is_done_again(folder):
    before = stamps(folder)
    train(folder)
    assert stamps(folder) == before
    train(folder, order=2)
    assert [a == b for a, b in zip(stamps(folder), before, strict=True)] == [1, 1, 0, 0]


def test_a_given_language_model_is_copied(folder, tmp_path):
    dedux.estimate_lm(DATA["train.en"], tmp_path / "own.gz", order=2)
    train(folder, lm=tmp_path / "own.gz", classes=[])
    assert read_sentences(folder / "lm.arpa") == read_sentences(tmp_path / "own.gz")
    assert Manifest.load(folder).language_models == [{"path": "lm.arpa"}]


def test_an_interrupted_run_resumes_to_the_same_model(folder, trained, monkeypatch):
    decode, passes = Decoder.run, []

    def interrupted(self, known):
        passes.append(known)
        if len(passes) == 2:
            raise KeyboardInterrupt
        return decode(self, known)

    monkeypatch.setattr(Decoder, "run", interrupted)
    (folder / "hiero.weights").unlink()
    with pytest.raises(KeyboardInterrupt):
        train(folder)
    with pytest.raises(dedux.ModelError, match="has not finished"):
        dedux.load("hiero", model=folder)
    (folder / ".lm.arpa.0123456789abcdef").write_text("as a killed run leaves it")
    train(folder)
    assert len(passes) == 3 and passes[2] == passes[1]
    assert contents(folder) == contents(trained)


def test_bad_pairs_shift_nothing_and_dev_may_be_held_out(tmp_path, trained, capsys):
    source = ["", "wort " * 101, *DATA["train.de"][:150]]
    target = ["word", "word", *DATA["train.en"][:150]]
    links = ["", "0-0", *read_sentences(trained / "alignment.txt")[:150]]
    dedux.train(source, target, tmp_path, alignment=links, progress=True, **QUICK)
    said = capsys.readouterr().err
    assert "15 dev pairs, held out" in said and "135 sentence pairs" in said
    assert dedux.evaluate(translate("hiero", tmp_path), DATA["test.en"][:20])[0].score > 70


def test_mistakes_touch_nothing(folder, tmp_path):
    before = contents(folder)
    with pytest.raises(dedux.ModelError, match=r"has 400 lines, but .* has 399"):
        train(folder, target=DATA["train.en"][1:])
    with pytest.raises(dedux.OptionError, match="--method"):
        train(folder, method="guess")
    with pytest.raises(dedux.OptionError, match="needs a spec with `input grammar"):
        train(folder, systems=["cky"])
    with pytest.raises(dedux.OptionError, match="not from `dedux train`"):
        train(tmp_path)
    with FileLock(folder / ".lock"), pytest.raises(dedux.OptionError, match="another"):
        train(folder)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "has version 2"),
        ({"systems": 3}, "field"),
        ({"language_models": [1]}, "field"),
    ],
)
def test_a_foreign_manifest_is_refused(folder, changes, message):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    with pytest.raises(dedux.ModelError, match=message):
        dedux.load("hiero", model=folder)


def test_raw_text_through_the_commands(command, tmp_path):
    pytest.importorskip("sacremoses")
    for name, lines in DATA.items():
        raw = (line.replace(" .", ".").replace(" ,", ",").capitalize() for line in lines)
        text = "\r\n".join(raw).replace("hund", "Hund").replace("dog", "Dog")
        (tmp_path / name).write_text(text, encoding="utf-8-sig")
    files = ["--source", "train.de", "--target", "train.en", "--out", "model", "--raw"]
    done = command("train", *files, "--system=hiero", "--iterations=1", "--k-best=5", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert Manifest.load(tmp_path / "model").languages == ["de", "en"]
    line = "Ich weiß, dass der Hund (R&D) schläft."
    done = command("run", "hiero", "--model", "model", stdin=line, cwd=tmp_path)
    assert done.stdout.startswith("I know that the Dog (R & D) ") and done.stdout.endswith("g.\n")
    outputs = translate("hiero", tmp_path / "model", ["der Hund schläft ."], tokenized=True)
    assert outputs == ["the Dog is sleeping ."]
