"""Decodes two Hiero systems with dedux and with cdec, one thread each, at pop limit 200.

Times are CPU seconds. Loading is a run on empty input with the C build already cached, and
decoding is the rest of a full run.
"""

import argparse
import shutil
import sys
from pathlib import Path
from statistics import mean

from benchmarks.measure import DEDUX, MeasureError, Timing, format_table, ratio, time_apart

SYSTEMS = ("multi30k-de-en", "bible-es-en")
POP_LIMIT = "200"


def commands(cdec: str | None) -> dict[str, list[str]]:
    """Each asks for a 1-best list, which holds the score."""
    ours = ["run", "hiero", "--config", "cdec.ini", "--threads", "1", "--pop-limit", POP_LIMIT]
    theirs = ["-c", "cdec.ini", "--quiet", "--cubepruning_pop_limit", POP_LIMIT]
    peers = {"cdec": [cdec, *theirs, "--k_best", "1"]} if cdec else {}
    return {"dedux": [*DEDUX, *ours, "--k-best", "1"], **peers}


def mean_score(decoder: str, timing: Timing, sentences: int) -> float:
    lines = [line for line in timing.output.split("\n") if " ||| " in line]
    if len(lines) != sentences:
        raise MeasureError(f"{decoder} translated {len(lines)} of {sentences} sentences")
    return mean(float(line.rpartition(" ||| ")[2]) for line in lines)


def compare(folder: Path, cdec: str | None, limit: int | None, repeats: int) -> str:
    lines = (folder / "input.txt").read_bytes().splitlines(keepends=True)[:limit]
    timings = {
        decoder: time_apart(command, b"".join(lines), folder, repeats)
        for decoder, command in commands(cdec).items()
    }
    scores = {decoder: mean_score(decoder, t, len(lines)) for decoder, t in timings.items()}
    rows = [["", "decoding (s)", "loading (s)", "peak memory (MB)", "mean score"]]
    rows += [
        [name, f"{t.working:.2f}", f"{t.loading:.2f}", f"{t.peak_mb:.0f}", f"{scores[name]:.4f}"]
        for name, t in timings.items()
    ]
    if cdec:
        ours, theirs = timings["dedux"], timings["cdec"]
        rows.append(
            [
                "cdec / dedux",
                ratio(theirs.working, ours.working),
                ratio(theirs.loading, ours.loading),
                ratio(theirs.peak_mb, ours.peak_mb),
                f"dedux {scores['dedux'] - scores['cdec']:+.4f}",
            ]
        )
    return f"{folder.name}: {len(lines)} sentences\n{format_table(rows)}\n"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected 1 or more, not {text}")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", metavar="DIR", type=Path, required=True, help="holds SYSTEM/ or data/SYSTEM/")
    add("--cdec", metavar="PATH", help="cdec's decoder; without it, dedux runs alone")
    add("--sentences", metavar="N", type=positive, help="decode only the first N of each system")
    add("--repeats", metavar="N", type=positive, default=1, help="take the least time of N runs")
    args = parser.parse_args()

    data = args.data / "data" if (args.data / "data").is_dir() else args.data
    for path in (data / system / name for system in SYSTEMS for name in ("cdec.ini", "input.txt")):
        if not path.is_file():
            parser.error(f"--data: there is no {path}")
    found = args.cdec and shutil.which(args.cdec)
    if args.cdec and not found:
        parser.error(f"--cdec: {args.cdec} is not a program")
    # The decoders run in each system's folder, where cdec looks for the files of its cdec.ini.
    cdec = str(Path(found).absolute()) if found else None
    try:
        for system in SYSTEMS:
            print(compare(data / system, cdec, args.sentences, args.repeats), flush=True)
    except MeasureError as error:
        sys.exit(f"{parser.prog}: error: {error}")


if __name__ == "__main__":
    main()
