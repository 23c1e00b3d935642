"""How each member of a source stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal, get_args

from workbench.app.members.lateness import Lateness, late_members
from workbench.app.members.present import present_members
from workbench.app.runs.staleness import stale_sentence
from workbench.store.members import Member as Member
from workbench.store.members import Signs
from workbench.store.run_log import Run
from workbench.store.sources import Source as Source
from workbench.store.store import Store

# Of the data, whatever the rules do. Worst first.
Health = Literal["quarantined", "failed", "held", "stale", "repaired", "late", "healthy"]
_WORST_FIRST: tuple[Health, ...] = get_args(Health)
_NAMED = 3  # members, in a sentence about several


@dataclass(frozen=True)
class MemberHealth:
    member: Member
    name: str
    health: Health | None  # None before its first run
    message: str
    last: Run | None  # its last snapshot, whether that shipped or not
    as_of: date | None  # the day of its newest records
    records: int  # of that day
    is_behind: bool  # another fetch may bring the day that it lacks

    def facts(self) -> dict[str, object]:
        return {
            "member": self.name,
            "health": self.health,
            "as_of": self.as_of and self.as_of.isoformat(),
            "records": self.records,
            "run": self.last and self.last.id,
            "message": self.message,
        }


def members_health(store: Store, source: Source, now: datetime | None = None) -> list[MemberHealth]:
    """Return each present member's health, in the order in which they came."""
    present = present_members(store, source)
    if not present and not store.members.of(source.id):  # its one member is made by its first run
        present = [(Member(0, "", Signs()), None)]
    late = late_members(store, present, now or datetime.now(UTC))
    return [_health_of(store, source, member, last, late.get(member.id)) for member, last in present]


def _health_of(store: Store, source: Source, member: Member, last: Run | None, late: Lateness | None) -> MemberHealth:
    newest = last if last and not last.summary.quarantined else newest_with_records(store, source, member)
    health, message = _verdict(store, source, last, late) if last else (None, "")
    is_behind = late is not None or last is None or last.summary.quarantined
    as_of, records = (newest.day, newest.summary.records) if newest else (None, 0)
    return MemberHealth(member, member.name or source.name, health, message, last, as_of, records, is_behind)


def newest_with_records(store: Store, source: Source, member: Member) -> Run | None:
    """Return a member's newest snapshot with records. Until a run has shipped one, that is its last backfilled day."""
    for run in store.of(member).run_log.with_records(source.id, 1):
        return run
    filed = store.members.on_day(member.id, date.max)
    return store.at(filed).run_log.get(source.id, filed.run) if filed else None


def _verdict(store: Store, source: Source, last: Run, late: Lateness | None) -> tuple[Health, str]:
    """A member stays repaired until a person approves the repair."""
    summary = last.summary
    reason = " ".join([*summary.reasons, *summary.errors][:1])
    if summary.quarantined:
        return "quarantined", reason
    if not summary.succeeded:
        return "failed", reason
    if summary.held or summary.errors:
        return "held", reason
    if summary.pace and summary.stale:
        return "stale", stale_sentence(summary.pace)
    if is_unchecked_repair(store, source, last):
        return "repaired", f"Version {source.approved} is an automatic repair. Check and approve it."
    if late and late.is_certain:
        return "late", late.sentence
    return "healthy", " ".join(summary.news)


def is_unchecked_repair(store: Store, source: Source, run: Run) -> bool:
    """Return whether a run shipped under an automatic repair that still runs, and that nobody has approved."""
    version = run.summary.version
    return run.summary.succeeded and version == source.approved and store.run_log.awaits_approval(source.id, version)


def worst_first(members: Sequence[MemberHealth]) -> list[MemberHealth]:
    return sorted(members, key=lambda one: _WORST_FIRST.index(one.health) if one.health else len(_WORST_FIRST))


def overall(members: Sequence[MemberHealth]) -> tuple[Health | None, str]:
    """Return a source's health with its reason. It is only held while some of its members ship and others do not."""
    run = worst_first([one for one in members if one.health])
    if not run:
        return None, ""
    worst = run[0]
    if len(members) == 1 or worst.health in ("repaired", "healthy"):
        return worst.health, worst.message if worst.health != "healthy" else ""
    is_partly_held = worst.health in ("quarantined", "held") and any(one.health != "quarantined" for one in run)
    kinds = ("quarantined", "held") if is_partly_held else (worst.health,)
    names = [one.name for one in run if one.health in kinds]
    health = "held" if is_partly_held else worst.health
    count = (
        f"{len(names):,} of {len(members):,} members {'is' if len(names) == 1 else 'are'} {health}: {some_of(names)}."
    )
    return health, f"{count} {worst.message if len(names) == 1 else f'{worst.name}: {worst.message}'}"


def tally_of(members: Sequence[MemberHealth]) -> str:
    """Return how many members have each health, as in "30 members: 2 late, 28 healthy"."""
    counts = Counter(one.health or "not run yet" for one in worst_first(members))
    return f"{len(members):,} members: " + ", ".join(f"{count:,} {health}" for health, count in counts.items())


def some_of(names: Sequence[str], most: int = _NAMED) -> str:
    """Return the first few names, with a count of the rest."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def members_behind(store: Store, source: Source) -> list[Member]:
    """Return the members that lack a day which is due, or that shipped nothing when they last ran."""
    return [one.member for one in members_health(store, source) if one.is_behind]
