"""`--config`: another decoder's configuration, as values for a spec's options."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from dedux.formats.files import read_settings


def read_config(path: Path, available: Collection[str]) -> dict[str, Any]:
    """`available` is the options that the spec has. The content shows whose file it is."""
    lines = list(read_settings(path))
    if lines and lines[0][1].startswith("["):
        from dedux.formats.moses_config import read_moses_config

        return read_moses_config(path, lines, available)
    from dedux.formats.cdec_config import read_cdec_config

    return read_cdec_config(path, lines, available)
