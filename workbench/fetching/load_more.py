"""Press "load more" and scroll until a page's list stops growing."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pydantic import BaseModel

from workbench.fetching.live_page import LivePage, PageFailed, answer_named

MOST_LOADS = 200
_MOST_SCREENS = 2000
_LONGEST = 600.0  # seconds for one list


class Control(BaseModel):
    """What a search found in one frame."""

    frame: str
    count: int
    name: str
    disabled: bool
    is_link: bool
    options: list[str]


class LeftTheList(Exception):
    """A press or a scroll put other rows in the place of those that were there."""

    def __init__(self, button: str = "") -> None:
        self.button = button  # nothing if it led to another page


def is_same_page(url: str, other: str) -> bool:
    """Loading more may put a page's number into the address."""
    return _without_numbers(url) == _without_numbers(other)


def _without_numbers(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.netloc, re.sub(r"(/(p|page|seite|pagina)[/-]?\d+|/\d{1,3})?/?$", "", parts.path)


def rows_of(page: LivePage) -> Counter[str]:
    """Those of its main list, each by its words."""
    return Counter(max(page.call("rows"), key=len, default=[]))


def are_kept(before: Counter[str], after: Counter[str]) -> bool:
    """A few may have been placeholders."""
    return (before - after).total() <= before.total() // 4


@dataclass
class Loader:
    page: LivePage
    take_turn: Callable[[], None]  # each load is a request to the site
    cut_short: str = ""
    _loads: int = 0
    _started: float = field(default_factory=time.monotonic)

    def load_all(self) -> None:
        """A link to another page, such as "View all" under a few related items, is not followed."""
        browser, url = self.page.browser, self.page.url
        may_open = browser.may_open
        browser.may_open = lambda address: is_same_page(url, address) and may_open(address)
        try:
            while self._may_go_on() and (self._press_obvious() or self.scroll()):
                pass
        finally:
            browser.may_open = may_open

    def press_all(self, find: Callable[[], Control | None]) -> None:
        while self._may_go_on() and (control := find()) and not control.disabled and self._press(control):
            pass

    def scroll_all(self) -> None:
        while self._may_go_on() and self.scroll():
            pass

    def _may_go_on(self) -> bool:
        if self._loads >= MOST_LOADS or time.monotonic() - self._started > _LONGEST:
            self.cut_short = f"its list was still growing after {self._loads} loads, which is the limit"
        return not self.cut_short

    def _press_obvious(self) -> bool:
        while found := self.page.call("findMore"):
            control = Control.model_validate(found[0])
            if self._press(control):
                return True
            self.page.call("spend", control.frame)
            if not self._may_go_on():
                break
        return False

    def _press(self, control: Control) -> bool:
        """Whether the list grew."""
        page = self.page
        self.take_turn()
        self._loads += 1
        before, size = rows_of(page), page.size
        url = page.url
        page.call("work", control.frame, {"kind": "click"})
        self._wait_for_more(size, url)
        if not self._still_has(before):
            raise LeftTheList("" if control.is_link else control.name)
        if page.size <= size + 1:  # one text more is a notice
            self._check_requests(f"“{control.name}”")
        return page.size > size

    def scroll(self) -> bool:
        """Whether the list grew."""
        page = self.page
        before, size = rows_of(page), page.size
        url = page.url
        if not any(page.call("scroll")):
            return False
        self._wait_for_more(size, url)
        if not self._still_has(before):
            self._gather()
            return False
        if page.size <= size + 1:
            self._check_requests("scrolling")
        if page.size <= size:
            return False
        self._loads += 1
        self.take_turn()
        return True

    def _wait_for_more(self, size: int, url: str) -> None:
        page = self.page
        page.settle(lambda: page.size > size + 1 and not any(frame.says_loading for frame in page.frames))
        if not is_same_page(url, page.url):
            raise LeftTheList

    def _still_has(self, before: Counter[str]) -> bool:
        """Another list may have become the longest, so the rows are looked for in the whole page."""
        lost = before - rows_of(self.page)
        if are_kept(before, before - lost):
            return True
        return any(self.page.call("hasRows", list(lost)))

    def _check_requests(self, action: str) -> None:
        """A list that stops because the site failed is not at its end. Many sites answer 404 past the last row."""
        for frame in self.page.frames:
            if frame.unanswered:
                self.cut_short = f"{action} asked for more rows, and got no answer"
            for status in set(frame.failed) - {404}:
                self.cut_short = f"{action} asked for more rows, and got {answer_named(status)}"

    def _gather(self) -> None:
        """The list keeps only the rows in sight, so they are collected screen by screen."""
        page = self.page
        page.call("gather", True)
        for _ in range(_MOST_SCREENS):
            page.settle(lambda: not any(frame.says_loading or frame.timed for frame in page.frames))
            going_on = page.call("gather", False)
            if not going_on:
                raise PageFailed("its list keeps only the rows in sight, and they could not be collected")
            if not any(going_on):
                return
            if not self._may_go_on():
                return
        self.cut_short = f"its list is longer than {_MOST_SCREENS} screens, which is the limit"
