"""The command that makes a source, or adds pages to one."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.members.health import members_health, some_of
from workbench.app.sources import catalog
from workbench.app.sources.guessing import choose_list
from workbench.app.sources.indexes import add_index, offer_for_members
from workbench.app.sources.render_offers import offer_for_rows
from workbench.app.sources.teaching_routes import followable, has_calendar_feed
from workbench.app.sources.templates import template
from workbench.cli.context import DONE, Context
from workbench.cli.questions import offer_to_render
from workbench.cli.routes import pasted_commands, tell_added, with_options
from workbench.exports.rules_file import read_schema
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.shell_words import shell_word


def add(context: Context, arguments: Namespace) -> int:
    arguments.pages = with_options(arguments.pages, arguments) + pasted_commands(arguments.curl)
    if not arguments.pages and arguments.list is None:
        raise WorkbenchError("Give at least one page: a file, a folder or a URL.")
    if not arguments.pages:
        return _choose_list(context, arguments)
    is_new = context.app.store.sources.find(arguments.name.strip()) is None
    schema = None
    if arguments.schema:
        schema = read_schema(arguments.schema)
    elif arguments.template:
        schema = template(arguments.template)
    store = context.app.store
    adder = add_index if arguments.members else catalog.add
    added = adder(store, arguments.name, schema, arguments.pages, context.job, arguments.render, arguments.max_pages)
    code = tell_added(context, added)
    _tell_members(context, added.source.name)
    if is_new:
        _tell_route(context, added.source.name)
    if is_new and schema is None:
        proposed = context.app.named(added.source.name).rules.schema
        layout = "many records a page" if proposed.is_listing else "one record a page"
        context.terminal.say(f"It has {layout}, with the fields {', '.join(field.name for field in proposed.fields)}.")
    if arguments.list is not None:
        _choose_list(context, arguments)
    if is_new:
        context.terminal.say(f"See what it reads with: workbench show {shell_word(added.source.name)}")
    offer_to_render(context, added.source.name, offer_for_rows(store, added.source))
    return code


def _tell_members(context: Context, name: str) -> None:
    named = context.app.named(name)
    names = [one.name for one in members_health(named.store, named.source)]
    if len(names) > 1 or named.rules.route.members:
        context.terminal.say(f"It has {counted(len(names), 'member')}: {some_of(names)}.")
    elif offer := offer_for_members(named.store, named.source):
        context.terminal.say(f"{offer} For that, give the same command with --members.")


def _tell_route(context: Context, name: str) -> None:
    """What was guessed about it, and what more it could do."""
    named = context.app.named(name)
    command = f"workbench route {shell_word(name)}"
    if named.rules.route.file_link:
        context.terminal.say("The page offers its list as a file with more rows, so that file is read.")
    if has_calendar_feed(named.store, named.source):
        context.terminal.say(f"The page has a calendar feed. Read that in its place with: {command} --file calendar")
    if named.rules.route.urls and not named.rules.schema.followed and followable(named.store, named.source):
        context.terminal.say(f"Its rows link to pages of their own. Also read those with: {command} --follow")


def _choose_list(context: Context, arguments: Namespace) -> int:
    named = context.app.named(arguments.name)
    context.terminal.say(choose_list(named.store, named.source, arguments.list, context.job).sentence)
    return DONE
