"""Where dedux's own files are, and where it keeps what it builds."""

import os
from pathlib import Path

lazy from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

SPECS = _DATA / "specs"
NATIVE = _DATA / "native"
GRAMMARS = _DATA / "grammars"


def cache_folder() -> Path:
    if chosen := os.environ.get("DEDUX_CACHE"):
        return Path(chosen)
    return user_cache_path("dedux")
