"""Loads two translation systems from text and from the cache, beside cdec and Moses2.

Each run translates the first sentence and exits, so its time is at most a little more than that to
the first translation. Peak memory is that of a run on all the sentences, on one thread.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import DEDUX, MeasureError, format_table, run

SYSTEMS = ("multi30k-de-en", "bible-es-en")
# The spec, its configuration, and the peer that reads the same one.
MODELS = (
    ("hiero", "cdec.ini", "cdec"),
    ("hiero", "moses.hiero.ini", "moses2"),
    ("phrase", "moses.ini", "moses2"),
)
PEER_FLAGS = {"cdec": ("--quiet", "-c"), "moses2": ("-threads", "1", "-f")}


def compare(folder: Path, peers: dict[str, str], limit: int | None, repeats: int) -> str:
    lines = (folder / "input.txt").read_bytes().splitlines(keepends=True)[:limit]

    def measure(command: list[str], from_text: bool = False) -> list[str]:
        runs, elapsed = [], []
        for given in [*[lines[0]] * repeats, b"".join(lines)]:
            if from_text:
                run([*DEDUX, "cache", "--clear-models"], b"", folder)
            start = time.perf_counter()
            runs.append(run(command, given, folder))
            elapsed.append(time.perf_counter() - start)
        seconds = min(x.seconds for x in runs[:-1])
        return [f"{min(elapsed[:-1]):.2f}", f"{seconds:.2f}", f"{runs[-1].peak_mb:.0f}"]

    rows = [["", "elapsed (s)", "CPU (s)", "peak memory (MB)"]]
    for spec, config, peer in MODELS:
        ours = [*DEDUX, "run", spec, "--config", config, "--threads", "1"]
        run(ours, b"", folder)  # builds the C, and fills the page cache
        rows.append([f"{config}: dedux from text", *measure(ours, from_text=True)])
        rows.append([f"{config}: dedux from the cache", *measure(ours)])
        if peer in peers:
            theirs = [peers[peer], *PEER_FLAGS[peer], config]
            rows.append([f"{config}: {peer} from text", *measure(theirs)])
    return f"{folder.name}\n{format_table(rows)}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", metavar="DIR", type=Path, required=True, help="holds SYSTEM/ or data/SYSTEM/")
    add("--cdec", metavar="PATH", help="cdec's decoder")
    add("--moses2", metavar="PATH", help="Moses2's decoder")
    add("--sentences", metavar="N", type=int, help="measure memory on only the first N")
    add("--repeats", metavar="N", type=int, default=3, help="take the least time of N runs")
    args = parser.parse_args()

    data = args.data / "data" if (args.data / "data").is_dir() else args.data
    for path in (data / system / config for system in SYSTEMS for _, config, _ in MODELS):
        if not path.is_file():
            parser.error(f"--data: there is no {path}")
    if args.repeats < 1 or (args.sentences is not None and args.sentences < 1):
        parser.error("--repeats and --sentences must be 1 or more")
    peers = {}
    for peer in filter(vars(args).get, PEER_FLAGS):
        if not (found := shutil.which(vars(args)[peer])):
            parser.error(f"--{peer}: {vars(args)[peer]} is not a program")
        peers[peer] = os.path.abspath(found)
    # A cache of its own, since the user's models are not to be cleared.
    with tempfile.TemporaryDirectory() as cache:
        os.environ["DEDUX_CACHE"] = cache
        try:
            for system in SYSTEMS:
                print(compare(data / system, peers, args.sentences, args.repeats), flush=True)
        except MeasureError as error:
            sys.exit(f"{parser.prog}: error: {error}")


if __name__ == "__main__":
    main()
