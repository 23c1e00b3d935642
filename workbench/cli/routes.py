"""The commands that show, change and fetch a source's route."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from workbench.app.sources import browsing, catalog, teaching_routes
from workbench.app.sources.catalog import Added
from workbench.app.sources.curl import command_for
from workbench.app.sources.curl_words import is_command
from workbench.app.sources.pasted_requests import renewed, starting_at_given
from workbench.app.sources.render_offers import offer_for_rows
from workbench.app.sources.routes import route_lines
from workbench.app.sources.settings import SourceSettings
from workbench.cli.context import BAD_INPUT, DONE, Context
from workbench.cli.questions import offer_to_render
from workbench.cli.terminal import out
from workbench.runtime.address_keys import without_keys
from workbench.runtime.documents.encodings import decoded
from workbench.runtime.documents.loading import read_bytes
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.route import PLAIN

_NONE = "none"


def tell_added(context: Context, added: Added) -> int:
    """Returns the exit code."""
    say = context.terminal.say
    for error in added.errors:
        say(error, "error")
    for warning in added.warnings:
        say(warning, "warning")
    parts = []
    if added.new or not added.linked:
        parts.append(counted(added.new, "page"))
    if added.linked:
        parts.append(counted(added.linked, "linked page"))
    say(f"Added {' and '.join(parts)} to {added.source.name}.")
    if added.errors:
        return BAD_INPUT
    return DONE


def with_options(pages: list[str], arguments: Namespace) -> list[str]:
    """Return the pages, with a cURL command in place of each URL if there are headers or a body to send."""
    if not arguments.header and arguments.post is None:
        return pages
    urls = [given for given in pages if "://" in given and not is_command(given)]
    if not urls:
        raise WorkbenchError("--header and --post go with a URL. Give it in the same command.")
    return [command_for(given, arguments.header, arguments.post) if given in urls else given for given in pages]


def pasted_commands(file: Path | None) -> list[str]:
    """Return the text of a file with cURL commands, if one is named."""
    if file is None:
        return []
    content = sys.stdin.buffer.read() if str(file) == "-" else read_bytes(file)
    text = decoded(content, "text/plain; charset=utf-8", None)[1]
    if not is_command(text):
        raise WorkbenchError(f"{file} does not start with curl. In the browser, choose Copy as cURL.")
    return [text]


def fetch(context: Context, arguments: Namespace) -> int:
    named = context.app.named(arguments.name)
    added = catalog.fetch_again(named.store, named.source, context.job)
    code = tell_added(context, added)
    offer_to_render(context, added.source.name, offer_for_rows(named.store, added.source))
    return code


def route(context: Context, arguments: Namespace) -> int:
    """Each change starts from the source as the one before it left it."""
    codes = [DONE]
    for change in (_set, _render, _teach_file, _teach_next, _follow):
        if added := change(context, context.app.named(arguments.name), arguments):
            codes.append(tell_added(context, added))
    named = context.app.named(arguments.name)
    for line in route_lines(named.rules, named.source.fetches):
        out(without_keys(line))
    return max(codes)


def _set(context: Context, named: SourceSettings, arguments: Namespace) -> Added | None:
    """The changes that need no fetch."""
    route = named.rules.route
    if addresses := with_options(arguments.address, arguments):
        route = starting_at_given(route, addresses)
    route = renewed(route, pasted_commands(arguments.curl))
    if arguments.max_pages is not None:
        route = route.with_limit(arguments.max_pages)
    if arguments.next in (PLAIN, _NONE):
        route = route.with_plain_next(arguments.next == PLAIN)
    if arguments.file in (PLAIN, _NONE):
        route = route.model_copy(update={"file_link": PLAIN if arguments.file == PLAIN else None})
    if arguments.render is False:  # steps need a browser
        route = route.model_copy(update={"render": False, "steps": ()})
    fetches = named.source.fetches if arguments.agree is None else arguments.agree
    if (route, fetches) != (named.rules.route, named.source.fetches):
        named.set_route(route, fetches)
    return None


def _render(context: Context, named: SourceSettings, arguments: Namespace) -> Added | None:
    if not arguments.render:
        return None
    return browsing.render(named.store, named.source, context.job)


def _teach_file(context: Context, named: SourceSettings, arguments: Namespace) -> Added | None:
    if arguments.file in (None, PLAIN, _NONE):
        return None
    return teaching_routes.use_file_link_saying(named.store, named.source, arguments.file, context.job)


def _teach_next(context: Context, named: SourceSettings, arguments: Namespace) -> Added | None:
    given = arguments.next
    if given in (None, PLAIN, _NONE):
        return None
    if "{" in given or "://" in given or given.startswith(("?", "/")):
        return teaching_routes.use_page_pattern(named.store, named.source, given, context.job)
    page, link = teaching_routes.anchor_of_link(named.store, named.source, given)
    return teaching_routes.use_as_next_page(named.store, named.source, page, link, context.job)


def _follow(context: Context, named: SourceSettings, arguments: Namespace) -> Added | None:
    if arguments.follow is None and not arguments.no_follow:
        return None
    added = None
    if arguments.no_follow:
        teaching_routes.stop_following(named.store, named.source)
    else:
        added = teaching_routes.follow_links(named.store, named.source, context.job, arguments.follow or None)
    if context.app.named(arguments.name).source.version != named.source.version:
        context.terminal.say("Linked pages change the records, so runs go on as before until you approve this version.")
    return added
