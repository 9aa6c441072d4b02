"""A model in one semiring: its chart, and a pool of charts for the inputs that run against it."""

import math
import weakref
from typing import Any

from dedux.errors import InputError, LimitError, ModelError, OptionError
from dedux.formats.inputs import Encoded
from dedux.interface import Compiled, Control, Interface, Setting
from dedux.options import RunOptions, flag
from dedux.runtime import wire
from dedux.runtime.images import Image, Recipe, address_of, obtain
from dedux.runtime.library import Pointer, core, load_program, program_key
from dedux.runtime.loading import Loaded, Scorer
from dedux.runtime.oversight import Allowance
from dedux.runtime.workspace import Workspace

MAX_IDLE = 256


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
        self.image: Image | None = None
        amount, penalty = map(self._resolve, interface.word_penalty or (Setting(0), Setting("")))
        models = loaded.scorers if scores_output else []
        names = [model.name for model in models]
        estimated = [*names, *map(self._resolve, compiled.estimated_features)]
        values = [*map(self._resolve, compiled.constants), penalty]
        values += [x for name in names for x in (name, f"{name}_OOV")]
        encoded = wire.encode_all([*values, *(x for pair in loaded.weights.items() for x in pair)])
        numbers = {
            "wire_size": len(encoded),
            "word_penalty": amount,
            "searches": scores_output,
            "language_model_count": len(models),
            "beam_unit": math.hypot(*(loaded.weights.get(name, 0) for name in estimated)),
            "limits": (options.max_items, options.max_memory << 20, options.max_term_depth),
        }
        controls = [self._control(r.control) for r in compiled.relations]
        ffi = self.core.ffi
        arrays = {
            "wire": ffi.from_buffer(encoded),
            "language_models": ffi.new(
                "DxLanguageModel[]",
                [
                    (x.ngrams, x.factor, x.classes.pointer if x.classes else ffi.NULL)
                    for x in models
                ],
            ),
            "controls": ffi.new("DxControl[]", controls),
        }
        decisive = (encoded, numbers, [control | {"pop_limit": 0} for control in controls])
        try:
            with Allowance(options.max_seconds):
                self.model = self._derive(
                    ffi.new("DxSettings *", numbers | arrays), self._recipe(models, decisive)
                )
        except LimitError as error:
            raise ModelError(str(error)) from None

    def _recipe(self, models: list[Scorer], settings: object) -> Recipe | None:
        """None if what is derived should not be cached: it is one step of tuning or training, or a
        user's C has a say in it, or it points into something that is not in the cache."""
        loaded, compiled = self.loaded, self.compiled
        stores = [loaded.store, *(store for x in models for store in (x.owner, x.classes) if store)]
        parents = [store.image for store in stores if store.image and store.image.identity]
        is_updated = (loaded.params, loaded.weights) != loaded.first_settings
        if is_updated or compiled.user_files or len(parents) < len(stores):
            return None
        scorers = [(x.factor, bool(x.classes)) for x in models]
        return Recipe(
            f"derived by {self.interface.spec_text.name}",
            (program_key(compiled), settings, scorers, [image.path.name for image in parents]),
            [image.identity for image in parents],
        )

    def _derive(self, settings: Pointer, recipe: Recipe | None) -> Workspace:
        c, program, data = self.core.c, load_program(self.compiled), self.loaded.store

        def derive_in(region: Pointer) -> int:
            chart = self.core.own(c.dx_model_new_in(region, program, data.pointer), None)
            Workspace(chart, self.compiled.relations, self.compiled.rules, data).call(
                c.dx_model_derive, settings, raises=ModelError
            )
            return address_of(chart)

        self.image = obtain(recipe, derive_in) if recipe else None
        if self.image:
            derived = self.core.ffi.cast("DxChart *", self.image.notes)
            return self._workspace(c.dx_model_reuse(derived, program, settings))
        model = self._workspace(c.dx_model_new(program, data.pointer))
        model.call(c.dx_model_derive, settings, raises=ModelError)
        return model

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

    def run(self, given: Encoded, request: Pointer) -> list[Any]:
        """The run's report. Safe from many threads at once."""
        workspace = self._acquire()
        try:
            return self._run(workspace, given, request)
        finally:
            self._recycle(workspace)

    def open(self, given: Encoded, request: Pointer) -> tuple[Workspace, list[Any]]:
        """Likewise, with the chart, which stays as it is for as long as it is held."""
        pooled = self._acquire()
        lent = Workspace(pooled.chart, pooled.relations, pooled.rules, pooled.data)
        lent.store = pooled.store
        lent.owners += (self, given)
        give_back = weakref.finalize(lent, self._recycle, pooled)
        give_back.atexit = False
        try:
            return lent, self._run(lent, given, request)
        except BaseException:
            give_back()  # the traceback may hold `lent` for long
            raise

    def _acquire(self) -> Workspace:
        try:
            return self.idle.pop()
        except IndexError:
            return self._workspace(self.core.c.dx_chart_new(self.model.chart))

    def _recycle(self, workspace: Workspace) -> None:
        if self.core.c.dx_chart_clear(workspace.chart) and len(self.idle) < MAX_IDLE:
            workspace.was_interrupted = False
            self.idle.append(workspace)

    def _run(self, workspace: Workspace, given: Encoded, request: Pointer) -> list[Any]:
        try:
            for declaration, paths in given.files:
                workspace.store.files.clear()
                workspace.store.read(declaration, paths)
            for declaration, rules in given.supplied:
                rules.fill(workspace.store, declaration)
            for source, array in given.arrays.items():
                workspace.store.set_dense(source, array)
        except ModelError as error:
            kind = LimitError if workspace.store.fault.is_limit else InputError
            raise kind(str(error)) from None
        return workspace.ask(self.core.c.dx_chart_run, given.wire, len(given.wire), request)
