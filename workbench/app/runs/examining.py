"""Judge staged pages, alone and together, and heal what can be proved. Nothing is written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial

from workbench.app.runs.accepted import acceptance_key, is_accepted, unaccepted
from workbench.app.runs.baseline import Baseline
from workbench.app.runs.drift import AnswerKey, Drift
from workbench.app.runs.shipping import has_failed, keys_span_pages
from workbench.app.runs.staging import Stage
from workbench.learning.layouts import SAME_LAYOUT, Fingerprint, likeness
from workbench.runtime.checks.problems import Basis, Evidence, Kind, Problem, problem
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.texts import as_list
from workbench.runtime.shipping.judging import Judgement, judge, own_problems
from workbench.runtime.shipping.readings import Reading
from workbench.store.pages import PageGone
from workbench.store.runs import RunPage

_MOST_REFUSALS = 3  # members on which the repair of one layout is tried; more would only take time


@dataclass
class Examination:
    """Of one snapshot, or of a run's linked pages."""

    stage: Stage
    accepted: set[str]
    key: AnswerKey
    is_alone: bool = False  # its pages may be older than the baseline, so they are not compared with that
    earliest_day: date | None = None  # a list that states an earlier one is held
    pages: list[int] = field(default_factory=list)  # of each file or URL
    held: dict[int, list[Problem]] = field(default_factory=dict)
    repaired: dict[int, Reading] = field(default_factory=dict)  # what the healed rules read
    judgement: Judgement = field(default_factory=Judgement)

    @cached_property
    def _baseline(self) -> Baseline:
        stage = self.stage
        return Baseline(stage.store, stage.source, stage.version, stage.rules)

    @cached_property
    def drift(self) -> Drift:
        stage = self.stage
        return Drift(stage.store, stage.source, stage.version, stage.rules, stage.job, self._baseline, self.key)

    @property
    def rules(self) -> Ruleset:
        """With the repair, if one stands."""
        if self.repaired:
            return self.drift.rules
        return self.stage.rules

    def read_pages(self) -> Iterator[RunPage]:
        """As those rules read them."""
        for page in self.stage.store.runs.pages(self.stage.run, merged=False):
            yield replace(page, reading=self.repaired.get(page.page, page.reading))

    def examine(self) -> None:
        self.judgement = self._judge_together()
        self._judge_each()
        if not self.drift.has_suspects:  # a run keeps all its examinations, and their days before take room
            del self.drift, self._baseline

    @property
    def may_need_repair(self) -> bool:
        return "drift" in vars(self) and not self.repaired

    @property
    def repair_reasons(self) -> list[str]:
        """What had drifted, and what a repair left unproved."""
        return self.drift.reasons if "drift" in vars(self) else []

    def hold_as_mistaken(self, found: Problem) -> None:
        """Hold the whole snapshot, since its list may be another's. That says more than any other problem."""
        first = next(self.read_pages())
        if not is_accepted(self.stage.rules.schema, self.accepted, first, found):
            others = [other for other in self.held.get(first.page, []) if other.kind is not Kind.OTHER_NAME]
            self.held[first.page] = [found, *others]
            self.judgement.stopped.update(self.pages)

    def follow(self, repaired: Ruleset) -> None:
        """Read the doubted pages with a repair that was proved on another member, and judge them anew."""
        self.repaired = self.drift.reread(repaired, self.held, self.accepted, {})
        if self.repaired:
            self.judgement = self._judge_together()
            self._hold_anew()

    def heal(self, rules: Ruleset) -> None:
        """Try to repair these rules for the doubted pages."""
        unrepaired = dict(self.held)
        self.repaired = self.drift.heal(rules, self.held, self.accepted)
        if not self.repaired:
            return
        after = self._judge_together()
        if after.stopped.isdisjoint(self.repaired):
            self.judgement = after
            self._hold_anew()
        else:  # each page reads well, but together they are not the list
            self.held = unrepaired
            self.repaired = {}

    def failed(self) -> set[int]:
        """The pages of a listing on which most rows are in doubt. The others are then not to be trusted either."""
        if not self.held or not self.stage.rules.schema.lists_all:
            return set()
        return {page.page for page in self.read_pages() if has_failed(page.reading, self.held.get(page.page, []))}

    def _judge_together(self) -> Judgement:
        stage = self.stage
        history_of = None if self.is_alone else self._baseline.history_of
        time = stage.store.runs.started_at(stage.run)
        accepts = partial(is_accepted, stage.rules.schema, self.accepted)
        judgement = judge(self.rules, self.read_pages(), time, history_of, accepts, self._loaded)
        day = judgement.page_date
        if day and self.earliest_day and day < self.earliest_day:
            for pages in judgement.lists:
                if judgement.stopped.isdisjoint(pages):
                    judgement.problems[pages[0]].append(problem(Kind.DATE_BACK, found=day, usual=self.earliest_day))
                    judgement.stopped.update(pages)
        return judgement

    def _loaded(self, page: int) -> Page | None:
        with suppress(PageGone):
            return self.stage.store.pages.load(page)
        return None

    def _hold_anew(self) -> None:
        """Replace the problems of the snapshot with those that it has after a repair."""
        for page in self.read_pages():
            problems = own_problems(self.stage.rules, page.reading, self.held.pop(page.page, []))
            if problems := list(dict.fromkeys(problems + self.judgement.of(page.page))):
                self.held[page.page] = problems

    def _judge_each(self) -> None:
        rules = self.stage.rules
        schema = rules.schema
        keyed: dict[str, tuple[int, str, int]] = {}
        for page in self.read_pages():
            self.stage.job.check()
            self.pages.append(page.page)
            own = own_problems(rules, page.reading, unaccepted(schema, page.reading, page.place, self.accepted))
            together = _with_snapshot_problems(own, self.judgement.of(page.page))
            if problems := self.drift.examine(page, together, self.accepted):
                self.held[page.page] = problems
            elif keys_span_pages(schema) and not schema.feed:
                self.held |= self._twins(page, keyed)

    def _twins(self, page: RunPage, keyed: dict[str, tuple[int, str, int]]) -> dict[int, list[Problem]]:
        """This page and an earlier one, if they have one key with other values. `keyed` remembers the earlier ones."""
        schema = self.stage.rules.schema
        [record] = page.reading.records
        key = str([record[f.name] for f in schema.key_fields])
        content = hash(str(record))
        first, origin, first_content = keyed.setdefault(key, (page.page, page.origin, content))
        if first_content == content:
            return {}
        name = schema.key_fields[0].name
        shown = ", ".join(as_list(page.reading.texts[0][name]))
        held = {}
        for id, other in ((page.page, origin), (first, page.origin)):
            twin = Problem(Kind.KEY, Evidence(shown, found=f"{other}, which has other values"), name, 0)
            if acceptance_key(schema, page.reading, twin, "") not in self.accepted:
                held[id] = [twin]
        return held


def carry_out(examinations: Sequence[Examination]) -> Ruleset:
    """Judge each, and return the rules with the repairs that stand. One that is proved on a member serves all."""
    for one in examinations:
        one.examine()
    rules = examinations[0].stage.rules
    refused: list[Fingerprint] = []
    for one in examinations:
        if not one.may_need_repair or (one.is_alone and len(examinations) > 1):
            continue
        layout = one.drift.layout if len(examinations) > 1 else None
        if layout and sum(likeness(layout, other) >= SAME_LAYOUT for other in refused) >= _MOST_REFUSALS:
            continue
        one.heal(rules)
        if one.repaired:
            rules = one.rules
            for other in examinations:
                if other.may_need_repair:
                    other.follow(rules)
        elif layout and one.drift.was_refused:
            refused.append(layout)
    return rules


def _with_snapshot_problems(own: list[Problem], of_snapshot: list[Problem]) -> list[Problem]:
    """A text that gives no value has a problem that quotes it. That its record "has no value" adds nothing."""
    unread = {(problem.field, problem.row) for problem in own if problem.kind.basis is Basis.NO_VALUE}
    told = [p for p in of_snapshot if p.kind is not Kind.EMPTIED or (p.field, p.row) not in unread]
    return told + own
