"""The lines under [feature] in a moses.ini, as files to read and weights for the specs' features.

The weights are rescaled, so that a derivation's total is Moses's.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from dedux.formats.language_models import LanguageModel
from dedux.formats.moses_ini import Feature
from dedux.formats.rule_files import ReorderingFile
from dedux.formats.settings import Options, Text, refuse_lower_order

UNKNOWN_WORD = -100.0
_IGNORED_KEYS = ("tuneable", "tuneable-components", "verbosity", "cache-size", "num-features")
_REORDERING_TYPE = re.compile(
    r"(?:wbe-|phrase-)?(msd|monotonicity)(?:-(bidirectional|unidirectional|backward|forward))?"
    r"-fe(?:-allff)?"
)
_BINARY_TABLE = re.compile(r"ProbingPT|Mmsapt|PhraseDictionary(Binary|Compact|OnDisk)")


@dataclass(frozen=True)
class Table:
    line: Text
    name: str
    path: Path
    columns: int
    limit: int


class Features:
    def __init__(self, path: Path, options: Options, is_chart: bool) -> None:
        self.path, self.options, self.is_chart = path, options, is_chart
        self.factors: dict[str, str] = {}  # what the tables read and write, such as "0,1"
        self.weights: dict[str, float] = {}
        self.tables: list[Table] = []
        self.language_models: list[LanguageModel] = []

    def read(self, features: list[Feature]) -> None:
        """Tables come first, since they settle the factors."""
        for feature in sorted(features, key=lambda x: _KINDS.get(x.kind) is not Features._table):
            if _BINARY_TABLE.fullmatch(feature.kind):
                feature.line.fail(
                    f"{feature.kind} is a binary table of Moses's own; give its text form, as "
                    "PhraseDictionaryMemory"
                )
            if feature.kind not in _KINDS:
                remedy = f"; these are: {', '.join(_KINDS)}"
                feature.line.refuse(f"the feature {feature.kind}", remedy)
            _KINDS[feature.kind](self, feature)
            for key, value in feature.keys.items():
                if key not in _IGNORED_KEYS:
                    value.refuse(f"`{key}={value.text}`")

    def _weigh(self, name: str, weight: float) -> None:
        self.weights[name] = self.weights.get(name, 0.0) + weight

    def _match_factors(self, feature: Feature) -> None:
        for key in ("input-factor", "output-factor"):
            given = feature.take(key, "0")
            if given.text != self.factors.setdefault(key, given.text):
                given.refuse(f"`{key}={given.text}` beside a table's {self.factors[key]}")

    def _table(self, feature: Feature) -> None:
        self._match_factors(feature)
        columns = feature.take("num-features").integer("num-features", 1)
        for column, weight in enumerate(feature.weights(columns)):
            self._weigh(f"{feature.name}_{column}", weight)
        path = feature.take("path").file(self.path)
        limit = feature.take("table-limit", "20").integer("table-limit")
        self.tables.append(Table(feature.line, feature.name, path, columns, limit))

    def _language_model(self, feature: Feature) -> None:
        factor = feature.take("factor", "0")
        written = self.factors.get("output-factor", "0").split(",")
        if factor.text not in written:
            factor.fail(f"no phrase table writes factor {factor.text}")
        order, *_ = (feature.take(key, "") for key in ("order", "lazyken", "load"))
        counts_unknown = feature.take("oov-feature", "0").truth("oov-feature")
        weights = feature.weights(1 + counts_unknown)
        number = len(self.language_models)
        name = f"LanguageModel_{number}" if number else "LanguageModel"
        self._weigh(name, weights[0] * math.log(10))
        if counts_unknown:
            self._weigh(f"{name}_OOV", weights[1])
        place = written.index(factor.text) if len(written) > 1 else None
        path = feature.take("path").file(self.path)
        if feature.kind == "SRILM" and order.text:
            refuse_lower_order(order, path)
        self.language_models.append(LanguageModel(path, name, place))
        self.options.require("lm", self.language_models, feature.line, feature.kind)

    def _reordering(self, feature: Feature) -> None:
        if "reordering" in self.options.values:
            feature.line.refuse("a second reordering table")
        self._match_factors(feature)
        kind = feature.take("type")
        if not (parts := _REORDERING_TYPE.fullmatch(kind.text)):
            kind.refuse(f"`type={kind.text}`", "; msd and monotonicity models on `fe` are")
        one, none = (0, 1, 2 if parts[1] == "msd" else 1), (-1, -1, -1)
        columns = {
            "bidirectional": (*one, *(one[-1] + 1 + column for column in one)),
            "forward": none + one,
        }.get(parts[2], one + none)
        weights = feature.weights(max(columns) + 1)
        for slot, column in enumerate(columns):
            self._weigh(f"Reordering_{slot}", weights[column] if column >= 0 else 0.0)
        file = ReorderingFile(feature.take("path").file(self.path), columns)
        self.options.require("reordering", file, feature.line, feature.kind)

    def _input_scores(self, feature: Feature) -> None:
        count = feature.take("num-input-features", "1").integer("num-input-features")
        if count != 1 and self.options.values.get("input_format") == "confusion":
            feature.line.refuse(f"a confusion network with {count} scores for each word")
        counts_words = feature.take("real-word-count", "0").truth("real-word-count")
        weights = feature.weights(count + counts_words)
        for column in range(count):
            self._weigh(f"LatticeCost_{column}", weights[column])
        if counts_words:
            self.options.require("source_word_penalty", -1.0, feature.line, "`real-word-count=1`")
            self._weigh("SourceWordPenalty", weights[-1])

    def _word_penalty(self, feature: Feature) -> None:
        self.options.require("word_penalty", -1.0, feature.line)
        self._weigh("WordPenalty", feature.weights(1)[0])

    def _unknown_words(self, feature: Feature) -> None:
        self._weigh("PassThrough", UNKNOWN_WORD * feature.weights(1, default=1.0)[0])

    def _phrase_penalty(self, feature: Feature) -> None:
        self._weigh("PhrasePenalty", weight := feature.weights(1)[0])
        if self.is_chart:  # where only the tables' rules count themselves
            self._weigh("PassThrough", weight)

    def _distortion(self, feature: Feature) -> None:
        self._weigh("Distortion", feature.weights(1)[0])


_KINDS = {
    "PhraseDictionaryMemory": Features._table,
    "KENLM": Features._language_model,
    "SRILM": Features._language_model,
    "LexicalReordering": Features._reordering,
    "InputFeature": Features._input_scores,
    "WordPenalty": Features._word_penalty,
    "UnknownWordPenalty": Features._unknown_words,
    "PhrasePenalty": Features._phrase_penalty,
    "Distortion": Features._distortion,
}
