"""Write a name or a path as one word of a command that the user may paste into their shell."""

from __future__ import annotations

import re
import shlex
import sys

_PLAIN_ON_WINDOWS = re.compile(r"[\w./:\\-]+")
# What cmd or PowerShell acts on even between double quotes. No escape for these works in both.
_ACTIVE_ON_WINDOWS = re.compile(r'["`“”„]|\$[\w({?^$:]|%.*%|\\$')


def shell_word(text: str, stand_in: str = "NAME") -> str:
    """Return the text quoted for this system's shells, or `stand_in` if it cannot be. A name may come from a page."""
    if sys.platform != "win32":
        return shlex.quote(text)
    if _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    if _ACTIVE_ON_WINDOWS.search(text):
        return stand_in
    return f'"{text}"'
