"""Apply, commit, discard and approve, and the bar that says how a correction ended."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.app.jobs import Job
from workbench.app.review import approval, corrections, versions
from workbench.app.review.corrections import Correction
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action, Banner
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.models import Answers


class Correcting(QObject):
    started = Signal()
    changed = Signal()
    committed = Signal()
    wants_pages = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.bar = Banner("Result")
        self.result: Correction | None = None
        self._drafts: dict[int, Answers] = {}  # as they were when the result's loop began
        context.opened.connect(self._drop_if_foreign)
        context.edited.connect(self._drop_if_stale)

    @property
    def pending(self) -> Correction | None:
        """A result that passed, and waits for Commit or Discard."""
        return self.result if self.result and self.result.outcome.rules else None

    @property
    def can_apply(self) -> bool:
        review = self._context.paged
        return bool(review and (review.drafts or review.proposal_open) and not self._context.busy and not self.pending)

    @property
    def can_approve(self) -> bool:
        review = self._context.review
        return bool(review and not (review.drafts or review.proposal_open or self._context.busy or self.pending))

    def apply(self, edits: dict[int, Answers] | None = None) -> None:
        if review := self._context.paged:
            if review.drafts or review.proposal_open:
                self._start(
                    partial(
                        corrections.try_correction, self._context.store, review.source, edits or dict(review.drafts)
                    )
                )
            else:
                self.approve()  # a review with no edits is an approval

    def try_rules(self, rules: Ruleset) -> None:
        if review := self._context.review:
            self._start(partial(versions.try_rules, self._context.store, review.source, rules))

    def _start(self, work: Callable[[Job], Correction]) -> None:
        context = self._context
        if context.review and not context.busy:
            self._drafts = dict(context.review.drafts)
            self._set(None)
            self.started.emit()
            self.bar.say("info", "Correcting…", [("Cancel", context.cancel)])
            context.start("Correcting", work, self._ended, self._stopped)

    def _stopped(self, error: WorkbenchError) -> None:
        self._set(None)
        self.bar.say("info" if isinstance(error, Cancelled) else "bad", str(error), [("Close", self.bar.hide)])
        self._context.stored.emit()

    def _ended(self, correction: Correction) -> None:
        context, review = self._context, self._context.review
        context.stored.emit()
        if review is None or review.source.id != correction.source.id:
            self.bar.hide()
            context.told.emit(f"The edits of {correction.source.name} are kept. Open it to apply them.")
            return
        self._set(correction)
        if correction.outcome.rules:
            self._offer_commit(correction)
            review.show_rules(correction.outcome.rules)
        else:
            self._offer_ways_on(correction)
        context.changed()

    def _offer_commit(self, correction: Correction) -> None:
        others = [change for change in correction.changes if not change.edited]
        pages = counted(len({change.page for change in others}), "page")
        text = "✓ Every answer is reproduced. "
        text += f"{counted(len(others), 'other value')} on {pages} would change." if others else "Nothing else changes."
        text += f" ⚠ {counted(correction.lost, 'value')} would be lost." * bool(correction.lost)
        text += f" ⚠ Required, and still missing: {', '.join(correction.missing)}." * bool(correction.missing)
        actions: list[tuple[str, Action]] = [
            ("Discard", self.discard),
            ("Commit and approve", partial(self.commit, True)),
        ]
        actions.append(("Commit", self.commit))
        if conflicts := correction.outcome.conflicts:
            text += f" ⚠ A confirmed value breaks the schema. {conflicts[0]}"
            actions.append(
                (
                    "Relax the schema",
                    partial(self._start, partial(versions.with_relaxed, self._context.store, correction)),
                )
            )
        self.bar.say("doubt" if conflicts or correction.lost or correction.missing else "good", text, actions)

    def _offer_ways_on(self, correction: Correction) -> None:
        text = f"✕ {correction.failure} Nothing was changed."
        actions: list[tuple[str, Action]] = [
            ("Add other pages…", self.wants_pages.emit),
            ("Back to the edits", self.discard),
        ]
        if working := corrections.working_edits(self._context.store, correction):
            actions.append(("Apply the fields that worked", partial(self.apply, working)))
        if equivalents := correction.outcome.equivalents:
            told = "; ".join(f"“{shortened(e.text, 80)}” for {e.mismatch.field}" for e in equivalents[:3])
            text += f" Going by {equivalents[0].by}, the page says the same with {told}."
            actions.append(("Accept the page's text", partial(self._accept_equivalents, correction)))
        self.bar.say("bad", text, actions)

    def _accept_equivalents(self, correction: Correction) -> None:
        edits = corrections.with_equivalents(self._context.store, correction)
        self._context.change(lambda review: review.replace_drafts(dict(edits)))
        self.apply()

    def commit(self, also_approve: bool = False) -> None:
        context, correction = self._context, self.pending
        if correction is None or context.review is None:
            return
        self.discard()
        try:
            version = corrections.commit(context.store, correction, also_approve)
        except WorkbenchError as error:
            context.reload()
            self._stopped(error)
            return
        context.review.steps.forget()
        context.reload()
        self.committed.emit()
        context.told.emit(f"Committed{' and approved' * also_approve} version {version}.")

    def discard(self) -> None:
        """The proposed rules go, and the edits stay."""
        self._set(None)
        self._context.change(lambda review: review.show_rules(review.stored_rules))

    def approve(self) -> None:
        context, review = self._context, self._context.review
        if review and self.can_approve:

            def done(approved: approval.Approval) -> None:
                review.steps.forget()
                context.reload()
                context.told.emit(approved.sentence)

            context.start("Approving", lambda job: approval.approve(context.store, review.source, job=job), done)

    def _set(self, result: Correction | None) -> None:
        self.result = result
        self.bar.hide()
        self.changed.emit()

    def _drop_if_foreign(self) -> None:
        review = self._context.review
        if self.result and (review is None or review.source.id != self.result.source.id):
            self._set(None)
        elif review and self.pending and self.pending.outcome.rules:
            review.show_rules(self.pending.outcome.rules)

    def _drop_if_stale(self) -> None:
        """After a further edit the proposed rules stay in view, but cannot be committed until tried again."""
        if self.result and self._context.review and self._context.review.drafts != self._drafts:
            passed = self.pending
            self._set(None)
            if passed:
                self.bar.say(
                    "info",
                    "There are newer edits. Apply them too.",
                    [("Discard", self.discard), ("Apply edits", self.apply)],
                )
