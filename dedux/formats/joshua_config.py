"""joshua.config, as values for the options of `hiero`.

The weights are renamed and rescaled to the spec's features, so that a total is Joshua's.
"""

import math
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from dedux.formats.files import read_settings
from dedux.formats.language_models import LanguageModel
from dedux.formats.rule_files import Dialect, RuleFile
from dedux.formats.settings import Lines, Options, Text, refuse_lower_order
from dedux.locations import GRAMMARS

UNKNOWN_WORD = -100.0
_IGNORED = (
    # These steer Joshua's own search, its use of the machine, or nothing any more.
    "threads numparalleldecoders amortize nodotchart cachedrulessize filtergrammar maxlen "
    "trueoovsonly latticedecoding reorderinglimit usesentspecifictm addcombinedcost usekenlm "
    "usecubeprune usebeamandthresholdprune regexpgrammar "
    # These choose what it logs or prints.
    "v outputformat includealignindex usetreenbest servertype serverport"
)
_USUAL = {"search": "cky", "inputtype": "plain"}
# What the spec calls a feature that Joshua has only if it is declared, and the factor between them.
_RENAMED = {"OOVPenalty": ("PassThrough", UNKNOWN_WORD), "SourcePath": ("LatticeCost_0", 1.0)}


def read_joshua_config(path: Path, lines: Lines, available: Mapping[str, Any]) -> dict[str, Any]:
    return _System(path, available).translate([Text(*line) for line in lines])


