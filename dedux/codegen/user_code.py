"""The C that a user asks to have compiled in: functions, and a semiring."""

import os

from dedux.codegen.writer import Unit

_C_TYPES = {"int": "int64_t", "float": "double", "symbol": "const char *", "bool": "bool"}


def write_user_code(unit: Unit) -> tuple[str, ...]:
    """Returns the files that the C compiler's messages will name for the user's mistakes."""
    out, spec = unit.out, unit.plan.spec
    functions = spec.program.functions.values()
    files = {function.file: function.code for function in functions}
    if spec.main.code:
        files[spec.main.name] = spec.main.code
    for file, code in files.items():
        out.line(f"#line 1 {_string(file)}")
        out.lines += [*code.split("\n"), ""]
    # A wrapper keeps the name clear of the generated variables.
    for function in functions:
        parameters = ", ".join(f"{_C_TYPES[c.type]} dx_{i}" for i, c in enumerate(function.columns))
        call = f"{function.name}({', '.join(f'dx_{i}' for i in range(len(function.columns)))})"
        out.line(f"#line {function.at.line} {_string(function.at.file)}")
        out.line(
            f"static inline {_C_TYPES[function.result]} "
            f"dx_call_{function.name}({parameters}) {{ return {call}; }}"
        )
    if files:
        out.line(f'#line {len(out.lines) + 2} "generated.c"')
    own = ["semiring_own.h"] * bool(spec.main.code)
    return (*files, *{function.at.file: None for function in functions}, *own)


def _string(text: str) -> str:
    escaped = (
        chr(b) if (chr(b).isalnum() and b < 128) or b in b"/._-" else f"\\{b:03o}"
        for b in os.fsencode(text)
    )
    return f'"{"".join(escaped)}"'
