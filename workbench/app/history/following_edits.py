"""Carries each one-off edit on to its record in a new snapshot, or lets it lapse."""

from __future__ import annotations

from collections import defaultdict
from datetime import date, timedelta

from workbench.app.history.changes import Change
from workbench.app.history.edited import edits_of
from workbench.app.history.known import matches
from workbench.app.history.snapshots import Past, PastRecord
from workbench.store.edits import OneOffEdit
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_AWAITED = timedelta(days=60)  # a record that has been away for longer is not looked for any more


def follow_edits(own: Store, source: Source, run_id: int) -> None:
    """Bring one member's edits up to its snapshot in this run. `own` is the store of that member."""
    by_last_run: dict[int, dict[int, OneOffEdit]] = defaultdict(dict)
    for id, edit in edits_of(own, source).items():
        if edit.lapsed_in is None and edit.last_run < run_id:
            by_last_run[edit.last_run][id] = edit
    if not by_last_run:
        return
    run = own.runs.get(source.id, run_id)
    if run is None or run.summary.quarantined:
        return
    past = Past(own, source, run.summary.version)
    now = past.read(run)
    today = past.read_at(run).date()
    for last_id, edits in by_last_run.items():
        last = own.runs.get(source.id, last_id)
        assert last is not None
        then = past.read(last)
        pairs = matches(past.schema, [*then.shipped, *then.held], [*now.shipped, *now.held])
        successors = {past.digest(old): (old, new) for new, old in pairs.items() if new.run and old.run}
        for id, edit in edits.items():
            pair = successors.get(edit.digests[-1])
            if pair and not is_next_in_a_series(*pair, today):
                own.edits.update(id, _carried_on(edit, past, run, *pair))
            elif run.started_at - last.started_at > _AWAITED:
                own.edits.update(id, edit.model_copy(update={"lapsed_in": run.id}))


def is_next_in_a_series(old: PastRecord, new: PastRecord, today: date) -> bool:
    """Return whether an event that was matched with an earlier one only follows it, as next week's quiz night does."""
    was, now = old.as_read.day, new.as_read.day
    return was is not None and now is not None and was < today and was < now


def _carried_on(edit: OneOffEdit, past: Past, run: Run, old: PastRecord, new: PastRecord) -> OneOffEdit:
    """Return the edit for the record's new form, or as lapsed if the page now has another value there."""
    name = next((field.name for field in new.schema.fields if field.id == edit.field), None)
    is_same_type = name in old.values and old.schema.field(name).type == new.schema.field(name).type
    if not is_same_type or name in Change(old.as_read, new.as_read).names:
        return edit.model_copy(update={"lapsed_in": run.id})
    digest = past.digest(new)
    digests = (*(earlier for earlier in edit.digests if earlier != digest), digest)
    return edit.model_copy(update={"last_run": run.id, "digests": digests})
