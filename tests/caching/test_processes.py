"""One cache and many processes, and `dedux cache`."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from dedux.runtime import cache

KILLED_WHILE_WRITING = """
import os, signal, sys, dedux
from dedux.runtime import cache
seal = cache.seal
cache.seal = lambda x: os.kill(os.getpid(), signal.SIGKILL) if isinstance(x, dict) else seal(x)
dedux.load("hiero", config=sys.argv[1])
"""


def test_a_killed_write_then_many_at_once_then_clearing(system, own_cache, command):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, system.config])
    assert killed.returncode == -signal.SIGKILL
    assert list(own_cache.glob("building-*/*.model"))
    assert not list(own_cache.glob("*.model"))

    def translate(_):
        done = command("run", "hiero", "--config", system.config, stdin=system.text)
        return done.stdout.splitlines(), done.stderr

    expected = [best for (best, _, _), *_ in system.expected], ""
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(translate, range(4))) == [expected] * 4
    assert translate(0) == expected

    heading, *lines = command("cache").stdout.splitlines()
    assert heading.startswith(f"{own_cache}: ")
    assert heading.endswith("of at most 10.0 GB")
    names = {line.split()[-1] for line in lines[:-1]}
    assert names == {str(system.grammar), str(system.lm), "hiero.dx"}
    assert not list(own_cache.glob("building-*"))

    (own_cache / "mine.model").write_text("not dedux's")
    assert command("cache", "--clear-models").stdout.startswith("Removed ")
    assert [path.name for path in own_cache.glob("*.model")] == ["mine.model"]
    assert list(own_cache.glob("*.so"))
    command("cache", "--clear")
    assert [path.name for path in own_cache.iterdir()] == ["mine.model"]


def test_another_process_decodes_phrases_from_the_images(system, own_cache, command):
    lines = system.grammar.read_text("utf-8").splitlines(keepends=True)
    system.grammar.write_text("".join(line for line in lines if "[X," not in line), "utf-8")
    flags = ("run", "phrase", "--grammar", system.grammar, "--lm", system.lm, "--k-best", 5)
    first = command(*flags, stdin=system.text)
    images = {path: path.stat().st_ino for path in own_cache.glob("*.model")}
    assert (len(first.stdout.splitlines()), len(images)) == (15, 3)
    assert command(*flags, stdin=system.text).stdout == first.stdout
    assert {path: path.stat().st_ino for path in own_cache.glob("*.model")} == images


def test_a_cache_that_is_not_private_gets_no_models(system, folder, command, monkeypatch):
    folder.chmod(0o777)
    monkeypatch.setenv("DEDUX_CACHE", str(folder))
    monkeypatch.setattr(cache, "lasting_folder", cache.lasting_folder.__wrapped__)
    assert system.run() == system.expected
    assert not list(folder.glob("*.model"))
    done = command("cache")
    assert done.returncode == 2
    assert "Set DEDUX_CACHE" in done.stderr
