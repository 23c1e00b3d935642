"""What a version of the rules reads on a page, in the form that is stored."""

from __future__ import annotations

from workbench.runtime.documents.page import Page
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Reading
from workbench.store.store import Store


def read_page(rules: Ruleset, page: Page) -> Reading:
    traced = trace(rules, page, page.parse())
    result = traced.result
    records = []
    for record in result.records:
        records.append({field.name: field.value_type.write(record[field.name]) for field in rules.schema.fields})
    return Reading.model_construct(
        texts=result.texts,
        records=records,
        problems=result.problems,
        variant=result.variant,
        leans=traced.leans_on_witnesses(rules),
        left_out=result.left_out,
    )


def stored_reading(store: Store, page: int, version: int, rules: Ruleset) -> Reading:
    """Unchanged content under unchanged rules is read once by each engine."""
    reading = store.pages.reading(page, version)
    if reading is None:
        reading = read_page(rules, store.pages.load(page))
        store.pages.set_reading(page, version, reading)
    return reading
