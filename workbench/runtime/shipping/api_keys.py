"""A key in an address, such as ?api_key=…, is for fetching. Records and messages do without it."""

from __future__ import annotations

import re

LEFT_OUT = "LEFT-OUT"
# A plain `key` or `token` is not among them: it may be all that says which page is meant.
KEY_NAME = (
    r"[\w.-]{0,40}?"
    r"(?:api.?key|access.?key|subscription.?key|(?:access|api|auth).?token|secret|passw(?:or)?d|credential)"
)
_KEY = re.compile(rf"""([?&;]{KEY_NAME}=)[^&#;\s"'<>\\]*[^&#;\s"'<>\\.,:)]""", re.IGNORECASE)


def without_keys(text: str) -> str:
    """An address, or a text with addresses in it."""
    return _KEY.sub(rf"\1{LEFT_OUT}", text)
