"""Damaged files give a result or one of dedux's own errors. `make sanitize` runs this.

For a longer hunt, set DEDUX_SEEDS to a range such as 1:50. After a fault, the file that caused it
is in the test's temporary folder.
"""

import io
import json
import os
import signal
import zlib
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from canary import read_outside_an_allocation, report_of
from jobs import FILES, JOBS, MODELS, files_of, run_in, write_files
from mutations import mutate

import dedux
from dedux.compiler import Compiler
from dedux.formats.automata import read_symbols
from dedux.formats.blocks import group_inputs
from dedux.formats.cfg_facts import read_grammar
from dedux.formats.conllu import read_conllu
from dedux.formats.files import read_lines
from dedux.formats.language_models import read_classes
from dedux.formats.weights import read_weights
from dedux.locations import SPECS
from dedux.runtime.arguments import resolve_arguments
from dedux.runtime.store import Store
from dedux.semirings import find_semiring
from dedux.source import read_spec_file
from dedux.training.error_rate import read_gold
from dedux.training.extraction import Extractor, Index, build_index
from dedux.variants import Purpose, Variant

pytestmark = pytest.mark.parametrize(
    "seed", range(*map(int, os.environ.get("DEDUX_SEEDS", "0:1").split(":")))
)
CPU_SECONDS = 30  # after which a case counts as a hang


@contextmanager
def surviving():
    def give_up(*_):
        raise AssertionError("it does not end")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        with suppress(dedux.DeduxError):
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def count_accepted(cases, path, read):
    accepted = 0
    for data in cases:
        path.write_bytes(data)
        with surviving():
            read(path)
            accepted += 1
    return accepted


def test_the_sanitizer_sees_a_read_outside_an_allocation_of_an_arena(seed):
    assert "AddressSanitizer: heap-buffer-overflow" in report_of(read_outside_an_allocation)


# Readers are quick to call, so they get many more cases than whole commands do.
READ_IN_C = {
    "rules": ("hiero", "grammar"),
    "rule-table": ("hiero", "grammar"),
    "table": ("phrase", "grammar"),
    "reordering": ("phrase", "reordering"),
    "fragments": ("tree_to_string", "grammar"),
    "lm": ("hiero", "lm"),
    "lexical.tsv": ("cky", "lexical"),
    "cell.tsv": ("terms.dx", "cell"),
}


@pytest.mark.parametrize("name", READ_IN_C)
def test_readers_in_c(name, seed, tmp_path):
    spec, option = READ_IN_C[name]
    interface = dedux.compile(FILES.get(spec, spec)).interface
    declaration = next(d for d in interface.declarations if d.name == option)
    rng = Random(f"{name} {seed}")
    cases = (mutate(rng, FILES[name].encode()) for _ in range(300))

    def read(path):
        Store.new(interface.sources).read(declaration, [path])

    assert 0 < count_accepted(cases, tmp_path / name, read) < 300


def as_input(spec, input_format="auto", **files):
    def prepare():
        model = dedux.compile(FILES.get(spec, spec)).load(**files, input_format=input_format)
        return lambda path: [
            model.encoder.encode(given, model.options)
            for given in group_inputs(read_lines(path), input_format)
        ]

    return prepare


def as_config(spec):
    def prepare():
        interface = dedux.Spec(spec).interface
        return lambda path: resolve_arguments(interface, {"config": path})

    return prepare


READ_IN_PYTHON = {
    **{x: as_input("hiero", x, grammar=[]) for x in ("slf", "kaldi", "openfst")},
    "network": as_input("hiero", "confusion", grammar=[]),
    **dict.fromkeys(("plf", "markup"), as_input("hiero", grammar=[])),
    "json": as_input("terms.dx", cell=[]),
    "parses": as_input("tree_to_string", grammar=[]),
    **{name: as_config("hiero") for name in ("cdec.ini", "joshua.config")},
    **{name: as_config("phrase") for name in ("moses.ini", "old-moses.ini")},
    **dict.fromkeys(("grammar.pcfg", "treebank"), lambda: lambda path: read_grammar([path])),
    "weights": lambda: read_weights,
    "symbols": lambda: read_symbols,
    "classes": lambda: read_classes,
    "naacl": lambda: read_gold,
}


@pytest.mark.parametrize("name", READ_IN_PYTHON)
def test_readers_in_python(name, seed, tmp_path):
    rng = Random(f"{name} {seed}")
    cases = (mutate(rng, FILES[name].encode()) for _ in range(100))
    write_files("cdec", tmp_path)
    assert 0 < count_accepted(cases, tmp_path / name, READ_IN_PYTHON[name]()) < 100


# These take damaged models on to the engine, with few specs to build. A longer hunt takes all jobs.
QUICK_JOBS = [
    *("cdec", "moses", "rule table", "classes of a model", "plf", "slf", "facts", "terms", "pcfg"),
    *("tree to string", "lm", "extract", "score", "ghkm", "error rate"),
]


@pytest.mark.parametrize("job", JOBS if "DEDUX_SEEDS" in os.environ else QUICK_JOBS)
def test_commands(job, seed, tmp_path):
    rng = Random(f"{job} {seed}")
    assert run_in(write_files(job, tmp_path), JOBS[job]).status == 0
    for name in (name for name in files_of(job) if not name.endswith(".dx")):
        for _ in range(4):
            data = mutate(rng, FILES[name].encode())
            if name not in MODELS and len(data) > 1000:
                continue  # a long input is slow, and rightly so
            (write_files(job, tmp_path) / name).write_bytes(data)
            with surviving():
                found = run_in(tmp_path, JOBS[job])
                assert found.status == 0 or found.messages


