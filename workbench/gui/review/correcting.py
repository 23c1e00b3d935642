"""Run the correction loop in its thread after each edit, and keep the table of records up with it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.app.review.editing import Editing, save
from workbench.app.review.edits import Preview
from workbench.app.review.notices import Choice, Notice, notice_of
from workbench.app.review.records import Records
from workbench.app.review.tabulating import Tabulation
from workbench.gui.review.discarding import Discarding
from workbench.gui.shell.context import Context
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset

_STEPS: dict[Choice, Callable[[Editing], None]] = {
    Choice.AGAIN: Editing.try_again,
    Choice.DISCARD: Editing.discard,
    Choice.RELAX: Editing.relax,
    Choice.TAKE_BACK: Editing.take_back_failed,
    Choice.DROP_RULE: Editing.drop_rule,
    Choice.ACCEPT_TEXT: Editing.accept_page_text,
    Choice.KEEP_BOTH: Editing.keep_both,
}


class Correcting(QObject):
    started = Signal()
    changed = Signal()
    failed = Signal()
    passed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._editing: Editing | None = None
        self._save_next: bool | None = None  # Save was asked for while the loop ran; True for a draft
        self._tabulated: tuple[object, ...] = ()
        self._discarding = Discarding(context)
        self.loop = context.latest()
        self._tabulator = context.latest()
        context.opened.connect(self._follow)
        context.edited.connect(self._follow)
        context.pages_read.connect(self._tabulate)

    @property
    def result(self) -> Preview | None:
        return self._editing.result if self._editing else None

    @property
    def notice(self) -> Notice | None:
        return notice_of(self._editing) if self._editing else None

    @property
    def has_edits(self) -> bool:
        return bool(self._editing and not self._editing.edit.is_empty)

    @property
    def can_save(self) -> bool:
        """Return whether Save is on offer. While the loop runs, Save waits for it."""
        notice = self.notice
        return bool(notice and Choice.SAVE in notice.choices and not self._context.busy)

    def choose(self, choice: Choice) -> None:
        if choice is Choice.CANCEL:
            self.loop.cancel()
        elif choice is Choice.SAVE:
            self.save()
        else:
            self._change(_STEPS[choice])

    def try_rules(self, rules: Ruleset) -> None:
        self._change(lambda editing: editing.write_rules(rules))

    def _change(self, change: Callable[[Editing], None]) -> None:
        self._context.leaving.emit()
        if self._editing:
            change(self._editing)
            self._context.changed()

    def _follow(self) -> None:
        """Preview the open source's edit, unless it is as it was the last time."""
        editing = self._context.editing
        if editing is not self._editing:
            self._editing = editing
            self.loop.drop()
            self._tabulator.drop()
        if editing and (work := editing.next_work()):
            self._save_next = None
            self.started.emit()
            self.loop.run(work, partial(self._ended, editing), partial(self._stopped, editing))
        self.changed.emit()

    def _ended(self, editing: Editing, preview: Preview | None) -> None:
        editing.finish(preview)
        if self._context.sides:
            self._context.sides.follow()
        self._discarding.keep("preview", editing.in_view)
        self._conclude()
        if preview and not editing.passed:
            self.failed.emit()
            return
        self.passed.emit()
        if self._save_next is not None and preview and notice_of(editing).tone == "good":
            self.save(self._save_next)

    def _stopped(self, editing: Editing, error: WorkbenchError) -> None:
        editing.stop(error)
        self._conclude()

    def _conclude(self) -> None:
        self._tabulate()
        self.changed.emit()
        self._context.stored.emit()

    def save(self, as_draft: bool = False) -> None:
        """Save the edit. If that has to wait for the loop, it goes ahead only where there is nothing to warn of."""
        self._context.leaving.emit()
        editing = self._editing
        if editing is None:
            return
        if editing.running and self.has_edits:
            self._save_next = as_draft
        elif editing.can_save:
            self._context.store("Saving", partial(save, editing.store, editing.source, editing.passed, as_draft))

    def _tabulate(self) -> None:
        context, editing = self._context, self._editing
        if editing is None or (editing.running and (context.records.schema or not self.has_edits)):
            return
        preview, drafts = editing.in_view, editing.edit.drafts
        if not preview and context.saved.rules != editing.stored_rules:
            return  # the pages are being read again
        readings = preview.readings if preview else context.saved.readings
        if self._is_new((readings, preview, editing.key, drafts)):
            rules, key = editing.rules_in_view, editing.key
            table = Tabulation(editing.store, editing.source, rules, readings, key, drafts, preview, editing.latest)
            self._tabulator.run(table.run, self._take_records)

    def _is_new(self, parts: tuple[object, ...]) -> bool:
        known, self._tabulated = self._tabulated, parts
        return list(map(id, known)) != list(map(id, parts))

    def _take_records(self, records: Records) -> None:
        self._context.records = records
        self._context.tabulated.emit()
