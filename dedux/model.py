"""A spec with its data loaded, which runs any number of inputs."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from dedux.errors import InputError, OptionError, suggest
from dedux.formats.inputs import Encoded, InputEncoder
from dedux.interface import Compiled, Declaration, Interface
from dedux.options import RUN_OPTIONS, RunOptions
from dedux.patterns import read_patterns
from dedux.results import Result
from dedux.runtime.arguments import Arguments, resolve_changes
from dedux.runtime.engine import Engine, Running
from dedux.runtime.library import available_cores, load_program
from dedux.runtime.loading import load_data, replace_facts
from dedux.runtime.runner import Runner
from dedux.runtime.tasks import Method, choose_method
from dedux.runtime.threads import ordered_map
from dedux.semirings import Reading, Semiring
from dedux.values import Scalar

if TYPE_CHECKING:
    from dedux.facts import FactTable
    from dedux.forest.chart import Chart

Compiler = Callable[[Semiring, frozenset[str]], Compiled]
Outcome = TypeVar("Outcome")


class Model:
    """Made by `Spec.load`. Many threads may run one model at once, but not while it is updated."""

    def __init__(self, interface: Interface, compiler: Compiler, arguments: Arguments) -> None:
        self.interface, self.options = interface, arguments.options
        self.encoder = InputEncoder(interface, arguments.data)
        self._compile = compiler
        self._has_lm = bool(
            interface.language_model and interface.language_model[0] in arguments.data
        )
        self._replacements: dict[Declaration, Any] = {}
        self._engines: dict[object, Engine] = {}
        self._runners: dict[object, Runner] = {}
        self._preparing = RLock()
        method = self._method(self.options, forest=False)
        with ThreadPoolExecutor(1) as pool:
            building = pool.submit(
                load_program, self._compiled(method.deduction, self.options, arguments.params)
            )
            self._original = self._loaded = load_data(interface, arguments)
            building.result()
        self._runner({})

    def __repr__(self) -> str:
        given = [d.name for d in self.interface.declarations if not d.per_input]
        return (
            f"<dedux.Model in {self.options.chosen_semiring.name}: "
            f"{', '.join([*given, *self.params])}>"
        )

    @property
    def weights(self) -> dict[str, float]:
        """A copy of the feature weights."""
        return dict(self._loaded.weights)

    @property
    def params(self) -> dict[str, Scalar]:
        """A copy of the params."""
        return dict(self._loaded.params)

    # ---- Running

    def run(self, given: Any = None, /, **options: Any) -> Result:
        """Runs one input: a line of text, a list of words, or a mapping of relations to facts.

        The options override those of `load` for this call. A failure raises InputError.
        """
        runner = self._runner(options)
        encoded = self.encoder.encode(given, runner.options)
        result = runner.run(encoded, Running(), 0)
        result.id = encoded.id or 0
        return result

    def run_many(
        self, inputs: Iterable[Any], /, threads: int | None = None, **options: Any
    ) -> Iterator[Result]:
        """Runs the inputs on threads, and yields their results in order as they are ready.

        An input that fails has its `error` set, and the others go on.
        """
        runner = self._runner(options)

        def attempt(number: int, given: Any, running: Running) -> tuple[int | None, Result]:
            encoded = Encoded()
            try:
                encoded = self.encoder.encode(given, runner.options)
                return encoded.id, runner.run(encoded, running, number)
            except InputError as error:
                return encoded.id, Result(0, None, error=str(error))

        def numbered(outcomes: Iterator[tuple[int | None, Result]]) -> Iterator[Result]:
            next_id = 0
            for marked, result in outcomes:
                result.id = next_id if marked is None else marked
                next_id = result.id + 1
                yield result

        return numbered(_on_threads(attempt, inputs, threads))

    def chart(self, given: Any = None, /, **options: Any) -> "Chart":
        """Runs one input and keeps its chart, to be queried. The semiring is `inside` by
        default."""
        runner = self._runner(options, forest=True)
        return runner.chart(self.encoder.encode(given, runner.options), Running())

    def map_charts(
        self,
        function: Callable[["Chart"], Outcome],
        inputs: Iterable[Any],
        /,
        threads: int | None = None,
        **options: Any,
    ) -> Iterator[Outcome]:
        """`function(self.chart(input))` for each input, on threads and in order."""
        runner = self._runner(options, forest=True)

        def apply(number: int, given: Any, running: Running) -> Outcome:
            try:
                return function(runner.chart(self.encoder.encode(given, runner.options), running))
            except InputError as error:
                raise InputError(f"input {number + 1}: {error}") from None

        return _on_threads(apply, inputs, threads)

    # ---- Changing

    def facts(self, relation: str) -> "FactTable":
        """A copy of a relation's facts, as the model has them now."""
        from dedux.facts import read_table

        return read_table(self._loaded, self.interface, relation)

    def update(self, /, **changes: Any) -> None:
        """Replaces `weights`, params, or the facts of declared relations. No other file is read.

        Charts that were made earlier keep describing the model as it was.
        """
        params, weights, data = resolve_changes(self.interface, self._loaded.params, changes)
        with self._preparing:
            replacements = self._replacements | data
            loaded = replace_facts(self._original, replacements) if data else self._loaded
            self._loaded = replace(
                loaded, params=params, weights=self._loaded.weights if weights is None else weights
            )
            self._replacements, self._engines, self._runners = replacements, {}, {}

    # ---- Preparing

    def _runner(self, overrides: dict[str, Any], forest: bool = False) -> Runner:
        key = (forest, *overrides.items())
        if runner := self._runners.get(key):
            return runner
        for name in overrides.keys() - RUN_OPTIONS:
            remedy = suggest(
                name, RUN_OPTIONS, "a spec's own options are given to `load` or `update`"
            )
            raise OptionError(f"`{name}` is not an option of a single run; {remedy}")
        base = self.options
        if forest and base.chosen_semiring.reading is not Reading.COSTS:
            base = replace(base, semiring="inside", k_best=None)
        return self._runners.setdefault(key, self._prepare(replace(base, **overrides), forest))

    def _prepare(
        self, options: RunOptions, forest: bool = False, scores_output: bool = True
    ) -> Runner:
        method = self._method(options, forest, scores_output)
        compiled = self._compiled(method.deduction, options, self._loaded.params)
        scores_output &= self._has_lm and method.deduction.has_scores
        key = (
            compiled.c_source,
            method.deduction,
            scores_output,
            options.max_items,
            options.max_memory,
        )
        with self._preparing:
            if key not in self._engines:
                self._engines[key] = Engine(
                    self.interface, compiled, self._loaded, options, scores_output
                )
            engine = self._engines[key]
        patterns = (
            read_patterns(options.query, self.interface.arities, self.params)
            if options.query
            else []
        )
        return Runner(engine, options, method, patterns, self._querier)

    def _querier(self, options: RunOptions) -> Runner:
        if options not in self._runners:
            self._runners[options] = self._prepare(options, scores_output=False)
        return self._runners[options]

    def _method(self, options: RunOptions, forest: bool, scores_output: bool = True) -> Method:
        self.encoder.check_format(options.input_format)
        return choose_method(self.interface, options, self._has_lm and scores_output, forest)

    def _compiled(
        self, semiring: Semiring, options: RunOptions, params: dict[str, Scalar]
    ) -> Compiled:
        patterns = (
            read_patterns(options.query, self.interface.arities, params) if options.query else []
        )
        return self._compile(semiring, frozenset(pattern.relation for pattern in patterns))


def _on_threads(
    function: Callable[[int, Any, Running], Outcome], inputs: Iterable[Any], threads: int | None
) -> Iterator[Outcome]:
    if threads is not None and not 1 <= threads <= 1024:
        raise OptionError(f"--threads must be from 1 to 1024, not {threads}")
    if isinstance(inputs, str):
        raise OptionError("expected a list of inputs, but found one string")

    def outcomes() -> Iterator[Outcome]:
        running = Running()
        mapped = ordered_map(
            lambda pair: function(pair[0], pair[1], running),
            enumerate(inputs),
            threads or available_cores(),
        )
        try:
            with closing(mapped):
                yield from mapped
        finally:
            if running.charts:
                running.cancel()

    return outcomes()
