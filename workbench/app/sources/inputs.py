"""The files and URLs that a user names or pastes. A bad one does not stop the rest."""

from __future__ import annotations

import re

_URL_IN_TEXT = re.compile(r"""https?://(?:\[[\da-f:]+\])?(?:(?![,;]https?://|\]\()[^\s<>"“”|])+""", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"www\.\S+|(?:[a-z\d-]+\.)+[a-z]{2,}/\S*")


def pasted_inputs(text: str) -> list[str]:
    """The URLs in a pasted text, without their titles. A text with none is a list of files, or of bare addresses."""
    if urls := _URL_IN_TEXT.findall(text):
        bare = [line.strip() for line in text.splitlines() if _BARE_ADDRESS.fullmatch(line.strip())]
        return list(dict.fromkeys([*map(_without_closing_signs, urls), *(f"https://{address}" for address in bare)]))
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def _without_closing_signs(url: str) -> str:
    """Those of the sentence or the brackets around it."""
    url = url.rstrip(".,;:!?")
    while url.endswith(")") and url.count(")") > url.count("("):
        url = url[:-1].rstrip(".,;:!?")
    return url
