"""Open the live browser for a source, or have the source rendered. `done` is told what was then fetched."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.app.sources import browsing
from workbench.app.sources.catalog import Added
from workbench.app.sources.sessions import forget_session
from workbench.app.sources.settings import SourceSettings
from workbench.gui.shell.context import Context
from workbench.runtime.rules.schema import Schema

Done = Callable[[Added], object]
_OPENING = "Opening the browser"


def record_steps(context: Context, current: SourceSettings, done: Done) -> None:
    context.start(_OPENING, partial(browsing.record, current.store, current.source), done)


def sign_in(context: Context, current: SourceSettings, done: Done) -> None:
    def signed_in(added: Added) -> None:
        done(added)
        context.told.emit(f"The session is kept for {added.source.name}.")

    context.start(_OPENING, partial(browsing.sign_in, current.store, current.source), signed_in)


def sign_out(context: Context, current: SourceSettings) -> None:
    forget_session(current.store, current.source.id)
    context.told.emit(f"No session is kept for {current.source.name}.")


def render(context: Context, current: SourceSettings, done: Done) -> None:
    context.start("Running the page's scripts", partial(browsing.render, current.store, current.source), done)


def record_new(context: Context, url: str, schema: Schema | None, done: Done) -> None:
    context.start(_OPENING, partial(browsing.record_new, context.app.store, None, url, schema), done)


def sign_in_new(context: Context, url: str, schema: Schema | None, done: Done) -> None:
    context.start(_OPENING, partial(browsing.sign_in_new, context.app.store, None, url, schema), done)
