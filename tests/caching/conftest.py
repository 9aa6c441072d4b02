import shutil

import pytest

import dedux
from dedux.locations import GRAMMARS
from dedux.runtime import cache, model_files
from dedux.runtime.library import core_key, program_key
from dedux.runtime.store import Store

PADDING = "\n" * model_files.MIN_CACHED_BYTES
TOY = GRAMMARS / "zh-en"


class System:
    """The toy Hiero system, made large enough to be cached."""

    def __init__(self, folder):
        self.folder = shutil.copytree(TOY, folder)
        self.config, self.grammar, self.lm = (
            folder / x for x in ("cdec.ini", "grammar.scfg", "lm.arpa")
        )
        self.grammar.write_text(self.grammar.read_text("utf-8") + PADDING, "utf-8")
        self.text = (TOY / "input.txt").read_text("utf-8")

    def load(self, **options):
        return dedux.load("hiero", config=self.config, **options)

    def results(self, model):
        return [
            [(d.output, d.score, d.features) for d in model.run(line, k_best=5).derivations]
            for line in self.text.splitlines()
        ]

    def run(self, **options):
        return self.results(self.load(**options))

    def uncached(self, **options):
        return self.results(dedux.load("hiero", config=TOY / "cdec.ini", **options))


@pytest.fixture
def system(tmp_path):
    system = System(tmp_path / "system")
    system.expected = system.uncached()
    return system


@pytest.fixture
def folder(system, tmp_path, monkeypatch):
    """An empty cache for this process, which has built its C already."""
    path = tmp_path / "cache"
    path.mkdir()
    spec = dedux.Spec("hiero")
    monkeypatch.setattr(dedux, "load", lambda _, **options: spec.load(**options))
    system.uncached()
    monkeypatch.setattr(cache, "folder", lambda: path)
    monkeypatch.delenv("DEDUX_CACHE_SIZE", raising=False)
    return path


@pytest.fixture
def reads(folder, monkeypatch):
    """The names of the files that have been read as text."""
    names, read = [], Store.read

    def spy(store, declaration, paths):
        names.extend(str(path.__fspath__()).rpartition("/")[2] for path in paths)
        return read(store, declaration, paths)

    monkeypatch.setattr(Store, "read", spy)
    return names


@pytest.fixture
def own_cache(system, tmp_path, monkeypatch):
    """It borrows what takes long to build."""
    folder = tmp_path / "cache"
    folder.mkdir()
    specs = [dedux.load(name, grammar=[], lm=system.lm).spec for name in ("hiero", "phrase")]
    keys = [core_key(), *(program_key(x) for spec in specs for x in spec._compiled.values())]
    for pattern in ("ffi-*", *(f"*-{key}.*" for key in keys)):
        for path in cache.folder().glob(pattern):
            shutil.copy(path, folder)
    monkeypatch.setenv("DEDUX_CACHE", str(folder))
    monkeypatch.delenv("DEDUX_CACHE_SIZE", raising=False)
    return folder
