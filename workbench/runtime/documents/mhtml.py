"""A page and its resources from an MHTML archive."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from dataclasses import replace

from ..errors import WorkbenchError
from .addresses import is_web, without_password
from .origin import moment_of
from .page import Page, Resource
from .saved_parts import READ_TYPES, SHOWN_TYPES

_HEADERS = re.compile(rb"\A(?:\xef\xbb\xbf)?(?:[^<\n][^\n]*\n)*?content-type:\s*multipart/related", re.IGNORECASE)
_HEAD = 4096


def is_mhtml(content: bytes) -> bool:
    return bool(_HEADERS.match(content[:_HEAD]))


def from_mhtml(content: bytes, name: str) -> Page:
    import email  # slow to import, and most pages are no archives

    message = email.message_from_bytes(content.removeprefix(BOM_UTF8))
    page = None
    resources = {}
    for part in message.walk():
        body = part.get_payload(decode=True)
        if not isinstance(body, bytes):
            continue
        media_type = part.get_content_type()
        location = without_password("".join(str(part.get("Content-Location", "")).split()))
        content_id = "cid:" + str(part.get("Content-ID", "")).strip("<>")
        if page is None and media_type in ("text/html", "application/xhtml+xml"):
            url = location if is_web(location) else None
            page = Page(body, url, moment_of(str(message.get("Date", ""))), name, str(part["Content-Type"]))
        elif media_type == "text/html" and "Content-ID" in part:  # Chromium names a frame by its id
            resources[content_id] = Resource(media_type, body)
        elif media_type.startswith(SHOWN_TYPES + READ_TYPES):
            resources[location or content_id] = Resource(media_type, body)
    if page is None:
        raise WorkbenchError(f"{name} is an MHTML archive with no web page in it. Save the page again.")
    return replace(page, resources=resources, original=page.content)
