"""Runs the steps of training in a folder, skipping those whose results still hold."""

import hashlib
import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dedux.errors import OptionError
from dedux.runtime.cache import digest
from dedux.runtime.wire import to_bytes
from dedux.training.folder import JOURNAL, MANIFEST, VERSION, read_json, write_json
from dedux.training.progress import Progress

_LOCK, _SCRATCH = ".lock", ".checkpoints"
_PARTIAL = re.compile(r"\..+\.[0-9a-f]{16}")  # what a killed `writing` leaves behind


def digest_lines(lines: Sequence[str]) -> str:
    return hashlib.sha256(to_bytes("\n".join([*lines, ""]))).hexdigest()


class Steps:
    """The journal holds, for each finished step, a digest of all that it depended on."""

    def __init__(self, folder: Path, progress: Progress) -> None:
        self.folder, self.progress = folder, progress
        self.details = Progress(progress.shown, "  ")
        self._journal = read_json(folder / JOURNAL)

    def digest(self, name: str) -> str:
        with (self.folder / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def run(
        self, title: str, outputs: Sequence[str], needs: object, work: Callable[[Path], Any]
    ) -> Any:
        """`work` writes the outputs, and may return JSON. It gets the path of a folder for its
        checkpoints, which lasts until training ends."""
        key, done = digest(VERSION, title, needs), self._journal.get(title)
        is_done = isinstance(done, dict) and done.get("key") == key
        if is_done and all((self.folder / name).exists() for name in outputs):
            self.progress.say(f"{title}: already done")
            return self._journal[title].get("result")
        self.progress.say(title)
        # From here on the files may not belong together.
        (self.folder / MANIFEST).unlink(missing_ok=True)
        self._record(title, None)
        start = time.monotonic()
        result = work(self.folder / _SCRATCH / key)
        self._record(title, {"key": key, "result": result})
        self.details.say(f"took {time.monotonic() - start:.1f} s")
        return result

    def _record(self, title: str, entry: object) -> None:
        self._journal[title] = entry
        write_json(self.folder / JOURNAL, self._journal)


@contextmanager
def open_steps(folder: Path, progress: Progress) -> Iterator[Steps]:
    """Takes the folder for this run alone."""
    if folder.exists() and not folder.is_dir():
        raise OptionError(f"--out needs a folder, and {folder} is a file")
    folder.mkdir(parents=True, exist_ok=True)
    partial = [path for path in folder.iterdir() if _PARTIAL.fullmatch(path.name)]
    is_new = not (folder / JOURNAL).exists()
    if is_new and {*folder.iterdir()} - {*partial, folder / _LOCK}:
        raise OptionError(
            f"{folder} holds files that are not from `dedux train`; give another --out"
        )
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise OptionError(f"another `dedux train` is writing to {folder}") from None
    with lock:
        for path in partial:
            path.unlink(missing_ok=True)
        if is_new:
            write_json(folder / JOURNAL, {})
        yield Steps(folder, progress)
        shutil.rmtree(folder / _SCRATCH, ignore_errors=True)
