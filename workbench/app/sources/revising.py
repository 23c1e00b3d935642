"""Make a change to a source's rules that needs no review."""

from __future__ import annotations

from collections.abc import Callable

from workbench.app.review.versions import ANALYST
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.store import Store


def revise(store: Store, source_id: int, change: Callable[[Ruleset], Ruleset], note: str) -> None:
    """Change the approved rules and the newest ones, each as a new version. Unapproved rules stay unapproved."""
    with store.transaction():
        source = store.sources.get(source_id)
        renumbered = {}
        version = source.version
        for old in reversed(store.sources.versions(source_id)):
            if old.number not in (source.approved, source.version):
                continue
            # An automatic repair stays one: such a change is no approval of it.
            version = store.sources.add_version(source_id, version, change(old.rules), ANALYST, note, old.automatic)
            renumbered[old.number] = version
            if old.number == source.approved:
                store.sources.approve(source_id, version)
        held = source.quarantine
        if held and held.version in renumbered:
            proposal = held.proposal and change(held.proposal)
            moved = held.model_copy(update={"version": renumbered[held.version], "proposal": proposal})
            store.sources.set_quarantine(source_id, moved)
