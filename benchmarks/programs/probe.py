"""Run as `probe NAME SHARED SIZE`, prints one workload's CPU seconds and peak megabytes.

Memory is what the first call adds to the loaded process, so it needs a process of its own, and
Linux, which can reset the peak. Elsewhere it is printed as 0.
"""

import ctypes
import re
import sys
import time
from pathlib import Path

from benchmarks.programs.workloads import BY_NAME

WARM_UP_SIZE = 8


def _peak_mb(reset: bool = False) -> float:
    try:
        if reset:
            ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse what loading freed, unseen
            Path("/proc/self/clear_refs").write_text("5")
        status = Path("/proc/self/status").read_text()
    except OSError, AttributeError:
        return 0
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def main(name: str, shared: str, size: str) -> None:
    prepare = BY_NAME[name].prepare
    prepare(Path(shared), WARM_UP_SIZE).call()  # builds and maps the code
    job = prepare(Path(shared), int(size))
    before, start = _peak_mb(reset=True), time.process_time()
    job.call()
    seconds, megabytes = time.process_time() - start, before and _peak_mb() - before
    print(min(seconds, job.measure(0.3).seconds) if seconds < 0.7 else seconds, megabytes)


if __name__ == "__main__":
    main(*sys.argv[1:])
