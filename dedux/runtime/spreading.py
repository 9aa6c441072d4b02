"""Chooses where a stream of work is done: on this machine's threads, or on a cluster."""

from collections.abc import Callable, Generator, Iterable
from importlib.util import find_spec
from typing import Any

lazy from distributed import Client

from dedux.errors import OptionError
from dedux.runtime.threads import READ_AHEAD, ordered_map, thread_count
lazy from dedux.cluster.mapping import map_on_cluster

type Scheduler = Any  # a Dask scheduler's address, a distributed.Client, or None


def check_scheduler(scheduler: Scheduler) -> None:
    if scheduler is None:
        return
    if not find_spec("distributed"):
        raise OptionError("--scheduler needs Dask: pip install 'dask[distributed]'")
    # Given no address, Dask would start a cluster of its own.
    if not (isinstance(scheduler, Client) or (isinstance(scheduler, str) and scheduler.strip())):
        raise OptionError(
            f"--scheduler takes an address such as tcp://host:8786, not {scheduler!r}"
        )


def spread[In, Out](
    function: Callable[[In], Out],
    inputs: Iterable[In],
    threads: int | None,
    scheduler: Scheduler,
    read_ahead: int = READ_AHEAD,
) -> Generator[Out]:
    """In order. For a cluster, the function, the inputs and the outcomes are pickled."""
    count = thread_count(threads)
    if scheduler is None:
        return ordered_map(function, inputs, count, read_ahead)
    check_scheduler(scheduler)
    return map_on_cluster(function, inputs, scheduler, threads, read_ahead)
