"""Run a source's approved rules: stage every page, heal what can be proved, and ship only after the verdict."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from workbench.app.jobs import Job
from workbench.app.members.enrolling import enrol_saved_pages
from workbench.app.members.filing import Filer, Filing
from workbench.app.members.mistaken import mistaken_lists
from workbench.app.review.approval import approved_version
from workbench.app.runs.counts import last_shipped
from workbench.app.runs.drift import AnswerKey
from workbench.app.runs.examining import Examination, carry_out
from workbench.app.runs.following import follow_rows
from workbench.app.runs.locks import run_lock
from workbench.app.runs.reports import RunReport
from workbench.app.runs.rereading import is_replay
from workbench.app.runs.staging import Stage
from workbench.app.runs.supplies import Supply, supplied
from workbench.app.runs.verdicts import RunVerdict
from workbench.store.members import Member
from workbench.store.sources import Source
from workbench.store.store import Store


def run_source(
    store: Store,
    source: Source,
    job: Job,
    inputs: Sequence[str] = (),
    *,
    again: bool = False,
    repair: bool = False,
    render: bool = False,
    members: Sequence[Member] | None = None,
) -> RunReport:
    """Read `inputs`; or else the source's URLs; or else what it was last given. `again` rereads the last pages.

    With `members`, the run has only those.
    """
    with staging(store.whole, source, job) as stage:
        enrol_saved_pages(stage.store, stage.source)
        with supplied(stage, inputs, again, render, members) as supply:
            write = judged(stage, supply, Filer(stage, supply, members).file())
        return write(repair)


@contextmanager
def staging(store: Store, source: Source, job: Job) -> Iterator[Stage]:
    """Begin a run, which leaves no trace unless it gets its verdict."""
    with run_lock(store, source, job) as source:
        version = approved_version(source)
        rules = store.sources.rules(source.id, version)
        stage = Stage(store, source, job, store.runs.stage(source.id), version, rules, began=time.monotonic())
        last_member = store.members.last_id()
        try:
            yield stage
        finally:
            store.runs.abandon(stage.run)
            store.members.drop_unused(source.id, last_member)


def judged(stage: Stage, supply: Supply, filings: Sequence[Filing]) -> Callable[[bool], RunReport]:
    """Judge each snapshot against its own past, and return what writes the verdict once fetching has ended."""
    accepted = stage.store.runs.accepted(stage.source.id)
    key = AnswerKey(stage.store, stage.source, stage.rules.schema)
    examinations = []
    for filing in filings:
        own = replace(stage, store=stage.store.at(filing.filed))
        filing.losses.stops += _repeated_files(own)
        is_alone = filing.is_alone or (supply.may_be_a_replay and is_replay(own))
        examinations.append(Examination(own, accepted, key, is_alone, _earliest_day(own, supply, filing)))
    rules = carry_out(examinations) if examinations else stage.rules
    for filing, examination in zip(filings, examinations, strict=True):
        filing.read_anew(examination.repaired)
    mistaken = mistaken_lists(stage.store, stage.source, rules.schema, filings)
    for filing, examination in zip(filings, examinations, strict=True):
        if filing.filed.id in mistaken:
            examination.hold_as_mistaken(mistaken[filing.filed.id])
    followed = follow_rows(rules, examinations, supply) if examinations else None
    return RunVerdict(stage, supply, rules, list(zip(filings, examinations, strict=True)), followed).write


def _repeated_files(stage: Stage) -> list[str]:
    """Return a sentence for each file of a snapshot that has another's very content, where the two last differed.

    Equal files are one page, so nothing else would show that a part of the list is missing.
    """
    runs = stage.store.runs
    origins: dict[int, list[str]] = {}
    for page, origin in runs.staged(stage.run) if stage.rules.schema.lists_all else ():
        origins.setdefault(page, []).append(origin)
    twins = [own[:2] for own in origins.values() if len(own) > 1]
    last = last_shipped(stage.store, stage.source, stage.run) if twins else None
    before = {origin: page for page, origin in runs.staged(last.id)} if last else {}
    return [
        f"{one} and {other} are the same file, though each had rows of its own before."
        for one, other in twins
        if one in before and other in before and before[one] != before[other]
    ]


def _earliest_day(stage: Stage, supply: Supply, filing: Filing) -> date | None:
    """Return the day that last shipped, which may be in no baseline. Pages from other addresses are another list."""
    runs = stage.store.runs
    last = last_shipped(stage.store, stage.source, stage.run)
    if last is None or last.summary.page_date is None or filing.is_alone:
        return None
    if supply.of_saved_pages or runs.urls(last.id) == runs.urls(stage.run):
        return last.summary.page_date
    return None
