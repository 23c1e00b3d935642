"""What changed between two runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Any

from workbench.app.history.known import Known, step
from workbench.app.history.snapshots import KEY_SEPARATOR, Past, PastRecord, naming_fields
from workbench.runtime.address_keys import without_sessions
from workbench.runtime.documents.text import one_line, shortened
from workbench.store.members import Filed
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_RUNS_BACK = 10  # are searched for what a held record last shipped as
_SHOWN = 80  # characters of a value


class ChangeKind(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    GONE = "gone"


@dataclass(frozen=True)
class Change:
    old: PastRecord | None
    new: PastRecord | None
    member: str = ""  # its name, where a source has several

    @property
    def kind(self) -> ChangeKind:
        if self.old is None:
            return ChangeKind.ADDED
        if self.new is None:
            return ChangeKind.GONE
        return ChangeKind.CHANGED

    @property
    def record(self) -> PastRecord:
        record = self.new or self.old
        assert record is not None
        return record

    @property
    def key(self) -> str:
        """The record's key, which among several members ends with its member's name."""
        return KEY_SEPARATOR.join(filter(None, (self.record.key, self.member)))

    @property
    def names(self) -> list[str]:
        """The fields that differ. One that only one of the runs had is no change of a record, and nor is an edit."""
        if self.old is None or self.new is None:
            return [name for name, value in self.record.values.items() if value is not None]
        if self.old.values == self.new.values:
            return []
        old = self.old.typed
        names = [name for name, value in self.new.typed.items() if name in old and _differ(old[name], value)]
        if self.old.own or self.new.own:
            on_the_page = Change(self.old.as_read, self.new.as_read).names
            return [name for name in names if name in on_the_page]
        return names

    def fields(self) -> dict[str, list[Any]]:
        return {name: [self.old and self.old.values[name], self.new and self.new.values[name]] for name in self.names}

    def facts(self) -> dict[str, object]:
        facts = {"change": self.kind, "key": self.record.key, "fields": self.fields()}
        return {**facts, "member": self.member} if self.member else {**facts}

    @property
    def details(self) -> str:
        record = self.record
        if self.old and self.new:
            return self.details_of(self.names)
        in_key = {field.name for field in naming_fields(record.schema)}
        return self.details_of([name for name in self.names if name not in in_key])

    def details_of(self, names: Sequence[str]) -> str:
        """Return these fields' values, each as it was and as it is."""
        sides = list(filter(None, (self.old, self.new)))
        return "; ".join(f"{name} {' → '.join(_shown(record, name) for record in sides)}" for name in names)

    @property
    def sentence(self) -> str:
        text = f"{self.kind} {self.key}"
        if self.new and self.details:
            text += f": {self.details}"
        return text


def _differ(old: object, new: object) -> bool:
    """Return whether a value has changed as it ships, which is without the session in a link."""
    return old != new and not (isinstance(old, str | list) and without_sessions(str(old)) == without_sessions(str(new)))


def _shown(record: PastRecord, name: str) -> str:
    return shortened(one_line(record.text(name)), _SHOWN) or "(none)"


@dataclass(frozen=True)
class Difference:
    old: Run
    new: Run
    changes: list[Change]
    waiting: int  # old records that the new run held back or could not read

    @property
    def figures(self) -> dict[str, int]:
        counts = Counter(change.kind for change in self.changes)
        return {kind.value: counts[kind] for kind in ChangeKind}

    @property
    def counts(self) -> str:
        return ", ".join(f"{count:,} {kind}" for kind, count in self.figures.items())

    @property
    def sentence(self) -> str:
        text = f"From run {_dated(self.old)} to run {_dated(self.new)}: {self.counts}."
        if self.waiting:
            text += f" Held back or not read, and so not counted as gone: {self.waiting:,}."
        return text


def _dated(run: Run) -> str:
    return f"{run.id} ({run.started_at.astimezone():%Y-%m-%d %H:%M})"


def difference(store: Store, source: Source, old: Run, new: Run) -> Difference:
    """Return what changed for each member that the new run shipped, since what that member had after the old one."""
    changes = []
    waiting = 0
    for own, before, after in _pairs(store, source, old, new):
        past = Past(own, source, after.summary.version)
        now = past.read(after)
        taken = step(past.schema, known_after(past, before) if before else Known(), now)
        member = own.scope.member.name if own.scope else ""
        changes += [Change(taken.earlier.get(record), record, member) for record in now.shipped]
        changes += [Change(record, None, member) for record in taken.gone]
        waiting += len(taken.known.waiting)
    changes = [change for change in changes if change.kind is not ChangeKind.CHANGED or change.names]
    return Difference(old, new, changes, waiting)


def _pairs(store: Store, source: Source, old: Run, new: Run) -> Iterator[tuple[Store, Run | None, Run]]:
    """Yield each member's store with the two snapshots to compare. Of several days in one run, the newest counts."""
    if store.scope:
        yield store, old, new
        return
    in_old, in_new = (_newest_by_member(store, source, run) for run in (old, new))
    for filed in in_new.values():
        own = store.at(filed)
        after = own.runs.get(source.id, new.id)
        assert after is not None
        before = next(iter(store.of(filed.member).runs.with_records(source.id, 1, old.id + 1)), None)
        then = in_old.get(filed.member.id)
        if then and then.is_past and then != filed:
            before = store.at(then).runs.get(source.id, old.id)
        elif before is None and (then := store.members.on_day(filed.member.id, filed.day - timedelta(days=1))):
            before = store.at(then).runs.get(source.id, then.run)
        yield own, before, after


def _newest_by_member(store: Store, source: Source, run: Run) -> dict[int, Filed]:
    """Return the newest snapshot with records that each member has in a run."""
    snapshots = sorted(store.members.in_run(run.id), key=lambda filed: (not filed.is_past, filed.day))
    shipped = (filed for filed in snapshots if store.at(filed).runs.with_records(source.id, 1, run.id + 1, run.id - 1))
    return {filed.member.id: filed for filed in shipped}


def known_after(past: Past, run: Run) -> Known:
    """With what it held back as that last shipped, so that a record that comes back is not called new."""
    runs = [run]
    for earlier in past.store.runs.with_records(past.source.id, _RUNS_BACK, run.id):
        if not (runs[-1].summary.held or runs[-1].summary.errors):
            break
        runs.append(earlier)
    known = Known()
    for each in reversed(runs):
        known = step(past.schema, known, past.read(each)).known
    return known
