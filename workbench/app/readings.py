"""What a version of the rules reads on a page, in the form that is stored."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.runtime.collector import collector_paused
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import Result, parsed_for, trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Reading
from workbench.store.store import Store

if TYPE_CHECKING:
    from workbench.learning.marking import Seen


def read_page(rules: Ruleset, page: Page, seen: Sequence[Seen] = ()) -> Reading:
    """`seen` is what a correction has read already."""
    for known in seen:
        if known.example.page is page and known.rules == rules:
            return _reading(rules, known.result, known.leans)
    return _read_anew(rules, page)


@collector_paused()
def _read_anew(rules: Ruleset, page: Page) -> Reading:
    document = parsed_for(rules, page)
    traced = trace(rules, page, document)
    result = traced.result
    leans = traced.leans_on_witnesses(rules)
    del traced  # the records that are made next take the room of its cells
    document.release()
    return _reading(rules, result, leans)


def _reading(rules: Ruleset, result: Result, leans: bool) -> Reading:
    writers = [(field.name, field.value_type.write) for field in rules.schema.fields]
    records = []
    for record in result.records:
        records.append({name: write(record[name]) for name, write in writers})
    return Reading.model_construct(
        texts=result.texts,
        records=records,
        problems=result.problems,
        variant=result.variant,
        leans=leans,
        left_out=result.left_out,
    )


def stored_reading(store: Store, page: int, version: int, rules: Ruleset) -> Reading:
    """Unchanged content under unchanged rules is read once by each engine."""
    reading = store.pages.reading(page, version)
    if reading is None:
        reading = read_page(rules, store.pages.load(page))
        store.pages.set_reading(page, version, reading)
    return reading
