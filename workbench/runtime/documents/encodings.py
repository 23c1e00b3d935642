"""From bytes to text, as a browser does it, but for one mistake that servers often make."""

from __future__ import annotations

import re
from contextlib import suppress

from w3lib.encoding import html_to_unicode

# A Latin letter or a sign, or any two characters in a row. "É®" in Windows-1252 is valid UTF-8 too, and is neither.
_SURELY_UTF8 = re.compile(rb"[\xc2-\xc5\xe2][\x80-\xbf]|(?:[\xc2-\xf4][\x80-\xbf]{1,3}){2}")


def decoded(content: bytes, content_type: str | None, url: str | None) -> tuple[str, str]:
    """The encoding and the text. Servers call anything ISO-8859-1 by default, so valid UTF-8 outranks that label."""
    encoding, text = html_to_unicode(content_type, content, url=url)
    if encoding == "cp1252" and not text.isascii():
        with suppress(UnicodeDecodeError):
            as_utf8 = content.decode("utf-8")
            if _SURELY_UTF8.search(content):
                return "utf-8", as_utf8
    return encoding, text