class _System:
    def __init__(self, path: Path, available: Mapping[str, Any]) -> None:
        self.path, self.options = path, Options(available)
        self.given_weights: defaultdict[str, float] = defaultdict(float)
        self.renamed: dict[str, tuple[str, float]] = {}
        self.grammars: list[tuple[Text, str, int, Path]] = []  # with the owner and the span limit
        self.counted_owner: str | None = None
        self.labels = {"start": "GOAL", "label": "X"}

    def translate(self, lines: list[Text]) -> dict[str, Any]:
        what = "Joshua's system, which is for `hiero`,"
        self.options.require("sentence_markers", 1, lines[0], what)
        self.options.offer(glue=0, pass_through=1, word_penalty=0.0, table_limit=20)
        self.options.offer(unique_k_best=True, input_format="text-or-plf")
        for line in lines:
            key, equals, value = (part.strip() for part in line.text.partition("="))
            if equals:
                self.read_setting(line, re.sub("[-_]", "", key).lower(), Text(line.place, value))
            else:
                self.read_weight(line)
        self.add_grammars(lines[0])
        self.options.offer(**self.labels)
        weights = {name: x for name, x in self.given_weights.items() if name not in _RENAMED}
        for name, (new_name, factor) in self.renamed.items():
            weights.pop(name, None)
            weights[new_name] = factor * self.given_weights[name]
        return self.options.finish(weights)

    def read_weight(self, line: Text) -> None:
        """Weights that are repeated add up."""
        if len(words := line.split()) != 2:
            line.fail(f"expected `option = value` or a name and a weight, but found {line.text!r}")
        self.given_weights[words[0].text] += words[1].number(f"the weight of {words[0].text}")

    def read_setting(self, line: Text, key: str, value: Text) -> None:
        name = f"`{line.text.partition('=')[0].strip()}`"
        match key:
            case "tm":
                self.read_grammar(value)
            case "lm":
                if len(words := value.split()) != 6:
                    line.fail("expected `lm = type order minimizing right-state ceiling file`")
                if words[2].text != "true":
                    refuse_lower_order(words[1], words[5].file(self.path))
                self.add_language_model(line, words[5], None)
            case "featurefunction":
                self.read_feature(value)
            case "weightsfile":
                for weight in map(Text._make, read_settings(value.file(self.path))):
                    if not weight.text.startswith("//"):
                        self.read_weight(weight)
            case "goalsymbol" | "defaultnonterminal":
                self.labels["start" if key == "goalsymbol" else "label"] = value.text.strip("[]")
            case "poplimit":
                # Joshua spends no pops on rules without gaps, so a small limit goes further there.
                limit, usual = value.integer(name), self.options.available.get("pop_limit") or 0
                self.options.offer(pop_limit=limit and max(limit, usual))
            case "numtranslationoptions":
                self.options.offer(table_limit=value.integer(name))
            case "topn":
                self.options.offer(k_best=size if (size := value.integer(name)) > 1 else None)
            case "useuniquenbest":
                self.options.offer(unique_k_best=value.truth(name))
            case "markoovs":
                if value.truth(name):
                    self.options.require("pass_suffix", "_OOV", line)
            case _ if key not in _IGNORED.split() and value.text != _USUAL.get(key, "false"):
                line.refuse(f"`{line.text}`")

    def read_grammar(self, line: Text) -> None:
        words = line.split()
        if len(words) == 4 and not words[1].text.startswith("-"):
            kind, given = (
                words[0].text,
                dict(zip(("owner", "maxspan", "path"), words[1:], strict=True)),
            )
        else:
            kind, given = _arguments(line)
        if given.keys() != {"owner", "maxspan", "path"}:
            line.fail("expected `tm = thrax -owner NAME -maxspan N -path FILE`")
        if kind not in ("thrax", "hiero"):
            line.refuse(f"a grammar of type `{kind}`")
        if os.path.isdir(path := given["path"].file(self.path)):
            line.fail(f"{path} is a packed grammar; give its text form")
        span = given["maxspan"].integer("maxspan", -1)
        self.grammars.append((line, given["owner"].text, span, path))

    def add_grammars(self, start: Text) -> None:
        """Those with a span limit of -1 are glue."""
        if not any(owner == "glue" for _, owner, _, _ in self.grammars):
            if self.labels != {"start": "GOAL", "label": "X"}:
                start.fail("with labels other than GOAL and X, give a grammar whose owner is glue")
            self.grammars.append((start, "glue", -1, GRAMMARS / "joshua.glue"))
        limit = None
        for line, owner, span, path in self.grammars:
            file = RuleFile(path, Dialect.THRAX, f"tm_{owner}_")
            file = replace(file, counter="PhrasePenalty") if owner == self.counted_owner else file
            self.options.append("glue_grammar" if span < 0 else "grammar", file, line, "`tm`")
            if span >= 0:
                if span == 0 or limit not in (None, span):
                    line.refuse("a span limit that is 0 or differs from another grammar's")
                self.options.require("span_limit", limit := span, line, "`maxspan`")

    def read_feature(self, line: Text) -> None:
        kind, given = _arguments(line)
        if kind in ("LanguageModel", "StateMinimizingLanguageModel"):
            if "lm_file" not in given:
                line.fail(f"{kind} needs `-lm_file FILE`")
            if kind == "LanguageModel" and "lm_order" in given:
                refuse_lower_order(given["lm_order"], given["lm_file"].file(self.path))
            name = self.add_language_model(line, given.pop("lm_file"), given.pop("class_map", None))
            if given.pop("oov_feature", None):
                self.renamed[f"{name}_oov"] = (f"{name}_OOV", 1.0)
            for key in ("lm_type", "lm_order", "minimizing"):
                given.pop(key, None)
        elif kind == "WordPenalty":
            value = given.pop("value").number("-value") if "value" in given else -1 / math.log(10)
            self.options.require("word_penalty", value, line)
        elif kind == "PhrasePenalty":
            self.counted_owner = given.pop("owner").text if "owner" in given else "pt"
        elif kind in _RENAMED:
            self.renamed[kind] = _RENAMED[kind]
        else:
            known = ", ".join(["LanguageModel", "WordPenalty", "PhrasePenalty", *_RENAMED])
            line.refuse(f"the feature function `{kind}`", f"; these are: {known}")
        for key in given:
            line.refuse(f"`-{key}` of {kind}")

    def add_language_model(self, line: Text, file: Text, classes: Text | None) -> str:
        name = f"lm_{len(self.options.values.get('lm', []))}"
        model = LanguageModel(file.file(self.path), name, None, classes and classes.file(self.path))
        self.options.append("lm", model, line, "a language model")
        return name


def _arguments(line: Text) -> tuple[str, dict[str, Text]]:
    """`Kind -key value -switch`"""
    kind, *words = line.split() or [line]
    given: dict[str, Text] = {}
    key = None
    for word in words:
        if re.match(r"-[a-zA-Z]", word.text):
            given[key := word.text[1:]] = Text(line.place, "true")
        elif key:
            given[key], key = word, None
        else:
            line.fail(f"expected `-key value`, but found {word.text!r}")
    return kind.text, given
