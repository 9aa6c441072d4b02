"""Where a step's result goes. A file appears under its name only once it is whole."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

lazy from xopen import xopen

from dedux.formats.files import COMPRESSIONS, writing
from dedux.runtime.wire import to_bytes

Destination = str | os.PathLike[str] | None


@contextmanager
def open_output(destination: Destination) -> Iterator[IO[bytes]]:
    """None and `-` are standard output. The name's suffix chooses the compression."""
    if destination is None or destination == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(destination)
    with writing(path) as file:
        if path.suffix not in COMPRESSIONS:
            yield file
            return
        with xopen(file, "wb", format=COMPRESSIONS[path.suffix], threads=0) as compressed:
            yield compressed


def write_lines(destination: Destination, lines: Iterable[str]) -> None:
    with open_output(destination) as file:
        file.writelines(to_bytes(f"{line}\n") for line in lines)
