"""A model in one semiring: its chart, and a pool of charts for the inputs that run against it."""

from collections.abc import Callable
from typing import Any

from dedux.errors import DeduxError, InputError, ModelError, OptionError
from dedux.formats.inputs import Encoded
from dedux.interface import Compiled, Interface, Setting
from dedux.options import RunOptions, flag
from dedux.results import Item
from dedux.runtime import wire
from dedux.runtime.library import Pointer, core, load_program
from dedux.runtime.loading import Loaded
from dedux.runtime.store import Store
from dedux.values import Scalar


class Engine:
    def __init__(
        self,
        interface: Interface,
        compiled: Compiled,
        loaded: Loaded,
        weights: dict[str, float],
        options: RunOptions,
        scores_output: bool,
    ) -> None:
        self.interface, self.compiled, self.loaded = interface, compiled, loaded
        self.core = core()
        self.idle: list[Pointer] = []
        c, ffi = self.core.c, self.core.ffi
        program = load_program(compiled.c_source)
        self.model = self.core.own(c.dx_model_new(program, loaded.store.pointer), c.dx_chart_free)

        def resolve(setting: Setting) -> Scalar:
            return setting.resolve(loaded.params)

        amount, penalty = map(resolve, interface.word_penalty or (Setting(0), Setting("")))
        lm = resolve(interface.language_model[1]) if interface.language_model else ""
        values = [*map(resolve, compiled.constants), penalty, lm, f"{lm}_OOV"]
        encoded = wire.encode_all([*values, *(x for pair in weights.items() for x in pair)])
        buffer = ffi.from_buffer(encoded)
        pop_limits = ffi.new(
            "int64_t[]", [self._pop_limit(r.pop_limit) for r in compiled.relations]
        )
        settings = {
            "wire": buffer,
            "wire_size": len(encoded),
            "word_penalty": amount,
            "ngrams": loaded.ngrams if scores_output else ffi.NULL,
            "pop_limits": pop_limits,
            "limits": (options.max_items, options.max_memory << 20),
        }
        if not c.dx_model_derive(self.model, ffi.new("DxSettings *", settings)):
            raise self._explain(self.model, ModelError)

    def _pop_limit(self, setting: Setting | None) -> int:
        limit = int(setting.resolve(self.loaded.params)) if setting else 0
        if setting and limit < 0:
            name = flag(str(setting.value)) if setting.is_param else "a pop limit"
            raise OptionError(f"{name} must not be negative; 0 means no limit")
        return limit

    def request(self, k_best: int, options: RunOptions, sums: bool) -> Pointer:
        trees = options.show_tree or options.show_alignment
        return self.core.ffi.new("DxRequest *", (k_best, options.unique_k_best, trees, sums))

    def run(self, given: Encoded, request: Pointer, stoppers: set[Callable[[], None]]) -> list[Any]:
        """Safe from many threads at once. While it runs, `stoppers` holds a way to cancel it."""
        c = self.core.c
        try:
            chart = self.idle.pop()
        except IndexError:
            chart = self.core.own(c.dx_chart_new(self.model), c.dx_chart_free)
        reusable = True

        def stop() -> None:
            nonlocal reusable
            reusable = False
            c.dx_chart_cancel(chart)

        stoppers.add(stop)
        try:
            for declaration, paths in given.files:
                try:
                    self._store(chart).read(declaration, paths)
                except ModelError as error:
                    raise InputError(str(error)) from None
            if not c.dx_chart_run(chart, given.wire, len(given.wire), request):
                raise self._explain(chart, InputError)
            return self._report(chart)
        finally:
            stoppers.discard(stop)
            if c.dx_chart_clear(chart) and reusable:
                self.idle.append(chart)

    def _store(self, chart: Pointer) -> Store:
        return Store(self.core.c.dx_chart_store(chart), self.interface.sources)

    def _report(self, chart: Pointer) -> list[Any]:
        report = self.core.c.dx_chart_report(chart)
        return wire.decode(self.core.ffi.unpack(report.data, report.size)) if report.size else []

    def _explain(self, chart: Pointer, kind: type[DeduxError]) -> DeduxError:
        store = self._store(chart)
        fault, message = store.fault, store.message
        if fault.source >= 0:
            return kind(f"{self.loaded.store.locate(fault.source, fault.line)}: {message}")
        if cycle := self._report(chart):
            relations, rules = self.compiled.relations, self.compiled.rules
            items = ", ".join(str(Item(relations[r].name, args)) for r, args, _ in cycle[0])
            by = " and ".join(dict.fromkeys(str(rules[rule]) for _, _, rule in cycle[0]))
            return kind(f"{message}: {items}, through {by}")
        return kind(
            f"in {self.compiled.rules[fault.rule]}: {message}" if fault.rule >= 0 else message
        )
