"""The command that confirms a version, a run or a repair."""

from __future__ import annotations

from argparse import Namespace

from workbench.app.review import approval
from workbench.app.review.formats import open_questions
from workbench.app.review.saved_pages import current_readings
from workbench.app.runs import recovery, releasing
from workbench.app.runs.follow_up import FollowUp
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.cli.questions import ask
from workbench.shell_words import shell_word


def approve(context: Context, arguments: Namespace) -> int:
    source = context.app.named(arguments.name).source
    held = recovery.open_proposal(context.app.store, source)
    if arguments.run is None:
        context.terminal.say(approval.approve(context.app.store, source, all_pages=True).sentence)
        readings = [reading for _, reading, _ in current_readings(context.app.store, source)]
        ask(context, source.name, open_questions(context.app.named(source.name).rules, readings))
        if held:
            context.terminal.say(recovery.where_to_look(source), "warning")
    elif held and held.run == arguments.run:
        return _accept_repair(context, arguments.name)
    else:
        confirmation = releasing.confirm(context.app.store, source, arguments.run, context.job)
        context.terminal.say(confirmation.sentence)
        if confirmation.released:
            _tell_how_to_save(context, source.name, arguments.run)
    return DONE


def _tell_how_to_save(context: Context, name: str, run: int) -> None:
    context.terminal.say(f"Save its records with: workbench records {shell_word(name)} --run {run} -o FILE")


def _accept_repair(context: Context, name: str) -> int:
    source = context.app.named(name).source
    follow_up = FollowUp(context.app.store)
    with follow_up.around(source, context.job):
        report = recovery.accept_repair(context.app.store, source, context.job)
    for note in (*report.notes, *follow_up.failures):
        context.terminal.say(note, "warning")
    context.terminal.say(f"Accepted the repair, and read the pages again. Run {report.id}: {report.sentence}")
    if report.summary.succeeded:
        _tell_how_to_save(context, source.name, report.id)
    if report.summary.held or not report.summary.succeeded:
        return HELD_BACK
    return DONE
