"""Take a route's browser steps on the live page."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial

from workbench.fetching.live_page import PageFailed
from workbench.fetching.load_more import Control, LeftTheList, Loader, are_kept, rows_of
from workbench.runtime.rules.browser_steps import BrowserStep, Choose, Click, Scroll, Target, Type, Wait

LATE = 3.0  # seconds for a control to appear on a page that seems at rest
_LONGEST_EXPORT = 60
_OPTIONS_NAMED = 6


class StepFailed(PageFailed):
    def __init__(self, number: int, step: BrowserStep, cause: str) -> None:
        super().__init__(f"step {number} ({step.sentence}) failed: {cause}")
        self.number = number
        self.cause = cause


@dataclass
class Stepper:
    loader: Loader
    on_step: Callable[[int], None] = lambda number: None  # before each, from 1
    check: Callable[[], None] = lambda: None  # after each; it may fail the step
    _has_acted: bool = False
    _has_no_dialog: bool = False

    def take(self, steps: Sequence[BrowserStep]) -> None:
        for number, step in enumerate(steps, 1):
            self.on_step(number)
            try:
                self._take(step)
                self.check()
            except LeftTheList:
                raise StepFailed(number, step, "it shows other rows in place of the earlier ones") from None
            except PageFailed as error:
                raise StepFailed(number, step, str(error)) from None

    def _take(self, step: BrowserStep) -> None:
        if isinstance(step, Wait):
            self._wait(step)
        elif isinstance(step, Scroll):
            self._scroll(step)
        elif isinstance(step, Click) and step.repeat:  # a list that is short today has no such button
            self.loader.press_all(partial(self._find, step.target))
        elif control := self._await(step.target):
            self._work(step, control)
            self._has_acted = True

    def _wait(self, step: Wait) -> None:
        page = self.loader.page
        deadline = time.monotonic() + step.seconds
        while not (step.text and any(page.call("shows", step.text))):
            if time.monotonic() >= deadline:
                if step.text:
                    raise PageFailed(f"the page did not show it in {step.seconds:g} seconds")
                break
            page.browser.pause(0.1)
        page.settle()

    def _scroll(self, step: Scroll) -> None:
        if step.times is None:
            self.loader.scroll_all()
        for _ in range(step.times or 0):
            self.loader.scroll()

    def _find(self, target: Target) -> Control | None:
        found = [Control.model_validate(control) for control in self.loader.page.call("find", asdict(target))]
        count = sum(control.count for control in found)
        if count > 1:
            raise PageFailed(f"the page has {count} of them, and nothing tells which is meant")
        return next(iter(found), None)

    def _await(self, target: Target) -> Control | None:
        """None if the step belongs to an opening dialog that the page does not show today."""
        page = self.loader.page
        is_optional = target.in_dialog and not self._has_acted
        if is_optional and self._has_no_dialog:
            return None
        if not is_optional and self._find(target) is None and any(page.call("scroll")):
            page.settle()  # a part of the page may be made only when it comes into sight
        deadline = time.monotonic() + LATE
        while ((control := self._find(target)) is None or control.disabled) and time.monotonic() < deadline:
            page.browser.pause(0.1)
        if control and control.disabled:
            raise PageFailed("it is disabled")
        if control:
            return control
        if is_optional and not any(page.call("showsDialog")):
            self._has_no_dialog = True
            return None
        raise PageFailed("it is not on the page")

    def _work(self, step: Click | Choose | Type, control: Control) -> None:
        page = self.loader.page
        action = asdict(step)
        if isinstance(step, Choose):
            action["index"] = _position(step.option, control.options)
        before = rows_of(page)
        page.ask("expect", question=action.get("confirms", ""))
        if not any(page.call("work", control.frame, action)):
            raise PageFailed("it cannot be used")
        page.settle()
        page.check_loaded()
        if page.state.declined:
            raise PageFailed(f"the page asked “{page.state.declined[:300]}”, which you have not agreed to")
        if isinstance(step, Click) and step.downloads:
            page.await_download(_LONGEST_EXPORT)
            if page.state.download is None:
                raise PageFailed(f"it gave no file in {_LONGEST_EXPORT} seconds")
        after = rows_of(page)
        if after.total() <= before.total() or not are_kept(before, after) or not isinstance(step, Click):
            page.call("outdateReplies")


def _position(option: str, options: list[str]) -> int:
    for position, offered in enumerate(options):
        if offered.casefold() == option.casefold():
            return position
    named = ", ".join(f"“{offered}”" for offered in options[:_OPTIONS_NAMED])
    if len(options) > _OPTIONS_NAMED:
        named += " and more"
    raise PageFailed(f"the list offers {named or 'nothing'}")
