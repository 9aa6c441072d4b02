"""Results as lines of standard output."""

import json

from dedux.results import Derivation, Result
from dedux.values import quote

# Legal in JSON strings, but some readers would end the line there.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(result: Result) -> str:
    return json.dumps(result.to_json(), ensure_ascii=False).translate(_LINE_BREAKS) + "\n"


def plain_line(result: Result, shows_output: bool) -> str:
    if result.error is not None or (shows_output and not result.derivations):
        return "\n"
    best = result.derivations[:1]
    first = best[0].output if shows_output else json.dumps(result.value)
    return _line(first, *(field for derivation in best for field in _extras(derivation)))


def k_best_lines(result: Result) -> str:
    return "".join(
        _line(str(result.id), d.output, _features(d), f"{d.score:.12g}", *_extras(d))
        for d in result.derivations
    )


def _features(derivation: Derivation) -> str:
    return " ".join(
        [
            f"{quote(name) if ' ' in name else name}={total:.12g}"
            for name, total in derivation.features.items()
        ]
    )


def _extras(derivation: Derivation) -> list[str]:
    links = derivation.alignment
    alignment = (
        None if links is None else " ".join(f"{source}-{target}" for source, target in links)
    )
    return [field for field in (alignment, derivation.tree) if field is not None]


def _line(*fields: str) -> str:
    return " ||| ".join(fields).replace("\n", "\\n") + "\n"
