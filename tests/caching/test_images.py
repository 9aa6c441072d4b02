"""Models that come from the cache, and everything that must stop them from doing so."""

import errno
import gc
import math
import os
import random
import threading

import pytest

import dedux
from dedux.formats.rule_files import RuleFile
from dedux.runtime import cache, images, model_files
from dedux.runtime.library import core


@pytest.fixture(autouse=True)
def forget():
    """What a new process would not have."""
    yield
    gc.collect()


def written(folder):
    return {path.name: path.stat().st_ino for path in folder.glob("*.model")}


def fresh_run(system, **options):
    gc.collect()
    assert not images._mapped
    return system.run(**options)


def test_the_second_load_reads_no_text_and_derives_nothing(system, folder, reads):
    assert system.run() == system.expected
    first = written(folder)
    assert (sorted(reads), len(first)) == (["grammar.scfg", "lm.arpa"], 3)
    assert fresh_run(system) == system.expected
    assert (len(reads), written(folder)) == (2, first)


def test_models_in_one_process_share_a_mapping_that_outlives_the_first(system, folder, reads):
    first, second = system.load(), system.load(pop_limit=1)
    assert (len(reads), len(written(folder))) == (2, 3)
    line = system.text.splitlines()[0]
    assert first.run(line, semiring="inside").value > second.run(line, semiring="inside").value
    del first
    cache.clear_cache()
    gc.collect()
    assert system.results(second) == system.uncached(pop_limit=1)


@pytest.mark.parametrize(
    "options",
    [
        {"weights": {"LanguageModel": 0.1, "WordPenalty": -3}},
        {"table_limit": 1},
        {"word_penalty": 2.5},
        {"lm_feature": "Other"},
    ],
)
def test_other_settings_reuse_the_files(system, folder, reads, options):
    system.run()
    results = [fresh_run(system, **options) for _ in range(2)]
    assert len(reads) == 2
    assert results[0] == results[1] == system.uncached(**options) != system.expected


