"""A sanitizer that is not switched on finds nothing either, so each is shown a fault on purpose."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from dedux.runtime.store import Store


def report_of(fault):
    """What another process prints while it commits the fault."""
    command = [sys.executable, __file__, fault.__name__]
    return subprocess.run(command, capture_output=True, text=True).stderr


def read_outside_an_allocation(core, reader):
    core.c.dx_reader_feed(reader, core.ffi.cast("char *", reader) - 32, 1)


def share_a_reader(core, reader):
    text = b"a\n" * 300_000
    with ThreadPoolExecutor(4) as pool:
        for _ in range(20):
            pool.submit(core.c.dx_reader_feed, reader, text, len(text))


if __name__ == "__main__":
    store = Store.new()
    globals()[sys.argv[1]](store.core, store.core.c.dx_arpa_reader(store.pointer))
