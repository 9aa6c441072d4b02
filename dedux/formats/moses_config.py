"""moses.ini, as values for the options of `phrase` or `hiero`.

The weights are rescaled to the specs' features, so that a derivation's total is Moses's.
"""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

from dedux.formats.moses_ini import Feature, read_sections, take_features, take_lines
from dedux.formats.rule_files import Dialect, RuleFile
from dedux.formats.settings import Lines, Options, Text

UNKNOWN_WORD = -100.0
_INPUT_TYPES = {0: None, 1: "confusion", 2: "plf-probabilities"}
_IGNORED_SECTIONS = (
    # These steer Moses's own search or its use of the machine.
    "stack beam-threshold early-discarding-threshold translation-option-threshold stack-diversity "
    "max-trans-opt-per-coverage max-partial-trans-opt cube-pruning-diversity "
    "cube-pruning-lazy-scoring cube-pruning-deterministic-search rule-limit n-best-factor threads "
    "use-persistent-cache persistent-cache-size clean-lm-cache minphr-memory minlexr-memory "
    "cpu-affinity-offset cpu-affinity-increment parsing-algorithm "
    # These choose what it logs or prints beside the translation.
    "verbose report-segmentation report-segmentation-enriched output-hypo-score recover-input-path "
    "translation-details translation-all-details labeled-n-best-list print-id show-weights "
    "print-alignment-info print-alignment-info-in-n-best include-segmentation-in-n-best "
    "alignment-output-file output-search-graph output-word-graph output-unknowns description"
)
_IGNORED_KEYS = ("tuneable", "tuneable-components", "verbosity", "cache-size")


def read_moses_config(path: Path, lines: Lines, available: Collection[str]) -> dict[str, Any]:
    return _System(path, lines, available).translate()


