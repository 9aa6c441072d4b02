"""A spec with its data loaded, which runs any number of inputs."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from dedux.errors import OptionError, suggest
from dedux.formats.inputs import InputEncoder
from dedux.interface import Declaration
from dedux.options import RUN_OPTIONS, RunOptions
from dedux.rescoring import Feed, Rescorer
from dedux.results import Result
from dedux.runtime.arguments import Arguments, resolve_changes
from dedux.runtime.job import Job, Origin
from dedux.runtime.library import load_program
from dedux.runtime.loading import Loaded, absent_tables, load_data, replace_facts
from dedux.runtime.snapshot import Snapshot, prepare
from dedux.runtime.spreading import Scheduler, spread
from dedux.runtime.tasks import Use
from dedux.runtime.threads import thread_pool
from dedux.semirings import Reading
from dedux.values import Scalar
lazy from dedux.facts import FactTable, read_table
lazy from dedux.forest.chart import Chart
lazy from dedux.spec import Spec


class Model:
    """Made by `Spec.load`. Many threads may run one model at once, but not while it is updated."""

    def __init__(self, spec: Spec, arguments: Arguments) -> None:
        interface, compiler = spec.interface.for_data(arguments.data), spec.compile
        self.spec, self.interface, self.options = spec, interface, arguments.options
        self.encoder = InputEncoder(interface, arguments.data, arguments.suppliers)
        self._replacements: dict[Declaration, Any] = {}
        self._jobs: dict[object, Job] = {}
        self._origin = Origin(spec, arguments)
        self.encoder.check_options(self.options)
        has_lm = interface.always_searches or not arguments.data.keys().isdisjoint(
            interface.language_models
        )
        optional = interface.optional_relations
        with thread_pool(1) as pool:
            # Unless the data decides what is built, the C compiler runs while it loads.
            if not any(d.name in arguments.data for d, _ in optional.values()):
                _, _, compiled = prepare(
                    interface,
                    compiler,
                    arguments.params,
                    has_lm,
                    absent_tables(interface, arguments, files=False).union(optional),
                    self.options,
                    Use.RESULT,
                )
                pool.submit(load_program, compiled)
            self._original = load_data(interface, arguments)
        self._now = Snapshot(interface, compiler, self._original)
        self._job({})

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
        if rescorer := self._rescorer(options):
            listed = self._search(given, options | rescorer.search_options)
            return rescorer.rerank([(given, listed)])[0]
        return self._search(given, options)

    def _search(self, given: Any, options: dict[str, Any]) -> Result:
        return self._job(options).run(given)

    def run_many(
        self,
        inputs: Iterable[Any],
        /,
        threads: int | None = None,
        scheduler: Scheduler = None,
        **options: Any,
    ) -> Iterator[Result]:
        """Runs the inputs on threads, or on the cluster of a Dask `scheduler`, and yields their
        results in order as they are ready.

        An input that fails has its `error` set, and the others go on.
        """
        if (rescorer := self._rescorer(options)) and not isinstance(inputs, str):
            feed = Feed(inputs)
            lists = self._search_many(feed, threads, scheduler, options | rescorer.search_options)
            return rescorer.rerank_stream(feed, lists)
        return self._search_many(inputs, threads, scheduler, options)

    def _search_many(
        self,
        inputs: Iterable[Any],
        threads: int | None,
        scheduler: Scheduler,
        options: dict[str, Any],
    ) -> Iterator[Result]:
        return _with_ids(spread(self._job(options).attempt, _numbered(inputs), threads, scheduler))

    def chart(self, given: Any = None, /, **options: Any) -> Chart:
        """Runs one input and keeps its chart, to be queried. The semiring is `inside` by
        default."""
        return self._job(options, forest=True).chart(given)

    @property
    def best_semiring(self) -> str:
        """The one that picks a derivation, and reads weights as the model's own does."""
        return "tropical" if self.options.chosen_semiring.reading is Reading.COSTS else "viterbi"

    def best_chart(self, given: Any = None, /, **options: Any) -> Chart:
        """Like `chart`, but smaller: its forest need hold no more than the best derivation."""
        one = dict.fromkeys(("k_best", "draw_samples", "min_risk", "rescore")) | {
            "show_tree": True,
            "fixed_beams": True,
        }
        # A scorer's features are put on edges only in a whole forest.
        whole = {"show_forest": bool(self._loaded.scorers) or self.interface.always_searches}
        return self._job({"semiring": self.best_semiring} | one | whole | options).chart(given)

    def map_charts[Outcome](
        self,
        function: Callable[[Chart], Outcome],
        inputs: Iterable[Any],
        /,
        threads: int | None = None,
        scheduler: Scheduler = None,
        past_limit: Callable[[str], Outcome] | None = None,
        **options: Any,
    ) -> Iterator[Outcome]:
        """`function(self.chart(input))` for each input, on threads or a cluster, and in order.

        A failure raises InputError; but an input that is past a limit gives `past_limit(message)`,
        if there is such a function.
        """
        apply = partial(self._job(options, forest=True).apply, function, past_limit)
        return spread(apply, _numbered(inputs), threads, scheduler)

    # ---- Changing

    def facts(self, relation: str) -> FactTable:
        """A copy of a relation's facts, as the model has them now."""
        return read_table(self._loaded, self.interface, relation)

    def update(self, /, **changes: Any) -> None:
        """Replaces `weights`, params, or the facts of declared relations. No other file is read.

        Charts that were made earlier keep describing the model as it was.
        """
        params, weights, data = resolve_changes(self.interface, self._loaded.params, changes)
        replacements = self._replacements | data
        loaded = replace_facts(self._original, replacements) if data else self._loaded
        loaded = replace(
            loaded, params=params, weights=self._loaded.weights if weights is None else weights
        )
        self._now = Snapshot(self.interface, self._now.compiler, loaded)
        self._replacements, self._jobs = replacements, {}

    def job_as_if_updated(
        self,
        params: dict[str, Scalar],
        weights: dict[str, float],
        replaced: dict[Declaration, Any],
        options: RunOptions,
        use: Use,
    ) -> Job:
        """For a worker, whose model is never itself updated, since many callers share it."""
        snapshot = self._now
        if replaced or (params, weights) != self._original.first_settings:
            loaded = replace(
                replace_facts(self._original, replaced), params=params, weights=weights
            )
            snapshot = Snapshot(self.interface, snapshot.compiler, loaded)
        return Job(self._origin, self.encoder, snapshot, replaced, options, use)

    # ---- Preparing

    def _rescorer(self, overrides: dict[str, Any]) -> Rescorer | None:
        if not overrides.get("rescore", self.options.rescore):
            return None
        return Rescorer(self._job(overrides).options, self._loaded.weights)

    def _job(self, overrides: dict[str, Any], forest: bool = False) -> Job:
        for name, value in overrides.items():
            if not isinstance(value, Hashable):
                raise OptionError(
                    f"`{name}` takes one value, such as a number or a pattern, not {value!r}"
                )
        key = (forest, *overrides.items())
        if job := self._jobs.get(key):
            return job
        for name in overrides.keys() - RUN_OPTIONS:
            remedy = suggest(
                name, RUN_OPTIONS, "a spec's own options are given to `load` or `update`"
            )
            raise OptionError(f"`{name}` is not an option of a single run; {remedy}")
        base = self.options
        if forest and base.chosen_semiring.reading is not Reading.COSTS:
            base = replace(base, semiring="inside", k_best=None, rescore=None)
        options = replace(base, **overrides)
        self.encoder.check_options(options)
        use = Use.COUNTS if forest else Use.RESULT
        return self._jobs.setdefault(
            key, Job(self._origin, self.encoder, self._now, self._replacements, options, use)
        )

    @property
    def _loaded(self) -> Loaded:
        return self._now.loaded


def _numbered(inputs: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    if isinstance(inputs, str):
        raise OptionError("expected a list of inputs, but found one string")
    return enumerate(inputs)


def _with_ids(outcomes: Iterator[tuple[int | None, Result]]) -> Iterator[Result]:
    next_id = 0
    for marked, result in outcomes:
        result.id = next_id if marked is None else marked
        next_id = result.id + 1
        yield result
