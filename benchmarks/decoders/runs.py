"""One decoder on one system at one setting: its time, memory and mean score."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from benchmarks.measure import DEDUX, MeasureError, Run, run

SYSTEMS = ("multi30k-de-en", "bible-es-en")
OUR_CONFIGS = {"hiero": "cdec.ini", "phrase": "moses.ini"}
MOSES_CONFIGS = {"hiero": "moses.hiero.ini", "phrase": "moses.ini"}


@dataclass(frozen=True)
class Point:
    seconds: float  # of CPU, loading apart
    score: float
    peak_mb: float


class System:
    """A time is that of the fastest run so far, less that of the fastest on no input."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.text = (folder / "input.txt").read_bytes()
        self._runs: dict[tuple[bytes, *tuple[str, ...]], list[Run]] = {}
        self._loadings: set[tuple[str, ...]] = set()

    def start_round(self) -> None:
        self._loadings.clear()

    def _fastest(self, command: Sequence[str], text: bytes, more: int) -> Run:
        runs = self._runs.setdefault((text, *command), [])
        runs += [run(command, text, self.folder) for _ in range(more if runs else max(more, 1))]
        return min(runs, key=lambda done: done.seconds)

    def _point(
        self, command: list[str], setting: list[str], pattern: str, text: bytes, more: int
    ) -> Point:
        loading = self._fastest(command, b"", (more + 1) * (tuple(command) not in self._loadings))
        self._loadings.add(tuple(command))
        done = self._fastest(command + setting, text, more)
        scores = [float(score) for score in re.findall(pattern, done.output, re.MULTILINE)]
        if len(scores) != text.count(b"\n"):
            raise MeasureError(f"{command[0]} translated only {len(scores)} sentences")
        return Point(done.seconds - loading.seconds, mean(scores), done.peak_mb)

    def dedux(self, spec: str, flags: list[str], setting: list[str], text: bytes = b"") -> Point:
        command = [*DEDUX, "run", spec, *flags, "--threads", "1", "--k-best", "1"]
        # Its runs are short, so they are repeated more.
        return self._point(command, setting, r"\|\|\| (\S+)$", text or self.text, 2)

    def shipped(self, model: str, pop_limit: int | None = None, text: bytes = b"") -> Point:
        setting = ["--pop-limit", str(pop_limit)] if pop_limit else []
        return self.dedux(model, ["--config", OUR_CONFIGS[model]], setting, text)

    def moses2(self, program: str, model: str, pop_limit: int) -> Point:
        command = [program, "-f", MOSES_CONFIGS[model], "-threads", "1", "-output-hypo-score", "1"]
        command += ["-search-algorithm", "1"] * (model == "phrase")
        setting = ["-cube-pruning-pop-limit", str(pop_limit)]
        found = self._point(command, setting, r"^(\S+)", self.text, 1)
        return Point(found.seconds, found.score - self._moses_offset(model), found.peak_mb)

    def _moses_offset(self, model: str) -> float:
        """What every derivation scores more under Moses's conventions: a word or two shows it."""
        words = b" ".join(self.text.split()[:2]) + b"\n"
        moses, ours = (
            json.loads(
                run(
                    [*DEDUX, "run", model, "--config", x[model], "--json"], words, self.folder
                ).output
            )["value"]
            for x in (MOSES_CONFIGS, OUR_CONFIGS)
        )
        return float(moses - ours)

    def cdec(self, program: str, pop_limit: int) -> Point:
        command = [program, "-c", "cdec.ini", "--quiet", "--k_best", "1"]
        setting = ["--cubepruning_pop_limit", str(pop_limit)]
        # It is so slow that one run will do.
        return self._point(command, setting, r"\|\|\| (\S+)$", self.text, 0)

    def by_hand(self, program: Path, pop_limit: int) -> Point:
        """It times itself."""
        self._fastest(command := [str(program), ".", str(pop_limit)], b"", 1)
        runs = self._runs[b"", *command]
        reports = [list(map(float, re.findall(r"-?\d+\.\d+", done.errors))) for done in runs]
        seconds, score = min(reports)
        return Point(seconds, score, runs[0].peak_mb)
