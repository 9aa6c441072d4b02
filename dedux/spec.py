"""A spec, checked and ready to be given a model."""

from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from dedux.errors import OptionError, SpecError
from dedux.interface import Compiled, Interface
from dedux.locations import SPECS
from dedux.model import Model
from dedux.options import flag
from dedux.runtime import cache as disk
from dedux.runtime.arguments import Arguments, resolve_arguments
from dedux.runtime.stamps import package_digest
from dedux.semirings import find_semiring
from dedux.source import SpecText, find_spec, read_spec_file
from dedux.variants import Purpose, Variant, read_passes
lazy from dedux.compiler import Compiler
lazy from dedux.display.notebook import spec_html
lazy from dedux.training.folder import load_model

STAGES = ("syntax", "check", "transform", "plan", "loops", "c")


class Spec:
    """`Spec("hiero")` is a shipped spec and `Spec("my.dx")` a file. Mistakes raise SpecError."""

    def __init__(
        self, source: str | PathLike[str] | SpecText, float_params: frozenset[str] = frozenset()
    ) -> None:
        self.source = source if isinstance(source, SpecText) else find_spec(source)
        self._float_params = float_params
        text = self.source
        key = disk.digest(package_digest(), text, text.folder, SPECS, sorted(float_params))
        self.interface: Interface
        match disk.recall(f"interface-{key}"):
            case (dict(modules), Interface() as interface) if _unchanged(modules):
                self.interface = interface
            case _:
                self.interface = self._compiler.interface()
                modules = self._compiler.parsed.looked_at
                disk.remember(f"interface-{key}", (modules, self.interface))
        self._modules: dict[Path, str | None] = modules
        self.key = disk.digest(key, modules)
        self._compiled: dict[Variant, Compiled] = {}

    @classmethod
    def from_text(cls, text: str, name: str = "<spec>") -> Spec:
        return cls(SpecText(text, name))

    def __repr__(self) -> str:
        return f"Spec({self.source.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        text = self.source
        path = str(text.path or text.folder / text.name)
        return _unpickled, (text.text, text.name, path, sorted(self._float_params), self._used)

    @property
    def _used(self) -> str:
        return disk.digest([text for text in self._modules.values() if text is not None])

    def _repr_html_(self) -> str:
        return spec_html(self.source)

    def load(self, /, **options: Any) -> Model:
        """Reads the model's files once. The options are those of `dedux run`, with `_` for `-`."""
        if (folder := options.pop("model", None)) is not None:
            return load_model(self, folder, options)
        if options.pop("tokenized", None):
            raise OptionError("--tokenized needs --model")
        return Model(*self.resolve(options))

    def resolve(self, options: dict[str, Any]) -> tuple[Spec, Arguments]:
        """What a Model is made from. A fraction for an integer param makes another spec."""
        arguments = resolve_arguments(self.interface, options)
        defaults = {param.name: param.default for param in self.interface.params}
        widened = frozenset(
            name for name, x in arguments.params.items() if type(x) is not type(defaults[name])
        )
        try:
            spec = Spec(self.source, widened) if widened else self
        except SpecError:
            raise OptionError(
                f"{' or '.join(map(flag, sorted(widened)))} must be an integer"
            ) from None
        return spec, arguments

    def show(self, stage: str = "plan", semiring: str = "viterbi", without_passes: str = "") -> str:
        """One stage of the compiler's work, as text, for a run with no other options."""
        if stage not in STAGES:
            raise OptionError(f"the stage must be one of {', '.join(STAGES)}, not {stage!r}")
        chosen = find_semiring(semiring)
        purpose = Purpose.BEST if chosen.selective and self.interface.has_output else Purpose.VALUE
        required = [(d.name, d.per_input) for d in self.interface.declarations if not d.optional]
        absent = self.interface.unfilled(required)
        variant = Variant(chosen, purpose, without=read_passes(without_passes), absent=absent)
        return "\n".join(self._compiler.show(stage, variant))

    def compile(self, variant: Variant) -> Compiled:
        if variant in self._compiled:
            return self._compiled[variant]
        if variant.queried:
            usual = self.compile(replace(variant, queried=frozenset()))
            if variant.queried <= {r.name for r in usual.relations if r.answers_queries}:
                return usual
        key = f"compiled-{disk.digest(self.key, variant.key)}"
        compiled = disk.recall(key)
        if not isinstance(compiled, Compiled):
            if self._compiler.parsed.looked_at != self._modules:
                raise OptionError(
                    f"a module of {self.source.name} has changed; load the spec again"
                )
            disk.remember(key, compiled := self._compiler.compile(variant))
        return self._compiled.setdefault(variant, compiled)

    @cached_property
    def _compiler(self) -> Compiler:
        return Compiler(self.source, self._float_params)


def _unpickled(text: str, name: str, path: str, float_params: list[str], used: str) -> Spec:
    spec = Spec(SpecText(text, name, Path(path)), frozenset(float_params))
    if spec._used != used:
        raise OptionError(f"a module of {name} is not the same here as where the spec was loaded")
    return spec


def _unchanged(modules: dict[Path, str | None]) -> bool:
    return all(
        text == (read_spec_file(path).text if path.is_file() else None)
        for path, text in modules.items()
    )


def compile(spec: str | PathLike[str]) -> Spec:
    """A spec from its name, its path, or its text, which is any string that holds a rule or a
    line break."""
    is_text = isinstance(spec, str) and ("<-" in spec or "\n" in spec)
    return Spec.from_text(str(spec)) if is_text else Spec(spec)


def load(spec: str | PathLike[str], /, **options: Any) -> Model:
    """Short for `compile(spec).load(**options)`."""
    return compile(spec).load(**options)
