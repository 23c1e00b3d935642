"""How far each target has got. It reads no records, so `status` can ask."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.store.store import Store
from workbench.store.targets import Target


def present_mark(store: Store, target: Target) -> str:
    """Return a text that changes whenever what the target should hold does."""
    name = name_of(store, target.source)
    return repr((name, store.targets.last_revision(target.source), store.setting("time_zone")))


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


def listed_targets(store: Store, source: int | None) -> list[Progress]:
    """Return a source's targets, or with None every target."""
    targets = store.targets.all() if source is None else store.targets.of(source)
    return [Progress.of(store, target) for target in targets]


def name_of(store: Store, source: int | None) -> str:
    """Return whose records a target takes."""
    return "All sources" if source is None else store.sources.get(source).name


def failures_of(store: Store, source: int) -> list[str]:
    """Return a sentence for each of a source's targets that could not be written when it was last tried."""
    return [failure_sentence(target, target.failure) for target in store.targets.of(source) if target.failure]
