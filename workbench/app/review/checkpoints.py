"""Change a source's rules and answers in a way that can be taken back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

ANALYST = "the analyst"


def taken_back_note(version: int) -> str:
    return f"Took back version {version}"


@dataclass(frozen=True)
class Checkpoint:
    source: Source
    rules: Ruleset
    known_good: dict[int, Answers | None]
    drafts: dict[int, Answers]

    @staticmethod
    def of(store: Store, id: int) -> Checkpoint:
        source = store.sources.get(id)
        known_good: dict[int, Answers | None] = {}
        drafts: dict[int, Answers] = {}
        for side in (store.whole, store.linked):
            known_good |= {entry.id: side.answers.of(entry.id) for entry in side.pages.confirmed(id)}
            drafts |= side.answers.drafts(id)
        return Checkpoint(source, store.sources.rules(id, source.version), known_good, drafts)


@dataclass(frozen=True)
class Stored:
    sentence: str  # what was done
    before: Checkpoint
    after: Checkpoint

    def take_back(self, store: Store) -> str:
        """History keeps every version, so the old rules come back as a new one."""
        before, after = self.before, self.after
        id = before.source.id
        with store.transaction():
            now = Checkpoint.of(store, id)
            if (now.rules, now.known_good) != (after.rules, after.known_good):
                raise WorkbenchError(f"{now.source.name} has changed since then. Restore a version in History instead.")
            version = now.source.version
            if before.rules != now.rules:
                note = taken_back_note(after.source.version)
                version = store.sources.add_version(id, version, before.rules, ANALYST, note)
            approved = before.source.approved
            if approved == before.source.version:
                approved = version
            store.sources.approve(id, approved)
            self._restore_answers(store, now)
            held = before.source.quarantine
            if held and now.source.quarantine in (None, held):
                if held.version == before.source.version:
                    held = held.model_copy(update={"version": version})
                store.sources.set_quarantine(id, held)
        return f"Taken back: {self.sentence}"

    def _restore_answers(self, store: Store, now: Checkpoint) -> None:
        for page in self.before.known_good.keys() | now.known_good.keys():
            answers = self.before.known_good.get(page)
            if answers is None:
                store.answers.remove(page)
            elif answers != now.known_good.get(page):
                store.answers.put(page, answers)
        for page in self.before.drafts.keys() | now.drafts.keys():
            store.answers.set_draft(page, self.before.drafts.get(page))


def undoably(store: Store, source: Source, change: Callable[[], str]) -> Stored:
    """`change` does the work, and says what it did."""
    with store.transaction():
        before = Checkpoint.of(store, source.id)
        sentence = change()
        return Stored(sentence, before, Checkpoint.of(store, source.id))
