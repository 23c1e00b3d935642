"""The commands that make and correct rules."""

from __future__ import annotations

import shlex
from argparse import Namespace
from dataclasses import replace
from itertools import starmap

from workbench.app.problems import facts_of
from workbench.app.review import approval, versions
from workbench.app.review.answer_files import read_answers
from workbench.app.review.both_sides import commit_both, forget_both, side_of, try_both
from workbench.app.review.corrections import Correction
from workbench.app.review.linked_pages import Entry, merged_reading
from workbench.app.review.saved_pages import current_readings
from workbench.app.runs import recovery, releasing
from workbench.app.runs.follow_up import FollowUp
from workbench.app.runs.status import standing_of
from workbench.app.sources import catalog
from workbench.app.sources.guessing import choose_list
from workbench.app.sources.render_offers import offer_for_rows, offer_for_values
from workbench.app.sources.teaching_routes import followable, lacks_linked_pages
from workbench.app.sources.templates import template
from workbench.cli.context import DONE, HELD_BACK, Context
from workbench.cli.questions import ask
from workbench.cli.readings import show_reading
from workbench.cli.render_offers import offer_to_render
from workbench.cli.routes import tell_added
from workbench.cli.terminal import out, quoted
from workbench.correction.loop import Attempt
from workbench.exports.rules_file import read_schema
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line
from workbench.runtime.shipping.readings import Reading

_LINES = 40  # of one kind; `show` has the rest


def add(context: Context, arguments: Namespace) -> int:
    if not arguments.pages and arguments.list is None:
        raise WorkbenchError("Give at least one page: a file, a folder or a URL.")
    if not arguments.pages:
        return _choose_list(context, arguments)
    is_new = context.app.store.sources.find(arguments.name.strip()) is None
    schema = None
    if arguments.schema:
        schema = read_schema(arguments.schema)
    elif arguments.template:
        schema = template(arguments.template)
    store = context.app.store
    added = catalog.add(
        store, arguments.name, schema, arguments.pages, context.job, arguments.render, arguments.max_pages
    )
    code = tell_added(context, added)
    if is_new:
        _tell_route(context, added.source.name)
    if is_new and schema is None:
        proposed = context.app.named(added.source.name).rules.schema
        layout = "many records a page" if proposed.is_listing else "one record a page"
        context.terminal.say(f"It has {layout}, with the fields {', '.join(field.name for field in proposed.fields)}.")
    if arguments.list is not None:
        _choose_list(context, arguments)
    if is_new:
        context.terminal.say(f"See what it reads with: workbench show {shlex.quote(added.source.name)}")
    offer_to_render(context, added.source.name, offer_for_rows(store, added.source))
    return code


def _tell_route(context: Context, name: str) -> None:
    """What was guessed about it, and what more it could do."""
    named = context.app.named(name)
    command = f"workbench route {shlex.quote(name)}"
    if named.rules.route.file_link:
        context.terminal.say("The page offers its list as a file with more rows, so that file is read.")
    if named.rules.route.urls and not named.rules.schema.followed and followable(named.store, named.source):
        context.terminal.say(f"Its rows link to pages of their own. Also read those with: {command} --follow")


def _choose_list(context: Context, arguments: Namespace) -> int:
    named = context.app.named(arguments.name)
    context.terminal.say(choose_list(named.store, named.source, arguments.list, context.job).sentence)
    return DONE


def show(context: Context, arguments: Namespace) -> int:
    named = context.app.named(arguments.name)
    store, source, rules = named.store, named.source, named.rules
    state = standing_of(store, source).state
    linked = current_readings(store.linked, source) if rules.schema.followed else []
    read = {entry.id: reading for entry, reading, _ in linked}
    pages = []
    for entry, reading, confirmed in current_readings(store, source):
        pages.append((entry, merged_reading(store, source, rules, reading, read), confirmed))
    questions = versions.open_questions(rules, [reading for _, reading, _ in pages])
    proposed = recovery.proposed(store, source)
    if arguments.json:
        facts = {"name": source.name, "state": state, "version": source.version, "approved_version": source.approved}
        listed = {"pages": list(starmap(_page_facts, pages)), "linked_pages": list(starmap(_page_facts, linked))}
        print(json_line(facts | {"questions": questions, **listed, "proposal": proposed and proposed.facts()}))
        return DONE
    out(f"{source.name}: {state}, rules version {source.version}, approved version {source.approved or 'none'}")
    for entry, reading, confirmed in (*pages, *linked):
        heading = entry.name
        if entry.linked:
            heading += " (linked)"
        if confirmed:
            heading += " (confirmed)"
        out(f"\n{heading}")
        show_reading(rules.for_linked_pages() if entry.linked else rules, named.page(entry.id), reading)
    if proposed:
        _show_proposal(context, proposed)
    ask(context, source.name, questions)
    return DONE


def _page_facts(entry: Entry, reading: Reading, confirmed: bool) -> dict[str, object]:
    return {
        "name": entry.name,
        "url": entry.url,
        "confirmed": confirmed,
        "texts": reading.texts,
        "records": reading.records,
        "problems": list(map(facts_of, reading.problems)),
        "left_out": [{"text": row.text, "why": str(row.reason)} for row in reading.left_out],
    }


def _show_proposal(context: Context, proposed: recovery.Proposed) -> None:
    out(f"\n{proposed.page.title} (held by run {proposed.held.run}, as the proposed repair reads it)")
    rules = proposed.rules
    if proposed.held.page and context.app.store.side_of(proposed.held.page).is_linked:
        rules = rules.for_linked_pages()
    show_reading(rules, proposed.page, proposed.result)
    out(recovery.what_to_check(proposed.held))
    context.terminal.say(recovery.next_command(proposed))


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
        context.terminal.say(f"Save the pages that its rows link to with: workbench fetch {shlex.quote(name)}")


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


def approve(context: Context, arguments: Namespace) -> int:
    source = context.app.named(arguments.name).source
    held = recovery.open_proposal(context.app.store, source)
    if arguments.run is None:
        context.terminal.say(approval.approve(context.app.store, source, all_pages=True).sentence)
        readings = [reading for _, reading, _ in current_readings(context.app.store, source)]
        ask(context, source.name, versions.open_questions(context.app.named(source.name).rules, readings))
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
    context.terminal.say(f"Save its records with: workbench records {shlex.quote(name)} --run {run} -o FILE")


def _accept_repair(context: Context, name: str) -> int:
    source = context.app.named(name).source
    follow_up = FollowUp(context.app.store)
    with follow_up.around(source, context.job):
        report = recovery.accept_repair(context.app.store, source, context.job)
    for failure in follow_up.failures:
        context.terminal.say(failure, "warning")
    context.terminal.say(f"Accepted the repair, and read the pages again. Run {report.id}: {report.sentence}")
    if report.summary.succeeded:
        _tell_how_to_save(context, source.name, report.id)
    if report.summary.held or not report.summary.succeeded:
        return HELD_BACK
    return DONE
