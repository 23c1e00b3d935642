"""Store the summary of a snapshot among its member's days, and that of a run as the sum of its snapshots."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from workbench.app.history.following_edits import follow_edits
from workbench.app.readings import stored_reading
from workbench.app.runs.counts import Tally, counted_alone, counted_up, last_shipped
from workbench.runtime.errors import WorkbenchError
from workbench.store.members import Filed
from workbench.store.models import Summary
from workbench.store.runs import Run
from workbench.store.sources import Source
from workbench.store.store import Store

_ADDED_UP = ("records", "held", "repaired", "left_out", "added", "changed", "gone")
_REASONS = 5
_AHEAD = timedelta(days=7)  # a day further ahead of its run than this was a slip, and must not stay the newest


def finish_snapshot(store: Store, source: Source, filed: Filed, summary: Summary) -> Filed:
    """Count a snapshot and store its summary. Returns where it stands, which is behind any later day that shipped."""
    own = store.at(filed)
    if not summary.quarantined and _is_overtaken(own, source, filed, summary):
        filed = replace(filed, is_past=True)
    store.members.refile(filed)
    if filed.is_past:
        summary = counted_alone(own, source, filed.run, summary)
    else:
        summary = counted_up(own, source, filed.run, summary, own.runs.started_at(filed.run))
    own.runs.finish(filed.run, _with_restatement(own, source, filed, summary))
    if not filed.is_past:
        follow_edits(own, source, filed.run)
    return filed


def _is_overtaken(own: Store, source: Source, filed: Filed, summary: Summary) -> bool:
    """Return whether it states an earlier day than the member's last snapshot truly did."""
    last = last_shipped(own, source, filed.run)
    if last is None or last.day is None or summary.page_date != filed.day or last.summary.page_date != last.day:
        return False
    if not filed.day < last.day or last.day > last.started_at.date() + _AHEAD:
        return False
    day = _day_as_now_read(own, source, last, summary.version)
    return day is not None and filed.day < day


def _day_as_now_read(own: Store, source: Source, run: Run, version: int) -> date | None:
    """Return the day that a snapshot states under these rules, which may have been corrected since."""
    from workbench.app.members.lists import stated_day  # the window opens without the learner

    rules = own.sources.rules(source.id, version)
    try:
        readings = [stored_reading(own, page, version, rules) for page in own.runs.page_ids(run.id)]
    except WorkbenchError:  # its pages were pruned
        return run.day
    return stated_day(rules.schema, readings) if any(reading.records for reading in readings) else run.day


def _with_restatement(own: Store, source: Source, filed: Filed, summary: Summary) -> Summary:
    """Return the summary with the snapshot that it restates, if other records have shipped for its day."""
    is_dated = summary.page_date == filed.day or filed.is_past
    earlier = own.members.before(filed) if is_dated and not summary.quarantined else None
    theirs = own.at(earlier) if earlier else None
    run = earlier and theirs and theirs.runs.get(source.id, earlier.run)
    if not (run and theirs) or theirs.runs.page_ids(run.id) == own.runs.page_ids(filed.run):
        return summary
    old = Tally.of(own.sources.rules(source.id, run.summary.version).schema, theirs.runs.pages(run.id))
    changes = Tally.of(own.sources.rules(source.id, summary.version).schema, own.runs.pages(filed.run)).since(old)
    if not any(changes.values()):
        return summary
    counts = ", ".join(f"{count:,} {kind}" for kind, count in changes.items() if count)
    name = filed.member.name or source.name
    news = f"{name} has restated {filed.day}: {counts}. What run {run.id} shipped for that day is kept too."
    return summary.model_copy(update={"restates": run.id, "news": (news,)})


def finish_run(store: Store, source: Source, id: int, summary: Summary) -> Run:
    """Store a run's summary with the verdicts and counts of its snapshots, and return the run."""
    store = store.whole
    snapshots = store.members.in_run(id)
    parts = [
        (filed.member.name, run.summary) for filed in snapshots if (run := store.at(filed).runs.get(source.id, id))
    ]
    store.runs.finish(id, total(summary, parts))
    if snapshots and all(filed.is_past for filed in snapshots):
        store.runs.set_backfill(id)
    run = store.runs.get(source.id, id)
    assert run is not None
    return run


def total(summary: Summary, parts: Sequence[tuple[str, Summary]]) -> Summary:
    """Return a run's summary with the verdicts and counts of these snapshots, each given with its member's name."""
    own = [part for _, part in parts]
    reasons = [f"{name}: {why}" if name else why for name, part in parts for why in part.reasons[: 1 if name else None]]
    sums = {name: sum(getattr(part, name) for part in own) for name in _ADDED_UP}
    verdict = {
        "status": _status(summary, own),
        "reasons": tuple(dict.fromkeys(reasons or summary.errors[:1] * (not own)))[: _REASONS if own[1:] else None],
        "fill": _fill(own),
        "page_date": max(filter(None, (part.page_date for part in own)), default=None),
        "pace": own[0].pace if len(own) == 1 else None,
        "restates": own[0].restates if len(own) == 1 else None,
        "news": tuple(dict.fromkeys([*summary.news, *(news for part in own for news in part.news)])),
    }
    return summary.model_copy(update=sums | verdict)


def _status(summary: Summary, parts: Sequence[Summary]) -> str:
    statuses = {part.status for part in parts}
    if statuses <= {"quarantined"}:
        return "quarantined"
    for status in ("failed", "healed"):
        if status in statuses:
            return status
    return "held" if statuses != {"healthy"} or summary.errors else "healthy"


def _fill(parts: Sequence[Summary]) -> dict[str, float]:
    """Return each field's share of records with a value, over all these snapshots."""
    if len(parts) == 1:
        return parts[0].fill
    rows = sum(part.records + part.held for part in parts) or 1
    fill: dict[str, float] = {}
    for part in parts:
        for name, share in part.fill.items():
            fill[name] = fill.get(name, 0) + share * (part.records + part.held) / rows
    return fill
