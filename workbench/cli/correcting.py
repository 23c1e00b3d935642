"""The commands that give answers and withdraw them."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from workbench.app.review.answer_files import read_answers
from workbench.app.review.edits import Edit, Preview, commit, preview_of
from workbench.app.review.forgetting import forget_named
from workbench.app.review.formats import open_questions
from workbench.app.sources.teaching_routes import lacks_linked_pages
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.cli.questions import ask, offer_to_render
from workbench.cli.terminal import quoted
from workbench.correction.loop import Attempt
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line
from workbench.shell_words import shell_word

_LINES = 40  # of one kind; `show` has the rest


def correct(context: Context, arguments: Namespace) -> int:
    store = context.app.store
    source = context.app.named(arguments.name).source
    job = replace(context.job, on_attempt=lambda attempt: _tell_attempt(context, attempt))
    edit = Edit(
        read_answers(store, source, arguments.answers),
        keep_both=arguments.keep_both,
        accept_equivalent=arguments.accept_equivalent,
        relax=arguments.relax,
    )
    preview = preview_of(store, source, edit, job)
    if preview.rules is None:
        _tell_failure(context, preview)
        offer_to_render(context, source.name, preview.render_offer)
        return HELD_BACK
    try:
        version = commit(store, preview)
    except WorkbenchError as refusal:
        context.terminal.say(str(refusal), "error")
        return HELD_BACK
    _tell_commit(context, preview, version)
    ask(context, source.name, open_questions(preview.rules, list(preview.readings.values())))
    _tell_unfetched(context, source.name)
    for page in preview.ask_next:
        context.terminal.say(f"Check this page next: {page.title}")
    return DONE


def _tell_unfetched(context: Context, name: str) -> None:
    named = context.app.named(name)
    if named.rules.route.urls and lacks_linked_pages(named.store, named.source):
        context.terminal.say(f"Save the pages that its rows link to with: workbench fetch {shell_word(name)}")


def _tell_commit(context: Context, preview: Preview, version: int) -> None:
    say = context.terminal.say
    others = preview.other_changes
    for change in others[:_LINES]:
        place = preview.page_names[change.page]
        if change.row or len(preview.readings[change.page].texts) > 1:
            place += f", row {change.row + 1}"
        say(f"  {place}, {change.field}: {quoted(change.before)} is now {quoted(change.after)}")
    say(f"Committed version {version} of {preview.source.name}. {counted(len(others), 'other value')} changed.")
    if preview.yielded:
        count = counted(len(preview.yielded), "approved value")
        say(f"{count} yielded to your answers, and left known-good:", "warning")
    for value in preview.yielded:  # all of them, since nothing else keeps them
        say(f"  {value.page_name}, {value.field}: {quoted(value.value)}", "warning")
    if preview.unruled:
        say(f"No answer shows {', '.join(preview.unruled)} any more, so no rule is left for it.", "warning")
    if preview.lost:
        say(f"{counted(len(preview.lost), 'value')} that the old rules read are now empty.", "warning")
    for problem in preview.outcome.conflicts:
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


def _tell_failure(context: Context, preview: Preview) -> None:
    say = context.terminal.say
    for m in preview.outcome.mismatches[:_LINES]:
        what = f"{m.page.title}, {m.field}: extracted {quoted(m.extracted)}, expected {quoted(m.expected)}"
        say(f"{what} ({m.diagnosis}). {m.advice}", "error")
    for equivalent in preview.outcome.equivalents:
        what = f"{equivalent.mismatch.field}: going by {equivalent.by}, {quoted(equivalent.text)} says the same."
        say(f"{what} To take the page's text, add --accept-equivalent.", "warning")
    if preview.can_keep_both:
        say("To keep both, add --keep-both. Nothing was changed.", "error")
    else:
        say(f"{preview.failure} Nothing was changed.", "error")


def forget(context: Context, arguments: Namespace) -> int:
    source = context.app.named(arguments.name).source
    context.terminal.say(forget_named(context.app.store, source, arguments.pages, arguments.field).sentence)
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
