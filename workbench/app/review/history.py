"""A source's versions: how two differ, and what restoring one would do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review.answers import store_answers, whole_key
from workbench.app.review.approval import has_reads
from workbench.app.review.teaching import broken_by, reproduced_part
from workbench.app.review.versions import ANALYST
from workbench.app.sources.routes import route_changes
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.sentences import Change, changes
from workbench.runtime.rules.texts import as_list
from workbench.store.sources import Source
from workbench.store.store import Store

_LISTED = 12


def restore(store: Store, source: Source, number: int) -> str:
    """Make an old version the one that runs, on today's route, and say so. The answers that it breaks go."""
    with store.transaction():
        route = store.sources.rules(source.id, source.version).route
        rules = store.sources.rules(source.id, number).model_copy(update={"route": route})
        key = whole_key(store, source.id)
        for id in broken_by(store, rules, key):
            store_answers(store, id, reproduced_part(store.side_of(id).part_of(rules), store.pages.load(id), key[id]))
        version = store.sources.add_version(source.id, source.version, rules, ANALYST, f"Restored version {number}")
        store.sources.approve(source.id, version if has_reads(rules) else None)
        return f"Restored version {number} as version {version}."


@dataclass(frozen=True)
class Restoration:
    warning: str  # what it would change, and which answers it would break
    carry_out: Callable[[], str]


class History:
    """A source's versions, which go by their positions here, newest first."""

    def __init__(self, store: Store, source: Source) -> None:
        self._store = store
        self._source = source
        self._versions = store.sources.versions(source.id)

    def lines(self) -> list[list[str]]:
        """Return each version's number, time, proposer and note."""
        lines = []
        for version in self._versions:
            number = str(version.number)
            if version.number == self._source.approved:
                number += ", runs"
            proposer = version.proposer
            if version.automatic:
                proposer += " (automatic)"
            lines.append([number, f"{version.created_at.astimezone():%Y-%m-%d %H:%M}", proposer, version.note])
        return lines

    def compare(self, newer: int, older: int) -> tuple[str, list[Change]]:
        """Return a caption and the changes. A version that is given twice is compared with the one before it."""
        new = self._versions[newer]
        if older == newer:
            older += 1
        if older == len(self._versions):
            return "The first version", _changes(Ruleset(schema=new.rules.schema), new.rules)
        old = self._versions[older]
        found = _changes(old.rules, new.rules)
        return f"Version {old.number} → {new.number}: {counted(len(found), 'change')}", found

    def restoration(self, position: int, job: Job) -> Restoration:
        job.step("Checking the answers")
        version = self._versions[position]
        newest = self._versions[0]
        fields = ", ".join(dict.fromkeys(change.field for change in changes(newest.rules, version.rules)))
        text = (
            f"Version {version.number} will run, as version {newest.number + 1}. That changes {fields or 'no rule'}. "
        )
        if version.rules.route != newest.rules.route:
            text += "What runs fetch stays as it is now. "
        text += self._broken_answers(version.rules)
        return Restoration(text, partial(restore, self._store, self._source, version.number))

    def _broken_answers(self, rules: Ruleset) -> str:
        lost = []
        for mismatches in broken_by(self._store, rules, whole_key(self._store, self._source.id)).values():
            for mismatch in mismatches:
                value = shortened(" · ".join(as_list(mismatch.expected)) or "none")
                lost.append(f"• {mismatch.page.title}, {mismatch.field}: {value}")
        if not lost:
            return "It breaks no answer."
        lines = [f"It breaks {counted(len(lost), 'answer')}, which will be forgotten:", "", *lost[:_LISTED]]
        if len(lost) > _LISTED:
            lines.append("…")
        return "\n".join(lines)


def _changes(before: Ruleset, after: Ruleset) -> list[Change]:
    return changes(before, after) + route_changes(before.route, after.route)
