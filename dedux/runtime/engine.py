"""A model in one semiring: its chart, and a pool of charts for the inputs that run against it."""

import math
import weakref
from typing import Any

from dedux.errors import InputError, ModelError, OptionError
from dedux.formats.inputs import Encoded
from dedux.interface import Compiled, Control, Interface, Setting
from dedux.options import RunOptions, flag
from dedux.runtime import wire
from dedux.runtime.library import Pointer, core, load_program
from dedux.runtime.loading import Loaded
from dedux.runtime.workspace import Workspace

MAX_IDLE = 256


class Running:
    """The charts that are at work for one caller, who may give up on them."""

    def __init__(self) -> None:
        self.charts: set[Pointer] = set()
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True
        for chart in list(self.charts):
            core().c.dx_chart_cancel(chart)


class Engine:
    def __init__(
        self,
        interface: Interface,
        compiled: Compiled,
        loaded: Loaded,
        options: RunOptions,
        scores_output: bool,
    ) -> None:
        self.interface, self.compiled, self.loaded, self.core = interface, compiled, loaded, core()
        self.idle: list[Workspace] = []
        c, ffi = self.core.c, self.core.ffi
        self.model = self._workspace(c.dx_model_new(load_program(compiled), loaded.store.pointer))
        amount, penalty = map(self._resolve, interface.word_penalty or (Setting(0), Setting("")))
        models = loaded.scorers if scores_output else []
        names = [model.name for model in models]
        estimated = [*names, *map(self._resolve, compiled.estimated_features)]
        values = [*map(self._resolve, compiled.constants), penalty]
        values += [x for name in names for x in (name, f"{name}_OOV")]
        encoded = wire.encode_all([*values, *(x for pair in loaded.weights.items() for x in pair)])
        settings = {
            "wire": ffi.from_buffer(encoded),
            "wire_size": len(encoded),
            "word_penalty": amount,
            "searches": scores_output,
            "language_models": ffi.new(
                "DxLanguageModel[]",
                [
                    (x.ngrams, x.factor, x.classes.pointer if x.classes else ffi.NULL)
                    for x in models
                ],
            ),
            "language_model_count": len(models),
            "beam_unit": math.hypot(*(loaded.weights.get(name, 0) for name in estimated)),
            "controls": ffi.new(
                "DxControl[]", [self._control(r.control) for r in compiled.relations]
            ),
            "limits": (options.max_items, options.max_memory << 20),
        }
        self.model.call(c.dx_model_derive, ffi.new("DxSettings *", settings), raises=ModelError)

    def _resolve(self, setting: Setting) -> Any:
        return setting.resolve(self.loaded.params)

    def _control(self, control: Control) -> dict[str, Any]:
        limits: dict[str, Any] = {
            kind: self._resolve(setting) for kind, setting in control.limits.items()
        }
        for kind, setting in control.limits.items():
            if limits[kind] < 0:
                name = flag(str(setting.value)) if setting.is_param else "a beam's limit"
                raise OptionError(
                    f"{name} must not be negative; {'inf' if kind == 'within' else 0} means "
                    "no limit"
                )
        return {
            "pop_limit": limits.get("pop", 0),
            "keep": limits.get("keep", 0),
            "within": limits.get("within", math.inf),
            "group_columns": sum(1 << column for column in control.group_columns),
            "top": limits.get("top", 0),
            "stack_columns": sum(1 << column for column in control.stack_columns or ()),
            "is_stacked": control.stack_columns is not None,
        }

    def _workspace(self, chart: Pointer) -> Workspace:
        owned = self.core.own(chart, self.core.c.dx_chart_free)
        return Workspace(owned, self.compiled.relations, self.compiled.rules, self.loaded.store)

    def run(self, given: Encoded, request: Pointer, running: Running) -> list[Any]:
        """The run's report. Safe from many threads at once."""
        workspace = self._acquire()
        try:
            return self._run(workspace, given, request, running)
        finally:
            self._recycle(workspace, running)

    def open(
        self, given: Encoded, request: Pointer, running: Running
    ) -> tuple[Workspace, list[Any]]:
        """Likewise, with the chart, which stays as it is for as long as it is held."""
        pooled = self._acquire()
        lent = Workspace(pooled.chart, pooled.relations, pooled.rules, pooled.data)
        lent.store = pooled.store
        lent.owners += (self, given)
        weakref.finalize(lent, self._recycle, pooled, running).atexit = False
        return lent, self._run(lent, given, request, running)

    def _acquire(self) -> Workspace:
        try:
            return self.idle.pop()
        except IndexError:
            return self._workspace(self.core.c.dx_chart_new(self.model.chart))

    def _recycle(self, workspace: Workspace, running: Running) -> None:
        if (
            not running.cancelled
            and len(self.idle) < MAX_IDLE
            and self.core.c.dx_chart_clear(workspace.chart)
        ):
            self.idle.append(workspace)

    def _run(
        self, workspace: Workspace, given: Encoded, request: Pointer, running: Running
    ) -> list[Any]:
        running.charts.add(workspace.chart)
        try:
            for declaration, paths in given.files:
                workspace.store.files.clear()
                workspace.store.read(declaration, paths)
            for declaration, rules in given.supplied:
                rules.fill(workspace.store, declaration)
            for source, array in given.arrays.items():
                workspace.store.set_dense(source, array)
            return workspace.ask(self.core.c.dx_chart_run, given.wire, len(given.wire), request)
        except ModelError as error:
            raise InputError(str(error)) from None
        finally:
            running.charts.discard(workspace.chart)
