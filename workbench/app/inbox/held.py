"""The items for records that a run held back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from workbench.app.history.snapshots import record_name
from workbench.app.inbox.items import (
    Answer,
    Card,
    Item,
    Link,
    Outcome,
    View,
    confirm_all,
    correcting,
    followed_up,
    run_anew,
)
from workbench.app.inbox.places import place_on
from workbench.app.jobs import Job
from workbench.app.members.health import is_unchecked_repair, some_of
from workbench.app.review.editing import save
from workbench.app.review.notices import notice_of
from workbench.app.review.saved_pages import take_in
from workbench.app.review.sides import Sides
from workbench.app.runs import queue, row_questions
from workbench.app.runs.releasing import is_unusual
from workbench.app.runs.reports import RunReport
from workbench.app.runs.row_questions import NeedsValues, RowQuestion
from workbench.app.runs.source_lines import Condition
from workbench.app.sources.settings import SourceSettings
from workbench.runtime.checks.problems import Basis, Kind
from workbench.runtime.documents.text import one_line
from workbench.runtime.rules.texts import as_list
from workbench.runtime.values.formats import QUESTIONS, Question
from workbench.store.sources import Source
from workbench.store.store import Store

_END = 13  # characters
_LISTED = 500  # records on a card
_MAYBE_NO_RECORD = (
    Kind.STRUCK_OUT,
    Kind.MAYBE_TOTAL,
    Kind.MAYBE_PAID,
    Kind.LONE_TEXT,
    Kind.MAYBE_WRAPPED,
    Kind.UNSURE_ROWS,
)
_CHOICES = (Kind.RIVAL, Kind.WITNESS, Kind.SEVERAL, Kind.ONLY_WITNESS)
_EMPTY = "No record was read here. Accept that only if the list is truly empty: its earlier records will count as gone."


@dataclass(frozen=True)
class _Held:
    group: queue.Group
    item: queue.Item

    @property
    def name(self) -> str:
        if self.item.problem.row is None:
            return self.item.place
        return record_name(self.group.schema, self.item.texts)


def has_an_answer(group: queue.Group) -> bool:
    """Return whether a key answers this cause even where it holds back every record, as a choice of values does."""
    problem = group.items[0].problem
    return group.feed or bool(problem.evidence.question) or problem.kind in (*_CHOICES, Kind.UNSURE_ROWS)


def held_items(store: Store, source: Source, groups: Sequence[queue.Group]) -> Iterator[Item]:
    """Yield one item for each cause, in however many members."""
    causes: dict[tuple[str, str], list[_Held]] = {}
    for group in groups:
        for item in group.items:
            causes.setdefault((group.cause, item.problem.evidence.question), []).append(_Held(group, item))
    for key, held in causes.items():
        members = list(dict.fromkeys(one.group.member.name for one in held))
        whose = " / ".join(filter(None, (source.name, some_of(members))))
        is_only_cause = all(group.cause == key[0] for group in groups if group.member.name in members)
        condition = Condition.QUARANTINED if held[0].group.run.summary.quarantined else Condition.HELD
        card = partial(_card, store, held, is_only_cause)
        yield Item((source.id, *key), condition, _heading(held[0].group), whose, len(held), card, source.id)


def _heading(group: queue.Group) -> str:
    problem = group.items[0].problem
    if problem.kind in _CHOICES:
        return f"Which is the {problem.field}?"
    return group.cause[0].upper() + group.cause[1:]


def _card(store: Store, held: Sequence[_Held], is_only_cause: bool, number: int, job: Job) -> Card:
    one = held[min(number, len(held) - 1)]
    group, item, problem = one.group, one.item, one.item.problem
    answers, has_likely = _answers(store, held, one, is_only_cause)
    raw = queue.raw_text(store, group, item)
    if item.reply:
        raw += f"\n\nThe model's last reply:\n{item.reply}"
    is_about_the_page = problem.row is None and len(held) == 1
    row = number if is_about_the_page else problem.row
    place = None if raw else place_on(queue.report_of(store, group), item.page, row, problem)
    has_members = len({other.group.member.id for other in held}) > 1
    rows = []
    for other in held[:_LISTED]:
        rows.append([*[other.group.member.name] * has_members, other.name, f"{other.item.problem.reason}."])
    reason = f"{one.name}: {problem.reason}."
    if problem.evidence.question:
        reason += f" {QUESTIONS[Question(problem.evidence.question)][0]}"
    headings = [*["Member"] * has_members, "Held back", "Why"]
    if is_about_the_page and place and (texts := place.side.result.texts[:_LISTED]):
        headings = [own.name for own in group.schema.read_fields if any(read.get(own.name) for read in texts)]
        rows = [[" · ".join(as_list(read[name])) for name in headings] for read in texts]
    return Card(reason, answers, has_likely, headings, rows, frozenset([problem.field or ""]), place, raw)


def _answers(store: Store, held: Sequence[_Held], one: _Held, is_only_cause: bool) -> tuple[list[Answer], bool]:
    """Return the answers for the record in hand, and whether the first of them is likely."""
    group, item, problem = one.group, one.item, one.item.problem
    source = group.source
    correct = correcting(store, source, item.page, problem.row, problem.field)
    if group.run.summary.version != source.approved:
        return [Answer("Use the new rules", partial(run_anew, store, source.id, again=True)), correct], True
    question = row_questions.open_question(store, source, group.run)
    if question and question.kind is problem.kind:
        return [*row_answers(store, source, question, correct), correct], True
    if problem.evidence.question:
        return [*_format_answers(store, source, Question(problem.evidence.question)), correct], False
    if choices := _choices(store, one):
        return [*choices, correct], True
    others = [correct, Answer("Repair", partial(_repair, store, group))] if group.feed else [correct]
    if not item.acceptable:
        return others, True
    if is_only_cause and all(is_unusual(other.item.problem) for other in held):
        reports = {other.group.member.id: queue.report_of(store, other.group) for other in held}
        if all(report.is_only_unusual for report in reports.values()):
            return [Answer("This is right", partial(confirm_all, list(reports.values()))), *others], True
    accepts = [_accepting(store, [one], "Ship only this one" if held[1:] else "Ship it as it is")]
    if held[1:] and all(other.item.acceptable for other in held):
        accepts.insert(0, _accepting(store, held, f"Ship all {len(held):,} as they are"))
    may_be_right = problem.kind.basis not in (Basis.SCHEMA, Basis.SAVING) and problem.kind not in _MAYBE_NO_RECORD
    return [*accepts, *others], may_be_right and not item.is_empty


def _accepting(store: Store, held: Sequence[_Held], text: str) -> Answer:
    group = held[0].group
    accept = partial(queue.accept, store, group, [one.item for one in held])
    work = partial(followed_up, store, group.source, accept)
    if any(one.item.is_empty for one in held):
        return Answer("Accept as empty", work, _EMPTY)
    return Answer(text, work)


def accepting_as_empty(store: Store, snapshot: RunReport) -> list[Answer]:
    """Return the answer that ships a stopped list as empty, if no record was read and that can be accepted."""
    held = []
    for group in queue.groups_of(store.whole, snapshot.source):
        if snapshot.store.member is None or snapshot.store.member.id == group.member.id:
            held += [_Held(group, item) for item in group.items]
    if held and all(one.item.is_empty and one.item.acceptable for one in held):
        return [_accepting(store, held, "")]
    return []


def _repair(store: Store, group: queue.Group, job: Job) -> Outcome:
    queue.repair(store, group, job)
    return Outcome()


def row_answers(store: Store, source: Source, question: RowQuestion, correct: Answer) -> list[Answer]:
    """Return the two answers about some rows, the likelier first. `correct` is the way on if the rules need values."""

    def work(wanted: bool, job: Job) -> Outcome:
        try:
            return followed_up(store, source, partial(row_questions.answer, store, source, question, wanted), job)
        except NeedsValues as needed:
            return Outcome(str(needed), correct.work(job).link)

    answers = [
        Answer(row_questions.WANTED, partial(work, True)),
        Answer(row_questions.NOT_WANTED, partial(work, False)),
    ]
    return answers[::-1] if question.kind is Kind.PAST_ROWS else answers


def _format_answers(store: Store, source: Source, question: Question) -> list[Answer]:
    def work(value: str, job: Job) -> Outcome:
        SourceSettings(store, source).set_formats({question: value}, for_runs=True)
        return run_anew(store, source.id, job, again=True)

    return [Answer(name, partial(work, value)) for value, name in QUESTIONS[question][1].items()]


def _choices(store: Store, one: _Held) -> list[Answer]:
    """Return an answer for each of the values that a record may have, the one that the rules read first."""
    group, problem = one.group, one.item.problem
    if problem.kind not in _CHOICES or problem.field is None or problem.row is None or problem.evidence.page:
        return []
    if group.feed or group.schema.field(problem.field).many or store.side_of(one.item.page).is_linked:
        return []
    texts = dict.fromkeys(
        filter(None, [*as_list(one.item.texts[problem.field]), problem.evidence.text, *problem.evidence.rivals])
    )
    return [Answer(_quoted(text), partial(_teach, store, one, text)) for text in list(texts)[:3]]


def _quoted(text: str) -> str:
    """Return a value for a button. A long one keeps both its ends, since rival values often start alike."""
    text = one_line(text)
    if len(text) > 2 * _END + 1:
        text = f"{text[:_END]}…{text[-_END:]}"
    return f"“{text}”"


def _teach(store: Store, one: _Held, text: str, job: Job) -> Outcome:
    """Give a record's value, save the rules that follow from it, and read the run's pages again.

    If that would save or change anything besides this field, it is left unsaved, and opened to be looked at.
    """
    source, page, problem = one.group.source, one.item.page, one.item.problem
    assert problem.field is not None
    take_in(store, page)
    sides = Sides(store, source.id, page)
    review, editing = sides.own, sides.editing
    link = Link(View.RECORDS, source.id, None, page, problem.row or 0, problem.field)
    line = review.line_of(problem.row)
    is_at_rest = editing.edit.is_empty and editing.source.version == one.group.run.summary.version
    if line is None or not is_at_rest or is_unchecked_repair(store, source, one.group.run):
        return Outcome("This source has other changes to look at. Give the value here, and save.", link)
    review.set_value(line, review.rules.schema.field(problem.field), text)
    if work := editing.next_work():
        editing.finish(work(job))
    preview = editing.passed
    if not preview or notice_of(editing).tone != "good" or any(c.field != problem.field for c in preview.changes):
        return Outcome("Your answer is not saved yet. Look at what it would do.", link)
    save(store, editing.source, preview)
    return run_anew(store, source.id, job, again=True)
