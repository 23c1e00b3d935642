"""The commands that take rules, or a whole source, out of a store and into one."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence

from workbench.app.sources import exporting, handing_back, handover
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
    if arguments.name is None and (known := handing_back.original_of(context.app.store, arguments.rules)):
        return _merge(context, known.name, arguments)
    imported = handover.import_source(context.app.store, arguments.rules, context.job, arguments.name)
    say(" ".join(imported.sentences))
    _ask_consent(context, imported.source.name, imported.addresses)
    return DONE


def _merge(context: Context, name: str, arguments: Namespace) -> int:
    say = context.terminal.say
    source = context.app.named(name).source
    try:
        merged = handing_back.merge_source(context.app.store, source, arguments.rules, context.job, arguments.keep)
    except handing_back.Conflicts as error:
        say(str(error), "error")
        for conflict in error.conflicts:
            say(
                f"{conflict.about}\n  mine:   {conflict.mine}\n  theirs: {conflict.theirs}", "warning", **vars(conflict)
            )
        say("Import it again with --keep mine or --keep theirs. Everything else is merged either way.")
        return HELD_BACK
    say(" ".join(merged.sentences))
    if not (merged.versions or merged.pages):
        say("For a copy of it, import it with --name NAME.")
    _ask_consent(context, name, merged.addresses)
    return DONE


def _ask_consent(context: Context, name: str, addresses: Sequence[str]) -> None:
    say = context.terminal.say
    if addresses:
        say("It fetches nothing until you agree to its addresses:")
        for address in addresses:
            say(f"  {address}")
        say(f"To agree: workbench route {shell_word(name)} --agree")
