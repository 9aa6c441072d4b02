"""`--config`: another decoder's configuration, as values for a spec's options."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dedux.errors import ModelError
from dedux.formats.files import read_settings
lazy from dedux.formats.cdec_config import read_cdec_config
lazy from dedux.formats.joshua_config import read_joshua_config
lazy from dedux.formats.moses_config import read_moses_config

_JOSHUA_GRAMMAR = re.compile(r"tm\s*=", re.IGNORECASE)


def read_config(path: Path, available: Mapping[str, Any]) -> dict[str, Any]:
    """`available` is the spec's options and their defaults. The content shows whose file it is."""
    lines = list(read_settings(path))
    if not lines:
        raise ModelError(f"{path}: expected a decoder's settings, but the file has none")
    if lines[0][1].startswith("["):
        return read_moses_config(path, lines, available)
    if any(_JOSHUA_GRAMMAR.match(line) for _, line in lines):
        return read_joshua_config(path, lines, available)
    return read_cdec_config(path, lines, available)
