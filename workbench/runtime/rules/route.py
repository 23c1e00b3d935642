"""How a source's pages are reached."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..address_keys import without_keys
from ..documents.addresses import without_password
from ..errors import WorkbenchError
from .browser_steps import BrowserSteps
from .parts import Part
from .reads import Read
from .requests import Request

PLAIN: Final = "plain"  # the link that any visitor would take for it, whatever the layout
CALENDAR: Final = "calendar"  # the link to the page's own iCalendar feed
MOST_PAGES = 10_000
MOST_MEMBERS = 2000  # more lists than this are a pile of pages, which nobody looks after one by one

_COUNTER = re.compile(r"\{(?:page|(\d{1,9}), ?(\d{1,9}))\}")


@dataclass(frozen=True)
class Numbered(Part):
    """The addresses of the pages after the first. `{page}` counts from 2, and `{20,40}` goes on as it starts."""

    pattern: str
    only_for: str = ""  # a digest of the one list's address, if the pattern cannot be said in terms of that address

    def __post_init__(self) -> None:
        if len(_COUNTER.findall(self.pattern)) != 1:
            raise ValueError("a pattern has one {page}, or the numbers of the second and third page, as in {20,40}")
        if self._number(3) == self._number(2):
            raise ValueError("the two numbers of a pattern must differ")

    def _number(self, page: int) -> int:
        [(second, third)] = _COUNTER.findall(self.pattern)
        if not second:
            return page
        return int(second) + (page - 2) * (int(third) - int(second))

    def address(self, page: int) -> str:
        """It may be relative to the first page."""
        return _COUNTER.sub(str(self._number(page)), self.pattern)


def address_digest(address: str) -> str:
    """Return what an address is known by, with or without its key. It gives away neither."""
    return sha256(without_keys(without_password(address)).encode()).hexdigest()[:12]


class Route(BaseModel):
    """Only addresses that the user gave for fetching are ever here."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    urls: tuple[str, ...] = ()
    requests: tuple[Request, ...] = ()  # for those of the addresses that take more than a plain GET
    render: bool = False
    steps: BrowserSteps = ()  # taken at each of `urls`
    members: Read | None = None  # with this, `urls` are indexes, and each of these links starts a member's list
    file_link: Read | Literal["plain", "calendar"] | None = None  # each of `urls` only links to the file that is read
    items: Read | None = None  # with this, `urls` are list pages and these are their links to the records
    next_page: Read | Numbered | Literal["plain"] | None = None
    may_grow: bool = False  # the list has one page so far, and a plain next link is followed if one appears
    ends_unlinked: bool = False  # the last page links to no next one, so each page that is linked must have rows
    limit: Annotated[int, Field(ge=1, le=MOST_PAGES)] = 200  # of one list's pages, and of all items
    names: dict[str, dict[str, str]] = {}  # in an exported scraper: what the page at each address last called itself
    member_names: dict[str, str] = {}  # likewise: the member whose list starts at each address

    def names_at(self, address: str) -> dict[str, str]:
        return self.names.get(address_digest(address), {})

    @property
    def reads(self) -> list[Read]:
        return [link for link in (self.members, self.file_link, self.items, self.next_page) if isinstance(link, Read)]

    @property
    def may_be_paged(self) -> bool:
        return bool(self.next_page or self.may_grow)

    def starting_at(self, urls: Sequence[str]) -> Route:
        return self.model_copy(update={"urls": tuple(urls)})

    def sending(self, requests: Iterable[Request]) -> Route:
        return self.model_copy(update={"requests": tuple(requests)})

    def with_limit(self, limit: int) -> Route:
        if not 1 <= limit <= MOST_PAGES:
            raise WorkbenchError(f"The page limit must be from 1 to {MOST_PAGES:,}, not {limit}.")
        return self.model_copy(update={"limit": limit})

    def with_plain_next(self, is_followed: bool) -> Route:
        """Follow a plain next link, or none. A list that has not been seen to go on need not have one."""
        if is_followed and self.next_page:
            return self.model_copy(update={"next_page": PLAIN})
        return self.model_copy(update={"next_page": None, "may_grow": is_followed})

    def among(self, urls: Sequence[str]) -> Route:
        """From those of its addresses that are among these, which have no logins."""
        return self.starting_at([url for url in self.urls if without_password(url) in urls])

    def owns(self, urls: Sequence[str]) -> bool:
        return set(map(without_password, urls)) <= set(map(without_password, self.urls))

    def for_given(self, urls: Sequence[str]) -> Route:
        """How to go on from addresses that were given with a command. They may be another list, or items."""
        if self.items:
            return Route(urls=tuple(urls), requests=self.requests, render=self.render)
        if self.urls and self.owns(urls):
            return self.starting_at(urls)
        return self.without_addresses().starting_at(urls).sending(self.requests)

    def without_addresses(self) -> Route:
        """What holds for any list of the site. Steps may hold what the analyst typed, and a pattern a host."""
        if self.items:
            return Route()
        kept = self.model_copy(update={"urls": (), "requests": (), "steps": (), "members": None})
        if isinstance(self.next_page, Numbered) and "//" in self.next_page.pattern:
            return kept.model_copy(update={"next_page": PLAIN})
        return kept