def test_an_update_writes_nothing(system, folder):
    model, weights = system.load(), {"LanguageModel": 0.1, "WordPenalty": -3}
    before = written(folder)
    model.update(weights=weights)
    assert system.results(model) == system.uncached(weights=weights)
    assert written(folder) == before


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(system, folder, reads):
    padding = b"\n" * 10000  # so that neither end of the file changes
    system.grammar.write_bytes(text := padding + system.grammar.read_bytes())
    held, status = system.load(), system.grammar.stat()
    with system.grammar.open("r+b") as file:
        file.write(text.replace(b" the ", b" THE "))
    os.utime(system.grammar, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "THE" in str(system.run())
    assert system.results(held) == system.expected
    assert (reads.count("grammar.scfg"), reads.count("lm.arpa"), len(written(folder))) == (2, 1, 3)


def test_a_file_that_changes_while_it_is_read_is_not_kept(system, folder, monkeypatch):
    read = model_files.Store.read

    def read_and_change(store, declaration, paths):
        reader = read(store, declaration, paths)
        if declaration.reader == "scfg":
            system.grammar.write_text("")
        return reader

    monkeypatch.setattr(model_files.Store, "read", read_and_change)
    assert system.run() == system.expected
    assert [images.describe(path) for path in folder.glob("*.model")] == [str(system.lm)]


def test_one_file_as_two_language_models_and_word_classes(system, folder, reads):
    classes = system.folder / "classes"
    weights = {"LanguageModel": 1, "Classes": 0.5}

    def both(lm):
        tagged = dedux.LanguageModel(f"{lm.parent}/./{lm.name}", "Classes", classes=classes)
        return {"lm": [lm, tagged], "weights": weights}

    for text in ("the the\nis is\n", "the is\nis the\n"):
        classes.write_text(text)
        expected = system.uncached(**both(system.lm))
        reads.clear()
        assert fresh_run(system, **both(system.lm)) == expected
        assert reads.count("lm.arpa") == text.startswith("the the")
        assert fresh_run(system, **both(system.lm)) == expected
        assert len(written(folder)) == 4


def test_how_a_file_is_read_counts(system, folder):
    system.run()
    assert system.run(grammar=RuleFile(system.grammar, longest=1)) != system.expected


def test_a_pipe_is_not_cached_but_the_other_files_are(system, folder, reads):
    pipe, text = system.folder / "pipe", system.lm.read_bytes()
    os.mkfifo(pipe)
    for _ in range(2):
        threading.Thread(target=pipe.write_bytes, args=(text,), daemon=True).start()
        assert fresh_run(system, lm=pipe) == system.expected
    assert (sorted(reads), len(written(folder))) == (["grammar.scfg", "pipe", "pipe"], 1)


def flip(data, place):
    data[place] ^= 1 << place % 8
    return data


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, _: b"",
        lambda data, _: data[:-1],
        lambda data, _: data[: len(data) // 2],
        lambda data, _: data[4096:],
        lambda data, _: bytes(len(data)),
        lambda data, _: flip(data, len(data) - 1),
        lambda data, _: flip(data, len(data) - 50),
        lambda data, _: flip(data, random.Random(0).randrange(len(data) // 2)),
        lambda _, other: other,
    ],
)
def test_a_damaged_image_is_replaced(system, folder, reads, damage):
    system.run()
    gc.collect()
    paths = sorted(folder.glob("*.model"))
    contents = [path.read_bytes() for path in paths]
    for number, path in enumerate(paths):
        path.write_bytes(damage(bytearray(contents[number]), contents[number - 1]))
    assert fresh_run(system) == fresh_run(system) == system.expected
    assert len(reads) == 4


def test_what_was_derived_goes_with_the_image_that_it_points_into(system, folder):
    system.run()
    named = {images.describe(path): path for path in folder.glob("*.model")}
    derived = named["derived by hiero.dx"].read_bytes()
    named[str(system.grammar)].unlink()
    assert fresh_run(system) == system.expected
    assert named["derived by hiero.dx"].read_bytes() != derived


def test_an_address_that_is_taken_is_left_alone(system, folder, monkeypatch):
    monkeypatch.setattr(images, "_address", lambda key: images._ADDRESSES[7])
    assert system.run() == fresh_run(system) == system.expected
    assert len(written(folder)) < 3


def test_a_region_that_cannot_grow_gives_way_to_plain_memory(system, folder, reads, monkeypatch):
    c, address = core().c, images._ADDRESSES[7]
    obstacle = core().own(c.dx_region_new(address + c.DX_HUGE_PAGE, 4096, -1), c.dx_region_free)
    monkeypatch.setattr(images, "_address", lambda key: address)
    system.grammar.write_text("".join(f"[X] ||| w{n} ||| v{n}\n" for n in range(40000)))
    model = dedux.load("hiero", grammar=system.grammar, weights={"PassThrough": -1})
    assert model.run("w39999 w0").output == "v39999 v0"
    assert (reads, written(folder), bool(obstacle)) == (["grammar.scfg", "grammar.scfg"], {}, True)


def test_a_full_disk_leaves_nothing_behind(system, folder, monkeypatch):
    def fail(value):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(cache, "seal", fail)
    assert system.run() == system.expected
    assert not list(folder.iterdir())


def test_the_least_recently_used_go_first(system, folder, reads, monkeypatch):
    other = system.grammar.with_name("other")
    other.write_bytes(system.grammar.read_bytes())
    system.run()
    limit = sum(entry.size for entry in cache.cache_entries()) + 30000
    monkeypatch.setenv("DEDUX_CACHE_SIZE", f"{limit >> 10}K")
    library, own = folder / f"spec-{32 * '0'}.so", folder / "notes.log"
    for path in (library, own):
        path.write_bytes(bytes(20000))
        os.utime(path, (0, 0))
    assert fresh_run(system, grammar=other) == system.expected
    assert {images.describe(path) for path in folder.glob("*.model")} == {
        str(other),
        str(system.lm),
        "derived by hiero.dx",
    }
    assert sum(entry.size for entry in cache.cache_entries()) <= limit
    assert (library.exists(), own.exists()) == (False, True)


@pytest.mark.parametrize("size", ["0", "1K"])
def test_a_model_that_does_not_fit_is_not_written(system, folder, monkeypatch, size):
    monkeypatch.setenv("DEDUX_CACHE_SIZE", size)
    assert system.run() == system.expected
    assert not written(folder)


def test_a_bad_size_is_refused(system, folder, monkeypatch):
    monkeypatch.setenv("DEDUX_CACHE_SIZE", "500")
    with pytest.raises(dedux.OptionError, match="such as 500M"):
        system.load()


def test_facts_with_rows_beside_them_and_errors_that_name_a_line(
    tmp_path, folder, reads, monkeypatch
):
    spec = dedux.compile("model a(n: int).\nmodel b(n: int).\nb(3).\ngoal <- a(N), b(N).")
    (tmp_path / "a.tsv").write_text("".join(f"{n}\t{n}\n" for n in range(50000)))
    monkeypatch.chdir(tmp_path)
    for n in (7, 49999):
        gc.collect()
        assert spec.load(a="a.tsv", b=[(n, 2.0)]).run().value == pytest.approx(math.log(2 * n))
    assert spec.load(a="a.tsv", b=[(1,)]).run().value == pytest.approx(math.log(3))
    assert reads == ["a.tsv"]
    assert spec.load(a="a.tsv").run().value == pytest.approx(math.log(3))
    reads.clear()

    with open("a.tsv", "a") as file:
        file.write("1\t-1\n")
    for name in ("a.tsv", str(tmp_path / "a.tsv")):
        with pytest.raises(dedux.ModelError, match=f"^{name}:50001: a weight is negative"):
            spec.load(a=name, b=[(1,)])
    assert reads == ["a.tsv"]
