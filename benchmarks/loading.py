"""Loads two translation systems from text and from the cache, beside cdec and Moses2.

Each run translates the first sentence and exits, so its time is at most a little more than that to
the first translation. Peak memory is that of a run on all the sentences, on one thread.
"""

import os
import time
from pathlib import Path

from benchmarks.command import measuring, new_parser, positive, program
from benchmarks.measure import DEDUX, format_table, run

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
    parser = new_parser("loading", __doc__)
    add = parser.add_argument
    add("--cdec", metavar="PATH", type=program, help="cdec's decoder")
    add("--moses2", metavar="PATH", type=program, help="Moses2's decoder")
    add("--sentences", metavar="N", type=positive, help="measure memory on only the first N")
    add("--repeats", metavar="N", type=positive, default=3, help="take the least time of N runs")
    args = parser.parse_args()
    peers = {peer: path for peer in PEER_FLAGS if (path := vars(args)[peer])}
    with measuring() as cache:
        os.environ["DEDUX_CACHE"] = str(cache)  # the user's models are not to be cleared
        for system in SYSTEMS:
            folder = args.shared / "data" / system
            print(compare(folder, peers, args.sentences, args.repeats), flush=True)


if __name__ == "__main__":
    main()
