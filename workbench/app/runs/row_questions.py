"""The question that a run asks about some rows of a page, and the answer, which is kept in the rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from workbench.app.jobs import Job
from workbench.app.review.answers import example_of
from workbench.app.runs import releasing
from workbench.app.runs.reports import RunReport
from workbench.app.sources.revising import revise
from workbench.learning.examples import Example, Study
from workbench.learning.surroundings import with_allowed, with_left_out_sections
from workbench.learning.widening import widened
from workbench.runtime.checks.problems import Kind, Problem
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

QUESTIONS = {Kind.ROWS: "Are the unread records wanted?", Kind.PAST_ROWS: "Are the rows of that section wanted?"}
WANTED, NOT_WANTED = "Read them", "Leave them out"
_MOST_PAGES = 20  # of a run are looked at for one answer
_LEAVES_OUT = "Leaves out rows that are not wanted"

Asked = Sequence[tuple[Study, Problem]]


class NeedsValues(WorkbenchError):
    """The wanted records are made in another way than the rows, so their values must be shown to the rules."""


@dataclass(frozen=True)
class RowQuestion:
    run: Run
    kind: Kind
    problems: dict[int, Problem]  # by page

    @property
    def sentence(self) -> str:
        return QUESTIONS[self.kind]

    @property
    def first(self) -> tuple[int, Problem]:
        """The page to show, with its problem."""
        return next(iter(self.problems.items()))


def open_question(store: Store, source: Source, run: Run) -> RowQuestion | None:
    """Return the first question of the source's last run, while its rules are those that asked it."""
    if run.summary.version != source.approved or [last.id for last in store.runs.history(source.id, 1)] != [run.id]:
        return None
    for kind in QUESTIONS:
        if problems := _problems(store, run, kind):
            return RowQuestion(run, kind, problems)
    return None


def _problems(store: Store, run: Run, kind: Kind) -> dict[int, Problem]:
    problems: dict[int, Problem] = {}
    for page in store.runs.pages(run.id, held_only=True):
        for problem in page.open_problems:
            if problem.kind is kind:
                problems[page.page] = problem
        if len(problems) == _MOST_PAGES:
            break
    return problems


def answer(store: Store, source: Source, question: RowQuestion, wanted: bool, job: Job) -> RunReport:
    """Keep the answer in the rules, and return the report of the run's pages under it."""
    from workbench.app.runs.running import run_source  # the window opens without it

    store.sources.check_current(source.id, source.version)
    job.step("Changing the rules")
    asked = [(Study.of(store.pages.load(page)), problem) for page, problem in question.problems.items()]
    studies = [study for study, _ in asked]
    change: Callable[[Ruleset], Ruleset]
    if wanted:
        change, note = partial(_with_wanted, store, source, asked), "Reads rows that are wanted"
    elif question.kind is Kind.ROWS:
        change, note = partial(with_allowed, studies, Kind.ROWS), _LEAVES_OUT
    else:
        change, note = partial(with_left_out_sections, studies), _LEAVES_OUT
    is_alone = len(store.members.in_run(question.run.id)) == 1  # the answer approves no other member
    if (
        question.kind is Kind.ROWS
        and not wanted
        and is_alone
        and RunReport(store, source, question.run).can_be_released
    ):
        with store.transaction():  # the run is right as it was read
            confirmation = releasing.confirm(store, source, question.run.id, job)
            if confirmation.version is None:
                revise(store, source.id, change, note)
        return RunReport(store, store.sources.get(source.id), confirmation.run)
    with store.transaction():
        store.sources.set_quarantine(source.id, None)
        revise(store, source.id, change, note)
    return run_source(store, store.sources.get(source.id), job, again=True)


def _with_wanted(store: Store, source: Source, asked: Asked, rules: Ruleset) -> Ruleset:
    """Return rules that read the rows with no doubt about their place, and still give the answer key."""
    from workbench.correction.loop import correct  # few commands learn

    examples = []
    for study, problem in asked:
        if problem.kind is Kind.PAST_ROWS:
            rules = with_allowed([study], Kind.PAST_ROWS, rules)
        elif wider := widened(rules, study, problem.elements_in(study.document)):
            rules = wider
        else:
            raise _needs_values(study)
        examples.append(Example(study.page, _texts(rules, study), complete=False))
    key = [example_of(rules.schema, store.pages.load(id), own) for id, own in store.answers.key(source.id).items()]
    settled = [field.id for field in rules.schema.fields]
    calmed = correct(rules.schema, [*key, *examples], rules=rules, settled=settled).rules
    if calmed is None:
        raise _needs_values(asked[0][0])
    return calmed


def _texts(rules: Ruleset, study: Study) -> list[dict[str, str | list[str] | None]]:
    """Return a page's texts as answers, less those that are in doubt for more than their place."""
    result = trace(rules, study.page, study.document).result
    doubted = {(problem.row, problem.field) for problem in result.problems if problem.kind is not Kind.MOVED}
    names = [field.name for field in rules.schema.read_fields]
    return [
        {name: texts[name] for name in names if texts[name] and (row, name) not in doubted}
        for row, texts in enumerate(result.texts)
    ]


def _needs_values(study: Study) -> NeedsValues:
    return NeedsValues(
        f"The unread records on {study.page.title} are made in another way than the rows. "
        "Give the values of one of them on that page, and the rules learn the others."
    )
