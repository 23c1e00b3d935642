"""A store as a program uses it. Each method does what the command of its name does."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Self

from workbench.app.application import App
from workbench.app.collections import choosing
from workbench.app.collections.changes import changes_between
from workbench.app.collections.editing import editable_named
from workbench.app.collections.merged import newest_merged
from workbench.app.delivery.catching_up import Deliveries, deliver_changes
from workbench.app.delivery.subjects import sources_of, subject_named
from workbench.app.delivery.targets import add_target
from workbench.app.history.changes import difference
from workbench.app.history.choosing import newest_records, runs_to_compare
from workbench.app.history.origin import RecordOrigin, origins_named
from workbench.app.jobs import Job
from workbench.app.members.backfill import backfill
from workbench.app.members.health import members_behind, members_health
from workbench.app.members.naming import member_named, store_of
from workbench.app.review import approval
from workbench.app.runs import recovery, releasing, schedules, system_scheduler
from workbench.app.runs.all_sources import run_all
from workbench.app.runs.follow_up import FollowUp
from workbench.app.runs.running import run_source
from workbench.app.sources import catalog
from workbench.app.sources.handing_back import Merged, import_or_merge
from workbench.app.sources.handover import Imported
from workbench.app.sources.indexes import add_index
from workbench.app.sources.merged_rules import Side
from workbench.app.sources.secrets import hiding_keys
from workbench.app.store_settings import change_settings, store_settings
from workbench.runtime.address_keys import without_keys
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.shipping.lines import json_line


@dataclass(frozen=True)
class Ran:
    statuses: dict[str, str]  # by source
    failures: list[str]  # of runs that stopped with an error, and of deliveries and alerts


def _without_keys(facts: Mapping[str, object]) -> dict[str, Any]:
    clean: dict[str, Any] = json.loads(without_keys(json_line(facts)))
    return clean


class Workbench:
    """A store: the one at `path`, or else the one that the commands use. It must exist, unless you say `create`."""

    def __init__(self, path: str | os.PathLike[str] | None = None, create: bool = False) -> None:
        self._app = App(Path(path) if path else None, create=create)
        self._store = self._app.store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._app.close()

    def settings(self, **given: str) -> dict[str, str]:
        """Set the store's `time_zone` or `analyst`, and return both."""
        if given:
            change_settings(self._store, given)
            deliver_changes(self._store, self._app.source_ids(), Job())
        return store_settings(self._store)

    def collect(
        self,
        name: str,
        sources: Sequence[str] = (),
        *,
        venues: Mapping[str, str] | None = None,
        answers: Mapping[str, bool | None] | None = None,
        count: Sequence[str] | None = None,
        leave_out: Sequence[tuple[str, str]] = (),
        take_in: Sequence[tuple[str, str]] = (),
    ) -> dict[str, Any]:
        """Make or change a collection, and return its choices and its questions."""
        store = self._store
        wanted = choosing.Wanted(answers or {}, venues or {}, count, leave_out, take_in)
        with store.transaction():
            collection = choosing.collect(store, name, sources) if sources else choosing.collection_named(store, name)
            choosing.apply_choices(store, collection, wanted, Job())
        deliver_changes(store, collection.sources, Job())
        return choosing.facts_of(newest_merged(store, collection, Job()))

    def add(self, name: str, *pages: str | os.PathLike[str], members: bool = False) -> list[str]:
        """Make a source with guessed rules, or add pages to one. Returns a sentence on each page that was not read.

        With `members`, the pages are indexes, and each like link leads to a member.
        """
        adder = add_index if members else catalog.add
        added = adder(self._store, name, None, [os.fspath(page) for page in pages], Job())
        return [*added.errors, *added.warnings]

    def approve(self, name: str, run: int | None = None, member: str | None = None) -> Deliveries:
        """Approve a source's rules; or else a run, or one member's part of it, which ships what that held."""
        source = self._store.sources.named(name)
        store = store_of(self._store, source, member)
        if run is None and member is not None:
            raise WorkbenchError("A member is approved in a run, since the rules are approved for all at once.")
        if run is None:
            approval.approve(store, source, all_pages=True)
        elif recovery.is_accepted_by(store, source, run):
            recovery.accept_repair(self._store, source, Job())
        else:
            releasing.confirm(store, source, run, Job())
        return deliver_changes(self._store, [source.id], Job())

    def run(
        self, name: str, *pages: str | os.PathLike[str], members: Sequence[str] = (), late: bool = False
    ) -> dict[str, Any] | None:
        """Run a source, or some of its members, and return the run as `status` gives it. With none `late`, None."""
        source = self._store.sources.named(name)
        chosen = [member_named(self._store, source, member) for member in members] or None
        if late and not (chosen := [one for one in members_behind(self._store, source) if one in (chosen or [one])]):
            return None
        follow_up = FollowUp(self._store)
        with follow_up.around(source, Job()):
            report = run_source(self._store, source, Job(), [os.fspath(page) for page in pages], members=chosen)
        return _without_keys(report.facts() | {"failures": follow_up.failures})

    def backfill(
        self, name: str, *pages: str | os.PathLike[str], member: str | None = None, captured: date | None = None
    ) -> dict[str, Any]:
        """File earlier days under their own dates, and return the run that did so."""
        source = self._store.sources.named(name)
        owner = store_of(self._store, source, member).member
        report = backfill(self._store, source, [os.fspath(page) for page in pages], Job(), owner, captured)
        return _without_keys(report.facts() | {"failures": deliver_changes(self._store, [source.id], Job()).failures})

    def members(self, name: str) -> list[dict[str, Any]]:
        """Return a source's members as `status` gives them."""
        return [_without_keys(one.facts()) for one in members_health(self._store, self._store.sources.named(name))]

    def records(self, name: str, as_of: date | None = None) -> list[dict[str, Any]]:
        """Return the newest records of a source or a collection, or the newest up to a day, as JSON holds them."""
        if collection := self._app.collection(name):
            return list(newest_merged(self._store, collection, Job(), as_of).table().rows)
        return list(newest_records(self._store, self._store.sources.named(name), as_of).table(Job()).rows)

    def diff(self, name: str, *runs: int) -> list[dict[str, Any]]:
        """Return the changes of a source or a collection between two runs, or else its latest."""
        store = self._store
        if collection := self._app.collection(name):
            return [change.facts() for change in changes_between(store, collection, runs, Job()).changes]
        source = store.sources.named(name)
        found = difference(store, source, *runs_to_compare(store, source, list(runs)))
        hidden = hiding_keys(store, source, [found.old.id, found.new.id])
        return [json.loads(hidden(json_line(change.facts()))) for change in found.changes]

    def edit(self, name: str, key: str, values: Mapping[str, str], member: str | None = None) -> Deliveries:
        """Make a one-off edit of a record. The values are texts, as a person would type them."""
        found = editable_named(self._store, name, key, Job(), member)
        found.edit(values)
        return deliver_changes(self._store, found.source_ids, Job())

    def undo_edits(self, name: str, key: str, fields: Sequence[str] = (), member: str | None = None) -> Deliveries:
        """Withdraw a record's edits of these fields, or else all its edits."""
        found = editable_named(self._store, name, key, Job(), member)
        found.withdraw(fields)
        return deliver_changes(self._store, found.source_ids, Job())

    def deliver(self, name: str, target: str | os.PathLike[str], table: str | None = None) -> Deliveries:
        """Keep a file or a database table up to date from now on. The result has the `failures` of this first try."""
        return add_target(self._store, subject_named(self._store, name), os.fspath(target), table, Job())

    def schedule(self, name: str, when: str) -> None:
        """Give a source, or each of a collection's, a schedule such as "30 6 * * 1-5". An empty one means never."""
        sources = sources_of(self._store, subject_named(self._store, name))
        schedules.set_schedule(self._store, sources, when, datetime.now(UTC))

    def install_schedules(self) -> None:
        """Have the system's own scheduler run what is due."""
        system_scheduler.install(self._store)

    def run_all(self, due: bool = False) -> Ran:
        """Run every approved source, or those that are `due`, with their deliveries and alerts."""
        job = Job()
        follow_up = FollowUp(self._store)
        runs = run_all(self._store, job, due=due)
        follow_up.after_all(runs, job)
        statuses: dict[str, str] = {report.source.name: report.summary.status for report in runs.reports}
        errors = [f"{name}: {error}" for name, error in runs.errors.items()]
        return Ran(statuses | dict.fromkeys(runs.errors, "failed"), errors + follow_up.failures)

    def origin(
        self, name: str, key: str, member: str | None = None, run: int | None = None, as_of: date | None = None
    ) -> list[RecordOrigin]:
        """Return where a record came from: one origin, or for a collection's record one for each of its listings."""
        return origins_named(self._store, name, key, Job(), member, run, as_of)

    def import_source(self, path: str | os.PathLike[str], keep: Side | None = None) -> Imported | Merged:
        """Make a source from its file, or merge one that comes back. With no side to `keep`, conflicts are raised."""
        return import_or_merge(self._store, Path(path), Job(), keep)
