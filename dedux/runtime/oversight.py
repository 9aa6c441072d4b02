"""Looks in on the C while it works: for Ctrl-C, for a caller that has given up, and for an input
that is taking too much time or memory.

The C calls `_oversee` ten times a second and before it takes much memory, on its own thread. Merely
running Python there runs the signal handlers. Whatever is raised stops the C, and is raised again
when the C returns.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from threading import RLock, get_ident, local
from typing import Any

from dedux.errors import LimitError
from dedux.runtime.memory import room

HEADROOM = 64 << 20  # for Python, and for the inputs that are too small to ask
PATIENCE = 0.1  # seconds between looks for a reason to stop waiting

_reasons: dict[int, BaseException] = {}  # why the C must stop, by thread
# When memory is short, one input at a time may go on growing.
_turn_to_grow = RLock()


class _Current(local):
    allowance: Allowance | None = None


_current = _Current()


class Abandoned(BaseException):
    """Unwinds a thread whose work is no longer wanted."""


def abandon(thread: int) -> None:
    _reasons[thread] = Abandoned()


def forget(thread: int) -> None:
    """Call it when a thread that may have been abandoned is done, since its number is reused."""
    _reasons.pop(thread, None)


class Allowance:
    """What the C may use on this thread, for one input. With no `max_memory`, which is in MB, it
    competes with nothing for memory."""

    __slots__ = ("deadline", "has_turn", "max_memory", "outer", "seconds")

    def __init__(self, seconds: float, max_memory: int | None = None) -> None:
        self.seconds, self.max_memory = seconds, max_memory
        self.deadline: float | None = None
        self.has_turn = False

    def __enter__(self) -> None:
        self.outer, _current.allowance = _current.allowance, self

    def __exit__(self, *_: object) -> None:
        _current.allowance = self.outer
        if self.has_turn:
            _turn_to_grow.release()

    def check_time(self) -> None:
        """The clock starts at the first look, so that a short input never pays for reading it."""
        now = time.thread_time()
        if self.deadline is None:
            self.deadline = now + self.seconds
        elif now > self.deadline:
            raise LimitError(
                f"more than {self.seconds:g} seconds were used; raise --max-seconds to allow it"
            )

    def find_room(self, wanted: int) -> str:
        if self.max_memory is None:
            return "DX_GO_ON"
        while not self.has_turn:
            free, whole = room()
            if free - wanted > min(self.max_memory << 20, whole // 2) + HEADROOM:
                return "DX_GO_ON"
            if get_ident() in _reasons:
                return "DX_STOP"
            self.has_turn = _turn_to_grow.acquire(timeout=PATIENCE)
        return "DX_LITTLE_ROOM" if room().free - wanted > HEADROOM else "DX_NO_ROOM"


def _oversee(c: Any, wanted: int) -> Any:
    if get_ident() in _reasons:
        return c.DX_STOP
    if allowance := _current.allowance:
        allowance.check_time()
        if wanted:
            return getattr(c, allowance.find_room(wanted))
    return c.DX_GO_ON


def _keep_reason(_kind: object, error: BaseException, _traceback: object) -> None:
    _reasons[get_ident()] = error


def install(ffi: Any, c: Any) -> object:
    """The caller keeps what is returned for as long as the C may run."""
    overseer = ffi.callback("DxVerdict(size_t)", partial(_oversee, c), c.DX_STOP, _keep_reason)
    c.dx_set_overseer(overseer)
    return overseer


def _overseen(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        outcome = function(*arguments)
        if _reasons and get_ident() in _reasons:
            raise _reasons.pop(get_ident())
        return outcome

    return call


class Overseen:
    """A C library whose functions raise the reason that they were stopped."""

    def __init__(self, library: Any) -> None:
        self._library = library

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._library, name)
        # A destructor has no caller to raise to.
        if callable(member) and not name.endswith("_free"):
            member = _overseen(member)
        setattr(self, name, member)
        return member


def _forget_other_threads() -> None:
    global _turn_to_grow
    _turn_to_grow = RLock()
    _reasons.clear()


os.register_at_fork(after_in_child=_forget_other_threads)
