"""The command that makes a collection and answers its questions, and what other commands do with its name."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.collections import choosing
from workbench.app.collections.changes import changes_between, counted_fields, merged_after
from workbench.app.collections.choosing import Collection, Wanted
from workbench.app.collections.history import timelines
from workbench.app.collections.merged import Merged, newest_merged
from workbench.app.collections.parts import sources_of
from workbench.app.collections.saving import save_merged
from workbench.app.members.filing import local_day
from workbench.app.sources.secrets import hiding_keys
from workbench.cli.assignments import assignment, assignments
from workbench.cli.context import DONE, Context
from workbench.cli.delivering import deliver_after
from workbench.cli.tables import tell_notes, write_table
from workbench.cli.terminal import out
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line
from workbench.shell_words import shell_word


def collect(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    if arguments.name is None:
        for collection in choosing.all_collections(store):
            out(f"{collection.name}: {', '.join(source.name for source in sources_of(store, collection))}")
        return DONE
    if arguments.delete:
        choosing.delete_collection(store, choosing.collection_named(store, arguments.name))
        context.terminal.say(f"Deleted the collection {arguments.name}. Its sources stay.")
        return DONE
    with context.app.all_or_nothing():
        if arguments.sources:
            collection = choosing.collect(store, arguments.name, arguments.sources)
        else:
            collection = choosing.collection_named(store, arguments.name)
        choosing.apply_choices(store, collection, _wanted(arguments), context.job)
    merged = newest_merged(store, collection, context.job)
    if arguments.json:
        print(json_line(choosing.facts_of(merged)))
    else:
        _describe(merged)
    _ask(context, merged, in_full=not arguments.json)
    return deliver_after(context, *merged.collection.sources)


def _wanted(arguments: Namespace) -> Wanted:
    answers = dict.fromkeys(arguments.same, True) | dict.fromkeys(arguments.apart, False)
    example = '"title=Private hire*"'
    return Wanted(
        answers={**answers, **dict.fromkeys(arguments.ask_again)},
        venues=assignments(arguments.venue, '--venue "mill=Old Mill"'),
        count=None if arguments.count is None else [name.strip() for name in arguments.count.split(",")],
        leave_out=[assignment(word, example) for word in arguments.leave_out],
        take_in=[assignment(word, example) for word in arguments.take_in],
    )


def _describe(merged: Merged) -> None:
    collection = merged.collection
    out(f"{collection.name}: {merged.sentence}")
    out(f"Sources, the winner first: {', '.join(source.name for source in sources_of(merged.store, collection))}")
    out(f"Fields that count as a change: {', '.join(counted_fields(merged))}")
    for name, value in collection.choices.left_out:
        out(f"Left out: {name}={value}")
    for id, answer in collection.choices.answers.items():
        out(f"Answered {id} with {'yes' if answer.is_same else 'no'}: {answer.sentence}")


def _ask(context: Context, merged: Merged, in_full: bool) -> None:
    """Say what the collection needs to know. Its unsure pairs are only counted, unless they are wanted `in_full`."""
    command = f"workbench collect {shell_word(merged.collection.name)}"
    notes = merged.notes()
    if merged.lacks_a_zone():
        notes.append("No time zone is known, so starts have no offset. Set one: workbench settings time_zone=AREA/CITY")
    for source in merged.sources_without_a_venue():
        answer = shell_word(f"{source.name}=VENUE")
        notes.append(f"Which venue does {source.name} list? Answer with: {command} --venue {answer}")
    if in_full:
        for unsure in merged.unsure:
            others = f" The answer settles {unsure.count:,} pairs." if unsure.count > 1 else ""
            notes.append(
                f"{unsure.sentence}{others} Answer with: {command} --same {unsure.id} (or --apart {unsure.id})"
            )
    elif merged.unsure:
        notes.append(f"Some events may be here twice. See its {counted(len(merged.unsure), 'question')}: {command}")
    tell_notes(context, notes)


def records(context: Context, collection: Collection, arguments: Namespace) -> int:
    store = context.app.store
    if arguments.texts:
        raise WorkbenchError(f"{collection.name} is a collection, which has typed values only. Leave out --texts.")
    if arguments.run is None:
        merged = newest_merged(store, collection, context.job, arguments.as_of)
    else:
        merged = merged_after(store, collection, arguments.run, context.job)
    if not merged.parts:
        raise WorkbenchError(f"No source of {collection.name} has shipped such records yet. See: workbench status")
    if arguments.output:
        tell_notes(context, save_merged(merged, arguments.output))
    else:
        write_table(context, merged.table(), None)
    _ask(context, merged, in_full=False)
    context.terminal.say(f"{collection.name}: {merged.sentence}", collection=collection.name)
    return DONE


def diff(context: Context, collection: Collection, arguments: Namespace) -> int:
    runs = [id for id in (arguments.old, arguments.new) if id is not None]
    morning = changes_between(context.app.store, collection, runs, context.job)
    for change in morning.changes:
        if arguments.json:
            print(json_line(change.facts()))
        else:
            out(change.sentence)
    context.terminal.say(morning.sentence, collection=collection.name, old=morning.old_run, new=morning.new_run)
    return DONE


def history(context: Context, collection: Collection, arguments: Namespace) -> int:
    store = context.app.store
    key, found = timelines(newest_merged(store, collection, context.job), arguments.key, context.job, arguments.last)
    lines = []
    for snapshot, timeline in found:
        name = snapshot.source.name
        hidden = hiding_keys(store, snapshot.source, [entry.run.id for entry in timeline.entries])
        key = hidden(key)
        for entry in timeline.entries:
            line = f"run {entry.run.id}  {entry.when}  {name}  {entry.state:<7}  {entry.details}".rstrip()
            if arguments.json:
                line = json_line({"key": key, "source": name, **entry.facts()})
            day = entry.run.day or local_day(store, entry.run.started_at)
            lines.append((day, entry.run.id, hidden(line)))
    if not arguments.json:
        out(key)
    for _, _, line in sorted(lines):
        (print if arguments.json else out)(line)
    return DONE
