"""The commands that give answers and withdraw them."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from workbench.app.review import versions
from workbench.app.review.answer_files import read_answers
from workbench.app.review.both_sides import commit_both, forget_both, side_of, try_both
from workbench.app.review.corrections import Correction
from workbench.app.sources.render_offers import offer_for_values
from workbench.app.sources.teaching_routes import lacks_linked_pages
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.cli.questions import ask
from workbench.cli.render_offers import offer_to_render
from workbench.cli.terminal import quoted
from workbench.correction.loop import Attempt
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line
from workbench.runtime.shipping.readings import Reading
from workbench.shell_words import shell_word

_LINES = 40  # of one kind; `show` has the rest


def correct(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    source = context.app.named(arguments.name).source
    job = replace(context.job, on_attempt=lambda attempt: _tell_attempt(context, attempt))
    edits = read_answers(store, source, arguments.answers)
    tried = try_both(store, source, edits, job, arguments.accept_equivalent, arguments.keep_both)
    rules = tried[-1].outcome.rules
    if rules is None:
        _tell_failure(context, tried[-1])
        offer_to_render(context, source.name, offer_for_values(store, source, tried[-1].outcome.mismatches))
        return HELD_BACK
    for number, correction in enumerate(tried):
        if correction.outcome.conflicts and arguments.relax:
            tried[number] = versions.with_relaxed(side_of(store, correction), correction, job)
    try:
        version = commit_both(store, tried)
    except WorkbenchError as refusal:
        context.terminal.say(str(refusal), "error")
        return HELD_BACK
    readings: list[Reading] = []
    for correction in tried:
        _tell_commit(context, correction, version)
        readings += correction.readings.values()
    ask(context, source.name, versions.open_questions(rules, readings))
    _tell_unfetched(context, source.name)
    for correction in tried:
        if correction.ask_next:
            context.terminal.say(f"Check this page next: {correction.page_names[correction.ask_next]}")
    return DONE


def _tell_unfetched(context: Context, name: str) -> None:
    named = context.app.named(name)
    if named.rules.route.urls and lacks_linked_pages(named.store, named.source):
        context.terminal.say(f"Save the pages that its rows link to with: workbench fetch {shell_word(name)}")


def _tell_commit(context: Context, correction: Correction, version: int) -> None:
    say = context.terminal.say
    others = correction.other_changes
    for change in others[:_LINES]:
        place = correction.page_names[change.page]
        if correction.outcome.rules and correction.outcome.rules.schema.is_listing:
            place += f", row {change.row + 1}"
        say(f"  {place}, {change.field}: {quoted(change.before)} is now {quoted(change.after)}")
    name = correction.source.name
    if correction.is_linked:
        name += ", for its linked pages"
    say(f"Committed version {version} of {name}. {counted(len(others), 'other value')} changed.")
    if correction.yielded:
        count = counted(len(correction.yielded), "approved value")
        say(f"{count} yielded to your answers, and left known-good:", "warning")
    for value in correction.yielded:  # all of them, since nothing else keeps them
        say(f"  {value.page_name}, {value.field}: {quoted(value.value)}", "warning")
    if correction.unruled:
        say(f"No answer shows {', '.join(correction.unruled)} any more, so no rule is left for it.", "warning")
    if correction.lost:
        say(f"{counted(correction.lost, 'value')} that the old rules read are now empty.", "warning")
    for problem in correction.outcome.conflicts:
        say(
            f"A confirmed value breaks the schema. {problem} To drop that constraint, correct again with --relax.",
            "warning",
        )


def _tell_attempt(context: Context, attempt: Attempt) -> None:
    say = context.terminal.say
    if not attempt.finished:
        say(f"Attempt {attempt.number}: {counted(len(attempt.mismatches), 'value')} to mend.")
    for change in attempt.changes:
        say(f"  {change.field}: {change.after}")
    if attempt.error:
        say(f"  The model was no help. {attempt.error}", "warning")


def _tell_failure(context: Context, correction: Correction) -> None:
    say = context.terminal.say
    for m in correction.outcome.mismatches[:_LINES]:
        what = f"{m.page.title}, {m.field}: extracted {quoted(m.extracted)}, expected {quoted(m.expected)}"
        say(f"{what} ({m.diagnosis}). {m.advice}", "error")
    for equivalent in correction.outcome.equivalents:
        what = f"{equivalent.mismatch.field}: going by {equivalent.by}, {quoted(equivalent.text)} says the same."
        say(f"{what} To take the page's text, add --accept-equivalent.", "warning")
    if correction.can_keep_both:
        say("To keep both, add --keep-both. Nothing was changed.", "error")
    else:
        say(f"{correction.failure} Nothing was changed.", "error")


def forget(context: Context, arguments: Namespace) -> int:
    source = context.app.named(arguments.name).source
    context.terminal.say(forget_both(context.app.store, source, arguments.pages, arguments.field).sentence)
    return DONE


def formats(context: Context, arguments: Namespace) -> int:
    answers: dict[str, object] = {}
    for answer in arguments.answers:
        question, _, text = answer.partition("=")
        answers[question] = text or None
        if text.isdecimal():
            answers[question] = int(text)
    before = context.app.named(arguments.name)
    after = before.set_formats(answers)
    if after.source.version != before.source.version:
        context.terminal.say(f"Committed version {after.source.version} of {after.source.name}. Approve it to use it.")
    print(json_line(after.rules.formats.model_dump()))
    return DONE
