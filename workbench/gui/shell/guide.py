"""The banner above the page: the one thing most worth doing next for the open source, if there is one."""

from __future__ import annotations

from functools import partial

from workbench.app.members.health import is_unchecked_repair
from workbench.app.review.formats import open_questions
from workbench.app.review.notices import Choice
from workbench.app.review.review import Review
from workbench.app.runs import recovery
from workbench.app.runs.quarantines import in_brief
from workbench.app.runs.reports import recent_runs
from workbench.app.runs.status import is_stopped
from workbench.app.sources.catalog import Added
from workbench.app.sources.indexes import READ_EACH, offer_for_members, read_each
from workbench.app.sources.render_offers import needs_steps, offer_for_rows
from workbench.app.sources.settings import SourceSettings
from workbench.app.sources.teaching_routes import has_calendar_feed
from workbench.gui.dialogs.source_dialogs import edit_formats
from workbench.gui.runs.running import Running
from workbench.gui.shell import browser_actions
from workbench.gui.shell.context import Context
from workbench.gui.shell.demo_advice import Advice, demo_advice
from workbench.gui.shell.source_actions import SourceActions
from workbench.gui.widgets import Action, Banner
from workbench.runtime.shipping.gathering import sentences
from workbench.runtime.values.formats import QUESTIONS, Question

_ASKED_OF = 20  # pages
_HAS_A_FEED = "The page links to a calendar feed of its own, which a redesign will not change."
_GATED = "The page's scripts have run, and its records are still not there. It may wait for a click or a sign-in."


