"""Show a live browser to the analyst, to record steps or to sign in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter

from workbench.fetching.addresses import FetchError, origin_of
from workbench.fetching.browser import Browser, BrowserEnded, Message
from workbench.fetching.client import Client
from workbench.fetching.live_page import LivePage, PageFailed
from workbench.fetching.renderer import Renderer, StepsFailed
from workbench.fetching.sign_ins import Session, SessionExpired, without_query
from workbench.runtime.rules.browser_steps import BrowserStep, BrowserSteps

_STEPS: TypeAdapter[BrowserSteps] = TypeAdapter(BrowserSteps)


@contextmanager
def _shown(client: Client, url: str) -> Iterator[LivePage]:
    """Closing its window cancels the job."""
    reach = client.reach(url)
    client.admit(url, reach, wait=False)
    browser = Browser(shown=True)
    browser.cancel = client.cancel
    browser.relay.reach = reach
    try:
        yield LivePage(browser)
    except BrowserEnded as error:
        raise FetchError(f"{url} could not be shown: {error}.") from None
    finally:
        browser.close()


def _next_event(browser: Browser) -> Message:
    """Meanwhile a person is browsing, whom robots.txt does not bind."""
    browser.may_open = lambda url: True
    while not browser.events:
        browser.pause(0.05)
    return browser.events.pop(0)


def record_steps(
    client: Client, url: str, name: str, steps: Sequence[BrowserStep] = (), session: Path | None = None
) -> BrowserSteps:
    """The steps that the analyst saved. They have been taken once from a first visit, as a run will take them."""
    url = client.take_login(url)
    with _shown(client, url) as page:
        tried = tuple(steps)
        page.ask("record", name=name, steps=_STEPS.dump_python(tried, mode="json"))
        passed = _replay(page, client, url, tried, session)
        while True:
            event = _next_event(page.browser)
            recorded = _STEPS.validate_python(event["steps"])
            if event["event"] == "try" or recorded != tried or not passed:
                tried = recorded
                passed = _replay(page, client, url, tried, session)
            if event["event"] == "save" and passed:
                return recorded


def _replay(page: LivePage, client: Client, url: str, steps: BrowserSteps, session: Path | None) -> bool:
    renderer = Renderer(client, session, page.browser)
    renderer.on_step = lambda number: page.ask("replaying", number=number)
    page.ask("replaying", number=0)
    try:
        renderer.render(url, client.reach(url), steps, loads_more=False)
    except StepsFailed as error:
        page.ask("replayed", taken=error.failure.number - 1, cause=error.failure.cause)
        return False
    except FetchError as error:
        if not steps or isinstance(error, SessionExpired):
            raise
        page.ask("unreached", text=str(error))  # the steps must not be lost to a passing failure
        return False
    page.ask("replayed", taken=len(steps), cause="")
    return True


def sign_in(client: Client, url: str, name: str) -> Session:
    """The session that the analyst made. It has been tried in a browser that knew nothing else."""
    url = client.take_login(url)
    with _shown(client, url) as page:
        page.ask("sign_in", name=name)
        page.ask("start_afresh", cookies=[], storage={})
        page.ask("open", url=url, login=client.login_for(url))
        was_doubted = False
        while True:
            event = _next_event(page.browser)
            session = Session.of(page)
            page.ask("start_afresh", **session.model_dump(include={"cookies", "storage"}))
            try:
                page.open(url, client.login_for(url))
            except PageFailed as error:
                page.ask("doubt", text=f"With this session, {error}. Sign in, then try again.")
                continue
            now = Session.of(page)
            doubt = Session().expiry_sign(now)
            if doubt and not was_doubted:
                was_doubted = True
                page.ask(
                    "doubt", text=f"With this session, {doubt}. If you are signed in even so, press the button again."
                )
                continue
            pages = {without_query(address) for address in event["sign_in_pages"]} - {without_query(page.url)}
            signs = now.model_dump(include={"asks_password", "offers_sign_in"})
            return session.renewed_by(now).model_copy(
                update={"origin": origin_of(url), "sign_in_pages": sorted(pages), **signs}
            )
