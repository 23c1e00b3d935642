"""A source's versions: which rules an edit starts from, and how a stored change is taken back."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise

from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

ANALYST = "the analyst"
GUESSER = "suggestions"  # what History calls the proposer of guessed rules


def starting_rules(store: Store, source: Source, edited: Collection[int] = ()) -> Ruleset:
    """Return the newest version, or the repair that is proposed for it once a page that failed is in the review.

    An edit of the list's pages alone does not take up a repair of the linked pages, nor the other way round.
    """
    held = source.quarantine
    if held and held.proposal and held.version == source.version:
        side = store.side_of(held.page)
        saved = {entry.id for entry in side.pages.saved(source.id)}
        failed = {page.page for page in side.runs.pages(held.run, held_only=True)}
        if saved & failed and (not edited or saved.intersection(edited)):
            return held.proposal
    return store.sources.rules(source.id, source.version)


def without_rules(rules: Ruleset, ids: Collection[str]) -> Ruleset:
    """Return the rules without those of these fields. A feed's are built in, and stay."""
    if rules.schema.feed or not ids:
        return rules
    variants = []
    for variant in rules.variants:
        fields = {id: rule for id, rule in variant.fields.items() if id not in ids}
        variants.append(variant.model_copy(update={"fields": fields}))
    return rules.model_copy(update={"variants": tuple(variants)})


def settled_fields(store: Store, source: Source) -> set[str]:
    """Return the ids of the fields that get no new guess: those that were approved, or that lost a rule."""
    versions = sorted(store.sources.versions(source.id), key=lambda version: version.number)
    notes = {one.note for one in versions}
    versions = [one for one in versions if _taken_back_note(one.number) not in notes]  # as if they had never been
    settled = {field.id for one in versions if one.was_approved for field in one.rules.schema.fields}
    for earlier, later in pairwise(versions):
        if later.proposer != GUESSER:  # another list may lack a field, and the next one have it again
            settled |= _ruled(earlier.rules) - _ruled(later.rules)
    return settled


def _ruled(rules: Ruleset) -> set[str]:
    return {id for variant in rules.variants for id in variant.fields}


def _taken_back_note(version: int) -> str:
    return f"Took back version {version}"


@dataclass(frozen=True)
class Checkpoint:
    """A source's rules and answers at one moment."""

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
class StoredChange:
    sentence: str  # what was done
    before: Checkpoint
    after: Checkpoint

    def take_back(self, store: Store) -> str:
        """Put the source back as it was, and say so. The old rules come back as a new version."""
        before, after = self.before, self.after
        id = before.source.id
        with store.transaction():
            now = Checkpoint.of(store, id)
            if (now.rules, now.known_good) != (after.rules, after.known_good):
                raise WorkbenchError(f"{now.source.name} has changed since then. Restore a version in History instead.")
            version = now.source.version
            if before.rules != now.rules:
                note = _taken_back_note(after.source.version)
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


def undoably(store: Store, source: Source, change: Callable[[], str]) -> StoredChange:
    """Make a change in one transaction, so that it can be taken back. `change` does the work and says what it did."""
    with store.transaction():
        before = Checkpoint.of(store, source.id)
        sentence = change()
        return StoredChange(sentence, before, Checkpoint.of(store, source.id))
