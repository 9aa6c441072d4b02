"""Aligns the Hansards beside eflomal, and then ten copies of them.

The trial, test and training sets are lower-cased and aligned together. English is the source.
Times are CPU seconds on one thread, for both directions, reading and writing included.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.command import measuring, new_parser, positive, program
from benchmarks.measure import DEDUX, Run, format_table, ratio, run
from dedux.training.align.decoding import symmetrise
from dedux.training.error_rate import alignment_error_rate
from dedux.training.output import write_lines
from dedux.training.text import read_sentences

GOLD = {"trial": "trial.wa", "test": "test.wa.gz"}
VARIANTS = (
    "--method grow-diag-final-and",
    "--method itg",
    "--stem-length 0",
    "--no-agreement",
    "--models ibm1:3,ibm2:3",
    "--models ibm1:6",
)


class Table:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sizes = {part: len(read_sentences(folder / f"{part}.e")) for part in GOLD}
        self.rows = [["", "trial AER", "test AER", "time (s)", "peak memory (MB)"]]

    def add(self, name: str, lines: list[str], measured: Run) -> None:
        row, start = [name], 0
        for part, gold in GOLD.items():
            own = lines[start : (start := start + self.sizes[part])]
            row.append(f"{alignment_error_rate(own, self.folder / gold).error_rate:.2f}")
        self.rows.append([*row, f"{measured.seconds:.1f}", f"{measured.peak_mb:.0f}"])


def joined(forward: Iterable[str], reverse: Iterable[str], method: str) -> list[str]:
    lines = []
    for both in zip(forward, reverse, strict=True):
        links = [[tuple(map(int, link.split("-"))) for link in line.split()] for line in both]
        size = max((max(link) for own in links for link in own), default=0) + 1
        cells = np.zeros((2, 1, size, size), bool)
        for direction, own in enumerate(links):
            for i, j in own:
                cells[direction, 0, i, j] = True
        chosen = np.argwhere(symmetrise(cells[0], cells[1], method)[0])
        lines.append(" ".join(f"{i}-{j}" for i, j in chosen))
    return lines


def compare(folder: Path, scratch: Path, eflomal: str | None, times: int, variants: bool) -> str:
    for side in "ef":
        names = (*(f"{part}.{side}" for part in GOLD), f"train.{side}.gz")
        lines = [line.lower() for name in names for line in read_sentences(folder / name)]
        for copies, name in ((1, side), (times, f"long.{side}")):
            write_lines(scratch / name, lines * copies)
        write_lines(scratch / f"short.{side}", lines[:10])
    table = Table(folder)

    def align(prefix: str, flags: str = "") -> Run:
        files = ["--source", f"{prefix}e", "--target", f"{prefix}f"]
        return run([*DEDUX, "align", *files, "--threads", "1", *flags.split()], b"", scratch)

    def measure(name: str, prefix: str = "", flags: str = "") -> float:
        align("short.", flags)  # fills the build cache
        done = align(prefix, flags)
        table.add(name, done.output.split("\n"), done)
        return done.seconds

    seconds = measure("dedux")
    if eflomal:
        command = [
            "env",
            "OMP_NUM_THREADS=1",
            eflomal,
            "-s",
            "e",
            "-t",
            "f",
            "-f",
            "fw",
            "-r",
            "rv",
        ]
        done = run(command, b"", scratch)
        both = [
            read_sentences(scratch / name)[: sum(table.sizes.values())] for name in ("fw", "rv")
        ]
        for method in ("forward", "intersect", "grow-diag-final-and"):
            table.add(f"eflomal, {method}", joined(both[0], both[1], method), done)
        table.rows.append(["dedux / eflomal", "", "", ratio(seconds, done.seconds), ""])
    if times > 1:
        measure(f"dedux, {times} copies", "long.")
    for flags in VARIANTS if variants else ():
        measure(f"dedux {flags}", flags=flags)
    return format_table(table.rows)


def main() -> None:
    parser = new_parser("align", __doc__)
    parser.add_argument("--eflomal", metavar="PATH", type=program, help="the program eflomal-align")
    parser.add_argument("--times", type=positive, default=10, help="copies in the longer corpus")
    parser.add_argument("--variants", action="store_true", help="try other options too")
    args = parser.parse_args()
    with measuring() as scratch:
        folder = args.shared / "data" / "hansards-alignment"
        print(compare(folder, scratch, args.eflomal, args.times, args.variants))


if __name__ == "__main__":
    main()
