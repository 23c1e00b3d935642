"""How far each target has got. It reads no records, so `status` can ask."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from workbench.app.delivery.subjects import Subject, name_of, sources_of
from workbench.store.store import Store
from workbench.store.targets import Target


def present_mark(store: Store, target: Target) -> str:
    """Return a text that changes whenever what the target should hold does."""
    subject = target.subject
    sources = sources_of(store, subject)
    facts = [name_of(store, subject), sources, store.targets.last_revision(sources), store.setting("time_zone")]
    facts.append([member.id for source in sources for member in store.members.of(source) if member.gone_on])
    if subject.collection:
        facts.append(store.collections.get(subject.collection).choices.model_dump_json())
    if subject.source:  # its rules have its zone
        facts.append(store.sources.get(subject.source).approved)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def failure_sentence(target: Target, cause: str) -> str:
    return f"Nothing new has reached {target}. {cause} It is caught up by the next run that can reach it."


@dataclass(frozen=True)
class Progress:
    target: Target
    is_behind: bool

    @staticmethod
    def of(store: Store, target: Target) -> Progress:
        return Progress(target, bool(target.failure) or target.mark != present_mark(store, target))

    @property
    def state(self) -> str:
        if self.target.failure:
            return "failed"
        return "behind" if self.is_behind else "up to date"

    def facts(self) -> dict[str, object]:
        target = self.target
        return {"target": target.address, "table": target.table, "state": self.state, "failure": target.failure}


def listed_targets(store: Store, subject: Subject | None = None) -> list[Progress]:
    """Return the targets of a source or a collection, or with None every target."""
    targets = store.targets.all() if subject is None else store.targets.of(subject)
    return [Progress.of(store, target) for target in targets]


def targets_shown_with(store: Store, source: int) -> list[Progress]:
    """Return the targets that a source's state tells of. Those of several sources go with the first of them."""
    return [Progress.of(store, target) for target in store.targets.shown_with(source)]


def failures_of(store: Store, source: int) -> list[str]:
    """Return a sentence for each of those targets that could not be written when it was last tried."""
    return [failure_sentence(target, target.failure) for target in store.targets.shown_with(source) if target.failure]
