"""Send a run's failed feed entries to the model, and keep the records that then pass the schema."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from workbench.app.jobs import Job
from workbench.app.language_model import chosen_model
from workbench.correction.advisers import Call
from workbench.llm.entries import Supported, repair_entries
from workbench.runtime.checks.constraints import broken_constraint
from workbench.runtime.checks.problems import Problem
from workbench.runtime.documents.feeds import raw_entries
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.formats import Unreadable
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.values import Setting, plain_value, typed
from workbench.store.models import Reading, Repair
from workbench.store.sources import Source
from workbench.store.store import Store


def repair_run(store: Store, source: Source, run: int, job: Job, held: Mapping[int, list[Problem]]) -> None:
    model = chosen_model(store, job.cancel)
    if model is None:
        raise WorkbenchError("Repairing entries needs a model. Turn one on in the window, or set WORKBENCH_MODEL.")
    calls: list[Call] = []
    for page in [page for page in store.runs.pages(run) if page.page in held]:
        job.step("Asking the model to repair entries")
        rules, problems = store.sources.rules(source.id, page.version), held[page.page]
        repairs = dict(page.repairs)
        rows = sorted({p.row for p in problems if p.row is not None} - {row for row, r in repairs.items() if r.record})
        raws = raw_entries(store.pages.load(page.page))
        for row, supported in zip(
            rows, repair_entries(model, [raws[row] for row in rows], rules.formats, calls), strict=True
        ):
            taken = [
                *(r for n, r in enumerate(page.reading.records) if n != row),
                *(r.record for r in repairs.values() if r.record),
            ]
            repair = _repair(rules, page.reading, row, {p.field for p in problems if p.row == row}, supported)
            twin = any(
                repair.record and repair.record[f.name] == other[f.name]
                for f in rules.schema.key_fields
                for other in taken
            )
            repairs[row] = Repair(reply=repair.reply) if twin else repair
        store.runs.set_repairs(run, page.page, repairs)
    store.sources.log_calls(source.id, calls)


def _repair(rules: Ruleset, reading: Reading, row: int, failed: set[str | None], supported: Supported) -> Repair:
    """Only the fields that failed are replaced, and all of them must then pass."""
    texts, record = dict(reading.texts[row]), dict(reading.records[row])
    for f in (f for f in rules.schema.fields if f.name in failed):
        with suppress(Unreadable, KeyError):
            value = typed(f, text := supported.values[f.id], Setting(rules.formats))
            if not broken_constraint(f, text, value):
                texts[f.name], record[f.name] = text, plain_value(value)
                failed = failed - {f.name}
    return Repair(reply=supported.reply) if failed else Repair(reply=supported.reply, texts=texts, record=record)
