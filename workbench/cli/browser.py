"""The commands that open a live browser."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.sources import browsing, catalog
from workbench.app.sources.catalog import Added
from workbench.app.sources.sessions import forget_session
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.templates import template
from workbench.cli.context import DONE, Context
from workbench.cli.routes import tell_added
from workbench.cli.terminal import out
from workbench.exports.rules_file import read_schema
from workbench.logins import without_login
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.shell_words import shell_word


def record(context: Context, arguments: Namespace) -> int:
    store, job = context.app.store, context.job
    named = _existing(context, arguments)
    steps = None
    if arguments.steps:
        steps = browsing.read_steps(arguments.steps)
    elif arguments.clear:
        steps = ()
    if named and steps is None:
        added = browsing.record(store, named.source, job)
    elif named and steps is not None:
        added = browsing.set_steps(store, named.source, steps, job)
    elif steps is None:
        added = browsing.record_new(store, arguments.name, arguments.url, _schema(arguments), job)
    else:
        added = catalog.new_source(store, arguments.name, _schema(arguments), [arguments.url], job, True, steps=steps)
    for number, step in enumerate(context.app.named(added.source.name).rules.route.steps, 1):
        out(f"{number}. {step.sentence}")
    return _tell(context, added)


def sign_in(context: Context, arguments: Namespace) -> int:
    store, job = context.app.store, context.job
    if arguments.forget:
        source = context.app.named(arguments.name).source
        forget_session(store, source.id)
        context.terminal.say(f"No session is kept for {source.name}.")
        return DONE
    if existing := _existing(context, arguments):
        added = browsing.sign_in(store, existing.source, job)
    else:
        added = browsing.sign_in_new(store, arguments.name, arguments.url, _schema(arguments), job)
    context.terminal.say(f"The session is kept for {added.source.name}.")
    return _tell(context, added)


def _tell(context: Context, added: Added) -> int:
    if not (added.new or added.errors or added.warnings):
        return DONE
    code = tell_added(context, added)
    context.terminal.say(f"See what it reads with: workbench show {shell_word(added.source.name)}")
    return code


def _existing(context: Context, arguments: Namespace) -> SourceSettings | None:
    """None for a source that is to be made from the address."""
    if arguments.url and context.app.store.sources.find(arguments.name.strip()) is None:
        return None
    named = context.app.named(arguments.name)
    if _schema(arguments) not in (None, named.rules.schema):
        raise WorkbenchError(f"{named.source.name} exists, with other fields. Leave them out, or choose another name.")
    if arguments.url and without_login(arguments.url) not in named.rules.route.urls:
        raise WorkbenchError(f"{named.source.name} exists, with other addresses. Leave it out, or choose another name.")
    return named


def _schema(arguments: Namespace) -> Schema | None:
    if arguments.schema:
        return read_schema(arguments.schema)
    if arguments.template:
        return template(arguments.template)
    return None
