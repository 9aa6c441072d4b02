"""Makes up inputs for a model: all the short ones, and longer ones that have derivations."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, product
from random import Random
from typing import Any

from dedux.diagnosis.contents import Contents
from dedux.diagnosis.trials import Trial
from dedux.errors import InputError, ModelError
from dedux.formats.inputs import Encoded
from dedux.model import Model
from dedux.options import as_list, require_integer, require_number
from dedux.runtime.tasks import Use
from dedux.syntax import nodes as n
from dedux.values import Type, to_json

STRANGER = "unheard-of"  # a word that no model knows
WORDS_AT_ONCE = 400
ITEMS_FOR_SAMPLING = 300_000


class Trials:
    """`complete` is the size up to which every string of the vocabulary is among them."""

    def __init__(
        self, models: list[Model], inputs: Iterable[Any], count: int, longest: int, seed: int
    ) -> None:
        for name, value, low, high in (
            ("--generate", count, 0, 1_000_000),
            ("--max-length", longest, 1, 100),
        ):
            require_integer(name, value)
            require_number(name, value, low, high)
        self.random, self.longest, self.complete = Random(seed), longest, 0
        model = models[0]
        self.all = [Trial.of_given(model, given) for given in as_list("inputs", inputs)]
        if not model.encoder.takes_input:
            self.all = self.all or [Trial.of_given(model, None)]
        elif count > 0 and not model.options.constrained and model.encoder.reads != "parses":
            sides = {None: 0, "bitext": 2}.get(model.encoder.reads, 1)
            nothing = Trial.of_words(*[()] * sides).given if sides else {}
            charts = [Contents(m.best_chart(nothing, input_format="auto")) for m in models]
            made = self._strings(models, charts, count) if sides else self._facts(charts[0], count)
            self.all += islice(dict.fromkeys(made), count)

    def _strings(self, models: list[Model], charts: list[Contents], count: int) -> Iterator[Trial]:
        vocabularies = [
            [*sorted({*chain(*side)} or {"a", "b"}), STRANGER]
            for side in zip(*map(self._vocabularies, charts), strict=True)
        ]
        made = 0
        for size in range(self.longest * len(vocabularies) + 1):
            shapes = [
                x for x in product(range(size + 1), repeat=len(vocabularies)) if sum(x) == size
            ]
            strings = (
                Trial.of_words(*sides)
                for shape in shapes
                for sides in _all_strings(vocabularies, shape)
            )
            batch = list(islice(strings, count // 2 - made + 1))
            if (made := made + len(batch)) > count // 2:
                break
            self.complete = size
            yield from batch
        # Every short length, and a few of the longer ones.
        lengths = [k for k in (*range(1, 9), 12, 16, 24, 32, 48, 64) if k < self.longest]
        lengths.append(self.longest)
        share = count // (4 * len(models) * len(lengths)) + 1
        derived = [
            trial
            for length in lengths
            for model, contents in zip(models, charts, strict=True)
            for trial in self._sample(model, contents, vocabularies, length, share)
        ]
        yield from derived
        seeds = [x for x in self.all if x.parts] + derived or [Trial.of_words(*vocabularies)]
        for _ in range(count):
            parts = self.random.choice(seeds).parts
            yield Trial.of_words(
                *map(self._vary, (words for _, words in parts), vocabularies, strict=False)
            )

    def _vocabularies(self, contents: Contents) -> Iterator[set[str]]:
        """For each side, the words of the model, of the rules and of the given inputs."""
        outline = contents.outline
        relations = outline.program.relations
        sides = [x for x in outline.line_relations if Type.SYMBOL in (relations[x].types or ())]
        for side, name in enumerate(sides):
            words = [
                args[column]
                for relation, column in contents.word_columns(name)
                for args, _ in contents.all_of(relation)
            ]
            words += [
                arg.value
                for rule in outline.program.rules
                for atom in rule.atoms
                for arg, domain in zip(
                    atom.args, outline.domains.columns[atom.relation], strict=True
                )
                if isinstance(arg, n.Const) and domain is outline.domains.columns[name][0]
            ]
            words += [word for x in self.all if x.parts for word in x.parts[side][1]]
            yield {word for word in words if isinstance(word, str) and word.split() == [word]}

    def _sample(
        self,
        model: Model,
        contents: Contents,
        vocabularies: list[list[str]],
        length: int,
        count: int,
    ) -> Iterator[Trial]:
        """With every word at every position at once, each derivation picks out one input."""
        chosen = [self.random.sample(v, min(len(v), WORDS_AT_ONCE)) for v in vocabularies]
        wire = b"".join(
            model.encoder.encode(
                Trial.of_words(*([v[i % len(v)]] * length for v in chosen)).given, model.options
            ).wire
            for i in range(max(map(len, chosen)))
        )
        sides = contents.outline.line_relations
        with suppress(InputError, ModelError):  # it is too large, or its sums diverge
            chart = contents.chart.rerun(
                Use.QUERY,
                Encoded(wire, len(wire)),
                semiring=contents.chart.runner.semiring,
                show_forest=True,
                max_items=contents.chart.item_limit(ITEMS_FOR_SAMPLING),
            )
            for sample in chart.forest.sample(count, self.random.getrandbits(32), trees=True):
                strings = [self.random.choices(v, k=length) for v in chosen]
                for leaf in sample.proof.walk() if sample.proof else ():
                    match leaf.item.args:
                        case (str(word), int(place), *_) if leaf.item.relation in sides:
                            strings[sides.index(leaf.item.relation)][place] = word
                yield Trial.of_words(*strings)

    def _vary(self, words: tuple[str, ...], vocabulary: list[str]) -> list[str]:
        start = self.random.randint(0, max(len(words) - self.longest, 0))
        varied = list(words[start : start + self.longest])
        place = self.random.randint(0, len(varied))
        new = self.random.choices(vocabulary, k=self.random.randint(0, 1))
        varied[place : place + self.random.randint(0, 1)] = new
        return varied[: self.longest]

    def _facts(self, contents: Contents, count: int) -> Iterator[Trial]:
        """Random facts over a few numbers and symbols, with those that the model has."""
        outline, random = contents.outline, self.random
        declared = [d.name for d in outline.interface.declarations if d.per_input]
        relations = [
            outline.program.relations[x] for x in declared if x in outline.program.relations
        ]
        known = {
            domain: [
                to_json(args[column])
                for other, column in domain.declared
                if other.scopes == {"model"}
                for args, _ in contents.all_of(other.name)
            ]
            for relation in relations
            for domain in outline.domains.columns[relation.name]
        }
        for number in range(count):
            size = 1 + number * min(self.longest, 6) // count
            facts = {}
            for relation in relations:
                columns = [
                    known[domain] or _made_up(kind, size)
                    for domain, kind in zip(
                        outline.domains.columns[relation.name], relation.types or (), strict=True
                    )
                ]
                draws = random.randint(1, 2 * (size + 1) ** min(relation.arity, 2))
                drawn = (list(map(random.choice, columns)) for _ in range(draws))
                rows = {str(row): row for row in drawn}
                facts[relation.name] = [[*x, random.randint(1, 9) / 10] for x in rows.values()]
                if relation.name in outline.headers:
                    facts[relation.name] = [[size] * relation.arity]
            yield Trial.of_facts(facts)


def _all_strings(
    vocabularies: list[list[str]], lengths: tuple[int, ...]
) -> Iterator[tuple[tuple[str, ...], ...]]:
    places = [v for v, length in zip(vocabularies, lengths, strict=True) for _ in range(length)]
    for words in product(*places):
        yield (words[: lengths[0]], words[lengths[0] :])[: len(lengths)]


def _made_up(kind: Type, size: int) -> list[Any]:
    if kind is Type.SYMBOL:
        return list("abcdefg"[: size + 1])
    return [number / 2 if kind is Type.FLOAT else number for number in range(size + 1)]
