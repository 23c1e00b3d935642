"""Walk a route. The caller fetches what is asked for, in any order, and says what came of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ..address_keys import without_keys
from ..documents.addresses import is_web, without_password
from ..documents.data_files import is_data_file
from ..documents.document import Document
from ..documents.engines import Engine
from ..documents.page import Page
from ..documents.text import counted
from ..rules.reads import Read
from ..rules.requests import tag_of
from ..rules.route import PLAIN, Numbered, Route, address_digest
from ..rules.ruleset import Ruleset
from ..shipping.copies import FEW_ROWS
from .addresses import address_key, is_page_number, links_on, relative_to, site_of, without_fragment
from .counters import counted_in
from .file_links import calendar_feed, file_like, plain_file
from .indexes import Index
from .json_paging import guessed_next, says_error
from .next_links import plain_next
from .pager import Pager, Seen
from .patterns import is_for
from .periods import names_a_period
from .unread import sign_of_more

# Each page that a walk read, and where it led: to the next page, or to a file.
Trail = Mapping[str, str | None]
LOST_FILE_LINK = "no longer has the link to its file."
_OUT_OF_REACH = ""  # in a trail: the page seemed to go on, at no address
_DEAD_END = " "  # in a trail: a link led here, but the page had no rows of its own, and none came after it

_EMPTY_MONTHS = 6  # in a row end a calendar, whose "next month" goes on for ever
_BAD_REQUEST = 400
_NO_SUCH_PAGE = (_BAD_REQUEST, 404, 410)


class Role(Enum):
    INDEX = auto()  # a page that links to each member
    START = auto()  # an address that the user gave, or that an index did
    FILE = auto()
    NEXT = auto()
    GUESS = auto()  # the next number, where a JSON reply does not say whether there is more
    PROBE = auto()  # yesterday's next page, to which nothing links today: has it still got rows?
    BEYOND = auto()  # the number after the limit, asked likewise
    ITEM = auto()


@dataclass(frozen=True)
class Ask:
    """An address to fetch."""

    url: str
    role: Role
    start: str  # the first address of its list
    after: str = ""  # the page before it


@dataclass(frozen=True)
class Onward:
    """What comes of one page."""

    pages: list[tuple[str, Page]] = field(default_factory=list)  # to be read, each with the address that was asked for
    asks: list[Ask] = field(default_factory=list)


@dataclass
class Walk:
    """With no `earlier` trail, all that is known is that a list with a next link had more than one page."""

    rules: Ruleset
    earlier: Trail | None = None
    engine: Engine | None = None
    failures: list[str] = field(default_factory=list)  # a sentence for each page that could not be had
    stops: list[str] = field(default_factory=list)  # and for each list that was not read to its end
    trail: dict[str, str | None] = field(default_factory=dict)
    mended: dict[str, object] = field(default_factory=dict)  # the parts of the route that had to be found anew
    lists: set[str] = field(default_factory=set)  # the addresses of the list's own pages, which are no linked pages
    is_paged: bool = False  # a list had a second page
    index: Index = field(default_factory=Index)
    start_of: dict[str, str] = field(default_factory=dict)  # for each address, failure and stop, its list's start
    _pagers: dict[str, Pager] = field(default_factory=dict)
    _asked: set[str] = field(default_factory=set)
    _items: set[str] = field(default_factory=set)
    _noted: tuple[int, int] = (0, 0)  # how many failures and stops have their start

    @property
    def route(self) -> Route:
        return self.rules.route.model_copy(update=self.mended)

    def starts(self) -> list[Ask]:
        urls = list(map(without_password, self.route.urls))
        return self._starting(urls, Role.INDEX if self.route.members else Role.START)

    def _starting(self, urls: Iterable[str], role: Role) -> list[Ask]:
        asks = []
        for url in urls:
            if address_key(url) not in self._asked:
                self._asked.add(address_key(url))
                asks.append(Ask(url, role, url))
        return asks

    def given_address(self, ask: Ask) -> str:
        """Return the user's own address that led to a page, which says how far a request for it may reach."""
        link = self.index.listed.get(ask.start)
        return link.index if link else ask.start

    def member_at(self, text: str) -> str | None:
        """Return the name of the member that an address, a failure or a stop belongs to, if there are several."""
        start = self.start_of.get(text)
        if start is None or (self.route.members and start not in self.index.listed):
            return None
        known = self.route.member_names.get(address_digest(start))
        if known or not self.route.members:
            return known
        words = [link.words for link in self.index.listed.values()]
        own = self.index.listed[start].words
        return own if own and words.count(own) == 1 else without_keys(start)

    def note_start(self, ask: Ask) -> None:
        """Note which list a page belongs to, and so do the failures and stops that it has just brought."""
        for text in (ask.url, *self.failures[self._noted[0] :], *self.stops[self._noted[1] :]):
            self.start_of.setdefault(text, ask.start)
        self._noted = (len(self.failures), len(self.stops))

    def _read_index(self, ask: Ask, page: Page, links: Read) -> Onward:
        document = page.parse(self.engine)
        is_fruitful = self.index.read(ask.start, document, links)
        following = plain_next(page, document, ask.url) if is_fruitful else None
        if following and address_key(following) not in self._asked:
            self._asked.add(address_key(following))
            return Onward(asks=[Ask(following, Role.INDEX, ask.start, ask.url)])
        return Onward(asks=self._starting(self.index.finish(ask.start, self.failures), Role.START))

    def arrived(self, ask: Ask, page: Page) -> Onward:
        route = self.route
        if ask.role is Role.ITEM:
            return Onward([(ask.url, page)])
        if ask.role is Role.INDEX and route.members:
            return self._read_index(ask, page, route.members)
        self.lists.update(without_fragment(url) for url in (ask.url, page.url) if url)
        if ask.role is Role.START and route.file_link and not is_data_file(page):
            return self._to_file(ask, page.parse(self.engine))
        if ask.role is Role.FILE:  # its own address changes daily, so it is known by the page that offers it
            page = replace(page, url=ask.start, name=ask.url)
        if not (route.may_be_paged or route.items):
            return Onward([(ask.url, page)])
        document = page.parse(self.engine)
        seen = Seen.of(self.rules, ask.url, page, document)
        pager = self._pagers.setdefault(ask.start, Pager())
        repeated = pager.repeated_by(seen)
        if ask.role is Role.PROBE:
            if seen.rows and not repeated:
                self._lost(ask.after, f"{ask.url} still has rows")
            return self._finish(ask, [])
        if ask.role is Role.BEYOND:
            if seen.rows and not repeated:
                self._note_limit(ask.url, pager)
            return self._finish(ask, [])
        if repeated and self._may_be_a_quiet_month(ask, seen):
            seen = replace(seen, rows=())
        elif repeated:
            self._note_repeat(ask, page, repeated, pager)
            return self._finish(ask, [])
        if seen.rows and pager.was_empty and is_page_number(ask.url):  # a month may be empty, but no page of a count
            self.stops.append(f"{ask.after} has no rows, though the page after it has.")
        ready = pager.add(seen)
        if not seen.rows and pager.count > 1 and says_error(page):
            self.stops.append(f"{ask.url} answers with an error, so rows may be missing.")
        if pager.count > 1 and (seen.rows or ask.role is not Role.GUESS):
            self.is_paged = True
        self._asked.add(address_key(page.url or ask.url))
        onward = self._after(ask, seen, document, pager)
        if onward is None:
            return self._finish(ask, ready)
        found = self._read(ask, ready)
        return Onward(found.pages, [*found.asks, onward])

    def failed(self, ask: Ask, error: str, status: int | None = None) -> Onward:
        """`status` is that of the reply, if there was one."""
        pager = self._pagers.get(ask.start, Pager())
        is_guess = ask.role in (Role.GUESS, Role.PROBE, Role.BEYOND)
        if ask.role is Role.NEXT:
            is_guess = isinstance(self.route.next_page, Numbered) or pager.empty_run > 0
        if is_guess and status in _NO_SUCH_PAGE:
            self.trail[ask.after] = None
            if pager.count == 1 and self._led_to(ask.after):
                self.stops.append(f"{error} The list went on there before.")
            elif status == _BAD_REQUEST and ask.role is Role.GUESS and counted_in(ask.url).is_offset:
                self.stops.append(f"{error} An offset past a list's end is no error, so rows may be missing.")
        else:
            self.failures.append(error)
        if ask.role is Role.ITEM:
            return Onward()
        if ask.role is Role.INDEX:
            return Onward(asks=self._starting(self.index.recall([ask.start]), Role.START))
        return self._finish(ask, [])

    def _may_be_a_quiet_month(self, ask: Ask, seen: Seen) -> bool:
        """It has only what runs on from an earlier month, and later months may have more."""
        is_counted = isinstance(self.route.next_page, Numbered) or is_page_number(ask.url) or is_data_file(seen.page)
        return 0 < len(seen.rows) <= FEW_ROWS and not is_counted

    def _to_file(self, ask: Ask, document: Document) -> Onward:
        link = self.route.file_link
        if isinstance(link, Read):
            address = next(iter(links_on(document, link)), None)
        else:
            address = plain_file(document) if link == PLAIN else calendar_feed(document)
        if address is None and (earlier := (self.earlier or {}).get(ask.url)):
            address = file_like(document, earlier)
        if address is None:
            remedy = "Pick that link again in the source's route, or give its words to: workbench route NAME --file"
            self.failures.append(f"{ask.url} {LOST_FILE_LINK} {remedy}")
            return Onward()
        self.trail[ask.url] = address
        return Onward(asks=[Ask(address, Role.FILE, ask.start, ask.url)])

    def _after(self, ask: Ask, seen: Seen, document: Document, pager: Pager) -> Ask | None:
        route = self.route
        if not route.may_be_paged:
            return None
        self.trail[ask.url] = None
        if ask.role is Role.GUESS and not seen.rows:
            self.trail[ask.after] = None
            del self.trail[ask.url]
            return None
        if pager.empty_run >= (1 if isinstance(route.next_page, Numbered) else _EMPTY_MONTHS):
            return None
        address = self._next_address(ask, seen.page, document, pager)
        role = Role.NEXT
        if address is None and seen.rows and is_data_file(seen.page):
            address, role = guessed_next(seen.page, document, ask.url), Role.GUESS
        if address is None and not seen.rows and pager.had_rows:
            self._note_dead_end(ask, "has no rows" if _is_there(ask, seen.page) else f"now leads to {seen.page.url}")
        if address is None:
            return self._at_the_end(ask, seen, document, pager)
        if tag := tag_of(ask.start):  # it is posted the same body
            address = without_fragment(address) + tag
        if isinstance(route.next_page, Numbered) and site_of(address) != site_of(ask.start):
            self.failures.append(f"The pattern for the pages of {ask.start} leads to another site. Change it.")
            return None
        self.trail[ask.url] = address
        if address_key(address) in self._asked:
            return None
        # Only the page after it shows whether a numbered list ends at the limit.
        if pager.count >= route.limit and (role is Role.GUESS or isinstance(route.next_page, Numbered)):
            return Ask(address, Role.BEYOND, ask.start, ask.url)
        if pager.count >= route.limit:
            self._note_limit(address, pager)
            return None
        self._asked.add(address_key(address))
        return Ask(address, role, ask.start, ask.url)

    def _next_address(self, ask: Ask, page: Page, document: Document, pager: Pager) -> str | None:
        link = self.route.next_page
        if isinstance(link, Numbered) and is_for(link, ask.start):
            return relative_to(ask.start, link.address(pager.count + 1))
        if not isinstance(link, Read):
            address = plain_next(page, document, ask.url)
            if isinstance(link, Numbered) and address is None and pager.count == 1:
                self.stops.append(f"The page pattern is another list's, so later pages of {ask.url} may be missing.")
            return address
        if addresses := links_on(document, link):
            return addresses[0]
        earlier = self._led_to(ask.url)
        if earlier and plain_next(page, document, ask.url) == earlier:  # it leads where the link that was picked did
            self.mended["next_page"] = PLAIN
            return earlier
        return None

    def _at_the_end(self, ask: Ask, seen: Seen, document: Document, pager: Pager) -> Ask | None:
        """A list may shrink by a page. If its first page leads nowhere, the link is more likely to have changed."""
        if seen.is_notice:
            return None
        earlier = self._led_to(ask.url)
        if not earlier and (sign := sign_of_more(self.rules, seen, document, pager)):
            self._note_sign(seen, sign, is_accepted=earlier == _OUT_OF_REACH)
            return None
        if self.earlier is None:
            if pager.count == 1 and self.route.next_page and len(self.route.urls) == 1 and not self.route.members:
                self._lost(ask.url, "later pages may be missing")
            return None
        if not earlier or address_key(earlier) in self._asked:
            return None
        if pager.count == 1:
            self._lost(ask.url, "later pages may be missing")
            return None
        return Ask(earlier, Role.PROBE, ask.start, ask.url)

    def _note_sign(self, seen: Seen, sign: str, is_accepted: bool) -> None:
        self.trail[seen.url] = _OUT_OF_REACH
        if is_accepted:
            return
        remedy = "Render the page, give a page pattern,"
        if self.route.render or self.route.steps or is_data_file(seen.page):
            remedy = "Give a page pattern,"
        self.stops.append(f"{seen.url} {sign}, so rows may be missing. {remedy} or turn next pages off.")

    def _note_limit(self, address: str, pager: Pager) -> None:
        self.is_paged = True
        if not pager.empty_run:
            limit = counted(self.route.limit, "page")
            self.stops.append(f"The list goes on at {address}, past the limit of {limit}. Raise the page limit.")

    def _note_repeat(self, ask: Ask, page: Page, repeated: str, pager: Pager) -> None:
        """Many sites give the last page again for any later number. The first page again is a pager that broke."""
        self.trail[ask.after] = None
        earlier = self.earlier or {}
        if self._led_to(ask.url) or (earlier.get(ask.url, _DEAD_END) != _DEAD_END and pager.count == 1):
            self.stops.append(f"{ask.url} repeats {repeated}, though it had rows of its own before.")
        elif ask.role is Role.NEXT and is_data_file(page) and not isinstance(self.route.next_page, Numbered):
            self.stops.append(f"{ask.after} says that there is more, but {ask.url} repeats it. Give a page pattern.")
        else:
            self._note_dead_end(ask, f"repeats {repeated}")

    def _note_dead_end(self, ask: Ask, how: str) -> None:
        """Some lists always link one page past their end. In any other, a last page that is linked has rows."""
        if ask.role is not Role.NEXT or isinstance(self.route.next_page, Numbered) or names_a_period(ask.url):
            return
        self.trail[ask.url] = _DEAD_END
        is_unusual = self.route.ends_unlinked
        if self.earlier:
            is_unusual = ask.url in self.earlier and _DEAD_END not in self.earlier.values()
        if is_unusual:
            self.stops.append(f"{ask.after} still links to {ask.url}, which {how}, so rows may be missing.")

    def _led_to(self, url: str) -> str | None:
        """Return where a page led on the earlier walk."""
        following = (self.earlier or {}).get(url)
        return None if following == _DEAD_END else following

    def _lost(self, url: str, consequence: str) -> None:
        self.stops.append(f"{url} no longer has its link to the next page, and {consequence}.")

    def _finish(self, ask: Ask, ready: list[Seen]) -> Onward:
        return self._read(ask, [*ready, *self._pagers.get(ask.start, Pager()).finish()])

    def _read(self, ask: Ask, ready: list[Seen]) -> Onward:
        if not self.route.items:
            return Onward([(seen.url, seen.page) for seen in ready])
        asks = []
        for seen in ready:
            if not seen.rows:
                self.failures.append(f"{seen.url} no longer has the links that were picked. Pick an item's link again.")
            asks += [Ask(link, Role.ITEM, ask.start, seen.url) for link in self._new_items(seen)]
        return Onward(asks=asks)

    def _new_items(self, seen: Seen) -> list[str]:
        limit = self.route.limit
        links = [link for link in seen.rows if link not in self._items]
        room = max(limit - len(self._items), 0)
        self._items.update(links)
        if len(links) > room:
            left_out = counted(len(links) - room, "item")
            self.stops.append(f"{seen.url} lists {left_out} past the limit of {limit:,} pages. Raise the page limit.")
        return links[:room]


def _is_there(ask: Ask, page: Page) -> bool:
    return address_key(page.url or ask.url) == address_key(ask.url)


def ends_unlinked(trail: Trail) -> bool:
    """Return whether a walk went on to a last page that had rows, and linked to no other."""
    return len(trail) > 1 and None in trail.values() and _DEAD_END not in trail.values()


def trail_of(route: Route, pages: Iterable[Page]) -> Trail:
    """As far as saved pages show it."""
    trail: dict[str, str | None] = {}
    for page in pages:
        if page.url and route.file_link and is_web(page.name):
            trail[page.url] = page.name
        elif page.url and isinstance(route.next_page, Read):
            trail[_asked_for(page)] = next(iter(links_on(page.parse(), route.next_page)), None)
        elif page.url and route.next_page == PLAIN:
            trail[_asked_for(page)] = plain_next(page, page.parse(), page.url)
    return trail


def _asked_for(page: Page) -> str:
    """A fetched page is named by its address before redirects, with a number after it if it was saved twice."""
    if is_web(page.name):
        return page.name.partition(" ")[0]
    return page.url or ""
