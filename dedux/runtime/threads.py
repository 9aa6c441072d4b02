"""Threads that stop, even in the middle of the C, when their caller stops waiting for them."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Queue
from threading import Lock, Thread, get_ident
from typing import Any

from dedux.errors import OptionError
from dedux.runtime import oversight
from dedux.runtime.memory import rooms_under_ulimit

MAX_THREADS = 1024
READ_AHEAD = 64  # for each thread, so that one slow input does not leave the others idle
_ADDRESS_SPACE_PER_THREAD = 72 << 20  # a stack, and a heap of glibc's


def _available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count(threads: int | None) -> int:
    """By default one for each core, though under `ulimit -v` they get only a quarter of what is
    left."""
    if threads is None:
        affordable = (room.free // 4 // _ADDRESS_SPACE_PER_THREAD for room in rooms_under_ulimit())
        return max(min([_available_cores(), MAX_THREADS, *affordable]), 1)
    if not (hasattr(threads, "__index__") and 1 <= threads <= MAX_THREADS):
        raise OptionError(f"--threads must be from 1 to {MAX_THREADS}, not {threads!r}")
    return threads


class Crew:
    """The threads that are working for one caller."""

    def __init__(self) -> None:
        self._lock, self._working = Lock(), set[int]()
        self.is_dismissed = False

    def run[Out](self, function: Callable[..., Out], /, *arguments: Any, **keywords: Any) -> Out:
        with self._lock:
            if self.is_dismissed:
                raise oversight.Abandoned
            self._working.add(get_ident())
        try:
            return function(*arguments, **keywords)
        finally:
            with self._lock:
                self._working.remove(get_ident())
                oversight.forget(get_ident())

    def dismiss(self) -> None:
        with self._lock:
            self.is_dismissed = True
            for thread in self._working:
                oversight.abandon(thread)


class _Pool(ThreadPoolExecutor):
    def __init__(self, threads: int | None) -> None:
        super().__init__(threads)
        self.crew = Crew()

    def submit[Out](
        self, fn: Callable[..., Out], /, *arguments: Any, **keywords: Any
    ) -> Future[Out]:
        return super().submit(self.crew.run, fn, *arguments, **keywords)


@contextmanager
def thread_pool(threads: int | None = None) -> Iterator[Executor]:
    """Leaving waits for the work, unless an exception is the reason."""
    pool = _Pool(threads)
    try:
        yield pool
        pool.shutdown()
    finally:
        pool.crew.dismiss()
        pool.shutdown(wait=False, cancel_futures=True)


def ordered_map[In, Out](
    function: Callable[[In], Out], inputs: Iterable[In], threads: int, read_ahead: int = READ_AHEAD
) -> Generator[Out]:
    """The workers fetch their own inputs, so a result never waits for the next input to arrive."""
    if threads == 1:
        yield from map(function, inputs)
        return
    stream, fetching, crew = iter(inputs), Lock(), Crew()
    promised: Queue[Future[Out]] = Queue(read_ahead * threads)
    is_exhausted = False

    def work() -> None:
        nonlocal is_exhausted
        while True:
            future: Future[Out] = Future()
            try:
                with fetching:
                    if is_exhausted or crew.is_dismissed:
                        return
                    promised.put(future)
                    try:
                        given = next(stream)
                    except BaseException:
                        is_exhausted = True
                        raise
                future.set_result(function(given))
            except BaseException as error:
                future.set_exception(error)

    def work_in_crew() -> None:
        with suppress(oversight.Abandoned):
            crew.run(work)

    try:
        for started in range(threads):
            try:
                Thread(target=work_in_crew, daemon=True).start()
            except RuntimeError:  # the system allows no more, and fewer give the same results
                if started:
                    break
                yield from map(function, stream)
                return
        while not isinstance((future := promised.get()).exception(), StopIteration):
            yield future.result()
    finally:
        crew.dismiss()
        if promised.full():
            promised.get()  # frees the worker that may be waiting for room
