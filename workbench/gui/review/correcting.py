"""Run the correction loop in its thread after each edit, and keep the table of records up with it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.app.review.corrections import Correction
from workbench.app.review.notices import Choice, Notice
from workbench.app.review.previewing import Previewing, Work
from workbench.app.review.previews import Preview
from workbench.app.review.records import Records
from workbench.app.review.tabulating import Tabulation
from workbench.gui.review.discarding import Discarding
from workbench.gui.shell.context import Context
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.ruleset import Ruleset

_STEPS: dict[Choice, Callable[[Previewing], Work]] = {
    Choice.AGAIN: Previewing.again,
    Choice.DISCARD: Previewing.discard,
    Choice.RELAX: Previewing.relax,
    Choice.TAKE_BACK: Previewing.take_back_failed,
    Choice.DROP_RULE: Previewing.drop_rule,
    Choice.ACCEPT_TEXT: Previewing.accept_page_text,
    Choice.KEEP_BOTH: Previewing.keep_both,
}


class Correcting(QObject):
    started = Signal()
    changed = Signal()
    failed = Signal()
    passed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._previewing: Previewing | None = None
        self._save_next: bool | None = None  # Save was asked for while the loop ran; True for a draft
        self._tabulated: tuple[object, ...] = ()
        self._discarding = Discarding(context)
        self.loop = context.latest()
        self._tabulator = context.latest()
        context.opened.connect(self._follow)
        context.edited.connect(self._follow)
        context.pages_read.connect(self._tabulate)

    @property
    def result(self) -> Correction | None:
        result = self._previewing and self._previewing.result
        return result.summary if result else None

    @property
    def pending(self) -> Preview | None:
        return self._previewing.pending if self._previewing else None

    @property
    def notice(self) -> Notice | None:
        return self._previewing.notice if self._previewing else None

    @property
    def has_edits(self) -> bool:
        return bool(self._previewing and self._previewing.has_edits)

    @property
    def can_save(self) -> bool:
        """While the loop runs, Save waits for it."""
        notice = self.notice
        return bool(notice and Choice.SAVE in notice.choices and not self._context.busy)

    def choose(self, choice: Choice) -> None:
        if choice is Choice.CANCEL:
            self.loop.cancel()
        elif choice is Choice.SAVE:
            self.save()
        else:
            self._step(_STEPS[choice])

    def try_rules(self, rules: Ruleset) -> None:
        self._step(lambda previewing: previewing.try_rules(rules))

    def _step(self, begin: Callable[[Previewing], Work]) -> None:
        self._context.leaving.emit()
        if self._previewing:
            self._run(self._previewing, begin(self._previewing))
            self._context.changed()

    def _follow(self) -> None:
        sides = self._context.sides
        if sides is None:
            self._previewing = None
            self.loop.drop()
            self._tabulator.drop()
            self.changed.emit()
            return
        if self._previewing is None or self._previewing.sides is not sides:
            self._previewing = Previewing(sides)
            self._tabulator.drop()
        if work := self._previewing.follow():
            self._run(self._previewing, work)
        else:
            self.changed.emit()

    def _run(self, previewing: Previewing, work: Work) -> None:
        self._save_next = None
        self.started.emit()
        self.loop.run(work, partial(self._ended, previewing), partial(self._stopped, previewing))
        self.changed.emit()

    def _ended(self, previewing: Previewing, preview: Preview | None) -> None:
        previewing.finish(preview)
        self._discarding.keep("preview", previewing.in_view)
        self._conclude()
        if preview and not self.pending:
            self.failed.emit()
            return
        self.passed.emit()
        if self._save_next is not None and preview and previewing.notice.tone == "good":
            self.save(self._save_next)

    def _stopped(self, previewing: Previewing, error: WorkbenchError) -> None:
        previewing.stop(error)
        self._conclude()

    def _conclude(self) -> None:
        self._tabulate()
        self.changed.emit()
        self._context.stored.emit()

    def save(self, as_draft: bool = False) -> None:
        """If it has to wait for the loop, it goes ahead only where there is nothing to warn of."""
        self._context.leaving.emit()
        previewing = self._previewing
        if previewing is None:
            return
        if previewing.running and previewing.has_edits:
            self._save_next = as_draft
        elif previewing.can_save:
            self._context.store("Saving", previewing.save(as_draft), partial(self._step, Previewing.drop_rule))

    def _tabulate(self) -> None:
        context, previewing = self._context, self._previewing
        if previewing is None or (previewing.running and (context.records.schema or not previewing.has_edits)):
            return
        sides, preview = previewing.sides, previewing.in_view
        review = sides.own
        own = preview and preview.of_side(linked=False)
        if not own and context.saved.rules != review.stored_rules:
            return  # the pages are being read again
        readings = own.readings if own else context.saved.readings
        rules = (preview and preview.rules) or sides.stored_rules
        answers = [part for side in sides.both for part in (side.key, side.drafts)]
        if self._is_new((readings, preview, *answers)):
            table = Tabulation(
                review.store, review.source, rules, readings, sides.key, sides.drafts, preview, previewing.latest
            )
            self._tabulator.run(table.run, self._take_records)

    def _is_new(self, parts: tuple[object, ...]) -> bool:
        known, self._tabulated = self._tabulated, parts
        return list(map(id, known)) != list(map(id, parts))

    def _take_records(self, records: Records) -> None:
        self._context.records = records
        self._context.tabulated.emit()
