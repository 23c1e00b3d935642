"""Make a pattern for a list's pages from what a user types, or from the address of its second page."""

from __future__ import annotations

import re

from ..errors import WorkbenchError
from ..rules.route import Numbered

_NUMBER = re.compile(r"(?<![\d%])\d{1,6}(?!\d)")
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
