"""The page that is open in the browser: open one, call our scripts in its frames, and wait until it is at rest."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from workbench.fetching.addresses import FetchError
from workbench.fetching.browser import Browser

_QUIET = 0.15  # seconds with no sign of work
_LONGEST_STIRRING = 3.5  # a clock or a carousel never rests
_LONGEST_IMAGES = 10.0  # an image that never arrives does not spoil a page
_LONGEST_WORK = 45.0
_NETWORK_ERRORS = {  # Chromium's numbers; its own texts are templates for an error page
    range(-7, -6): "it did not answer in time",
    range(-107, -106): "no secure connection could be made",
    range(-299, -199): "its certificate is not trusted",
    range(-310, -309): "it redirects too many times",
    range(-312, -311): "browsers refuse its port",
    range(-324, -323): "it closed the connection with no answer",
    range(-199, -99): "the connection failed",
}


class PageFailed(FetchError):
    """Its message is a clause, to follow the name of the page or the step."""


class Download(BaseModel):
    url: str
    path: Path
    media_type: str
    cause: str
    state: str  # running, done, too large or failed


class State(BaseModel):
    """What the browser itself knows of the page."""

    url: str = ""
    loading: bool = False
    opened_at: float = 0  # when the last address was asked for, by the clock
    error: int = 0  # an HTTP status, or below zero one of Chromium's numbers
    crashed: bool = False
    declined: str = ""  # the last question that was answered with Cancel
    scripts: list[str] = []  # asked for since the page was opened
    download: Download | None = None


class FrameStatus(BaseModel):
    frame: str
    media_type: str
    url: str
    born: float  # by the clock
    parsed: bool
    is_leaving: bool
    texts: int
    digest: int
    working: bool
    unanswered: int
    failed: list[int]  # the statuses of the requests since the last action; 0 for no answer
    is_unauthorised: bool  # the last answer from some address was 401
    timed: bool
    says_loading: bool
    scripts: list[str]


def answer_named(status: int) -> str:
    if status:
        return f"status {status}"
    return "no answer"


@dataclass
class LivePage:
    browser: Browser
    state: State = field(default_factory=State)
    frames: list[FrameStatus] = field(default_factory=list)  # the main one first
    _is_complete: bool = True  # every frame answered the last call

    @property
    def size(self) -> int:
        """How many texts it showed when it was last looked at."""
        return sum(frame.texts for frame in self.frames)

    @property
    def url(self) -> str:
        """As the page itself last said. Qt learns later of an address that a script has set."""
        if self.has_arrived:
            return self.frames[0].url
        return self.state.url

    @property
    def has_arrived(self) -> bool:
        """Whether the address that was opened has given a page. One that gives a file leaves the page before it."""
        return bool(self.frames) and self.frames[0].born >= self.state.opened_at

    def ask(self, command: str, **values: object) -> Any:
        reply = self.browser.ask(command, **values)
        self.state = State.model_validate(reply["state"])
        return reply["value"]

    def call(self, function: str, *values: object, patience: float = 20) -> list[Any]:
        """What a function of our scripts gives in each frame where it gives anything."""
        results = self.ask("call", function=function, values=values, patience=patience)
        self._is_complete = results["complete"]
        return [value for value in results["values"] if value is not None]

    def open(self, url: str, login: str = "") -> None:
        self.browser.relay.refusals.clear()
        self.ask("open", url=url, login=login)
        self.settle()
        self.check_loaded()

    def settle(self, enough: Callable[[], bool] = lambda: False) -> None:
        """Wait for requests, and a little for timers and changes. `enough` ends the second kind of wait."""
        started = worked = time.monotonic()
        calm_since = None  # the first look that saw no sign of work
        while True:
            before = [frame.digest for frame in self.frames]
            self._look()
            now = time.monotonic()
            if now - started > _LONGEST_WORK:
                self._check_usable()
                break
            if self._is_working():
                worked = now
                calm_since = None
            elif enough() or now - worked > _LONGEST_STIRRING or self._is_restless(now - started):
                break
            elif self._is_stirring() or before != [frame.digest for frame in self.frames]:
                calm_since = None
            elif calm_since is None:
                calm_since = now
            elif now - calm_since > _QUIET:
                break
            self.browser.pause(0.03)
        if self.state.error:
            raise PageFailed(self._cause())

    def await_download(self, seconds: float) -> None:
        """Nothing shows that a site is making a file, until its first bytes come."""
        deadline = time.monotonic() + seconds
        while self.state.download is None and time.monotonic() < deadline:
            self.browser.pause(0.05)
            self._look()
        self.settle()

    def check_loaded(self) -> None:
        """A page that still says "Loading" is waiting for data that will not come."""
        for frame in self.frames:
            if frame.says_loading and frame.unanswered:
                raise PageFailed("it was still waiting for its data after 20 seconds")
            for status in frame.failed:
                if frame.says_loading and status != 404:
                    raise PageFailed(f"it asked for its data, and got {answer_named(status)}")

    def _look(self) -> None:
        self.frames = [FrameStatus.model_validate(status) for status in self.call("status", patience=2)]
        if self.state.crashed:
            raise PageFailed("it crashed the browser")

    def _is_working(self) -> bool:
        if self.state.download and self.state.download.state == "running":
            return True
        return self._is_loading() or not self._is_complete or any(frame.working for frame in self.frames)

    def _is_loading(self) -> bool:
        if not (self.state.loading and self.has_arrived and self.frames[0].parsed):
            return self.state.loading
        main = self.frames[0]
        return main.is_leaving or time.time() - main.born < _LONGEST_IMAGES

    def _is_restless(self, waited: float) -> bool:
        """A page that reports to a tracker every few seconds is always just past a request."""
        return waited > 3 * _LONGEST_STIRRING and not any(frame.says_loading for frame in self.frames)

    def _is_stirring(self) -> bool:
        scripts = set(self.state.scripts)
        for frame in self.frames:
            scripts.difference_update(frame.scripts)
        return bool(scripts) or any(frame.timed or frame.says_loading for frame in self.frames)

    def _check_usable(self) -> None:
        """A page may go on asking for new things for ever."""
        if (
            self._is_loading()
            or not self.size
            or self.state.download
            or any(frame.says_loading for frame in self.frames)
        ):
            raise PageFailed(f"it did not finish loading in {_LONGEST_WORK:g} seconds")

    def _cause(self) -> str:
        error = self.state.error
        if error > 0:
            return f"it answered with status {error}"
        if refusal := self.browser.relay.refusal_of(self.state.url):
            return refusal.rstrip(".")
        for numbers, cause in _NETWORK_ERRORS.items():
            if error in numbers:
                return cause
        return f"it could not be loaded (network error {error})"
