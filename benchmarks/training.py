"""Estimates language models beside lmplz, or trains and scores whole systems.

`lm` reports CPU seconds for a 4-gram model, and repeats dedux's on ten times the text. `systems`
runs `dedux train` on two threads, and scores the dev and test sets with BLEU, untokenised.
"""

import time
from pathlib import Path

import dedux
from benchmarks.command import measuring, new_parser, positive, program
from benchmarks.measure import DEDUX, format_table, ratio, run
from dedux.training.output import write_lines
from dedux.training.text import read_sentences
from dedux.training.train import SYSTEMS

CORPORA = {"multi30k-de-en": "de", "bible-es-en": "es"}


def language_models(corpus: Path, scratch: Path, lmplz: str | None, repeats: int) -> str:
    lines = read_sentences(corpus / "train.en.gz")
    write_lines(scratch / "text", lines)
    write_lines(scratch / "longer", lines * 10)
    commands = {
        "dedux": [*DEDUX, "lm", "text", "--order", "4", "--out", "lm"],
        "dedux, 10 times": [*DEDUX, "lm", "longer", "--order", "4", "--out", "lm"],
    }
    if lmplz:
        # By default it takes 80% of the memory, which is slower.
        commands["lmplz"] = [lmplz, "-o", "4", "-S", "100M", "--text", "text", "--arpa", "lm"]
    rows, seconds = [["", "time (s)", "peak memory (MB)", "test perplexity"]], {}
    for name, command in commands.items():
        best = min((run(command, b"", scratch) for _ in range(repeats)), key=lambda x: x.seconds)
        found = dedux.perplexity(scratch / "lm", corpus / "test.en.gz").perplexity
        rows.append([name, f"{best.seconds:.2f}", f"{best.peak_mb:.0f}", f"{found:.4f}"])
        seconds[name] = best.seconds
    if lmplz:
        rows.append(["dedux / lmplz", ratio(seconds["dedux"], seconds["lmplz"]), "", ""])
    return format_table(rows)


def systems(corpus: Path, scratch: Path, language: str, times: int) -> str:
    command = [*DEDUX, "train", "--out", "model", "--threads", "2"]
    for side, suffix in (("source", language), ("target", "en")):
        write_lines(scratch / side, read_sentences(corpus / f"train.{suffix}.gz") * times)
        command += [f"--{side}", side, f"--dev-{side}", str(corpus / f"dev.{suffix}.gz")]
    start = time.monotonic()
    trained = run(command, b"", scratch)
    summary = (
        f"dedux train: {time.monotonic() - start:.0f} s by the clock, {trained.seconds:.0f} s of "
        f"CPU, {trained.peak_mb:.0f} MB"
    )
    rows = [["", "dev BLEU", "test BLEU", "CPU for the test set (s)"]]
    for system in SYSTEMS:
        scores = []
        for part in ("dev", "test"):
            source = str(corpus / f"{part}.{language}.gz")
            done = run([*DEDUX, "run", system, "--model", "model", "--input", source], b"", scratch)
            outputs = done.output.split("\n")[:-1]
            scores += dedux.evaluate(outputs, corpus / f"{part}.en.gz", "bleu", "none")
        rows.append([system, *(f"{x.score:.2f}" for x in scores), f"{done.seconds:.1f}"])
    return f"{summary}\n{format_table(rows)}"


def main() -> None:
    parser = new_parser("training", __doc__)
    parser.add_argument("what", choices=("lm", "systems"))
    parser.add_argument("--corpus", choices=CORPORA, action="append", help="[default: both]")
    parser.add_argument("--lmplz", metavar="PATH", type=program, help="KenLM's program")
    parser.add_argument("--repeats", type=positive, default=5, help="of `lm`; the least counts")
    parser.add_argument("--times", type=positive, default=1, help="repeat the bitext of `systems`")
    args = parser.parse_args()
    for name in args.corpus or CORPORA:
        corpus = args.shared / "data" / name / "corpus"
        with measuring() as scratch:
            if args.what == "lm":
                table = language_models(corpus, scratch, args.lmplz, args.repeats)
            else:
                table = systems(corpus, scratch, CORPORA[name], args.times)
        print(f"{name}\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
