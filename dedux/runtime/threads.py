"""Maps a function over a stream on several threads, keeping the order."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from queue import Queue
from threading import Event, Lock, Thread
from typing import TypeVar

In = TypeVar("In")
Out = TypeVar("Out")

READ_AHEAD = 64  # for each thread, so that one slow input does not leave the others idle


def ordered_map(
    function: Callable[[In], Out], inputs: Iterable[In], threads: int
) -> Generator[Out, None, None]:
    """The workers fetch their own inputs, so a result never waits for the next input to arrive."""
    if threads == 1:
        yield from map(function, inputs)
        return
    stream, fetching, finished = iter(inputs), Lock(), Event()
    promised: Queue[Future[Out]] = Queue(READ_AHEAD * threads)

    def work() -> None:
        while not finished.is_set():
            future: Future[Out] = Future()
            try:
                with fetching:
                    if finished.is_set():
                        return
                    promised.put(future)
                    try:
                        given = next(stream)
                    except BaseException:
                        finished.set()
                        raise
                future.set_result(function(given))
            except BaseException as error:
                future.set_exception(error)

    for _ in range(threads):
        Thread(target=work, daemon=True).start()
    try:
        while not isinstance((future := promised.get()).exception(), StopIteration):
            yield future.result()
    finally:
        finished.set()
        if promised.full():
            promised.get()  # frees the worker that may be waiting for room
