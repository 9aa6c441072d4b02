"""Times dedux beside C and the peers that are installed, and prints the tables in Markdown."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measure import MeasureError
from benchmarks.programs import growth, latency
from benchmarks.programs.comparison import compare
from benchmarks.programs.markdown import header, row
from benchmarks.programs.workload import Workload
from benchmarks.programs.workloads import BY_NAME, MAIN, UNTUNED
from dedux import DeduxError

TABLES = ("main", "further", "growth", "latency")
Rows = list[tuple[Workload, Callable[[], list[str]]]]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.programs", description=__doc__)
    add = parser.add_argument
    add("--shared", metavar="DIR", type=Path, help="holds data/ and the hand-tuned C in limits/")
    names = [*TABLES, *BY_NAME]
    add(
        "--only",
        metavar="NAME",
        nargs="+",
        choices=names,
        help=f"tables or rows: {', '.join(names)}",
    )
    args = parser.parse_args()
    if args.shared and not all((args.shared / name).is_dir() for name in ("data", "limits")):
        parser.error(f"--shared: {args.shared} must hold the folders data and limits")
    return args


def _table(title: str, columns: Sequence[str], rows: Rows, has_shared: bool) -> bool:
    """A row that fails does not stop the others. Returns whether none did."""
    passed = True
    if rows:
        header(title, *columns)
    for workload, measure in rows:
        try:
            skipped = workload.needs_shared and not has_shared
            cells = [workload.title, "needs --shared"] if skipped else measure()
        except (MeasureError, DeduxError, OSError) as error:
            print(f"error: {workload.name}: {error}", file=sys.stderr)
            cells, passed = [workload.title, "failed"], False
        row(*cells, *[""] * (len(columns) - len(cells)))
    return passed


def main() -> None:
    args = _arguments()
    only, shared = set(args.only or TABLES), (args.shared or Path()).absolute()
    # With `growth`, the rows that are named are rows of that table.
    named = only & BY_NAME.keys()
    compared = set() if "growth" in only else named
    main_rows: Rows = [
        (w, partial(compare, w, shared, True)) for w in MAIN if "main" in only or w.name in compared
    ]
    further_rows: Rows = [
        (w, partial(compare, w, shared, False)) for w in UNTUNED if only & {"further", w.name}
    ]
    growth_rows: Rows = [
        (w, partial(growth.measure, w, w.growth, shared))
        for w in MAIN
        if w.growth and "growth" in only and (not named or w.name in named)
    ]
    first = ("Workload", "Size", "dedux")
    tables = [
        (
            "Main workloads",
            (*first, "Hand-tuned C", "dedux / C", "Peers", "Peer / dedux"),
            main_rows,
        ),
        ("Five more programs", (*first, "Plain C", "dedux / C"), further_rows),
        ("Growth", growth.COLUMNS, growth_rows),
    ]
    passed = [_table(*table, has_shared=bool(args.shared)) for table in tables]
    if "latency" in only:
        header("Latency", *latency.COLUMNS)
        for cells in latency.measure():
            row(*cells)
    sys.exit(0 if all(passed) else 1)
