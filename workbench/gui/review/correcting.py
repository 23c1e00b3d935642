"""Run a review's corrections on the worker thread, and show in a bar how they ended."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.app.review.applying import Applying, Choice, Work
from workbench.app.review.approval import Approval
from workbench.app.review.corrections import Correction
from workbench.gui.shell.context import Context
from workbench.gui.widgets import Action, Banner
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset


class Correcting(QObject):
    started = Signal()
    changed = Signal()
    committed = Signal()
    wants_pages = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._applying: Applying | None = None
        self.bar = Banner("Result")
        self._actions: dict[Choice, Action] = {
            Choice.CANCEL: context.cancel,
            Choice.CLOSE: self.discard,
            Choice.APPLY: self.apply,
            Choice.DISCARD: self.discard,
            Choice.COMMIT: self.commit,
            Choice.COMMIT_AND_APPROVE: partial(self.commit, True),
            Choice.RELAX: partial(self._start, Applying.relax),
            Choice.KEEP_BOTH: partial(self._start, Applying.keep_both),
            Choice.ADD_PAGES: self.wants_pages.emit,
            Choice.BACK: self.discard,
            Choice.APPLY_WORKING: partial(self._start, Applying.apply_working),
            Choice.ACCEPT_TEXT: partial(self._start, Applying.accept_page_text),
        }
        context.opened.connect(self._follow_review)
        context.edited.connect(self._follow_edits)

    @property
    def result(self) -> Correction | None:
        if self._applying is None:
            return None
        return self._applying.result

    @property
    def pending(self) -> Correction | None:
        if self._applying is None:
            return None
        return self._applying.pending

    @property
    def can_apply(self) -> bool:
        return bool(self._applying and self._applying.can_apply and not self._context.busy)

    @property
    def can_approve(self) -> bool:
        return bool(self._applying and self._applying.can_approve and not self._context.busy)

    def apply(self) -> None:
        if self._applying and self._applying.has_edits:
            self._start(Applying.apply)
        else:
            self.approve()  # a review with no edits is an approval

    def try_rules(self, rules: Ruleset) -> None:
        self._start(lambda applying: applying.try_rules(rules))

    def _start(self, begin: Callable[[Applying], Work]) -> None:
        applying = self._applying
        if applying and not self._context.busy:
            work = begin(applying)
            self._show()
            self.started.emit()
            self._context.start("Correcting", work, partial(self._ended, applying), partial(self._stopped, applying))

    def _ended(self, applying: Applying, correction: Correction) -> None:
        self._context.stored.emit()
        if applying is not self._applying:
            self._context.told.emit(f"The edits of {correction.source.name} are kept. Open it to apply them.")
            return
        applying.finish(correction)
        self._show()
        self._context.changed()

    def _stopped(self, applying: Applying, error: WorkbenchError) -> None:
        applying.stop(error)
        self._show()
        self._context.stored.emit()
        self._context.changed()

    def commit(self, also_approve: bool = False) -> None:
        if self._applying and self.pending:
            done = self._applying.commit(also_approve)
            self._show()
            self._context.reload()
            if done:
                self.committed.emit()
                self._context.told.emit(done)

    def discard(self) -> None:
        if self._applying:
            self._applying.discard()
            self._show()
            self._context.changed()

    def approve(self) -> None:
        if self._applying and self.can_approve:
            self._context.start("Approving", self._applying.approve(), self._approved)

    def _approved(self, approval: Approval) -> None:
        self._context.reload()
        self._context.told.emit(approval.sentence)

    def _show(self) -> None:
        if self._applying and (notice := self._applying.notice):
            self.bar.say(notice.tone, notice.text, [(choice.value, self._actions[choice]) for choice in notice.choices])
        else:
            self.bar.hide()
        self.changed.emit()

    def _follow_review(self) -> None:
        review = self._context.review
        if self._applying and self._applying.review is review:
            self._applying.show_proposed()
            return
        self._applying = None
        if review:
            self._applying = Applying(review)
        self._show()

    def _follow_edits(self) -> None:
        if self._applying and self._applying.follow_edits():
            self._show()