def test_specs(seed, tmp_path):
    rng = Random(seed)
    paths = sorted([*SPECS.glob("*.dx"), *Path(__file__).parents[1].glob("language/*/spec.dx")])
    cases = (mutate(rng, rng.choice(paths).read_bytes()) for _ in range(60))

    def read(path):
        compiler = Compiler(read_spec_file(path), frozenset())
        compiler.interface()
        compiler.compile(Variant(find_semiring("inside"), Purpose.VALUE))

    assert count_accepted(cases, tmp_path / "spec.dx", read) < 60


def test_conllu(seed, tmp_path):
    rng = Random(seed)
    text = (
        b"# a\n1-2\tab"
        + b"\t_" * 8
        + b"\n1\ta\t_\t_\t_\t_\t2\t_\t_\t_\n2\tb\t_\t_\t_\t_\t0\t_\t_\t_\n"
    )
    cases = (mutate(rng, text) for _ in range(100))
    assert 0 < count_accepted(cases, tmp_path / "trees", lambda x: list(read_conllu(x))) < 100


def test_manifests(seed, tmp_path):
    rng, rules = Random(seed), {"max_gaps": 2, "features": ["CountEF"], "reordering": None}
    write_files("cdec", tmp_path)
    (tmp_path / "weights").rename(tmp_path / "hiero.weights")
    build_index(["das haus"], ["the house"], ["0-0 1-1"], tmp_path / "bitext.index")
    manifest = {
        "format": "dedux model",
        "version": 1,
        "language_models": [{"path": "lm", "name": "LM"}],
        "systems": {"hiero": {"extraction": rules}},
        "languages": None,
    }
    cases = [json.dumps(with_wrong_value(rng, manifest)).encode() for _ in range(40)]
    cases += [mutate(rng, json.dumps(manifest).encode()) for _ in range(20)]
    hiero = dedux.Spec("hiero")
    assert count_accepted(cases, tmp_path / "model.json", lambda x: hiero.load(model=x.parent)) < 60


def with_wrong_value(rng, value):
    if value and isinstance(value, dict | list) and rng.random() < 0.9:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        changed = value.copy()
        changed[key] = with_wrong_value(rng, value[key])
        return changed
    return rng.choice([None, True, -1, 0, 1, 3, 2**70, 0.5, "", "a", "\ud800", [], ["a"], [[]], {}])


def with_wrong_number(rng, array):
    array = array.copy()
    if len(array):
        at, other = rng.randrange(len(array)), rng.choice(array)
        near = array[at] // 2 + 1
        array[at] = rng.choice([other, other, near, max(array[at], 1) - 1, 0, -1, 2**31 - 1])
    return array


def test_saved_forests(seed, tmp_path):
    rng, path = Random(seed), tmp_path / "forest.npz"
    write_files("cdec", tmp_path)
    model = dedux.load("hiero", config=tmp_path / "cdec.ini")
    model.run("haus ist das", k_best=3, show_forest=True).forest.save(path)
    whole = dict(np.load(path))

    def case():
        name, file = rng.choice([*whole, "header", "steps", "steps"]), io.BytesIO()
        if name == "header":
            header = with_wrong_value(rng, json.loads(whole[name].tobytes()))
            changed = np.frombuffer(json.dumps(header).encode(), np.uint8)
        else:
            changed = with_wrong_number(rng, whole[name])
        np.savez(file, **whole | {name: changed})
        return file.getvalue()

    def read(path):
        forest = dedux.Forest.load(path)
        forest.best(3, trees=True), forest.sample(2), forest.expectations(), forest.to_dot()

    assert 0 < count_accepted((case() for _ in range(60)), path, read) < 60


def test_indexes(seed, tmp_path):
    """The checksum is put right, or it would stop every case."""
    rng, path = Random(seed), tmp_path / "index"
    build_index(*(FILES[name].split("\n") for name in ("de", "en", "links")), path)
    magic, header, body = path.read_bytes()[:-4].split(b"\n", 2)

    def case():
        facts, numbers = json.loads(header), np.frombuffer(body, np.int32).copy()
        for _ in range(rng.choice((1, 1, 3))):
            name = rng.choice([*facts["arrays"], *["source.suffixes", "target.suffixes"] * 5])
            at, size = facts["arrays"][name]
            part = numbers[at // 4 : (at + size) // 4]
            part[:] = with_wrong_number(rng, part)
        facts = with_wrong_value(rng, facts) if rng.random() < 0.2 else facts
        written = json.dumps(facts).encode().ljust(len(header))
        data = b"\n".join([magic, written, numbers.tobytes()])
        return data + zlib.crc32(data).to_bytes(4, "little")

    def read(path):
        index = Index(path.read_bytes())  # in memory, where the sanitizer knows its end
        for preset in ("hiero", "phrase"):
            Extractor(index, preset).rules("klein ist das haus ist klein").text()

    assert 0 < count_accepted((case() for _ in range(60)), path, read) < 60
