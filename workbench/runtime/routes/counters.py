"""Which page of a list an address names, by a page number or an offset."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

_PAGE = re.compile(
    r"p|pg|(?:.*[\W_]|current)?(?:paged?|pagina|seite|strona|sida)(?:[\W_]?(?:number|num|no|nr|index))?\W?"
)
_OFFSET = re.compile(r"(?:.*[\W_]|limit)?(?:offset|start|skip)\W?|from")
_OTHER_LIST = re.compile(r"per.?page|comment|review|past|archiv")
_IN_PATH = re.compile(r"[/_-](?:page|pagina|seite|strona|sida|p)[/_:-]?(\d{1,5})(?:/|\.html?)?$", re.IGNORECASE)
_NO_FILTER = re.compile(r"utm_.*|chash|sid|phpsessid")


@dataclass(frozen=True)
class Counted:
    rest: tuple[str, frozenset[tuple[str, str]]]  # the same for all pages of one list
    number: int | None = None
    is_offset: bool = False


def counted_in(url: str) -> Counted:
    try:
        place = urlsplit(url)
    except ValueError:  # a file's name may be anything
        return Counted((url, frozenset()))
    path, number, is_offset = place.path, None, False
    if found := _IN_PATH.search(path):
        path, number = path[: found.start()], int(found[1])
    filters = set()
    for written, value in parse_qsl(place.query):
        name = written.lower()
        is_counter = re.fullmatch(r"[0-9]{1,6}", value) and not _OTHER_LIST.search(name)
        if number is None and is_counter and (_PAGE.fullmatch(name) or _OFFSET.fullmatch(name)):
            number, is_offset = int(value), not _PAGE.fullmatch(name)
        elif not _NO_FILTER.fullmatch(name):
            filters.add((name, value))
    return Counted((re.sub(r"/?(?:index)?(?:\.html?|\.php)?$", "", path), frozenset(filters)), number, is_offset)