class Guide(Banner):
    def __init__(self, context: Context, running: Running, actions: SourceActions) -> None:
        super().__init__("What to do next")
        self._context = context
        self._running = running
        self._source = actions
        for signal in (context.opened, context.edited, context.pages_read, context.stored):
            signal.connect(self._refresh)
        self._render_offer = ""
        self._gives_way = False
        self._offered: tuple[int | None, int] = (None, 0)
        self._looker = context.latest()
        context.opened.connect(self._look_for_scripts)

    def give_way(self, gives_way: bool) -> None:
        """Keep out of sight while another banner is up, or come back."""
        self._gives_way = gives_way
        self._refresh()

    def _look_for_scripts(self) -> None:
        """Only while a source is being set up."""
        review = self._context.review
        state = (self._context.source_id, review.source.version if review else 0)
        if state != self._offered:
            self._offered = state
            self._looker.drop()
            self._offer_render("")
            if review and review.source.approved is None:
                current = self._context.app.source(review.source.id)
                self._looker.run(lambda job: _what_is_lacking(current), self._offer_render)

    def _offer_render(self, offer: str) -> None:
        self._render_offer = offer
        self._refresh()

    def render_pages(self) -> None:
        browser_actions.render(self._context, self._source.current, self._source.route.tell_added)

    def _read_each(self) -> None:
        current = self._source.current
        work = partial(read_each, current.store, current.source)
        self._context.start("Reading the members", work, self._open_members)

    def _open_members(self, added: Added) -> None:
        self._source.made.emit(added.source.id)
        self._source.route.tell_added(added)

    def _with_members(self, review: Review) -> Advice | None:
        """While a source is being set up, say that what is taught on one member holds for all."""
        count = self._context.app.count_members(review.source.id)
        if review.source.approved or count < 2:
            return None
        return "info", f"It has {count:,} members. Check the records of one, and save: the others follow.", []

    def _scripts(self) -> Advice | None:
        if not self._render_offer:
            return None
        choices: list[tuple[str, Action]] = [("Not now", partial(self._offer_render, ""))]
        if self._render_offer.endswith(READ_EACH):
            choices.append(("Read each", self._read_each))
        elif self._render_offer == _HAS_A_FEED:
            choices.append(("Read the feed", self._source.route.read_calendar_feed))
        elif self._render_offer == _GATED:
            route = self._source.route
            choices += [("Sign in…", route.sign_in), ("Click through it myself…", route.record_steps)]
        else:
            choices.append((Choice.RENDER.value, self.render_pages))
        return "info", self._render_offer, choices

    def _refresh(self) -> None:
        review = self._context.review
        advice = review and (
            self._quarantine(review)
            or self._scripts()
            or self._time_zone(review)
            or self._with_members(review)
            or self._after_a_run(review)
            or demo_advice(self._context, self._running, self._source)
        )
        if advice and not self._gives_way:
            self.say(*advice)
        else:
            self.hide()

    def _quarantine(self, review: Review) -> Advice | None:
        held = review.source.quarantine
        if held is None:
            return None
        if not is_stopped(review.store, review.source) and self._side_showing(held.page) is None:
            return None  # it is one member's, and shows there
        if held.version != review.source.version:
            return self._under_newer_rules(review, held.page)
        back: list[tuple[str, Action]] = [("See the quarantine", self._running.show_quarantine)]
        side = self._side_showing(held.page)
        if side is None:
            return "bad", f"Quarantined: the last run shipped nothing. {in_brief(' '.join(held.reasons[:1]))}", back
        if not held.proposal:
            return "doubt", _without_a_repair(side), back
        if obstacle := recovery.obstacle(side.rules.schema, side.traced.result):
            return "doubt", f"{obstacle} Give the right value in one row, then save.", back
        return "doubt", recovery.what_to_check(held), back

    def _side_showing(self, page: int | None) -> Review | None:
        sides = (self._context.paged, self._context.beside)
        return next((side for side in sides if side and side.page_id == page), None)

    def _under_newer_rules(self, review: Review, page: int | None) -> Advice:
        if review.source.approved != review.source.version:
            return "info", "The newer rules are a draft. The quarantine ends when they are saved.", []
        text = "Your rules are saved. A run that ships ends the quarantine."
        side = self._side_showing(page)
        if side and (doubts := sentences(side.traced.result.problems, side.is_table)):
            text = f"Your rules are saved, but this is still open (F8), and a run may hold it back. {doubts[0]}"
        return "info", text, [("Run now", self._running.run)]

    def _time_zone(self, review: Review) -> Advice | None:
        """The other questions hold values back, and so are asked as doubts."""
        if not any(field.type == "datetime" for field in review.stored_rules.schema.fields):
            return None
        readings = list(self._context.saved.readings.values())[:_ASKED_OF]
        if Question.TIME_ZONE not in open_questions(review.stored_rules, readings):
            return None
        return "doubt", QUESTIONS[Question.TIME_ZONE][0], [("Answer…", self._source.with_source(edit_formats))]

    def _after_a_run(self, review: Review) -> Advice | None:
        for run in recent_runs(review.store, review.source, 1):
            if run.summary.held and run.summary.version != review.source.approved:
                text = f"The last run held back {run.summary.held:,}, and newer rules are saved."
                return "info", text, [("Run its pages again", partial(self._running.run, again=True))]
            if is_unchecked_repair(review.store, review.source, run.run):
                text = "The rules were repaired automatically. Check the last run's records under Runs."
                shipped = [one for one in run.snapshots() if one.summary.succeeded]
                repaired = (
                    run if len(shipped) == len(run.snapshots()) else shipped[0]
                )  # a held member is not shown here
                return "info", text, [("This is right", partial(self._running.confirm, repaired))]
        return None


def _what_is_lacking(current: SourceSettings) -> str:
    if offer := offer_for_members(current.store, current.source):
        return offer
    if has_calendar_feed(current.store, current.source):
        return _HAS_A_FEED
    if needs_steps(current.store, current.source):
        return _GATED
    return offer_for_rows(current.store, current.source)


def _without_a_repair(review: Review) -> str:
    """Where the rules still read the page, the fault may be the site's own, and no answer mends that."""
    result = review.traced.result
    if not result.problems or recovery.obstacle(review.rules.schema, result):
        return "No repair could be proposed. Click this page's values, then save."
    doubts = " ".join(sentences(result.problems, review.is_table)[:2])
    return f"{doubts} If the rules misread the page, give the right value. If the page is wrong, run it again later."
