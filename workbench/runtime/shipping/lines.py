"""Records and messages as lines that a terminal can be shown."""

from __future__ import annotations

import io
import json
import re
import sys

_CONTROL = re.compile("[\x7f-\x9f\u2028\u2029]")


def write_utf8() -> None:
    """Make both standard streams UTF-8. On Windows, one that goes to a file or a pipe has a local code page."""
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)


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
