"""Records and messages as lines that a terminal can be shown."""

from __future__ import annotations

import json
import re

_CONTROL = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_line(data: object) -> str:
    """Characters that a terminal or a line reader would act on are escaped."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(data, ensure_ascii=False))


def inert(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(map(_inert_character, text))


def _inert_character(character: str) -> str:
    if character.isprintable() or character == "\n":
        return character
    if character.isspace():
        return " "
    return ascii(character)[1:-1]
