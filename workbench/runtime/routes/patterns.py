"""Make a pattern for a list's pages from what a user types, or from the address of its second page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from hashlib import sha256
from urllib.parse import parse_qsl, urlencode, urlsplit

from ..documents.addresses import joined_url
from ..errors import WorkbenchError
from ..rules.route import Numbered
from .addresses import OWN_PATH, address_key, list_path, site_of

_NUMBER = re.compile(r"(?<![\d%])\d{1,6}(?!\d)")
_ADDED_TO_PATH = re.compile(r"[/_-](?:[^/]+/)?[^/]*\{[^/]*/?")
_ORIGIN = re.compile(r"[a-z]+://[^/?]*|", re.IGNORECASE)


def numbered(given: str, first: str) -> Numbered:
    """`given` is a pattern, or the address of the page after `first`."""
    given = given.strip()
    if re.match(r"[^/?]*//[^/?]*[@{]", given):
        raise WorkbenchError("A pattern for the pages holds no login, and no number in its host.")
    if "{" not in given:
        given = _pattern_of(given, first)
    try:
        return Numbered(given)
    except ValueError as error:
        raise WorkbenchError(f"That is no pattern for the pages: {error}.") from None


def numbered_for(given: str, starts: Sequence[str]) -> Numbered:
    """In terms of a list's own address, so that it serves the site's other lists too. Or else for the first alone."""
    pages = numbered(given, next(iter(starts), ""))
    if not starts or pages.pattern.startswith(("?", OWN_PATH)):
        return pages
    whole = joined_url(starts[0], pages.pattern)
    if site_of(whole) != site_of(starts[0]):
        return pages
    for start in starts:
        if site_of(start) == site_of(whole) and (pattern := _relative(whole, start)):
            return Numbered(pattern)
    return Numbered(urlsplit(whole)._replace(scheme="", netloc="").geturl(), only_for=_digest(starts[0]))


def is_for(pages: Numbered, start: str) -> bool:
    return not pages.only_for or pages.only_for == _digest(start)


def _digest(url: str) -> str:
    return sha256(address_key(url).encode()).hexdigest()[:12]


def _relative(pattern: str, start: str) -> str | None:
    later, first = urlsplit(pattern), urlsplit(start)
    own, asked = dict(parse_qsl(first.query)), dict(parse_qsl(later.query))
    if later.path.rstrip("/") == first.path.rstrip("/") and own.keys() <= asked.keys():
        added = {name: value for name, value in asked.items() if own.get(name) != value}
        return "?" + urlencode(added, safe="{},")
    rest = later.path.removeprefix(list_path(start))
    if own == asked and later.path.startswith(list_path(start)) and _ADDED_TO_PATH.fullmatch(rest):
        return OWN_PATH + rest
    return None


def _pattern_of(second: str, first: str) -> str:
    """The page's number is the one that the first address does not have in that place."""
    own = dict(_numbers(first))
    new = [(label, found) for label, found in _numbers(second) if label not in own or own[label][0] != found[0]]
    if len(new) != 1:
        raise WorkbenchError("Give the address of the second page, with {page} in the place of its number.")
    [(label, found)] = new
    number = int(found[0])
    before = int(own[label][0]) if label in own else int(number == 2)
    counter = "{page}" if (before, number) == (1, 2) else f"{{{number},{2 * number - before}}}"
    return second[: found.start()] + counter + second[found.end() :]


def _numbers(url: str) -> list[tuple[str, re.Match[str]]]:
    """Each with the part of the address that leads up to it, such as page=."""
    origin = _ORIGIN.match(url)
    found = _NUMBER.finditer(url, origin.end() if origin else 0)
    return [(re.split(r"[?&]", url[: number.start()])[-1], number) for number in found]
