"""The commands that look back at what runs shipped, and that say how long their pages are kept."""

from __future__ import annotations

import re
from argparse import Namespace
from typing import TYPE_CHECKING

from workbench.app.history.changes import difference
from workbench.app.history.choosing import later_quarantine, newest_records, run_with_records, runs_to_compare
from workbench.app.history.timeline import timeline
from workbench.app.members.naming import store_of
from workbench.app.protected import Protected
from workbench.app.runs.retention import prunes_records, retention_days, set_retention
from workbench.app.sources.secrets import hiding_keys
from workbench.cli.context import DONE, Context
from workbench.cli.outputs import write_records
from workbench.cli.terminal import out
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line

if TYPE_CHECKING:
    from workbench.app.collections.choosing import Collection

_DAYS = re.compile(r"([0-9]{1,9})d?")
_FOR_GOOD = "forever"


def _of_collection(context: Context, collection: Collection, arguments: Namespace) -> int:
    """Run the command of the same name for a collection."""
    from workbench.cli import collecting  # a source's records do without the merge

    if arguments.member:
        raise WorkbenchError(f"{arguments.name} is a collection. --member goes with one of its sources.")
    command = {"records": collecting.records, "diff": collecting.diff, "history": collecting.history}
    return command[arguments.command](context, collection, arguments)


def records(context: Context, arguments: Namespace) -> int:
    if collection := context.app.collection(arguments.name):
        return _of_collection(context, collection, arguments)
    source = context.app.named(arguments.name).source
    store = store_of(context.app.store, source, arguments.member)
    if arguments.as_of:
        report = newest_records(store, source, arguments.as_of)
    else:
        report = run_with_records(store, source, arguments.run)
    if arguments.output:
        Protected(store, report.files()).check(arguments.output)
    write_records(context, report, arguments.output, not arguments.texts)
    if not (arguments.run or arguments.as_of) and (note := later_quarantine(store, source)):
        context.terminal.say(note, "warning")
    summary = report.summary
    text = f"{source.name}, run {report.id} of {report.when}: {counted(summary.records, 'record')}."
    if report.parts or arguments.as_of:
        days = sorted({snapshot.day for snapshot in report.snapshots()})
        span = " to ".join(dict.fromkeys([str(days[0]), str(days[-1])]))
        members = counted(len({snapshot.member_id for snapshot in report.snapshots()}), "member")
        text = f"{source.name}: {counted(summary.records, 'record')} of {members}, as of {span}."
    if summary.held:
        text += f" It held back {summary.held:,} more."
    context.terminal.say(text, source=source.name, run=report.id)
    return DONE


def diff(context: Context, arguments: Namespace) -> int:
    if collection := context.app.collection(arguments.name):
        return _of_collection(context, collection, arguments)
    source = context.app.named(arguments.name).source
    store = store_of(context.app.store, source, arguments.member)
    ids = [id for id in (arguments.old, arguments.new) if id is not None]
    found = difference(store, source, *runs_to_compare(store, source, ids))
    hidden = hiding_keys(store, source, [found.old.id, found.new.id])
    for change in found.changes:
        if arguments.json:
            print(hidden(json_line(change.facts())))
        else:
            out(hidden(change.sentence))
    if not ids and (note := later_quarantine(store, source)):
        context.terminal.say(note, "warning")
    context.terminal.say(found.sentence, source=source.name, old=found.old.id, new=found.new.id)
    return DONE


def history(context: Context, arguments: Namespace) -> int:
    if collection := context.app.collection(arguments.name):
        return _of_collection(context, collection, arguments)
    source = context.app.named(arguments.name).source
    store = store_of(context.app.store, source, arguments.member)
    found = timeline(store, source, arguments.key, context.job, arguments.last)
    hidden = hiding_keys(context.app.store, source, [entry.run.id for entry in found.entries])
    if arguments.json:
        for entry in found.entries:
            print(hidden(json_line({"key": found.key, **entry.facts()})))
        return DONE
    out(hidden(found.key))
    width = len(str(found.entries[-1].run.id))
    for entry in found.entries:
        out(f"run {entry.run.id:<{width}}  {entry.when}  {entry.state:<7}  {hidden(entry.details)}".rstrip())
    return DONE


def retention(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    if arguments.records and arguments.days in (None, _FOR_GOOD):
        raise WorkbenchError("--records needs a number of days, as in: workbench retention 365d --records")
    if arguments.days == _FOR_GOOD:
        set_retention(store, None)
    elif arguments.days is not None:
        match = _DAYS.fullmatch(arguments.days)
        if match is None:
            raise WorkbenchError(f'"{arguments.days}" is no number of days. Give one such as 90d, or {_FOR_GOOD}.')
        context.terminal.say(set_retention(store, int(match[1]), arguments.records).sentence)
    days = retention_days(store)
    if days is None:
        out("The pages that runs read are kept forever.")
    else:
        kept = "Runs, with their pages and records," if prunes_records(store) else "The pages that runs read"
        out(f"{kept} are kept for {counted(days, 'day')}, and longer where they are needed.")
    return DONE
