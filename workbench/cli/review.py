"""The commands that make and correct rules."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict, replace

from workbench.app.readings import read_page
from workbench.app.review import approval, corrections, versions
from workbench.app.review.answer_files import read_answers
from workbench.app.review.corrections import Correction
from workbench.app.runs.status import state_of
from workbench.app.sources import catalog, exporting
from workbench.app.sources.templates import template
from workbench.cli.context import BAD_INPUT, DONE, HELD_BACK, Context
from workbench.cli.terminal import out, quoted
from workbench.correction.loop import Attempt
from workbench.exports.records import json_line
from workbench.exports.rules_file import read_schema
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.formats import QUESTIONS
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Reading

_LINES = 40  # of one kind; `show` has the rest


def add(context: Context, arguments: Namespace) -> int:
    store, say = context.store, context.terminal.say
    given = read_schema(arguments.schema) if arguments.schema else arguments.template and template(arguments.template)
    if source := store.sources.find(arguments.name.strip()):
        first = store.sources.rules(source.id, 1).schema
        if given and given not in (first, store.sources.rules(source.id, source.version).schema):
            raise WorkbenchError(
                f"{source.name} exists, with other fields. Leave the fields out to add pages, or choose another name."
            )
        added = catalog.add_pages(store, source, arguments.pages, context.job, arguments.render)
    else:
        added = catalog.new_source(
            store, arguments.name, given or template("event"), arguments.pages, context.job, arguments.render
        )
    for error in added.errors:
        say(error, "error")
    say(f"Added {counted(added.new, 'page')} to {added.source.name}.")
    return BAD_INPUT if added.errors else DONE


def show(context: Context, arguments: Namespace) -> int:
    store = context.store
    source = store.sources.named(arguments.name)
    rules, key = store.sources.rules(source.id, source.version), store.answers.key(source.id)
    state, _ = state_of(store, source)
    entries = store.pages.saved(source.id)
    readings = [store.pages.reading(e.id, source.version) or read_page(rules, store.pages.load(e.id)) for e in entries]
    if arguments.json:
        pages = [
            {
                "name": e.name,
                "url": e.url,
                "confirmed": e.id in key,
                "texts": r.texts,
                "records": r.records,
                "problems": [asdict(p) for p in r.problems],
            }
            for e, r in zip(entries, readings, strict=True)
        ]
        facts = {
            "name": source.name,
            "state": state,
            "version": source.version,
            "approved_version": source.approved,
        }
        print(json_line(facts | {"questions": versions.open_questions(rules, readings), "pages": pages}))
        return DONE
    out(f"{source.name}: {state}, rules version {source.version}, approved version {source.approved or 'none'}")
    for entry, reading in zip(entries, readings, strict=True):
        out(f"\n{entry.name}{' (confirmed)' * (entry.id in key)}")
        for texts in reading.texts:
            cells = [f"{name}: {quoted(text)}" for name, text in texts.items()]
            out("  " + (", " if rules.schema.is_listing else "\n  ").join(cells))
        for problem in reading.problems:
            out(f"  ! {problem}")
    _ask(context, source.name, rules, readings)
    return DONE


def _ask(context: Context, name: str, rules: Ruleset, readings: list[Reading]) -> None:
    for question in versions.open_questions(rules, readings):
        text, choices = QUESTIONS[question]
        context.terminal.say(
            f"{text} Answer with: workbench formats {name!r} {question}={'|'.join(choices)}", "warning"
        )


def correct(context: Context, arguments: Namespace) -> int:
    store, say = context.store, context.terminal.say
    source = store.sources.named(arguments.name)
    job = replace(context.job, on_attempt=lambda attempt: _tell_attempt(context, attempt))
    edits = read_answers(store, source, arguments.answers)
    correction = corrections.try_correction(store, source, edits, job, arguments.accept_equivalent)
    rules, conflicts = correction.outcome.rules, correction.outcome.conflicts
    if rules is None:
        _tell_failure(context, correction)
        return HELD_BACK
    if conflicts and arguments.relax:
        correction = versions.with_relaxed(store, correction, job)
    try:
        version = corrections.commit(store, correction)
    except WorkbenchError as refusal:
        say(str(refusal), "error")
        return HELD_BACK
    names = {entry.id: entry.name for entry in store.pages.saved(source.id)}
    others = [change for change in correction.changes if not change.edited]
    for change in others[:_LINES]:
        say(f"  {names[change.page]}, {change.field}: {quoted(change.before)} is now {quoted(change.after)}")
    say(f"Committed version {version} of {source.name}. {counted(len(others), 'other value')} changed.")
    if correction.lost:
        say(f"{counted(correction.lost, 'value')} that the old rules read are now empty.", "warning")
    for problem in correction.outcome.conflicts:
        say(
            f"A confirmed value breaks the schema. {problem} To drop that constraint, correct again with --relax.",
            "warning",
        )
    _ask(context, source.name, rules, list(correction.readings.values()))
    if correction.ask_next:
        say(f"Check this page next: {names[correction.ask_next]}")
    return DONE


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
    say(f"{correction.failure} Nothing was changed.", "error")


def formats(context: Context, arguments: Namespace) -> int:
    store = context.store
    source = store.sources.named(arguments.name)
    rules = store.sources.rules(source.id, source.version)
    pairs = (answer.partition("=") for answer in arguments.answers)
    rules = versions.with_formats(
        rules, {name: int(text) if text.isdecimal() else text or None for name, _, text in pairs}
    )
    if versions.change_rules(store, source, rules, "Set the formats") != source.version:
        context.terminal.say(f"Committed version {source.version + 1} of {source.name}. Approve it to use it.")
    print(json_line(rules.formats.model_dump()))
    return DONE


def approve(context: Context, arguments: Namespace) -> int:
    source = context.store.sources.named(arguments.name)
    if arguments.run is None:
        context.terminal.say(approval.approve(context.store, source, all_pages=True).sentence)
    else:
        pages = approval.confirm_run(context.store, source, arguments.run, context.job)
        context.terminal.say(f"Confirmed run {arguments.run}. Known-good: {counted(pages, 'page')}.")
    return DONE


def export(context: Context, arguments: Namespace) -> int:
    source = context.store.sources.named(arguments.name)
    exporting.export(context.store, source, arguments.to, arguments.output, context.job)
    newer = f" Version {source.version} is newer, but not approved." * (source.version != source.approved)
    context.terminal.say(f"Exported version {source.approved} of {source.name} to {arguments.output}.{newer}")
    return DONE


def import_(context: Context, arguments: Namespace) -> int:
    source = catalog.import_rules(context.store, arguments.rules, arguments.name)
    context.terminal.say(f"Imported {source.name}. It is in review: add some pages, check them, and approve it.")
    return DONE
