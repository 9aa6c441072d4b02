"""A spec with its data loaded, which runs any number of inputs."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

from dedux.errors import InputError, OptionError, suggest
from dedux.formats.inputs import InputEncoder
from dedux.interface import Compiled, Interface
from dedux.options import RUN_OPTIONS, RunOptions
from dedux.results import Result
from dedux.runtime.arguments import Arguments
from dedux.runtime.derivations import read_derivations
from dedux.runtime.engine import Engine
from dedux.runtime.library import Pointer, available_cores, load_program
from dedux.runtime.loading import load_data
from dedux.runtime.threads import ordered_map
from dedux.semirings import SEMIRINGS, Reading, Semiring

_UNNUMBERED = -1


@dataclass(frozen=True)
class _Task:
    """How to run inputs under one set of options."""

    options: RunOptions
    deduction: Semiring
    engine: Engine
    request: Pointer


class Model:
    """Made by `Spec.load`. One model may be used from many threads at once."""

    def __init__(
        self, interface: Interface, compiler: Callable[[Semiring], Compiled], arguments: Arguments
    ) -> None:
        self.interface, self.options = interface, arguments.options
        self.encoder = InputEncoder(interface, arguments.data)
        self._compile, self._weights = compiler, arguments.weights
        self._has_lm = bool(
            interface.language_model and interface.language_model[0] in arguments.data
        )
        self._engines: dict[tuple[Semiring, int, int], Engine] = {}
        self._tasks: dict[RunOptions, _Task] = {}
        self._preparing = Lock()
        compiled = compiler(self._deduction(self.options))
        with ThreadPoolExecutor(1) as pool:
            building = pool.submit(load_program, compiled.c_source)
            self._loaded = load_data(interface, arguments)
            building.result()
        self._default = self._task(self.options)

    @property
    def weights(self) -> dict[str, float]:
        """A copy of the feature weights."""
        return dict(self._weights)

    def run(self, given: Any = None, /, **options: Any) -> Result:
        """Runs one input: a line of text, a list of words, or a mapping of relations to rows.

        The options override those of `load` for this call. A failure raises InputError.
        """
        result = self._run(self._task_with(options), given, set())
        result.id = max(result.id, 0)
        return result

    def run_many(
        self, inputs: Iterable[Any], /, threads: int | None = None, **options: Any
    ) -> Iterator[Result]:
        """Runs the inputs on threads, and yields their results in order as they are ready.

        An input that fails has its `error` set, and the others go on.
        """
        if threads is not None and not 1 <= threads <= 1024:
            raise OptionError(f"--threads must be from 1 to 1024, not {threads}")
        if isinstance(inputs, str):
            raise OptionError("run_many takes a list of inputs; for a single one, use run")
        return self._run_many(self._task_with(options), inputs, threads or available_cores())

    def _run_many(self, task: _Task, inputs: Iterable[Any], threads: int) -> Iterator[Result]:
        stoppers: set[Callable[[], None]] = set()

        def attempt(given: Any) -> Result:
            return self._run(task, given, stoppers, catch=True)

        next_id = 0
        try:
            with closing(ordered_map(attempt, inputs, threads)) as results:
                for result in results:
                    result.id = next_id if result.id == _UNNUMBERED else result.id
                    next_id = result.id + 1
                    yield result
        finally:
            for stop in list(stoppers):
                stop()

    def _run(
        self, task: _Task, given: Any, stoppers: set[Callable[[], None]], catch: bool = False
    ) -> Result:
        number = _UNNUMBERED
        try:
            encoded = self.encoder.encode(given, task.options.input_format)
            number = _UNNUMBERED if encoded.id is None else encoded.id
            value, exact, reported = task.engine.run(encoded, task.request, stoppers)
        except InputError as error:
            if not catch:
                raise
            return Result(number, None, error=str(error))
        semiring = SEMIRINGS[task.options.semiring]
        value = semiring.no_derivation if value is None else semiring.from_native(value)
        derivations = read_derivations(
            reported, self.interface, task.engine.compiled, task.deduction, task.options
        )
        return Result(number, value, derivations, bool(exact))

    def _task_with(self, overrides: dict[str, Any]) -> _Task:
        for name in overrides.keys() - RUN_OPTIONS:
            remedy = suggest(name, RUN_OPTIONS, "a spec's own options are given to `load`")
            raise OptionError(f"`{name}` is not an option of a single run; {remedy}")
        return self._task(replace(self.options, **overrides)) if overrides else self._default

    def _task(self, options: RunOptions) -> _Task:
        with self._preparing:
            if options not in self._tasks:
                self._tasks[options] = self._prepare(options)
            return self._tasks[options]

    def _deduction(self, options: RunOptions) -> Semiring:
        """Ranking and pruning need best scores; a sum is then taken over the forest they leave."""
        self.encoder.check_format(options.input_format)
        semiring = SEMIRINGS[options.semiring]
        if semiring.reading is Reading.UNWEIGHTED and _asks_for_derivations(options):
            raise OptionError(
                f"--semiring {semiring.name} ignores weights, so it cannot rank derivations "
                "for --k-best, --show-tree or --show-alignment"
            )
        ranks = _asks_for_derivations(options) or self._has_lm
        return (
            SEMIRINGS["viterbi"] if ranks and semiring.reading is Reading.POTENTIALS else semiring
        )

    def _prepare(self, options: RunOptions) -> _Task:
        semiring, deduction = SEMIRINGS[options.semiring], self._deduction(options)
        key = (deduction, options.max_items, options.max_memory)
        if key not in self._engines:
            scores_output = self._has_lm and deduction.selective
            compiled = self._compile(deduction)
            self._engines[key] = Engine(
                self.interface, compiled, self._loaded, self._weights, options, scores_output
            )
        shows_best = _asks_for_derivations(options) or (
            semiring.selective and self.interface.has_output
        )
        engine = self._engines[key]
        request = engine.request(
            options.k_best or int(shows_best), options, deduction is not semiring
        )
        return _Task(options, deduction, engine, request)


def _asks_for_derivations(options: RunOptions) -> bool:
    return bool(options.k_best or options.show_tree or options.show_alignment)
