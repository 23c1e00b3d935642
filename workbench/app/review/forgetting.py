"""Withdraw answers, and the rules that rested on them alone."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workbench.app.review.answer_files import page_named
from workbench.app.review.answers import pending, reverted, shown_fields, store_answers, without_fields
from workbench.app.review.edits import change_rules
from workbench.app.review.versions import ANALYST, without_rules
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.schema import Field
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store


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


def forget_named(store: Store, source: Source, names: Sequence[str], field: str | None) -> Forgotten:
    """Forget the answers on the saved pages with these names. With no name, those of confirmed runs go as well."""
    entries = []
    for side in store.sides(store.sources.rules(source.id, source.version)):
        entries += side.pages.saved(source.id)
    try:
        ids = [page_named(name, entries) for name in names]
    except ValueError as error:
        raise WorkbenchError(f"{error}.") from None
    return forget(store, source, ids or None, field)


def forget(store: Store, source: Source, pages: Collection[int] | None, field: str | None = None) -> Forgotten:
    """Forget the answers and pending edits on these pages, or on all; for one field, or for all."""
    with store.transaction():
        store.sources.check_current(source.id, source.version)
        rules = store.sources.rules(source.id, source.version)
        ids = {known.name: known.id for known in rules.schema.fields}
        if field is not None and field not in ids:
            raise WorkbenchError(f"{field!r} is no field of {source.name}. The fields are {', '.join(ids)}.")
        counts = []
        unruled: set[str] = set()
        for side in store.sides(rules):
            shown = shown_fields(side.answers.key(source.id))
            answered = {entry.id for entry in side.pages.confirmed(source.id)} | side.answers.drafts(source.id).keys()
            counts += [_forget_page(side, id, ids.get(field or "")) for id in answered if pages is None or id in pages]
            withdrawn = shown - shown_fields(side.answers.key(source.id))
            part = side.part_of(rules)
            unruled.update(id for id in withdrawn if without_rules(part, [id]) != part)
            rules = side.with_part(rules, without_rules(part, withdrawn))
        names = [name for name, id in ids.items() if id in unruled]
        version = source.version
        if names:
            version = store.sources.add_version(source.id, version, rules, ANALYST, f"Forgot {', '.join(names)}")
        store.sources.dismiss_failures(source.id)
        return Forgotten(sum(counts), sum(map(bool, counts)), names, version)


def delete_rule(store: Store, source: Source, field: Field) -> str:
    """Delete a field's rule, and say so. Its answers go with it, or the next edit would learn it again."""
    rules = store.sources.rules(source.id, source.version)
    if rules.schema.feed:
        raise WorkbenchError("A feed's rules are built in. Remove the field instead.")
    for side in store.sides(rules):
        rules = side.with_part(rules, without_rules(side.part_of(rules), [field.id]))
    note = f"Deleted the rule for {field.name}"
    with store.transaction():
        forgotten = forget(store, source, None, field.name)
        change_rules(store, store.sources.get(source.id), rules, note)
    return f"{note}, and its answers." if forgotten.values else f"{note}."


def _forget_page(store: Store, page: int, id: str | None) -> int:
    """Forget a page's answers for one field or for all, and return how many went."""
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
