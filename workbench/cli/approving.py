"""The command that confirms a version, a run or a repair."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from workbench.app.jobs import Job
from workbench.app.members.naming import store_of
from workbench.app.review import approval
from workbench.app.review.formats import open_questions
from workbench.app.review.saved_pages import current_readings
from workbench.app.runs import recovery, releasing, row_questions
from workbench.app.runs.follow_up import FollowUp
from workbench.app.runs.reports import RunReport
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.cli.delivering import deliver_after
from workbench.cli.questions import ask
from workbench.runtime.checks.problems import Kind
from workbench.runtime.errors import WorkbenchError
from workbench.shell_words import shell_word


def approve(context: Context, arguments: Namespace) -> int:
    source = context.app.named(arguments.name).source
    held = recovery.open_proposal(context.app.store, source)
    if arguments.member is not None and arguments.run is None:
        raise WorkbenchError("--member goes with --run ID, since the rules are approved for all members at once.")
    store = store_of(context.app.store, source, arguments.member)
    run = context.app.store.runs.get(source.id, arguments.run) if arguments.run else None
    question = run and row_questions.open_question(store, source, run)
    if arguments.wanted is not None and not question:
        raise WorkbenchError("Only the last run's question about rows can be answered. Name that run with --run ID.")
    if question and (arguments.wanted is not None or (question.kind is Kind.PAST_ROWS and not held)):
        return _answer(context, source.name, question, bool(arguments.wanted))
    if arguments.run is None:
        context.terminal.say(approval.approve(context.app.store, source, all_pages=True).sentence)
        readings = [reading for _, reading, _ in current_readings(context.app.store, source)]
        ask(context, source.name, open_questions(context.app.named(source.name).rules, readings))
        if held:
            context.terminal.say(recovery.where_to_look(source), "warning")
    elif recovery.is_accepted_by(store, source, arguments.run):
        accept = partial(recovery.accept_repair, context.app.store, source)
        return _read_again(context, source.name, accept, "Accepted the repair, and read the pages again.")
    else:
        confirmation = releasing.confirm(store, source, arguments.run, context.job)
        context.terminal.say(confirmation.sentence)
        if confirmation.released:
            _tell_how_to_save(context, source.name, arguments.run)
    return deliver_after(context, source.id)


def _tell_how_to_save(context: Context, name: str, run: int) -> None:
    context.terminal.say(f"Save its records with: workbench records {shell_word(name)} --run {run} -o FILE")


def _answer(context: Context, name: str, question: row_questions.RowQuestion, wanted: bool) -> int:
    source = context.app.named(name).source
    work = partial(row_questions.answer, context.app.store, source, question, wanted)
    return _read_again(context, name, work, f"Those rows are {'read' if wanted else 'left out'} from now on.")


def _read_again(context: Context, name: str, work: Callable[[Job], RunReport], done: str) -> int:
    source = context.app.named(name).source
    follow_up = FollowUp(context.app.store)
    with follow_up.around(source, context.job):
        report = work(context.job)
    reasons = () if report.summary.succeeded else report.summary.reasons
    for note in (*report.notes, *reasons, *follow_up.failures):
        context.terminal.say(note, "warning")
    context.terminal.say(" ".join([f"{done} Run {report.id}: {report.sentence}", *follow_up.delivered]))
    if report.summary.succeeded:
        _tell_how_to_save(context, source.name, report.id)
    if report.summary.held or not report.summary.succeeded or follow_up.is_undelivered:
        return HELD_BACK
    return DONE
