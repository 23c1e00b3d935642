"""The command that keeps files and database tables up to date, and what other commands say about that."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.delivery import targets
from workbench.app.delivery.catching_up import Deliveries, deliver_changes
from workbench.app.delivery.progress import listed_targets
from workbench.app.delivery.subjects import ALL_SOURCES, Subject, name_of, subject_named
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.cli.terminal import out
from workbench.runtime.errors import WorkbenchError


def deliver(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    name, given = arguments.name, arguments.target
    if arguments.all:
        if name is None or given is not None:
            raise WorkbenchError("With --all, give a file and no name: workbench deliver --all FILE.xlsx")
        name, given = None, name
    if name is not None and "://" in name:
        raise WorkbenchError("Name the source before the target: workbench deliver NAME TARGET")
    subject = ALL_SOURCES if name is None else subject_named(store, name)
    if given is None:
        if arguments.remove or arguments.table is not None:
            raise WorkbenchError("Give the target too: workbench deliver NAME TARGET")
        return _catch_up(context, None if name is None else subject)
    if arguments.remove:
        context.terminal.say(targets.remove_target(store, targets.find_target(store, subject, given, arguments.table)))
        return DONE
    return tell_deliveries(context, targets.add_target(store, subject, given, arguments.table, context.job))


def _catch_up(context: Context, subject: Subject | None) -> int:
    """Bring these targets up to date, or all, and list them."""
    store = context.app.store
    listed = [progress.target for progress in listed_targets(store, subject)]
    code = tell_deliveries(context, Deliveries(store, context.job).bring_up_to_date(listed))
    for progress in listed_targets(store, subject):
        out(f"{name_of(store, progress.target.subject)}: {progress.target} ({progress.state})")
    if not listed:
        context.terminal.say("Nothing is delivered yet. Start with: workbench deliver NAME TARGET")
    return code


def tell_deliveries(context: Context, deliveries: Deliveries) -> int:
    """Say what arrived and what did not, and return the exit code for that."""
    for sentence in deliveries.done:
        context.terminal.say(sentence)
    for sentence in deliveries.failures:
        context.terminal.say(sentence, "error")
    return HELD_BACK if deliveries.failures else DONE


def deliver_after(context: Context, *sources: int) -> int:
    """Deliver what a command has just changed in these sources' records, and return the exit code for that."""
    return tell_deliveries(context, deliver_changes(context.app.store, sources, context.job))
