"""Runs the system's C compiler. `CC` chooses it, and `DEDUX_CFLAGS` adds options."""

import errno
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
lazy import shlex
lazy import subprocess

from dedux.errors import BuildError
from dedux.locations import NATIVE
from dedux.runtime.cache import creating

_USER_MISTAKES = ("implicit-function-declaration", "int-conversion")
# Contraction would make results differ between processors, and upset compensated sums.
FLAGS = (
    "-std=gnu11",
    "-O2",
    "-fPIC",
    "-fno-semantic-interposition",
    "-ffp-contract=off",
    "-fno-math-errno",
    *(f"-Werror={name}" for name in _USER_MISTAKES),
)
_LINK_FLAGS = ("-undefined", "dynamic_lookup") if sys.platform == "darwin" else ("-Wl,-Bsymbolic",)

_SHORTAGES = (
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM)),
    str(signal.strsignal(signal.SIGXFSZ)),
    "out of memory",
)
_INSTALL = (
    "Install gcc or clang with the C library's headers: `sudo apt install build-essential` on "
    "Debian or Ubuntu, `sudo dnf install gcc` on Fedora, `xcode-select --install` on macOS. "
    "To use another compiler, set CC."
)


def settings() -> tuple[object, ...]:
    """All that affects what the compiler makes, apart from the sources."""
    chosen = [os.environ.get(name, "") for name in ("CC", "DEDUX_CFLAGS")]
    return (*chosen, *FLAGS, sys.platform, os.uname().machine, _c_library(), *tuning(chosen))


def _c_library() -> str | None:
    """Machines that share a cache may differ in it."""
    with suppress(ValueError, OSError):
        return os.confstr("CS_GNU_LIBC_VERSION")
    return None


def tuning(options: Sequence[str]) -> Sequence[str]:
    """What options such as -march=native depend on."""
    is_tuned = any("=native" in option for option in options)
    return (_processor_features() or [os.uname().nodename]) if is_tuned else ()


@cache
def _processor_features() -> list[str]:
    with suppress(OSError), open("/proc/cpuinfo", encoding="ascii", errors="replace") as lines:
        return next((x.split() for x in lines if x.startswith(("flags", "Features"))), [])
    return []


def vector_settings() -> tuple[str, ...]:
    """The options that let a kernel use this processor's vectors. They are part of a library's
    name."""
    wanted = ("avx", "avx2", "fma", "bmi2", "avx512f", "avx512dq", "avx512vl")
    return ("-ffp-contract=fast", *(f"-m{x}" for x in wanted if x in _processor_features()))


def compile_object(source: Path, target: Path, log: Path) -> None:
    _run(["-c", str(source), "-o", str(target)], log)


def link_library(
    inputs: list[Path],
    target: Path,
    log: Path,
    user_files: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> None:
    _run(
        [*flags, "-shared", *_LINK_FLAGS, *map(str, inputs), "-o", str(target), "-lm", "-pthread"],
        log,
        user_files,
    )


def _run(arguments: list[str], log: Path, user_files: Sequence[str] = ()) -> None:
    chosen = shlex.split(os.environ.get("CC", ""))
    extra = shlex.split(os.environ.get("DEDUX_CFLAGS", ""))
    for compiler in [chosen] if chosen else [["cc"], ["gcc"], ["clang"]]:
        command = [*compiler, *FLAGS, *extra, "-I", str(NATIVE), *arguments]
        try:
            done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
        except OSError:
            continue
        if done.returncode == 0:
            return
        errors = [line for line in os.fsdecode(done.stderr).split("\n") if "error" in line]
        if own := [line for line in errors if any(f"{file}:" in line for file in user_files)]:
            raise BuildError("\n".join(["your C does not compile:", *own[:5]]))
        for shortage in (x for x in _SHORTAGES if x in os.fsdecode(done.stderr)):
            raise BuildError(f"the C compiler could not build in {log.parent}: {shortage}")
        with creating(log) as written:
            written.write_bytes(
                os.fsencode(shlex.join(command)) + b"\n" + done.stdout + done.stderr
            )
        raise BuildError(
            f"the C compiler `{compiler[0]}` failed; its output is in {log}. {_INSTALL} "
            "If it works for other programs, this is a bug in dedux."
        )
    missing = f"CC is `{chosen[0]}`, which cannot be run" if chosen else "none was found"
    raise BuildError(f"dedux needs a C compiler, and {missing}. {_INSTALL}")
