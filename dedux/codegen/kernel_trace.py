"""A nest as C that goes by cells, to trace the best derivation."""

from contextlib import ExitStack

from dedux.codegen.expressions import SKIP
from dedux.codegen.kernel_nests import NestWriter, product
from dedux.codegen.writer import elements
from dedux.syntax import nodes as n


class TraceWriter(NestWriter):
    def write(self, name: str, finds_all: bool) -> None:
        """Asks for the atoms of an instance that is as good as its head, and then sets *found."""
        scope, out, affine = self.scope, self.out, self.nest.affine
        with (
            scope.function(f"{name}(DxSheets *sheets, const int64_t *head, bool *found)"),
            ExitStack() as loops,
        ):
            for column in range(len(affine.head)):
                scope.local(f"given{column}", "int64_t", f"head[{column}]")
            factors = scope.steps(self.nest.outer, loops, skips_zeros=True)
            offset = scope.offset(self.nest.head, scope.row(self.nest.head, affine.head))
            best = scope.let("double", "best", f"{scope.pool}[{self._head_place(offset)}]")
            out.line(
                f"if ({product(self._terms(factors, 0))} < {best} - 1e-13 * (1 + "
                f"fabs({best}))) {SKIP}"
            )
            for atom, args in zip(affine.rule.atoms, affine.atoms, strict=True):
                if atom.role is n.Role.FACTOR:
                    coordinates = elements("int64_t", list(map(scope.form, args)))
                    out.line(
                        f"dx_want(sheets, {self.unit.table_id(atom.relation)}, {coordinates});"
                    )
            out.line("*found = true;" if finds_all else "return *found = true;")
