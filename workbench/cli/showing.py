"""The command that shows what a source reads on its saved pages."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from itertools import starmap

from workbench.app.problems import facts_of
from workbench.app.review.formats import open_questions
from workbench.app.review.linked_pages import Entry, merged_reading
from workbench.app.review.saved_pages import current_readings
from workbench.app.runs import recovery
from workbench.app.runs.status import standing_of
from workbench.app.sources.secrets import hiding_keys
from workbench.cli.context import DONE, Context
from workbench.cli.questions import ask
from workbench.cli.readings import show_reading
from workbench.cli.terminal import out
from workbench.runtime.shipping.lines import json_line
from workbench.runtime.shipping.readings import Reading


def show(context: Context, arguments: Namespace) -> int:
    named = context.app.named(arguments.name)
    store, source, rules = named.store, named.source, named.rules
    state = standing_of(store, source).state
    linked = current_readings(store.linked, source) if rules.schema.followed else []
    read = {entry.id: reading for entry, reading, _ in linked}
    pages = []
    for entry, reading, confirmed in current_readings(store, source):
        pages.append((entry, merged_reading(store, source, rules, reading, read), confirmed))
    questions = open_questions(rules, [reading for _, reading, _ in pages])
    proposed = recovery.proposed(store, source)
    hidden = hiding_keys(store, source, [proposed.held.run] if proposed else [])
    if arguments.json:
        facts = {"name": source.name, "state": state, "version": source.version, "approved_version": source.approved}
        listed = {"pages": list(starmap(_page_facts, pages)), "linked_pages": list(starmap(_page_facts, linked))}
        print(hidden(json_line(facts | {"questions": questions, **listed, "proposal": proposed and proposed.facts()})))
        return DONE
    out(f"{source.name}: {state}, rules version {source.version}, approved version {source.approved or 'none'}")
    for entry, reading, confirmed in (*pages, *linked):
        heading = hidden(entry.name)
        if entry.linked:
            heading += " (linked)"
        if confirmed:
            heading += " (confirmed)"
        out(f"\n{heading}")
        show_reading(store.side_of(entry.id).part_of(rules), named.page(entry.id), reading, hidden)
    if proposed:
        _show_proposal(context, proposed, hidden)
    ask(context, source.name, questions)
    return DONE


def _page_facts(entry: Entry, reading: Reading, confirmed: bool) -> dict[str, object]:
    return {
        "name": entry.name,
        "url": entry.url,
        "confirmed": confirmed,
        "texts": list(reading.texts),
        "records": list(reading.records),
        "problems": list(map(facts_of, reading.problems)),
        "left_out": [{"text": row.text, "why": str(row.reason)} for row in reading.left_out],
    }


def _show_proposal(context: Context, proposed: recovery.Proposed, hidden: Callable[[str], str]) -> None:
    out(f"\n{hidden(proposed.page.title)} (held by run {proposed.held.run}, as the proposed repair reads it)")
    show_reading(proposed.rules, proposed.page, proposed.result, hidden)
    out(hidden(recovery.what_to_check(proposed.held)))
    context.terminal.say(recovery.next_command(proposed))