class _System:
    def __init__(self, path: Path, lines: Lines, available: Collection[str]) -> None:
        self.path, self.start = path, Text(*lines[0])
        self.sections = read_sections(lines)
        self.options = Options(available)
        self.features, self.weights = take_features(self.sections, path)
        self.tables: list[tuple[RuleFile, int]] = []  # each with its table limit
        self.longest = self.integer("max-phrase-length", 20, least=1)

    def integer(self, name: str, default: int, least: int = 0) -> int:
        return self.sections.pop(name).integer(least) if name in self.sections else default

    def translate(self) -> dict[str, Any]:
        self.read_search()
        self.read_input_and_output()
        for feature in self.features:
            if feature.kind not in _FEATURES:
                feature.line.refuse(
                    f"the feature {feature.kind}", f"; these are: {', '.join(_FEATURES)}"
                )
            _FEATURES[feature.kind](self, feature)
            for key, value in feature.keys.items():
                if key not in (*_IGNORED_KEYS, "num-features"):
                    value.refuse(f"`{key}={value.text}`")
        self.choose_tables()
        for name, section in self.sections.items():
            if name not in _IGNORED_SECTIONS.split() and [x.text for x in section.lines] not in (
                ["0"],
                ["false"],
            ):
                section.header.refuse(section.header.text)
        return self.options.values | {"weights": self.weights}

    # ---- Sections

    def read_search(self) -> None:
        algorithm = self.sections.pop("search-algorithm", None)
        if algorithm and algorithm.integer() not in (0, 1):
            algorithm.header.refuse(f"search algorithm {algorithm.integer()}")
        limit = max(self.integer("distortion-limit", -1, least=-(10**9)), -1)
        if limit or "distortion_limit" in self.options.available:
            what = "a phrase-based system, which is for `phrase`,"
            self.options.require("distortion_limit", limit, self.start, what)
        if pop_limit := self.integer("cube-pruning-pop-limit", 0, least=1):
            self.options.offer(pop_limit=pop_limit)
        self.options.offer(pass_through=1, word_penalty=0.0)

    def read_input_and_output(self) -> None:
        if section := self.sections.pop("inputtype", None):
            if section.integer() not in _INPUT_TYPES:
                section.header.refuse(f"input type {section.integer()}")
            if input_format := _INPUT_TYPES[section.integer()]:
                self.options.offer(input_format=input_format)
        for name in ("input-factors", "output-factors"):
            for line in take_lines(self.sections, name):
                if line.text != "0":
                    line.refuse(f"factor {line.text} under [{name}]")
        if section := self.sections.pop("n-best-list", None):
            if len(words := section.words()) < 2:
                section.header.fail("expected a file and a size under [n-best-list]")
            self.options.offer(
                k_best=words[1].integer("the size of [n-best-list]") or None,
                unique_k_best=words[-1].text == "distinct",
            )

    def choose_tables(self) -> None:
        """Each decoding path is one table, and its entries are alternatives to the others'."""
        paths: dict[str, tuple[RuleFile, int]] = {}
        for line in take_lines(self.sections, "mapping") or [Text(self.start.place, "T 0")]:
            *path, step, table = ["", *(word.text for word in line.split())]
            number = Text(line.place, table).integer("a table's number")
            if step != "T" or (key := "".join(path) or "0") in paths:
                line.refuse(f"`{line.text}`, a second or generation step of a decoding path,")
            if number >= len(self.tables):
                line.fail(f"there is no phrase table {number} under [feature]")
            paths[key] = self.tables[number]
        files, limits = zip(*paths.values(), strict=True)
        self.options.require("grammar", list(files), self.start, "a phrase table")
        self.options.offer(table_limit=sum(limits) if all(limits) else 0)

    # ---- Features

    def weigh(self, name: str, weight: float) -> None:
        self.weights[name] = self.weights.get(name, 0.0) + weight

    def take_factor(self, feature: Feature, key: str) -> None:
        if (factor := feature.take(key, "0")).text != "0":
            factor.refuse(f"`{key}={factor.text}`")

    def table(self, feature: Feature) -> None:
        self.take_factor(feature, "input-factor")
        self.take_factor(feature, "output-factor")
        columns = feature.take("num-features").integer("num-features", 1)
        for column, weight in enumerate(feature.weights(columns)):
            self.weigh(f"{feature.name}_{column}", weight)
        path = feature.take("path").file(self.path)
        file = RuleFile(path, Dialect.MOSES_PHRASES, f"{feature.name}_", columns, self.longest)
        self.tables.append((file, feature.take("table-limit", "20").integer("table-limit")))

    def language_model(self, feature: Feature) -> None:
        if "lm" in self.options.values:
            feature.line.fail("only one language model is supported")
        self.take_factor(feature, "factor")
        for key in ("order", "lazyken", "load"):
            feature.take(key, "")
        self.options.require("lm", feature.take("path").file(self.path), feature.line, feature.kind)
        self.weigh("LanguageModel", feature.weights(1)[0] * math.log(10))

    def reordering(self, feature: Feature) -> None:
        self.take_factor(feature, "input-factor")
        self.take_factor(feature, "output-factor")
        kind = feature.take("type")
        if kind.text.removeprefix("wbe-").removesuffix("-allff") != "msd-bidirectional-fe":
            kind.refuse(f"`type={kind.text}`")
        path = feature.take("path").file(self.path)
        self.options.require("reordering", path, feature.line, feature.kind)
        for column, weight in enumerate(feature.weights(6)):
            self.weigh(f"Reordering_{column}", weight)

    def input_scores(self, feature: Feature) -> None:
        count = feature.take("num-input-features", "1").integer("num-input-features")
        counts_words = feature.take("real-word-count", "0").truth("real-word-count")
        weights = feature.weights(count + counts_words)
        for column in range(count):
            self.weigh(f"LatticeCost_{column}", weights[column])
        if counts_words:
            self.options.require("source_word_penalty", -1.0, feature.line, "`real-word-count=1`")
            self.weigh("SourceWordPenalty", weights[-1])

    def word_penalty(self, feature: Feature) -> None:
        self.options.require("word_penalty", -1.0, feature.line)
        self.weigh("WordPenalty", feature.weights(1)[0])

    def unknown_words(self, feature: Feature) -> None:
        self.weigh("PassThrough", UNKNOWN_WORD * feature.weights(1, default=1.0)[0])

    def same_name(self, feature: Feature) -> None:
        self.weigh(feature.kind, feature.weights(1)[0])


_FEATURES = {
    "PhraseDictionaryMemory": _System.table,
    "KENLM": _System.language_model,
    "LexicalReordering": _System.reordering,
    "InputFeature": _System.input_scores,
    "WordPenalty": _System.word_penalty,
    "UnknownWordPenalty": _System.unknown_words,
    "PhrasePenalty": _System.same_name,
    "Distortion": _System.same_name,
}
