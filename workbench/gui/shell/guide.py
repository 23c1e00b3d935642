"""The banner above the page: the one thing most worth doing next for the open source, if there is one."""

from __future__ import annotations

from functools import partial

from workbench.app.review import versions
from workbench.app.review.review import Review
from workbench.app.review.saved_pages import take_in
from workbench.app.runs import recovery
from workbench.app.runs.reports import RunReport, recent_runs
from workbench.app.runs.status import health_of
from workbench.app.sources import demo
from workbench.gui.dialogs.source_dialogs import edit_formats
from workbench.gui.review.correcting import Correcting
from workbench.gui.runs.running import Running
from workbench.gui.shell.context import Context
from workbench.gui.shell.source_actions import SourceActions
from workbench.gui.widgets import Action, Banner
from workbench.runtime.shipping.gathering import sentences
from workbench.runtime.values.formats import QUESTIONS

Advice = tuple[str, str, list[tuple[str, Action]]]


class Guide(Banner):
    def __init__(self, context: Context, running: Running, actions: SourceActions, correcting: Correcting) -> None:
        super().__init__("What to do next")
        self._context = context
        self._running = running
        self._source = actions
        self._correcting = correcting
        correcting.changed.connect(self._refresh)
        for signal in (context.opened, context.turned, context.edited, context.pages_read, context.stored):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        review = self._context.review
        advice = review and (
            self._quarantine(review)
            or self._question(review)
            or self._rerun(review)
            or self._demo(review)
            or self._repaired(review)
        )
        if advice:
            self.say(*advice)
        else:
            self.hide()

    def _quarantine(self, review: Review) -> Advice | None:
        held = review.source.quarantine
        if held is None:
            return None
        if held.version != review.source.version:
            return "info", "There are newer rules. The quarantine ends when approved rules read the new page.", []
        for run in recent_runs(review.store, review.source, 1):
            if run.id == held.run and run.can_be_released:
                return self._unusual(review, run, held.page)
            if run.id == held.run and run.lacks_a_page:
                return "bad", f"▲ Quarantined: run {run.id} shipped nothing. {held.reasons[0]} Run it again later.", []
        if held.page is None or held.page != review.page_id:
            return self._stopped(review)
        if self._correcting.pending:
            return "info", "Check the new values. Committing and approving them ends the quarantine.", []
        if not held.proposal:
            return "doubt", _without_a_repair(review), []
        text = recovery.what_to_check(held)
        if review.drafts:
            return "doubt", f"{text} Press Apply edits when the values are right.", []
        if obstacle := recovery.obstacle(review.traced.result):
            return "doubt", f"{obstacle} Give the right value in one row, then press Apply edits.", []
        return "doubt", text, [("Accept the repair", self._running.accept_repair)]

    def _stopped(self, review: Review) -> Advice:
        held = review.source.quarantine
        assert held is not None
        notes = [run.whole_note for run in recent_runs(review.store, review.source, 1) if run.id == held.run]
        reason = " ".join([*held.reasons[:1], *notes]).rstrip()
        if held.proposal:
            reason = "The page has changed, and a repair is ready for you to check."
        actions: list[tuple[str, Action]] = []
        if held.page:
            actions.append(("Review the new page", partial(self._open, held.page)))
        return "bad", f"▲ Quarantined: run {held.run} shipped nothing. {reason}", actions

    def _unusual(self, review: Review, run: RunReport, page: int | None) -> Advice:
        actions: list[tuple[str, Action]] = []
        if page and page != review.page_id:
            actions.append(("Review the new page", partial(self._open, page)))
        actions.append(("This is right", partial(self._running.confirm, run)))
        return "bad", f"▲ Quarantined: run {run.id} shipped nothing. {' '.join(run.summary.reasons[:3])}", actions

    def _open(self, page: int) -> None:
        take_in(self._context.app.store, page)
        self._context.reload(page)
        if review := self._context.paged:
            self._context.focus(*_first_to_check(review))

    def _question(self, review: Review) -> Advice | None:
        questions = versions.open_questions(review.stored_rules, list(self._context.saved.readings.values()))
        if not questions:
            return None
        text = f"A question about this site. {QUESTIONS[questions[0]][0]}"
        return "doubt", text, [("Answer…", self._source.with_source(edit_formats))]

    def _rerun(self, review: Review) -> Advice | None:
        for run in recent_runs(review.store, review.source, 1):
            if run.summary.held and run.summary.version != review.source.approved:
                text = f"Run {run.id} held back {run.summary.held:,}, and newer rules are approved."
                return "info", text, [("Run its pages again", partial(self._running.run, again=True))]
        return None

    def _repaired(self, review: Review) -> Advice | None:
        for run in recent_runs(review.store, review.source, 1):
            if health_of(review.store, review.source, run.run) == "repaired":
                text = (
                    f"↻ Version {run.summary.version} is an automatic repair. Check run {run.id}'s records under Runs."
                )
                return "info", text, [("This is right", partial(self._running.confirm, run))]
        return None

    def _demo(self, review: Review) -> Advice | None:
        if not review.entries:
            return None
        url = review.entries[0].url or ""
        if url.startswith(demo.EVENTS_HOST):
            return self._events_demo(review)
        if url.startswith(demo.HOLDINGS_HOST):
            return self._holdings_demo(review)
        return None

    def _events_demo(self, review: Review) -> Advice:
        saved = self._context.saved
        if saved.doubts(review) or not saved.readings:
            text = (
                "This demo has three faults, marked ⚠: the title and the price here, and the venue on page 4. "
                "For each, press Pick and click the right value, or type it. Then press Apply edits."
            )
            return "info", text, []
        if review.source.approved != review.source.version:
            return "good", "No doubts are left. Look through the pages, then approve the rules.", []
        text = "These rules are approved. They can now run, or be exported."
        return "good", text, [("Export…", self._source.export)]

    def _holdings_demo(self, review: Review) -> Advice | None:
        texts = (
            "This fund's table is confirmed. Tomorrow the site turns it into cards.",
            "The rules healed by themselves: see History. Next, the layout changes as the fund doubles in size.",
        )
        runs = len(recent_runs(review.store, review.source, len(texts)))
        if runs == len(texts):
            return None
        return "info", texts[runs], [("Run the changed page", partial(self._running.run, [str(demo.REDESIGNS[runs])]))]


def _without_a_repair(review: Review) -> str:
    """Where the rules still read the page, the fault may be the site's own, and no answer mends that."""
    result = review.traced.result
    if not result.problems or recovery.obstacle(result):
        return "No repair could be proposed. Give this page's values, then apply them."
    doubts = " ".join(sentences(result.problems, review.is_table)[:2])
    return f"{doubts} If the rules misread the page, give the right value. If the page is wrong, run it again later."


def _first_to_check(review: Review) -> tuple[int, int]:
    """The row and column of the first doubtful value, or else the first column that a repair left unproved."""
    columns = {field.name: place for place, field in enumerate(review.rules.schema.fields)}
    for problem in review.traced.result.problems:
        if problem.field in columns:
            return problem.row or 0, columns[problem.field]
    return 0, recovery.first_unproved(review.source, review.rules)
