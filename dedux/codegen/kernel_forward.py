"""A nest as C that computes values."""

from dedux.codegen.expressions import SKIP
from dedux.codegen.kernel_nests import product
from dedux.codegen.kernel_panels import PanelWriter


class ForwardWriter(PanelWriter):
    def write(self, name: str) -> None:
        scope, out = self.scope, self.out
        with self._function(name, self._unload_panel) as loops:
            outer, mask = self._open(loops)
            rows = [factor for factor in outer if factor.moves]
            scale = scope.let("double", "scale", product(f.value for f in outer if not f.moves))
            buffered = bool(self.scattering) or not self.by_rows
            head = ""
            if not buffered:
                with self._heads() as (_, row):
                    head = self._touch(row, mask)
            elif not self.by_rows:
                out.line("double kept0;")

            def block(vectors: range) -> None:
                sums = self._sums(vectors)
                if self.nest.inner:
                    with self._inner() as inner:
                        self._add_terms(sums, inner)
                else:
                    self._count_firings(1)
                for vector, total in enumerate(sums):
                    value = self._trim(product([total, scale, *self._terms(rows, vector)]), vector)
                    cell = (
                        self._scratch(0, vector) if buffered else self._at(scope.pool, head, vector)
                    )
                    out.line(f"{cell} = {value if buffered else f'{self.plus}({cell}, {value})'};")

            self._blocks(block)
            if not buffered:
                return
            if not self.by_rows:
                out.line(f"if (kept0 == DX_ZERO) {SKIP}")
            if self.nest.has_panel:
                with self._opening_panel(is_backward=False):
                    pass
                out.line(f"panel.mask |= {mask};")
            with (
                self._unless_panel(lambda: self._add_to_panel("DX_ONE")),
                self._heads() as (factors, row),
            ):
                cell = self._at(scope.pool, self._touch(row, mask), 0)
                with self._each_vector():
                    out.line(
                        f"{cell} = {self.plus}({cell}, "
                        f"{product([*self._terms(factors, 0), self._scratch(0, 0)])});"
                    )

    def _touch(self, row: str, mask: str) -> str:
        scope, layout = self.scope, self.nest.head
        offset = scope.let("int64_t", "offset", scope.offset(layout, row))
        self.out.line(
            f"if (DX_UNLIKELY(!{offset})) {offset} = dx_new_row(sheets, "
            f"{self.storage.layouts.index(layout)}, {row});"
        )
        if layout in self.storage.masked:
            lanes = (
                mask
                if self.by_rows
                else f"(uint64_t)1 << (({scope.form(layout.lane(self.nest.affine.head))}) & 63)"
            )
            self.out.line(f"{scope.sheet(layout, 'masks', 'uint64_t *')}[{row}] |= {lanes};")
        return self._head_place(offset)

    def _unload_panel(self) -> None:
        with self.out.block(""):
            self.out.line(f"const int64_t {self._run} = 0;")
            with self._heads() as (_, row):
                cell = f"{self.scope.pool}[{self._touch(row, 'panel.mask')} + l]"
                self.out.line("for (int64_t l = panel.low; l <= panel.high; l++)")
                self.out.line(f"    {cell} = dx_plus({cell}, *dx_panel_cell(&panel, each, l));")
