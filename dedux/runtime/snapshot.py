"""A model's data at one moment, with the engines and runners that have been made for it."""

from collections.abc import Callable
from dataclasses import replace
from threading import RLock

from dedux.interface import Compiled, Interface
from dedux.options import RunOptions
from dedux.patterns import Pattern, read_patterns
from dedux.runtime.engine import Engine
from dedux.runtime.loading import Loaded
from dedux.runtime.runner import Runner
from dedux.runtime.tasks import Method, Use, choose_method
from dedux.semirings import SEMIRINGS, UNIFORM
from dedux.values import Scalar
from dedux.variants import Purpose, Variant

Compiler = Callable[[Variant], Compiled]


def prepare(
    interface: Interface,
    compiler: Compiler,
    params: dict[str, Scalar],
    has_lm: bool,
    absent: frozenset[str],
    options: RunOptions,
    use: Use,
) -> tuple[Method, list[Pattern], Compiled]:
    has_lm &= use is not Use.QUERY
    method = choose_method(interface, options, has_lm, use in (Use.COUNTS, Use.FOREST))
    patterns = read_patterns(options.query, interface.arities, params) if options.query else []
    variant = Variant(
        method.deduction,
        Purpose.CHART,
        frozenset(p.relation for p in patterns),
        options.skipped_passes,
        options.show_profile,
        absent,
    )
    scores_output = has_lm and method.deduction.has_scores
    if (
        scores_output
        or patterns
        or options.constrained
        or options.show_tree
        or options.show_alignment
        or method.k_best > 1
        or method.sum != b"\0"
    ):
        return method, patterns, compiler(variant)
    if method.deduction is SEMIRINGS["boolean"]:
        # A kernel has no booleans, but a best score exists exactly when the goal does.
        compiled = compiler(replace(variant, semiring=UNIFORM, purpose=Purpose.VALUE))
        if compiled.has_kernel:
            return replace(method, deduction=UNIFORM), patterns, compiled
    if not method.forest:
        return (
            method,
            patterns,
            compiler(replace(variant, purpose=Purpose.BEST if method.k_best else Purpose.VALUE)),
        )
    if use is Use.COUNTS and method.deduction is SEMIRINGS["inside"]:
        compiled = compiler(replace(variant, purpose=Purpose.COUNTS))
        if compiled.has_kernel:
            return replace(method, forest=False, counts=True), patterns, compiled
    return method, patterns, compiler(variant)


class Snapshot:
    def __init__(self, interface: Interface, compiler: Compiler, loaded: Loaded) -> None:
        self.interface, self.compiler, self.loaded = interface, compiler, loaded
        self._engines: dict[object, Engine] = {}
        self._runners: dict[object, Runner] = {}
        self._preparing = RLock()
        self._with_files: Snapshot | None = None

    def with_files(self) -> Snapshot:
        """The same, with the rules for the files that an input may name."""
        loaded = self.loaded
        if loaded.absent == loaded.absent_with_files:
            return self
        with self._preparing:
            self._with_files = self._with_files or Snapshot(
                self.interface, self.compiler, replace(loaded, absent=loaded.absent_with_files)
            )
            return self._with_files

    def runner(self, options: RunOptions, use: Use) -> Runner:
        with self._preparing:
            if (options, use) not in self._runners:
                self._runners[options, use] = self._make(options, use)
            return self._runners[options, use]

    def _make(self, options: RunOptions, use: Use) -> Runner:
        has_lm = bool(self.loaded.scorers) or self.interface.always_searches
        method, patterns, compiled = prepare(
            self.interface,
            self.compiler,
            self.loaded.params,
            has_lm,
            self.loaded.absent,
            options,
            use,
        )
        scores_output = has_lm and use is not Use.QUERY and method.deduction.has_scores
        key = (
            compiled.c_source,
            method.deduction,
            scores_output,
            options.max_items,
            options.max_memory,
            options.max_term_depth,
        )
        if key not in self._engines:
            self._engines[key] = Engine(
                self.interface, compiled, self.loaded, options, scores_output
            )
        return Runner(self._engines[key], options, method, patterns, use)
