"""Runs under a cap on memory, and long runs."""

import resource
import sys

import pytest
from troubles import FLAGS, ask, finished, lines, started

from dedux.locations import GRAMMARS
from dedux.runtime import memory, threads

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
SMALL, FAIR, HUGE = ({"count": [[n]]} for n in (3, 400_000, 15_000_000))


@pytest.mark.parametrize("count", [1, 3])
def test_under_ulimit_only_what_cannot_fit_is_refused(troubled, troubled_spec, count):
    status, out, messages = finished(
        *("run", troubled_spec, *FLAGS, "--threads", count),
        given=lines(SMALL, HUGE, FAIR, HUGE, SMALL, FAIR),
        caps=[(resource.RLIMIT_AS, (250 + 150 * count) << 20)],
    )
    assert (status, out.split("\n")) == (1, ["3", "", "400000", "", "3", "400000", ""])
    assert [line.endswith("out of memory") for line in messages.splitlines()] == [True, True]


def test_a_cap_that_would_kill_the_process_is_not_reached(troubled, monkeypatch):
    cap = memory._resident_limit() - memory.room().free + (300 << 20)
    monkeypatch.setattr(memory, "_resident_limit", lambda: cap)
    results = list(troubled.run_many([HUGE, HUGE, SMALL], threads=2))
    assert [result.value for result in results] == [None, None, 3]
    assert results[0].error.endswith("out of memory")
    assert troubled.run(FAIR).value == 400_000


def test_the_limits_of_control_groups(tmp_path):
    files = {
        "proc/self/cgroup": "4:cpu,memory:/old\n3:pids:/other\n0::/slurm/job\n",
        "sys/fs/cgroup/memory/old/memory.limit_in_bytes": "7\n",
        "sys/fs/cgroup/slurm/job/memory.max": "max\n",
        "sys/fs/cgroup/slurm/memory.max": "5\n",
        "sys/fs/cgroup/other/memory.max": "1\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert sorted(memory.group_limits(tmp_path)) == [5, 7]


def test_fewer_threads_where_address_space_or_threads_run_out(troubled, monkeypatch):
    monkeypatch.setattr(threads, "_available_cores", lambda: 64)
    monkeypatch.setattr(threads, "rooms_under_ulimit", lambda: [memory.Room(1 << 30, 1 << 31)])
    assert (threads.thread_count(None), threads.thread_count(9)) == (3, 9)

    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threads.Thread, "start", refuse)
    assert [result.value for result in troubled.run_many([SMALL] * 4)] == [3] * 4


def resident(process):
    with open(f"/proc/{process.pid}/statm") as file:
        return int(file.read().split()[1]) * resource.getpagesize()


def test_memory_is_flat_over_100_000_inputs():
    """Each has a word that no other has."""
    flags = ("--facts", GRAMMARS / "duck", "--threads", 1)
    with started("run", "cky", *flags, "--semiring", "count") as process:
        sizes = []
        for batch in range(100):
            assert ask(process, "".join(f"w{batch}_{n}\n" for n in range(1000))) == "0\n"
            assert {process.stdout.readline() for _ in range(999)} == {"0\n"}
            sizes.append(resident(process))
    assert sizes[-1] - sizes[5] < 500_000
