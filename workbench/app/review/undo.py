"""Undo and redo for a review's edits, and undo for what it stored."""

from __future__ import annotations

from dataclasses import dataclass, field

from workbench.app.review.checkpoints import Stored
from workbench.store.models import Answers

Drafts = dict[int, Answers | None]


@dataclass(frozen=True)
class Edit:
    """Some pages' drafts before and after."""

    before: Drafts
    after: Drafts


@dataclass
class Steps:
    done: list[Edit | Stored] = field(default_factory=list)
    undone: list[Edit] = field(default_factory=list)

    def record(self, step: Edit | Stored) -> None:
        self.done.append(step)
        self.undone.clear()

    @property
    def last_stored(self) -> Stored | None:
        """The last step, if it changed the store's rules or answers."""
        if self.done and isinstance(self.done[-1], Stored):
            return self.done[-1]
        return None

    def back(self) -> Edit | None:
        """A stored step is not redone: its edits are back, to be saved again."""
        if not self.done:
            return None
        step = self.done.pop()
        if isinstance(step, Stored):
            self.undone.clear()
            return None
        self.undone.append(step)
        return step

    def forward(self) -> Edit | None:
        if not self.undone:
            return None
        step = self.undone.pop()
        self.done.append(step)
        return step

    def forget(self) -> None:
        """Once the answers have changed by other means, the old drafts mean nothing."""
        self.done.clear()
        self.undone.clear()
