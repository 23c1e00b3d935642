"""The command that says when sources run by themselves."""

from __future__ import annotations

from argparse import Namespace
from datetime import UTC, datetime

from workbench.app.delivery.subjects import sources_of, subject_named
from workbench.app.runs import schedules, system_scheduler
from workbench.cli.context import DONE, Context
from workbench.cli.terminal import out
from workbench.runtime.errors import WorkbenchError

_WORDS = {"never": schedules.NEVER, "shared": None}


def schedule(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    name, when = arguments.name, arguments.when
    if arguments.all:
        if name is None or when is not None:
            raise WorkbenchError('With --all, give a schedule and no name: workbench schedule --all "0 6 * * *"')
        name, when = None, name
    ids = None if name is None else sources_of(store, subject_named(store, name))
    if when is not None:
        cron = _WORDS[when] if when in _WORDS else schedules.checked(when)
        schedules.set_schedule(store, ids, cron, datetime.now(UTC))
    if arguments.install:
        context.terminal.say(system_scheduler.install(store))
    elif arguments.uninstall:
        context.terminal.say(system_scheduler.uninstall(store))
    _list(context, ids)
    return DONE


def _list(context: Context, ids: list[int] | None) -> None:
    store = context.app.store
    shared = schedules.shared_schedule(store)
    starts = schedules.next_runs(store)
    if ids is None and shared:
        out(f"All sources: {shared} ({schedules.in_words(shared)}).")
    for id in context.app.source_ids() if ids is None else ids:
        own = schedules.own_schedule(store, id)
        if own is None and ids is None:
            continue
        source = context.app.source(id).source
        cron = shared if own is None else own
        text = f"{source.name}: {cron} ({schedules.in_words(cron)})." if cron else f"{source.name}: never."
        if id in starts:
            text += f" Next: {starts[id]:%a %Y-%m-%d %H:%M %Z}."
        elif cron:
            text += " It runs once its rules are approved."
        out(text)
    if not starts:
        context.terminal.say("Nothing runs by itself.")
    elif not system_scheduler.is_installed(store):
        way = "To have the system keep them: workbench schedule --install"
        context.terminal.say(f"Schedules are kept only while the window is open. {way}")
