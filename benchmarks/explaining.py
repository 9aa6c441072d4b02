"""Times `check`, `explain` and `--html` beside a plain run of the same long sentence.

Times are CPU seconds, with loading, and with the C build already cached.
"""

from pathlib import Path

from benchmarks.command import measuring, new_parser, positive
from benchmarks.measure import DEDUX, format_table, run

SYSTEMS = {
    "hiero": ("bible-es-en", "input.txt", ["--config", "cdec.ini"]),
    "phrase": ("bible-es-en", "input.txt", ["--config", "moses.ini"]),
    "cky": ("treebank-pcfg", "sentences.txt", ["--facts", "."]),
}


def measure(spec: str, data: Path, words: int, page: Path) -> list[str]:
    name, sentences, flags = SYSTEMS[spec]
    lines = (data / name / sentences).read_bytes().splitlines(keepends=True)
    sentence = min(lines, key=lambda line: abs(len(line.split()) - words))
    commands = [
        ["check", spec],
        ["run", spec, *flags],
        ["explain", spec, *flags],
        ["run", spec, *flags, "--html", str(page)],
    ]
    row = [spec, str(len(sentence.split()))]
    for command in commands:
        run([*DEDUX, *command], lines[0][:20] + b"\n", data / name)  # fills the caches
        row.append(f"{run([*DEDUX, *command], sentence, data / name).seconds:.1f}")
    return row


def main() -> None:
    parser = new_parser("explaining", __doc__)
    parser.add_argument("--words", type=positive, default=40)
    args = parser.parse_args()
    with measuring() as scratch:
        page = scratch / "page.html"
        rows = [measure(spec, args.shared / "data", args.words, page) for spec in SYSTEMS]
    print(format_table([["spec", "words", "check", "run", "explain", "--html"], *rows]))


if __name__ == "__main__":
    main()
