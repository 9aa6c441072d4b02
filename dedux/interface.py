"""What a spec asks of a run, and what its compiled form tells the runtime.

Both are cached, so that a run with nothing to compile never imports the compiler.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from dedux.errors import Diagnostic
from dedux.readers import READERS
from dedux.source import SpecText
from dedux.values import Scalar, Type, Value


class Shape(Enum):
    """What a relation's derivations yield."""

    SILENT = "DX_SILENT"
    STRING = "DX_STRING"
    TUPLE = "DX_TUPLE"
    TEMPLATE = "DX_TEMPLATE"


@dataclass(frozen=True)
class InlineFact:
    args: tuple[Value, ...]
    weight: float | None
    location: str


@dataclass(frozen=True)
class Source:
    """A relation that is given facts. Its place in `Interface.sources` is its number in C."""

    relation: str
    columns: tuple[str, ...]
    types: tuple[Type, ...]
    inline: tuple[InlineFact, ...] = ()


@dataclass(frozen=True)
class Declaration:
    """A `model` or `input` statement."""

    name: str
    reader: str  # "facts", or a key of `readers.READERS`
    per_input: bool
    optional: bool
    sources: tuple[int, ...]  # in the reader's order; -1 for those that no rule uses
    help: str


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Scalar
    help: str


@dataclass(frozen=True)
class Setting:
    """A constant, or the value of a param."""

    value: Value
    is_param: bool = False

    def resolve(self, params: dict[str, Scalar]) -> Any:
        return params[str(self.value)] if self.is_param else self.value


@dataclass(frozen=True)
class Interface:
    spec_text: SpecText
    sources: tuple[Source, ...]
    declarations: tuple[Declaration, ...]
    params: tuple[Parameter, ...]
    default_weights: dict[str, float]
    arities: dict[str, int]
    missing_goal: Diagnostic | None
    default_facts: dict[str, Setting]  # the weight of each relation's unlisted facts
    has_output: bool
    has_brackets: bool
    has_estimates: bool
    read_through_values: dict[str, str]  # relations with no gradient, and where the cause is
    language_models: dict[str, Setting]  # for each declaration that is intersected, its feature
    always_searches: bool  # even with no language model
    only_with: dict[int, str]  # the sources that are of no use without some optional declaration
    word_penalty: tuple[Setting, Setting] | None  # the amount, and the feature's name
    help: str

    def for_data(self, given: Collection[str]) -> Interface:
        """With no reader filling what is of no use when only these declarations are given."""
        idle = {number for number, name in self.only_with.items() if name not in given}
        return replace(
            self,
            declarations=tuple(
                replace(d, sources=tuple(-1 if number in idle else number for number in d.sources))
                for d in self.declarations
            ),
        )

    def unfilled(self, filled: Collection[tuple[str, bool]]) -> frozenset[str]:
        """The readers' tables, but for those of the declarations whose name and `per_input` are
        listed."""
        layered = {d.name for d in self.declarations if not d.per_input}
        return frozenset(
            f"{d.name}.{relation}" + "@input" * (d.per_input and d.name in layered)
            for d in self.declarations
            if d.reader != "facts" and not READERS[d.reader].reads_lines
            if (d.name, d.per_input) not in filled
            for relation in READERS[d.reader].relations
        )

    @property
    def optional_relations(self) -> dict[str, tuple[Declaration, int]]:
        """Those that get facts only if their option is given, each with its source's number."""
        per_input = {
            d.name
            for d in self.declarations
            if d.per_input and (d.reader == "facts" or READERS[d.reader].inputs_name_files)
        }
        return {
            self.sources[number].relation: (d, number)
            for d in self.declarations
            if d.optional and not d.per_input and d.name not in per_input
            for number in d.sources
            if number >= 0 and self.sources[number].relation.startswith(f"{d.name}.")
        }


@dataclass(frozen=True)
class RuleInfo:
    label: str | None
    location: str
    text: str

    def __str__(self) -> str:
        return f"the rule `{self.label or self.text}` ({self.location})"


@dataclass(frozen=True)
class Control:
    """How a relation is searched."""

    limits: dict[str, Setting] = field(default_factory=dict)  # by the kind of beam
    group_columns: tuple[int, ...] = ()
    stack_columns: tuple[int, ...] | None = None  # None if each item has a pop limit of its own


@dataclass(frozen=True)
class RelationInfo:
    name: str
    arity: int
    shape: Shape
    answers_queries: bool = True  # it has its values in the run's own semiring
    position_column: int | None = None  # for an input's words: where alignments find the position
    control: Control = field(default_factory=Control)


@dataclass(frozen=True)
class Compiled:
    """A spec in one semiring."""

    c_source: str
    user_files: tuple[str, ...]  # whose C it includes
    has_kernel: bool
    counted: dict[int | None, int]  # the sources whose counts the kernel can give, and their tables
    relations: tuple[RelationInfo, ...]
    rules: tuple[RuleInfo, ...]
    constants: tuple[Setting, ...]
    estimated_features: tuple[Setting, ...]  # those that windows and estimates name
