"""Times `check`, `explain` and `--html` beside a plain run of the same long sentence.

Times are CPU seconds, with loading, and with the C build already cached.
"""

import argparse
import tempfile
from pathlib import Path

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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with bible-es-en and treebank-pcfg")
    parser.add_argument("--words", type=int, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.html"
        rows = [measure(spec, arguments.data, arguments.words, page) for spec in SYSTEMS]
    print(format_table([["spec", "words", "check", "run", "explain", "--html"], *rows]))


if __name__ == "__main__":
    main()
