"""Words that a format with `|||` between its fields would take for syntax. See native/escapes.h."""

import re

_CODES = "(?:26|3C|5B|5D|7C)"
_ESCAPE = re.compile(rf"&#x({_CODES});")
_OWN_AMPERSAND = rf"&(?=#x{_CODES};)"
_IN_FIELD = re.compile(rf"{_OWN_AMPERSAND}|\|{{3,}}")
_IN_GAP_LIKE = re.compile(rf"{_IN_FIELD.pattern}|[][]")


def _escape(found: re.Match[str]) -> str:
    return "".join(f"&#x{ord(character):02X};" for character in found[0])


def escape_field(text: str) -> str:
    """What is left has no `|||`."""
    return _IN_FIELD.sub(_escape, text) if "|||" in text or "&#x" in text else text


def escape_rule_word(word: str) -> str:
    """Nor does this look like a gap."""
    is_gap_like = word.startswith("[") and word.endswith("]")
    return _IN_GAP_LIKE.sub(_escape, word) if is_gap_like else escape_field(word)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "&#x" in text else text
