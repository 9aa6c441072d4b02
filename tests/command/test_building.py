"""A missing or broken C compiler, and a damaged cache."""

from functools import partial

import pytest


@pytest.fixture
def run(command, tmp_path):
    (tmp_path / "six.dx").write_text("a(N) <- N in 1..6.\ngoal <- a(_).\n")
    return lambda **environment: command(
        *("run", tmp_path / "six.dx", "--semiring", "count"),
        DEDUX_CACHE=str(tmp_path / "cache"),
        **environment,
    )


def check_says_what_to_install(done):
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    assert "apt install build-essential" in message


def test_no_compiler_on_the_path(run, tmp_path):
    check_says_what_to_install(run(PATH=str(tmp_path), CC=""))


def test_cc_names_nothing(run, tmp_path):
    done = run(CC=str(tmp_path / "absent-cc"))
    check_says_what_to_install(done)
    assert "absent-cc" in done.stderr


def test_a_failing_compilers_output_goes_to_a_log(run, tmp_path):
    (tmp_path / "cc.sh").write_text("echo NOISE; echo NOISE >&2; exit 1\n")
    done = run(CC=f"sh {tmp_path / 'cc.sh'}")
    check_says_what_to_install(done)
    (log,) = (tmp_path / "cache").glob("*.log")
    assert "NOISE" in log.read_text()
    assert "NOISE" not in done.stderr
    assert str(log) in done.stderr


def test_a_damaged_cache_is_rebuilt_and_a_sound_one_needs_no_compiler(run, tmp_path):
    folder = tmp_path / "cache"
    run = partial(run, DEDUX_CFLAGS="-O0")
    assert run().stdout == "6\n"
    for pattern in ("spec-*.so", "*"):
        for path in folder.glob(pattern):
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        done = run()
        assert (done.stdout, done.stderr) == ("6\n", "")
    assert run(PATH=str(tmp_path)).stdout == "6\n"
