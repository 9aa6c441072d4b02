"""Panels, which replace the loops over a run's entries if the listing turns out dense."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from dedux.codegen.expressions import SKIP
from dedux.codegen.kernel_nests import NestWriter
from dedux.codegen.writer import c_bool


class PanelWriter(NestWriter):
    @contextmanager
    def _function(
        self, name: str, unload: Callable[[], None] = lambda: None
    ) -> Iterator[ExitStack]:
        with self.scope.function(f"{name}(DxSheets *sheets, int64_t r)"):
            if self.nest.has_panel:
                self.out.line("DxPanel panel = {0};")
            with ExitStack() as loops:
                yield loops
            if self.nest.has_panel:
                self.out.line(f"if (!panel.list) {SKIP}")
                self.out.line("dx_flush_panel(&panel);")
                unload()

    @property
    def _run(self) -> str:
        assert self.scattering
        return f"entry{self.scattering.atom}"

    @contextmanager
    def _opening_panel(self, is_backward: bool) -> Iterator[None]:
        assert self.scattering
        listed = f"&sheets->lists[{self.storage.listings.index(self.scattering.listing)}]"
        with self.out.block(f"if (!panel.list && ({listed})->run_length)"):
            self.out.line(
                f"dx_open_panel(&panel, sheets, {listed}, low, high, {c_bool(is_backward)});"
            )
            yield

    @contextmanager
    def _unless_panel(self, instead: Callable[[], str]) -> Iterator[None]:
        with ExitStack() as otherwise:
            if self.nest.has_panel:
                self.out.line(f"if (panel.list) {instead()};")
                otherwise.enter_context(self.out.block("else"))
            yield

    def _add_to_panel(self, scale: str) -> str:
        return f"dx_add_to_panel(&panel, {self._run}, {self.scope.scratch(0)}, {scale})"
