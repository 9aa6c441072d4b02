"""Maps a function over a stream on a Dask cluster, keeping the order.

A task is a batch of inputs. It has no effect but its outcomes, and the scheduler keeps all that it
needs, so Dask can run it again when a worker dies.
"""

import pickle
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from queue import Empty, Queue
from threading import Event, Thread
from typing import Any

import cloudpickle
import dask
from distributed import Client, KilledWorker

from dedux.cluster.parcels import Parcel, pack
from dedux.errors import ClusterError
from dedux.runtime.threads import MAX_THREADS, ordered_map

TASK_SECONDS = 0.25  # long enough to hide the scheduler's cost
LEAST_TASKS = 16  # in flight, for a cluster whose workers are yet to come


def map_on_cluster[In, Out](
    function: Callable[[In], Out],
    inputs: Iterable[In],
    scheduler: str | Client,
    tasks: int | None,
    read_ahead: int,
) -> Generator[Out]:
    """`tasks` are in flight at once. `read_ahead` is as for `ordered_map`, and bounds a batch."""
    parcel = pack(function)
    with _connection(scheduler) as client, closing(_Batches(inputs, read_ahead)) as batches:
        with _reporting(scheduler):
            slots = sum(client.nthreads().values())
            # Dask would suggest scattering it, but what is scattered dies with its worker.
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
                shared = client.submit(_keep, parcel, pure=False)
        waiting = {shared}

        def work(batch: list[In]) -> tuple[list[Out], Exception | None]:
            sent = cloudpickle.dumps(batch)
            with _reporting(scheduler):
                waiting.add(future := client.submit(_run_batch, shared, sent, pure=False))
                returned = future.result()
            waiting.remove(future)
            outcomes, error, seconds = pickle.loads(returned)
            batches.learn(len(batch), seconds)
            return outcomes, error

        tasks = tasks or min(max(2 * slots, LEAST_TASKS), MAX_THREADS)
        try:
            with closing(ordered_map(work, batches, tasks, min(read_ahead, 8))) as done:
                for outcomes, error in done:
                    yield from outcomes
                    if error:
                        raise error
        finally:
            with suppress(Exception):  # the scheduler may be what failed
                client.cancel(list(waiting))


@contextmanager
def _connection(scheduler: str | Client) -> Iterator[Client]:
    if isinstance(scheduler, Client):
        yield scheduler
        return
    with _reporting(scheduler):
        client = Client(scheduler, set_as_default=False)
    with closing(client):
        yield client


@contextmanager
def _reporting(scheduler: object) -> Iterator[None]:
    try:
        yield
    except KilledWorker as error:
        raise ClusterError(
            f"{error.allowed_failures + 1} workers in turn died on the same inputs; if they ran "
            "out of memory, lower --max-memory"
        ) from None
    except Exception as error:  # Dask's have no common base
        raise ClusterError(f"the cluster at {scheduler} failed: {error}") from None


class _Batches:
    """Each holds only inputs that have arrived, so a caller who waits for an answer gets it."""

    def __init__(self, inputs: Iterable[Any], largest: int) -> None:
        self.size, self.largest = 1, largest
        self._arrived: Queue[tuple[Any, BaseException | None]] = Queue(largest)
        self._closed = Event()
        Thread(target=self._read, args=[iter(inputs)], daemon=True).start()

    def learn(self, count: int, seconds: float) -> None:
        self.size = int(max(min(TASK_SECONDS * count / (seconds + 1e-9), self.largest), 1))

    def __iter__(self) -> Iterator[list[Any]]:
        batch: list[Any] = []
        while True:
            try:
                given, ending = self._arrived.get(block=not batch)
            except Empty:
                yield batch
                batch = []
                continue
            if ending:
                break
            batch.append(given)
            if len(batch) >= self.size:
                yield batch
                batch = []
        if batch:
            yield batch
        if not isinstance(ending, StopIteration):
            raise ending

    def _read(self, inputs: Iterator[Any]) -> None:
        ending: BaseException = StopIteration()
        try:
            while not self._closed.is_set():
                self._arrived.put((next(inputs), None))
        except BaseException as error:
            ending = error
        self._arrived.put((None, ending))

    def close(self) -> None:
        self._closed.set()
        with suppress(Empty):  # frees the reader, which may be waiting for room
            while True:
                self._arrived.get_nowait()


# ---- On a worker


def _keep(parcel: Parcel) -> Parcel:
    return parcel


def _run_batch(parcel: Parcel, batch: bytes) -> bytes:
    """What goes to and fro is bytes, which Dask does not search for tasks of its own."""
    outcomes, failure, start = [], None, time.monotonic()
    try:
        function = parcel.open()
        start = time.monotonic()
        for given in pickle.loads(batch):
            outcomes.append(function(given))
    except Exception as error:
        failure = error
    return bytes(cloudpickle.dumps((outcomes, failure, time.monotonic() - start)))
