"""One cache, with other users and other machines about."""

import os
import signal
from types import SimpleNamespace

import pytest

import dedux
from dedux.runtime import cache, cc, library

SIX = "a(N) <- N in 1..6.\ngoal <- a(_).\n"


def usable(folder, monkeypatch):
    monkeypatch.setenv("DEDUX_CACHE", str(folder))
    return cache.lasting_folder.__wrapped__() is not None


def test_entries_are_private_though_the_folder_is_not(system, folder):
    folder.chmod(0o755)
    system.run()
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}


def test_which_folders_are_trusted(tmp_path, monkeypatch):
    assert usable(tmp_path / "new", monkeypatch)
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o700
    tmp_path.chmod(0o775)
    monkeypatch.setattr("pwd.getpwuid", lambda _: SimpleNamespace(pw_name="ann"))
    for name, members, expected in (("ann", [], True), ("ann", ["bo"], False), ("lab", [], False)):
        group = SimpleNamespace(gr_name=name, gr_mem=members)
        monkeypatch.setattr("grp.getgrgid", lambda _, group=group: group)
        assert usable(tmp_path, monkeypatch) == expected
    with monkeypatch.context() as another:
        another.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
        assert not usable(tmp_path / "new", monkeypatch)
    monkeypatch.setattr(os, "access", lambda *_: False)  # as on a read-only file system
    assert not usable(tmp_path / "new", monkeypatch)


def test_processors_get_libraries_of_their_own(monkeypatch):
    def keys(has_kernel, *features):
        monkeypatch.setattr(cc, "_processor_features", lambda: list(features))
        compiled = SimpleNamespace(c_source="", has_kernel=has_kernel)
        return cc.settings(), library.program_key(compiled)

    library.core_key()
    assert keys(False, "avx2") == keys(False, "avx512f")
    assert keys(True, "avx2")[1] != keys(True, "avx512f")[1]
    for name, place in (("DEDUX_SPEC_CFLAGS", 1), ("DEDUX_CFLAGS", 0)):
        monkeypatch.setenv(name, "-march=native")
        assert keys(False, "movbe")[place] != keys(False, "popcnt")[place]


@pytest.mark.skipif("CC" in os.environ, reason="stands in for `cc`")
def test_a_killed_build_is_not_used(own_cache, command, tmp_path):
    """The compiler dies with half of the library written, and takes dedux with it."""
    (tmp_path / "six.dx").write_text(SIX)
    (tmp_path / "cc").write_text(
        '#!/bin/sh\nfor word; do [ "$last" = -o ] && echo half > "$word"; last=$word; done\n'
        "kill -9 $PPID\n"
    )
    (tmp_path / "cc").chmod(0o755)
    flags = ("run", tmp_path / "six.dx", "--semiring", "count")
    killed = command(*flags, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert killed.returncode == -signal.SIGKILL
    assert list(own_cache.glob("building-*/*.so"))
    assert command(*flags).stdout == "6\n"
    assert not list(own_cache.glob("building-*"))


def test_a_compiler_with_no_room_says_so(tmp_path, monkeypatch):
    (tmp_path / "cc.sh").write_text("echo 'fatal error: No space left on device' >&2; exit 1\n")
    monkeypatch.setenv("CC", f"sh {tmp_path / 'cc.sh'}")
    with pytest.raises(dedux.BuildError, match=r"could not build in .*: No space left on device$"):
        cc.link_library([], tmp_path / "x.so", tmp_path / "x.log")
