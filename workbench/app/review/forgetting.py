"""Withdraw answers, and the rules that rested on them alone."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from workbench.app.review.answer_files import page_named
from workbench.app.review.answers import shown_fields, without_fields
from workbench.app.review.checkpoints import taken_back_note
from workbench.app.review.drafts import pending, reverted, store_answers
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

GUESSER = "suggestions"  # what History calls the proposer of guessed rules


@dataclass(frozen=True)
class Forgotten:
    values: int
    pages: int
    unruled: list[str]  # the fields that lost their rules
    version: int

    @property
    def sentence(self) -> str:
        text = f"Forgot {counted(self.values, 'answer')} on {counted(self.pages, 'page')}."
        if self.unruled:
            text += f" Version {self.version} has no rule for {', '.join(self.unruled)}. It runs once it is approved."
        return text


def without_rules(rules: Ruleset, ids: Collection[str]) -> Ruleset:
    """A feed's rules are built in, and rest on no answer."""
    if rules.schema.feed or not ids:
        return rules
    variants = []
    for variant in rules.variants:
        fields = {id: rule for id, rule in variant.fields.items() if id not in ids}
        variants.append(variant.model_copy(update={"fields": fields}))
    return rules.model_copy(update={"variants": tuple(variants)})


def forget_named(store: Store, source: Source, pages: Sequence[str], field: str | None) -> Forgotten:
    """With no page named, on every page, those of confirmed runs included."""
    entries = store.pages.saved(source.id)
    try:
        ids = [page_named(name, entries) for name in pages]
    except ValueError as error:
        raise WorkbenchError(f"{error}.") from None
    return forget(store, source, ids or None, field)


def forget(store: Store, source: Source, pages: Collection[int] | None, field: str | None = None) -> Forgotten:
    """Forget the answers and pending edits on these pages, or on all; for one field, or for all."""
    with store.transaction():
        store.sources.check_current(source.id, source.version)
        rules = store.sources.rules(source.id, source.version)
        ids = {f.name: f.id for f in rules.schema.fields}
        if field is not None and field not in ids:
            raise WorkbenchError(f"{field!r} is no field of {source.name}. The fields are {', '.join(ids)}.")
        if pages is None:
            pages = {entry.id for entry in store.pages.confirmed(source.id)} | store.answers.drafts(source.id).keys()
        shown = shown_fields(store.answers.key(source.id))
        counts = [_forget_page(store, page, ids.get(field or "")) for page in pages]
        withdrawn = shown - shown_fields(store.answers.key(source.id))
        unruled = [name for name, id in ids.items() if id in withdrawn and without_rules(rules, [id]) != rules]
        version = source.version
        if unruled:
            note = f"Forgot {', '.join(unruled)}"
            version = store.sources.add_version(
                source.id, version, without_rules(rules, withdrawn), "the analyst", note
            )
        store.sources.dismiss_failures(source.id)
        return Forgotten(sum(counts), sum(map(bool, counts)), unruled, version)


def _forget_page(store: Store, page: int, id: str | None) -> int:
    """Returns how many answers went."""
    stored = store.answers.of(page) or Answers()
    draft = store.answers.draft(page)
    kept = Answers()
    if id is None:
        store.answers.set_draft(page, None)
    else:
        kept = without_fields(stored, [id])
        if draft:
            store.answers.set_draft(page, pending(reverted(draft, stored, [id]), stored))
    store_answers(store, page, kept)
    return _count(stored) - _count(kept)


def _count(answers: Answers) -> int:
    return sum(len(record.values) for record in answers.records)


def settled_fields(store: Store, source: Source) -> set[str]:
    """The ids of the fields that get no new guess: those that a person approved, and those that lost a rule."""
    versions = sorted(store.sources.versions(source.id), key=lambda version: version.number)
    notes = {one.note for one in versions}
    versions = [one for one in versions if taken_back_note(one.number) not in notes]  # as if they had never been
    settled = {field.id for one in versions if one.was_approved for field in one.rules.schema.fields}
    for earlier, later in pairwise(versions):
        if later.proposer != GUESSER:  # another list may lack a field, and the next one have it again
            settled |= _ruled(earlier.rules) - _ruled(later.rules)
    return settled


def _ruled(rules: Ruleset) -> set[str]:
    return {id for variant in rules.variants for id in variant.fields}
