"""How much more memory this process can have."""

import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

SYSTEM = Path("/")
# For each version of control groups: its controller's name, where it is mounted, and its limit.
_GROUPS = {
    "": ("sys/fs/cgroup", "memory.max"),
    "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
}


class Room(NamedTuple):
    free: int
    whole: int


def _pages() -> tuple[int, int, int]:
    """Bytes of address space, of data, and of memory that no file backs. Only Linux tells."""
    with suppress(OSError), open("/proc/self/statm", "rb", buffering=0) as file:
        size, resident, shared, _, _, data, _ = (
            int(pages) * resource.getpagesize() for pages in file.read().split()
        )
        return size, data, resident - shared
    return 0, 0, 0


def group_limits(system: Path = SYSTEM) -> Iterator[int]:
    """Those of the process's control group and the groups above, as Slurm and Docker set them."""
    with suppress(OSError):
        for line in (system / "proc/self/cgroup").read_bytes().splitlines():
            _, controllers, group = os.fsdecode(line).split(":", 2)
            for mount, name in (_GROUPS[x] for x in controllers.split(",") if x in _GROUPS):
                own = Path(group.lstrip("/"))
                for folder in (own, *own.parents):
                    with suppress(OSError, ValueError):  # no limit is written `max`
                        yield int((system / mount / folder / name).read_bytes())


@cache
def _resident_limit() -> int:
    return min([os.sysconf("SC_PHYS_PAGES") * resource.getpagesize(), *group_limits()])


def rooms_under_ulimit() -> list[Room]:
    caps = (resource.getrlimit(x)[0] for x in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [
        Room(cap - _pages()[kind], cap)
        for kind, cap in enumerate(caps)
        if cap != resource.RLIM_INFINITY
    ]


def room() -> Room:
    """Under whichever cap is nearest."""
    return min([Room(_resident_limit() - _pages()[2], _resident_limit()), *rooms_under_ulimit()])
