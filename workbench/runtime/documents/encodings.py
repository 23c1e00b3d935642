"""From bytes to text, as a browser does it, but for one mistake that servers often make."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from contextlib import suppress

from w3lib.encoding import html_to_unicode

# A Latin letter or a sign, or any two characters in a row. "É®" in Windows-1252 is valid UTF-8 too, and is neither.
_SURELY_UTF8 = re.compile(rb"[\xc2-\xc5\xe2][\x80-\xbf]|(?:[\xc2-\xf4][\x80-\xbf]{1,3}){2}")
_HEAD = 2048  # bytes


def is_declared_utf8(content: bytes, content_type: str | None) -> bool:
    """Return whether a page's header or its start says that it is UTF-8. It can then be parsed as it is."""
    head = content[:_HEAD]
    if not (head.startswith(BOM_UTF8) or b"utf-8" in head.lower() or "utf-8" in (content_type or "").lower()):
        return False
    return html_to_unicode(content_type, head + b"\xff")[0] == "utf-8"  # with that byte, it cannot be a guess


def decoded(content: bytes, content_type: str | None, url: str | None) -> tuple[str, str]:
    """The encoding and the text. Servers call anything ISO-8859-1 by default, so valid UTF-8 outranks that label."""
    encoding, text = html_to_unicode(content_type, content, url=url)
    if encoding == "cp1252" and not text.isascii():
        with suppress(UnicodeDecodeError):
            as_utf8 = content.decode("utf-8")
            if _SURELY_UTF8.search(content):
                return "utf-8", as_utf8
    return encoding, text
