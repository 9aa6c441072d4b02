"""Decodes two real systems with dedux and its peers, on one thread each, and compares them."""

import argparse
import subprocess
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path

from benchmarks.command import measuring, new_parser, positive, program
from benchmarks.decoders import copies
from benchmarks.decoders.plot import Curves, draw
from benchmarks.decoders.runs import OUR_CONFIGS, SYSTEMS, Point, System
from benchmarks.measure import format_table, ratio

Decoder = Callable[[int], Point]  # by pop limit

# The setting for the table, and then the others for the plot.
POP_LIMITS = {
    ("hiero", "dedux"): (200, 25, 50, 100, 500),
    ("hiero", "Moses2"): (200, 10, 30, 80),
    ("hiero", "cdec"): (200, 30),
    ("hiero", "hand-written C"): (32, 6, 12, 20, 100),
    ("phrase", "dedux"): (400, 30, 60, 150, 1000, 3000),
    ("phrase", "Moses2"): (400, 10, 30, 100, 2000),
    ("phrase", "hand-written C"): (70, 8, 15, 30, 200),
}
LENGTHS, WORDS_AT_EACH_LENGTH = (50, 100, 200, 400), 4000


def decoders(
    system: System, model: str, args: argparse.Namespace, scratch: Path
) -> dict[str, Decoder]:
    found: dict[str, Decoder] = {"dedux": partial(system.shipped, model)}
    if args.moses2:
        found["Moses2"] = partial(system.moses2, args.moses2, model)
    if args.cdec and model == "hiero":
        found["cdec"] = partial(system.cdec, args.cdec)
    if (source := args.shared / "limits" / f"{model}.c").is_file():
        program = scratch / model
        subprocess.run(["cc", "-O3", "-march=native", source, "-lm", "-o", program], check=True)
        found["hand-written C"] = partial(system.by_hand, program)
    return found


def table(points: dict[str, Point]) -> str:
    first = next(iter(points.values()))
    rows = [["", "decoding (s)", "times the first", "mean score", "peak memory (MB)"]]
    rows += [
        [
            name,
            f"{p.seconds:.3f}",
            ratio(p.seconds, first.seconds),
            f"{p.score:.4f}",
            f"{p.peak_mb:.0f}",
        ]
        for name, p in points.items()
    ]
    return format_table(rows) + "\n"


def edited_copies(system: System, scratch: Path) -> dict[str, Point]:
    (scratch / "renamed.dx").write_text(copies.renamed())
    (scratch / "constrained.dx").write_text(copies.constrained())
    return {
        "dedux, renamed": system.dedux(str(scratch / "renamed.dx"), copies.RENAMED_FLAGS, []),
        "dedux, constrained": system.dedux(
            str(scratch / "constrained.dx"), ["--config", "cdec.ini"], []
        ),
    }


def growth(system: System, model: str) -> dict[str, Point]:
    """The same words, cut into sentences of each length."""
    words = list(islice(cycle(system.text.split()), WORDS_AT_EACH_LENGTH))
    return {
        f"{length} words": system.shipped(
            model,
            text=b"".join(
                b" ".join(words[i : i + length]) + b"\n" for i in range(0, len(words), length)
            ),
        )
        for length in LENGTHS
    }


def compare(args: argparse.Namespace, scratch: Path) -> None:
    curves: Curves = {}
    for name, model in product(args.systems, args.models):
        system = System(args.shared / "data" / name)
        running = decoders(system, model, args, scratch)
        # The decoders take turns, so that a slow spell of the machine falls on them all.
        for _ in range(args.repeats):
            system.start_round()
            points, curve = {}, curves.setdefault((model, name), {})
            for who, decoder in running.items():
                usual, *others = POP_LIMITS[model, who]
                found = {limit: decoder(limit) for limit in (usual, *others * bool(args.plot))}
                points[f"{who}, {usual}"] = found[usual]
                curve[who] = [found[limit] for limit in sorted(found)]
            if args.copies and model == "hiero":
                points |= edited_copies(system, scratch)
        print(f"{model}, {name}\n{table(points)}", flush=True)
        if args.lengths:
            print(table(growth(system, model)), flush=True)
        for who, line in curve.items() if args.plot else ():
            print(who, *(f"{p.seconds:.3f} s {p.score:.4f}," for p in line), flush=True)
    if args.plot:
        draw(curves, args.plot)


def main() -> None:
    parser = new_parser("decoders", __doc__)
    add = parser.add_argument
    add("--moses2", metavar="PATH", type=program, help="Moses2's decoder")
    add("--cdec", metavar="PATH", type=program, help="cdec's decoder")
    add("--systems", metavar="NAME", nargs="+", default=SYSTEMS, help="folders of data/")
    add("--models", nargs="+", choices=OUR_CONFIGS, default=OUR_CONFIGS)
    add("--repeats", metavar="N", type=positive, default=3, help="rounds; the fastest counts")
    add("--copies", action="store_true", help="also time edited copies of the hiero spec")
    add("--lengths", action="store_true", help="also time long sentences")
    add("--plot", metavar="FILE", type=Path, help="draw score against time; needs matplotlib")
    args = parser.parse_args()
    with measuring() as scratch:
        compare(args, scratch)


if __name__ == "__main__":
    main()
