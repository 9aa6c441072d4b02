"""moses.ini, as values for the options of `phrase` or `hiero`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dedux.formats.files import read_lines
from dedux.formats.moses_features import Features, Table
from dedux.formats.moses_ini import read_sections, take_features, take_lines
from dedux.formats.moses_legacy import modernise
from dedux.formats.rule_files import Dialect, RuleFile
from dedux.formats.settings import Lines, Options, Text

_STACKS, _CUBE_PRUNING, _CHART = 0, 1, 3
# Without their markup, the trees of type 3 are sentences. Rules that need the trees are refused.
_INPUT_TYPES = {0: None, 1: "confusion", 2: "plf-probabilities", 3: None}
_SWITCHED_OFF = (["0"], ["false"], ["no"], ["pass-through"])
_IGNORED_SECTIONS = (
    # These steer Moses's own search or its use of the machine.
    "stack beam-threshold early-discarding-threshold translation-option-threshold stack-diversity "
    "max-trans-opt-per-coverage max-partial-trans-opt cube-pruning-diversity "
    "cube-pruning-lazy-scoring cube-pruning-deterministic-search rule-limit n-best-factor threads "
    "use-persistent-cache persistent-cache-size clean-lm-cache minphr-memory minlexr-memory "
    "cpu-affinity-offset cpu-affinity-increment parsing-algorithm non-terminals "
    # These choose what it logs or prints beside the translation.
    "verbose report-segmentation report-segmentation-enriched output-hypo-score recover-input-path "
    "translation-details translation-all-details labeled-n-best-list print-id show-weights "
    "print-alignment-info print-alignment-info-in-n-best include-segmentation-in-n-best "
    "alignment-output-file output-search-graph output-word-graph output-unknowns description"
)


def read_moses_config(path: Path, lines: Lines, available: Mapping[str, Any]) -> dict[str, Any]:
    return _System(path, lines, available).translate()


class _System:
    """Each section is removed once it is understood."""

    def __init__(self, path: Path, lines: Lines, available: Mapping[str, Any]) -> None:
        self.path, self.start = path, Text(*lines[0])
        self.sections = read_sections(lines)
        self.options = Options(available)

    def integer(self, name: str, default: int, least: int = 0) -> int:
        return self.sections.pop(name).integer(least) if name in self.sections else default

    def translate(self) -> dict[str, Any]:
        is_chart = self.read_search()
        self.read_input_and_output()
        modernise(self.sections, is_chart)
        lines, sparse_weights = take_features(self.sections, self.path)
        features = Features(self.path, self.options, is_chart)
        features.read(lines)
        self.choose_factors(features.factors)
        tables = self.choose_tables(features.tables)
        if is_chart:
            self.add_rule_tables(tables, "PhrasePenalty" * ("PhrasePenalty" in features.weights))
        else:
            self.add_phrase_tables(tables)
        for name, section in self.sections.items():
            is_off = [line.text for line in section.lines] in _SWITCHED_OFF
            if not is_off and name not in _IGNORED_SECTIONS.split():
                section.header.refuse(section.header.text)
        return self.options.finish(sparse_weights | features.weights)

    def read_search(self) -> bool:
        """Whether the system is hierarchical."""
        section = self.sections.get("search-algorithm")
        algorithm = self.integer("search-algorithm", _STACKS)
        cause = section.header if section else self.start
        limit = self.integer("distortion-limit", -1, least=-1)
        if algorithm == _CHART:
            what = "a hierarchical system, which is for `hiero`,"
            self.options.require("sentence_markers", 1, cause, what)
            self.options.require("pass_known_words", 0, cause, what)
            self.options.offer(glue=0, start="")
        elif algorithm not in (_STACKS, _CUBE_PRUNING):
            cause.refuse(f"search algorithm {algorithm}")
        elif limit or "distortion_limit" in self.options.available:
            what = "a phrase-based system, which is for `phrase`,"
            self.options.require("distortion_limit", limit, cause, what)
        elif "span_limit" in self.options.available:
            cause.fail("a phrase-based system is for `phrase`, not for a hierarchical spec")
        if pop_limit := self.integer("cube-pruning-pop-limit", 0, least=1):
            self.options.offer(pop_limit=pop_limit)
        self.options.offer(pass_through=1, word_penalty=0.0)
        return algorithm == _CHART

    def read_input_and_output(self) -> None:
        if section := self.sections.pop("inputtype", None):
            if section.integer() not in _INPUT_TYPES:
                section.header.refuse(f"input type {section.integer()}")
            if input_format := _INPUT_TYPES[section.integer()]:
                self.options.offer(input_format=input_format)
        if section := self.sections.pop("n-best-list", None):
            if len(words := section.words()) < 2:
                section.header.fail("expected a file and a size under [n-best-list]")
            self.options.offer(
                k_best=words[1].integer("the size of [n-best-list]") or None,
                unique_k_best=words[-1].text == "distinct",
            )

    def choose_factors(self, of_tables: dict[str, str]) -> None:
        """The tables may read only some of the input's factors, and write more than are printed."""
        read, written = (of_tables.get(f"{x}-factor", "0").split(",") for x in ("input", "output"))
        given, printed = (
            [line.text for line in take_lines(self.sections, f"{x}-factors")] or ["0"]
            for x in ("input", "output")
        )
        if (section := self.sections.pop("report-all-factors", None)) and section.is_on():
            printed = written
        for name, wanted, present, lack in (
            ("input_factors", read, given, "the tables read, is not under [input-factors]"),
            ("output_factors", printed, written, "is to be printed, is written by no table"),
        ):
            for factor in sorted(set(wanted) - set(present)):
                self.start.fail(f"factor {factor}, which {lack}")
            if wanted != present:
                self.options.offer(**{name: ",".join(str(present.index(x)) for x in wanted)})

    def choose_tables(self, tables: list[Table]) -> list[Table]:
        """Each decoding path is one table, and its entries are alternatives to the others'."""
        paths: dict[str, Table] = {}
        for line in take_lines(self.sections, "mapping") or [Text(self.start.place, "T 0")]:
            *path, step, table = ["", *(word.text for word in line.split())]
            number = Text(line.place, table).integer("a table's number")
            if step != "T" or (key := "".join(path) or "0") in paths:
                line.refuse(f"`{line.text}`, a second or generation step of a decoding path,")
            if number >= len(tables):
                line.fail(f"there is no phrase table {number} under [feature]")
            paths[key] = tables[number]
        return list(paths.values())

    def add_phrase_tables(self, tables: list[Table]) -> None:
        longest = self.integer("max-phrase-length", 20, least=1)
        self.sections.pop("max-chart-span", None)
        files = [
            RuleFile(x.path, Dialect.MOSES_PHRASES, f"{x.name}_", x.columns, longest)
            for x in tables
        ]
        self.options.require("grammar", files, tables[0].line, "a phrase table")
        self.limit_tables(tables)

    def add_rule_tables(self, tables: list[Table], counter: str) -> None:
        """Tables with the least span limit are the grammar, and the others must be glue."""
        self.sections.pop("max-phrase-length", None)
        spans = [x.integer("a span", 1) for x in take_lines(self.sections, "max-chart-span")]
        spans = [*spans, *[20] * len(tables)][: len(tables)]
        self.options.require("span_limit", min(spans), self.start, "[max-chart-span]")
        for table, span in zip(tables, spans, strict=True):
            if span > min(spans) and not _is_glue(table.path):
                table.line.refuse(
                    f"a span limit of {span} beside one of {min(spans)}, unless for glue,"
                )
            name = "grammar" if span == min(spans) else "glue_grammar"
            file = RuleFile(
                table.path, Dialect.MOSES_RULES, f"{table.name}_", table.columns, counter=counter
            )
            self.options.append(name, file, table.line, "a rule table")
        self.limit_tables([x for x, span in zip(tables, spans, strict=True) if span == min(spans)])

    def limit_tables(self, tables: list[Table]) -> None:
        limits = [table.limit for table in tables]
        self.options.offer(table_limit=sum(limits) if all(limits) else 0)


def _is_glue(path: Path) -> bool:
    """Whether each rule starts at the sentence's start: with <s>, or with a label that does."""
    firsts = set()
    for line in read_lines(path):
        sides = [side.split() for side in line.split("|||")[:2]]
        if len(sides) == 2 and all(sides):
            firsts.add((sides[0][0], f"[X]{sides[1][-1]}"))
    anchored = {"<s>"}
    while more := {head for first, head in firsts if first in anchored} - anchored:
        anchored |= more
    return all(first in anchored for first, _ in firsts)
