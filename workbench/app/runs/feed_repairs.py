"""Send a run's failed feed entries to the model, and keep the records that then pass the schema."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_model
from workbench.correction.advisers import Call
from workbench.llm.client import Model
from workbench.llm.entries import Supported, repair_entries
from workbench.runtime.checks.constraints import broken_constraints
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.feeds import raw_entries
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import Reading
from workbench.runtime.values.formats import Unreadable
from workbench.runtime.values.value_type import Setting
from workbench.store.models import Repair
from workbench.store.runs import RunPage
from workbench.store.sources import Source
from workbench.store.store import Store


def repair_run(store: Store, source: Source, run: int, job: Job, held: Mapping[int, list[Problem]]) -> None:
    model = chosen_model(store, job.cancel)
    if model is None:
        raise WorkbenchError("Repairing entries needs a model. Turn one on in the window, or set WORKBENCH_MODEL.")
    calls: list[Call] = []
    for page in store.runs.pages(run):
        if page.page in held:
            job.step("Asking the model to repair entries")
            rules = store.sources.rules(source.id, page.version)
            raws = raw_entries(store.pages.load(page.page))
            store.runs.set_repairs(run, page.page, _page_repairs(model, rules, page, held[page.page], raws, calls))
    store.sources.log_calls(source.id, calls)


def _page_repairs(
    model: Model, rules: Ruleset, page: RunPage, problems: list[Problem], raws: list[str], calls: list[Call]
) -> dict[int, Repair]:
    repairs = dict(page.repairs)
    failed = {problem.row for problem in problems if problem.row is not None}
    rows = sorted(failed - {row for row, repair in repairs.items() if repair.record})
    replies = repair_entries(model, [raws[row] for row in rows], rules.formats, calls)
    for row, supported in zip(rows, replies, strict=True):
        repair = _repair(rules, page.reading, row, {p.field for p in problems if p.row == row}, supported)
        others = [*page.reading.records[:row], *page.reading.records[row + 1 :]]
        others += [earlier.record for earlier in repairs.values() if earlier.record]
        for field in rules.schema.key_fields:
            if repair.record and repair.record[field.name] in (other[field.name] for other in others):
                repair = Repair(reply=repair.reply)
        repairs[row] = repair
    return repairs


def _repair(rules: Ruleset, reading: Reading, row: int, failed: set[str | None], supported: Supported) -> Repair:
    """Only the fields that failed are replaced, and all of them must then pass."""
    texts = dict(reading.texts[row])
    record = dict(reading.records[row])
    for field in rules.schema.fields:
        if field.name not in failed or field.id not in supported.values:
            continue
        text = supported.values[field.id]
        with suppress(Unreadable):
            value = field.value_type.parse(text, Setting(rules.formats)).value
            if value is not None and not any(broken_constraints(field, text, value)):
                texts[field.name] = text
                record[field.name] = field.value_type.write(value)
                failed = failed - {field.name}
    if failed:
        return Repair(reply=supported.reply)
    return Repair(reply=supported.reply, texts=texts, record=record)
