"""Each spec that has a plain C version gives that version's answer."""

import subprocess

import pytest

from benchmarks.programs.c_programs import PLAIN, build
from benchmarks.programs.workloads import BY_NAME

SIZE = 14


@pytest.mark.parametrize("source", sorted(PLAIN.glob("*.c")), ids=lambda source: source.stem)
def test_spec_agrees_with_plain_c(source, tmp_path):
    program = build("cc", source, ["-O1", "-Wall", "-Wextra", "-Werror"], tmp_path)
    expected = float(subprocess.check_output([program, str(SIZE)]))
    job = BY_NAME[source.stem.replace("_", "-")].prepare(tmp_path, SIZE)
    assert job.call() == pytest.approx([expected], abs=1e-8)
