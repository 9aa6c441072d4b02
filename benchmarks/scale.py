"""A very large Hiero system beside Moses2, and two threads beside one.

The large system is the Bible's, padded. Its table gains the rules of training sentences, and its
language model is estimated from copies of the corpus in which some words are replaced at random.
"""

import os
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import mean

from xopen import xopen

import dedux
from benchmarks.command import measuring, new_parser, positive, program
from benchmarks.measure import DEDUX, format_table, ratio, run
from dedux.training.extraction import build_index, write_grammar
from dedux.training.text import read_sentences

CONFIG = "moses.hiero.ini"
NOISE = 0.4
SENTENCES_FOR_A_MILLION_RULES = 1100
COPIES_FOR_A_MILLION_NGRAMS = 0.5
INPUT_REPEATS = 10


def pad_rules(system: Path, out: Path, wanted: int) -> int:
    """The new rules have source sides of their own, so the old ones are all that the input uses."""
    corpus = [system / "corpus" / f"train.{suffix}.gz" for suffix in ("es", "en", "gdfa")]
    sentences = read_sentences(corpus[0])
    Random(0).shuffle(sentences)
    extracted = out.with_suffix(".extracted")
    inputs = sentences[: wanted * SENTENCES_FOR_A_MILLION_RULES // 10**6 + 1]
    write_grammar(build_index(*corpus), extracted, format="moses", inputs=inputs)
    with xopen(system / "rule-table.gz", "rb") as file:
        rules = list(file)
    taken, count = {rule.split(b" ||| ")[0] for rule in rules}, len(rules)
    width = len(rules[0].split(b" ||| ")[2].split())
    with out.open("wb") as table, extracted.open("rb") as more:
        table.writelines(rules)
        for source, target, scores, *rest in (line.split(b" ||| ") for line in more):
            if count < wanted and source not in taken:
                scores += b" 1" * (width - len(scores.split()))
                table.write(b" ||| ".join([source, target, scores, *rest]))
                count += 1
    extracted.unlink()
    return count


def pad_ngrams(system: Path, out: Path, wanted: int) -> int:
    random, text = Random(0), read_sentences(system / "corpus" / "train.en.gz")
    words = " ".join(text).split()
    noisy = [
        " ".join(random.choice(words) if random.random() < NOISE else x for x in line.split())
        for line in text * round(wanted * COPIES_FOR_A_MILLION_NGRAMS / 10**6)
    ]
    return sum(dedux.estimate_lm(text + noisy, out, order=5).ngrams)


def make_large(system: Path, folder: Path, rules: int, ngrams: int) -> None:
    rules = pad_rules(system, folder / "rule-table", rules)
    ngrams = pad_ngrams(system, folder / "lm.arpa", ngrams)
    shutil.copyfile(system / "glue", folder / "glue")
    (folder / CONFIG).write_text((system / CONFIG).read_text().replace(".gz", ""))
    print(f"{rules:,} rules, {ngrams:,} n-grams", flush=True)


def compare_large(folder: Path, text: bytes, moses2: str | None) -> str:
    ours = [*DEDUX, "run", "hiero", "--config", CONFIG, "--threads", "1", "--k-best", "1"]
    decoders = {"dedux, from the cache": (ours, r"\|\|\| (\S+)$")}
    if moses2:
        theirs = [moses2, "-f", CONFIG, "-threads", "1", "-output-hypo-score", "1"]
        decoders["Moses2, from text"] = (theirs, r"^(\S+)")
    run([*DEDUX, "demo"], b"", folder)  # builds the C
    first = run(ours, b"", folder)
    rows = [
        ["", "loading (s)", "decoding (s)", "peak memory (MB)", "mean score"],
        ["dedux, from text", f"{first.seconds:.2f}", "", f"{first.peak_mb:.0f}", ""],
    ]
    for name, (command, pattern) in decoders.items():
        # Enough input that the noise in a long loading does not hide the decoding.
        empty, full = run(command, b"", folder), run(command, text * INPUT_REPEATS, folder)
        decoding = (full.seconds - empty.seconds) / INPUT_REPEATS
        score = mean(map(float, re.findall(pattern, full.output, re.MULTILINE)))
        cells = [f"{empty.seconds:.2f}", f"{decoding:.2f}", f"{full.peak_mb:.0f}", f"{score:.4f}"]
        rows.append([name, *cells])
    return format_table(rows)


def compare_threads(system: Path, text: bytes, repeats: int) -> str:
    """Two processes, each with half of the input, show what the machine allows."""

    def elapsed(command: list[str], threads: int, *inputs: bytes) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda x: run([*command, "--threads", str(threads)], x, system), inputs))
        return time.perf_counter() - start

    rows = [["", "one thread (s)", "two threads", "two processes"]]
    for spec, config, copies in (("hiero", CONFIG, 4), ("phrase", "moses.ini", 16)):
        command, half = [*DEDUX, "run", spec, "--config", config], text * copies
        setups = ((1, b""), (1, half * 2), (2, half * 2), (1, half, half))
        rounds = [[elapsed(command, *setup) for setup in setups] for _ in range(repeats + 1)]
        loading, *times = map(min, zip(*rounds[1:], strict=True))
        one, *others = (seconds - loading for seconds in times)
        rows.append([spec, f"{one:.2f}", *(ratio(one, seconds) for seconds in others)])
    return format_table(rows)


def main() -> None:
    parser = new_parser("scale", __doc__)
    add = parser.add_argument
    add("part", choices=("large", "threads"))
    add("--moses2", metavar="PATH", type=program, help="Moses2's decoder")
    add("--rules", metavar="N", type=positive, default=10_000_000)
    add("--ngrams", metavar="N", type=positive, default=20_000_000, help="about as many")
    add("--repeats", metavar="N", type=positive, default=3, help="for threads")
    add("--keep", metavar="DIR", type=Path, help="make the large system here, unless it is there")
    args = parser.parse_args()
    system = args.shared / "data" / "bible-es-en"
    with measuring() as scratch:
        text = (system / "input.txt").read_bytes()
        os.environ["DEDUX_CACHE"] = str(scratch / "cache")
        if args.part == "threads":
            print(compare_threads(system, text, args.repeats))
            return
        folder = args.keep or scratch
        folder.mkdir(exist_ok=True)
        if not (folder / CONFIG).exists():
            make_large(system, folder, args.rules, args.ngrams)
        print(compare_large(folder, text, args.moses2))


if __name__ == "__main__":
    main()
