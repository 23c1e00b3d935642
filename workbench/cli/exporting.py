"""The commands that take rules, or a whole source, out of a store and into one."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.sources import exporting, handover
from workbench.app.sources.handing_back import Conflicts, import_or_merge
from workbench.app.sources.source_file import is_source_file
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.shell_words import shell_word


def export(context: Context, arguments: Namespace) -> int:
    named = context.app.named(arguments.name)
    source = named.source
    say = context.terminal.say
    notes = exporting.export(named.store, source, arguments.to, arguments.output, context.job)
    if arguments.to == "source":
        say(f"Exported {source.name} with its pages, answers and versions to {arguments.output}.")
    else:
        say(f"Exported version {source.approved} of {source.name} to {arguments.output}.{named.unapproved_note}")
    for note in notes:
        say(note, "warning")
    return DONE


def import_(context: Context, arguments: Namespace) -> int:
    say = context.terminal.say
    if not is_source_file(arguments.rules):
        source = handover.import_rules(context.app.store, arguments.rules, arguments.name)
        say(f"Imported {source.name}. It is in review: add some pages, check them, and approve it.")
        return DONE
    try:
        if arguments.name is None:
            imported = import_or_merge(context.app.store, arguments.rules, context.job, arguments.keep)
        else:
            imported = handover.import_source(context.app.store, arguments.rules, context.job, arguments.name)
    except Conflicts as error:
        _tell_conflicts(context, error)
        return HELD_BACK
    say(" ".join(imported.sentences))
    if imported.addresses:
        say("It fetches nothing until you agree to its addresses:")
        for address in imported.addresses:
            say(f"  {address}")
        say(f"To agree: workbench route {shell_word(imported.source.name)} --agree")
    return DONE


def _tell_conflicts(context: Context, error: Conflicts) -> None:
    say = context.terminal.say
    say(str(error), "error")
    for conflict in error.conflicts:
        say(f"{conflict.about}\n  mine:   {conflict.mine}\n  theirs: {conflict.theirs}", "warning", **vars(conflict))
    say("Import it again with --keep mine or --keep theirs. Everything else is merged either way.")
