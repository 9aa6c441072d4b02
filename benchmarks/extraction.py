"""Extracts a Hiero grammar for each test sentence with dedux and with cdec, and compares them.

Then it repeats each corpus ten times, to show growth. Times are CPU seconds on one thread.
Indexing is a run on empty input, and extraction is the rest of a full run, writing included.
"""

import math
from pathlib import Path

from benchmarks.command import measuring, new_parser, positive, program
from benchmarks.measure import DEDUX, format_table, ratio, run, time_apart
from dedux.formats.files import read_chunks, read_lines

CORPORA = {"multi30k-de-en": "de", "bible-es-en": "es"}
SAMPLES = 300
EXTRACT = (*DEDUX, "extract")
BITEXT = ("--source", "f", "--target", "e", "--links", "a")

Grammar = dict[tuple[str, str], tuple[list[float], str]]


def unpack(corpus: Path, language: str, folder: Path, times: int) -> None:
    for name, suffix in (("f", language), ("e", "en"), ("a", "gdfa")):
        (folder / name).write_bytes(b"".join(read_chunks(corpus / f"train.{suffix}.gz")) * times)


def unsampled_rules(path: Path) -> Grammar:
    rules = {}
    for line in read_lines(path):
        _, source, target, features, links = line.split(" |||")
        values = {name: float(x) for name, x in (pair.split("=") for pair in features.split())}
        if values["SampleCountF"] < math.log10(SAMPLES + 0.5):
            rules[source, target] = [values[name] for name in sorted(values)], links
    return rules


def count_differences(folder: Path, sentences: int) -> tuple[int, int]:
    """The rules that either extractor gives without sampling, and those that are not the same."""
    total = different = 0
    for number in range(sentences):
        ours, theirs = (
            unsampled_rules(folder / x / f"grammar.{number}") for x in ("dedux", "cdec")
        )
        total += len(ours.keys() | theirs.keys())
        different += len(ours.keys() ^ theirs.keys()) + sum(
            math.dist(ours[rule][0], theirs[rule][0]) > 1e-9 or ours[rule][1] != theirs[rule][1]
            for rule in ours.keys() & theirs.keys()
        )
    return total, different


def against_cdec(folder: Path, lines: list[bytes], cdec: str, repeats: int) -> str:
    commands = {
        "dedux": [*EXTRACT, "hiero", *BITEXT, "--each", "dedux", "--threads", "1"],
        "cdec": [cdec, "-f", "f", "-e", "e", "-a", "a", "-g", "cdec", "-t", "1"],
    }
    rows, figures = [["", "ms a sentence", "indexing (s)", "peak memory (MB)"]], []
    for name, command in commands.items():
        timing = time_apart(command, b"".join(lines), folder, repeats)
        figures.append((1000 * timing.working / len(lines), timing.loading, timing.peak_mb))
        rows.append([name, *(f"{x:.1f}" for x in figures[-1])])
    rows.append(["cdec / dedux", *map(ratio, figures[1], figures[0], strict=True)])
    total, different = count_differences(folder, len(lines))
    return f"{format_table(rows)}\nof {total} unsampled rules, {different} differ"


def growth(corpus: Path, language: str, folder: Path, lines: list[bytes], repeats: int) -> str:
    heads = ["indexing (s)", "its peak (MB)", "index (MB)", "ms a sentence", "phrase table (s)"]
    rows, figures = [["", *heads]], []
    for times in (1, 10):
        unpack(corpus, language, folder, times)
        indexing = run([*EXTRACT, "index", *BITEXT, "--out", "index"], b"", folder)
        options = ["--index", "index", "--threads", "1"]
        each = [*EXTRACT, "hiero", *options, "--each", "dedux"]
        extracting = time_apart(each, b"".join(lines), folder, repeats).working
        table = run([*EXTRACT, "phrases", *options, "--out", "table"], b"", folder)
        size = (folder / "index").stat().st_size / 2**20
        figures.append(
            (
                indexing.seconds,
                indexing.peak_mb,
                size,
                1000 * extracting / len(lines),
                table.seconds,
            )
        )
        rows.append([f"{times} times", *(f"{x:.1f}" for x in figures[-1])])
    return format_table([*rows, ["growth", *map(ratio, figures[1], figures[0], strict=True)]])


def main() -> None:
    parser = new_parser("extraction", __doc__)
    add = parser.add_argument
    add("--cdec", metavar="PATH", type=program, help="cdec's run_extractor")
    add("--sentences", metavar="N", type=positive, default=200, help="of each test set")
    add("--repeats", metavar="N", type=positive, default=1, help="take the least time of N runs")
    add("--no-growth", action="store_true", help="skip the tenfold corpora")
    args = parser.parse_args()
    for name, language in CORPORA.items():
        corpus = args.shared / "data" / name / "corpus"
        with measuring() as scratch:
            text = b"".join(read_chunks(corpus / f"test.{language}.gz"))
            lines = text.splitlines(keepends=True)[: args.sentences]
            print(f"{name}: {len(lines)} sentences", flush=True)
            if args.cdec:
                unpack(corpus, language, scratch, 1)
                print(against_cdec(scratch, lines, args.cdec, args.repeats), flush=True)
            if not args.no_growth:
                print(growth(corpus, language, scratch, lines, args.repeats), flush=True)


if __name__ == "__main__":
    main()
