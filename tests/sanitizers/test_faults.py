"""A small case of each kind of fault that fuzzing found."""

import json

import numpy as np
import pytest
from jobs import FILES, JOBS, run_in, write_files

import dedux
from dedux.training.extraction import build_index


@pytest.mark.parametrize(
    ("job", "name", "old", "new", "message"),
    [
        ("moses", "moses.ini", "path=table", "path=" + "t" * 300, "too long"),
        ("joshua", "joshua.config", "path rules", "path " + "r" * 300, "too long"),
        ("terms", "terms.dx", "pick(I),", "pick(I)," + " 1 + I < 9," * 500, "more than 200 parts"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused(job, name, old, new, message, tmp_path):
    (write_files(job, tmp_path) / name).write_text(FILES[name].replace(old, new))
    found = run_in(tmp_path, JOBS[job])
    assert found.status == 2 and message in found.messages


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"language_models": [{"path": "\ud800"}]}, "expected JSON"),
        ({"languages": 1}, "expected two languages"),
        ({"languages": ["de", "en"]}, "casing.json: expected what"),
    ],
)
def test_a_manifest_with_wrong_values(changes, message, tmp_path):
    build_index(["a"], ["b"], ["0-0"], tmp_path / "bitext.index")
    (tmp_path / "hiero.weights").touch()
    (tmp_path / "casing.json").write_text('{"0": {"best": {"a": 1}, "known": {}}}')
    systems = {"hiero": {"extraction": {}}}
    manifest = {"format": "dedux model", "version": 1, "systems": systems, "language_models": []}
    (tmp_path / "model.json").write_text(json.dumps(manifest | changes))
    with pytest.raises(dedux.ModelError, match=message):
        dedux.load("hiero", model=tmp_path, lm=write_files("cdec", tmp_path) / "lm")


def test_a_forest_whose_rule_has_a_number_for_its_label(tmp_path):
    model = dedux.load("cky", facts=write_files("facts", tmp_path))
    model.run("das haus", k_best=3, show_forest=True).forest.save(path := tmp_path / "forest.npz")
    arrays = dict(np.load(path))
    header = json.loads(arrays["header"].tobytes())
    header["rules"][0][0] = 3
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    with pytest.raises(dedux.ModelError, match="damaged"):
        dedux.Forest.load(path)
