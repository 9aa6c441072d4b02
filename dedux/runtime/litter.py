"""Half-written files, which go even if a signal ends the process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_FATAL = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_paths: set[Path] = set()


def die_by(number: int, _frame: object = None) -> None:
    """So that whoever started the process sees what ended it."""
    for path in list(_paths):
        with suppress(OSError):
            path.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def removing(path: Path) -> Iterator[None]:
    """A signal that already has a handler, or is ignored, is left to that."""
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [x for x in _FATAL if may_handle and signal.getsignal(x) is signal.SIG_DFL]
    _paths.add(path)
    try:
        for number in taken:
            signal.signal(number, die_by)
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        _paths.remove(path)
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
