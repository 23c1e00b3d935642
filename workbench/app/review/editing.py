"""The edit of an open source: its present value, the earlier values that Undo brings back, and its preview.

Each slow step is handed out as work, for the caller to run where it likes.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from workbench.app.jobs import Job
from workbench.app.review.answers import NO_ANSWERS, Key, edited_cells, pending, reverted, whole_key
from workbench.app.review.approval import approve, has_reads
from workbench.app.review.edits import Edit, Preview, commit, preview_of, relaxed, with_equivalents
from workbench.app.review.forgetting import Forgotten, forget
from workbench.app.review.value_changes import Place, changed_since
from workbench.app.review.versions import ANALYST, StoredChange, starting_rules
from workbench.app.sources.given import note_removed
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers
from workbench.store.sources import Source
from workbench.store.store import Store

Work = Callable[[Job], Preview | None]


class UndoStep(NamedTuple):
    edit: Edit  # as it was before the step
    stored: StoredChange | None = None  # what the step did to the stored rules and answers


class Editing:
    """Drafts are written to the store at once, so they survive a quit or a crash."""

    def __init__(self, store: Store, source_id: int) -> None:
        self.store = store
        self.done: list[UndoStep] = []
        self.undone: list[Edit] = []
        self.result: Preview | None = None  # of the edit as it is now
        self.in_view: Preview | None = None  # the last that passed, which stays while newer edits run or fail
        self.latest: set[Place] | None = None  # where that differs from the one before it
        self.error: WorkbenchError | None = None  # what stopped the last preview
        self.running = False
        self._tried: object = None
        self._had_edits = False
        self.edit = Edit(self._load(source_id))
        self._restore(self.edit)

    def _load(self, source_id: int) -> Key:
        """Read the source from the store, and return its drafts."""
        self.source = self.store.sources.get(source_id)
        self.stored_rules = starting_rules(self.store, self.source)
        self.key = whole_key(self.store, source_id)
        self.pages: list[int] = []
        drafts: dict[int, Answers] = {}
        for side in self.store.sides(self.stored_rules):
            self.pages += [entry.id for entry in side.pages.saved(source_id)]
            drafts |= side.answers.drafts(source_id)
        return drafts

    def is_outdated(self) -> bool:
        """Return whether something else has changed or deleted the source."""
        store, source = self.store, self.source
        if store.sources.find(source.name) != source:
            return True
        if sum(side.pages.count_saved(source.id) for side in store.sides(self.stored_rules)) != len(self.pages):
            return True
        return whole_key(store, source.id) != self.key

    def reload(self, own_change: StoredChange | None = None) -> None:
        """Catch up with the store. `own_change` is the reason, if it was just made or taken back from here."""
        edit, key, rules = self.edit, self.key, self.stored_rules
        drafts = self._load(self.source.id)
        has_other_rules = self.stored_rules != rules
        if own_change and own_change is self.last_stored:
            edit = self.done.pop().edit
            self.undone.clear()
        elif own_change:
            self._record(UndoStep(edit, own_change))
            edit = Edit(keep_both=edit.keep_both)
        elif (key, edit.drafts) != (self.key, drafts) or (has_other_rules and self._has_written_rules()):
            self._forget_steps()  # they would bring back what has been replaced since
            edit = Edit(keep_both=edit.keep_both) if has_other_rules else edit
        if has_other_rules:
            self.in_view = None
        self.edit = replace(edit, drafts=drafts)
        self._restore(self.edit)

    def _has_written_rules(self) -> bool:
        return any(edit.rules for edit in (self.edit, *self.undone, *(step.edit for step in self.done)))

    @property
    def rules_in_view(self) -> Ruleset:
        return (self.in_view and self.in_view.rules) or self.stored_rules

    @property
    def shows_a_repair(self) -> bool:
        """Return whether the stored rules in view are a quarantine's proposal, which is not yet a version."""
        return self.source.quarantine is not None and self.stored_rules is self.source.quarantine.proposal

    def stored_answers(self, page: int | None) -> Answers:
        return self.key.get(page or 0, NO_ANSWERS)

    def answers(self, page: int | None) -> Answers:
        """Return a page's answers as they are with its edits."""
        return self.edit.drafts.get(page or 0) or self.stored_answers(page)

    def change(self, edit: Edit) -> None:
        """Make this the edit, as one step that can be undone."""
        before = self.edit
        self._put(edit)
        if self.edit != before:
            self._record(UndoStep(before))

    def _put(self, edit: Edit) -> None:
        """Make this the edit, less the drafts that change nothing, and store the others."""
        drafts = {page: draft for page, draft in edit.drafts.items() if pending(draft, self.stored_answers(page))}
        if changed := _changed_pages(self.edit.drafts, drafts):
            with self.store.transaction():
                for page in changed:
                    self.store.answers.set_draft(page, drafts.get(page))
        self.edit = replace(edit, drafts=drafts) if drafts else Edit(rules=edit.rules)
        if self.edit.is_empty:
            self.in_view = None

    def _restore(self, edit: Edit) -> None:
        """Make an earlier edit the present one, less its part in pages and fields that are no longer read."""
        ids = {field.id for field in self.stored_rules.schema.read_fields}
        drafts = {}
        for page, draft in edit.drafts.items():
            stored = self.stored_answers(page)
            gone = {id for _, id in edited_cells(draft, stored)} - ids
            if page in self.pages:
                drafts[page] = reverted(draft, stored, gone) if gone else draft
        self._put(replace(edit, drafts=drafts))

    def set_answers(self, drafts: Mapping[int, Answers]) -> None:
        """Edit these pages. Learning then starts from any rules that were written by hand and did not fail."""
        edit, rules = self.edit, self.edit.rules
        if all(draft == self.answers(page) for page, draft in drafts.items()):
            return
        if self.result and self.result.rules is None and self.result.proposer == ANALYST:
            rules = self.in_view.edit.rules if self.in_view else None
        self.change(Edit({**edit.drafts, **drafts}, rules, keep_both=edit.keep_both))

    def write_rules(self, rules: Ruleset) -> None:
        """Propose rules that were written by hand. They must fit the drafts as they are."""
        self.change(Edit(self.edit.drafts, rules, learns=False, keep_both=self.edit.keep_both))

    def drop_rule(self) -> None:
        self.change(Edit(self.edit.drafts, keep_both=self.edit.keep_both))

    def keep_both(self) -> None:
        self.change(replace(self.edit, keep_both=True))

    def relax(self) -> None:
        self.change(replace(self.edit, relax=True))

    def discard(self) -> None:
        self.change(Edit())

    def accept_page_text(self) -> None:
        assert self.result is not None
        self.set_answers(with_equivalents(self.store, self.result))

    def take_back_failed(self) -> None:
        """Take back the edits of the fields that failed. The others stay, and so does a rule that they contradicted."""
        assert self.result is not None
        failed = self.edit
        ids = [field.id for field in self.stored_rules.schema.fields if field.name in self.result.failed_fields]
        drafts: Key = {page: reverted(draft, self.stored_answers(page), ids) for page, draft in failed.drafts.items()}
        while drafts == failed.drafts and self.done and not self.last_stored:  # it was a row that failed
            self.undo()
            drafts = self.edit.drafts
        self.change(replace(failed, drafts=drafts))

    @property
    def last_stored(self) -> StoredChange | None:
        """Return the last step's change to the store. Undo has to take it back there, and then reload."""
        return self.done[-1].stored if self.done else None

    def undo(self) -> list[int]:
        """Go back to the edit before, and return the pages whose drafts that changes."""
        edit = self.edit
        if self.done and not self.last_stored:
            self._restore(self.done.pop().edit)
            self.undone.append(edit)
        return _changed_pages(edit.drafts, self.edit.drafts)

    def redo(self) -> list[int]:
        """Go on to the edit that was last undone, and return the pages whose drafts that changes."""
        edit = self.edit
        if self.undone:
            self._restore(self.undone.pop())
            self.done.append(UndoStep(edit))
        return _changed_pages(edit.drafts, self.edit.drafts)

    def _record(self, step: UndoStep) -> None:
        self.done.append(step)
        self.undone.clear()

    def _forget_steps(self) -> None:
        self.done.clear()
        self.undone.clear()

    def remove_page(self, page: int) -> None:
        with self.store.transaction():
            note_removed(self.store, self.source.id, page)
            self.store.pages.remove(page)
        self._forget_steps()

    def forget(self, pages: list[int] | None, field: str | None) -> Forgotten:
        self._forget_steps()
        return forget(self.store, self.source, pages, field)

    @property
    def passed(self) -> Preview | None:
        """Return the preview of the present edit if it passed the gate. It then waits for Save or Discard."""
        return self.result if self.result and self.result.rules else None

    def next_work(self) -> Work | None:
        """Return what to run in place of anything that is running, if the edit or the source has changed."""
        if self._tried == self._state():
            return None
        edit, passed = self.edit, self.passed
        work: Work = partial(preview_of, self.store, self.source, edit)
        if edit.is_empty:
            work = partial(_rest, self.store, self.source, self._had_edits)
        elif edit.relax and passed and passed.edit == replace(edit, relax=False):
            work = partial(relaxed, self.store, passed)
        self._tried = self._state()
        self._had_edits = not edit.is_empty
        self.result = self.error = None
        self.running = True
        return work

    def _state(self) -> object:
        return self.source.version, self.stored_rules, self.key, self.edit, self.pages

    def try_again(self) -> None:
        self._tried = None

    def finish(self, preview: Preview | None) -> None:
        """Take what the work returned."""
        self.running = False
        self.result = preview
        if preview and preview.rules:
            self.latest = changed_since(self.in_view.changes, preview.changes) if self.in_view else None
            self.in_view = preview
            self._put(preview.edit)  # a row's value may have moved to its linked page
            self._tried = self._state()

    def stop(self, error: WorkbenchError) -> None:
        """Take the error that the work raised."""
        self.running = False
        self.error = error

    @property
    def can_save(self) -> bool:
        if self.edit.is_empty:
            return self.source.approved != self.source.version and has_reads(self.stored_rules)
        return self.passed is not None


def save(store: Store, source: Source, preview: Preview | None, as_draft: bool = False) -> str:
    """Commit and approve in one step, and say so. A draft is only committed, so the approved version still runs."""
    with store.transaction():
        if preview:
            commit(store, preview)
            source = store.sources.get(source.id)
        if as_draft:
            return f"Saved version {source.version} as a draft. It does not run."
        approve(store, source)
        return f"Saved version {source.version}."


def _rest(store: Store, source: Source, took_back: bool, job: Job) -> None:
    """Dismiss a correction that failed once its edits are gone, since it then says nothing about the source."""
    if took_back:
        store.sources.dismiss_failures(source.id)


def _changed_pages(before: Key, after: Key) -> list[int]:
    return [page for page in {**before, **after} if before.get(page) != after.get(page)]
