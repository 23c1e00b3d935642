"""Undo and redo for a review's edits."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from workbench.store.models import Answers


@dataclass(frozen=True)
class Step:
    """A page's draft before and after an edit."""

    page: int
    before: Answers | None
    after: Answers | None
    cell: object = None  # set while typing, so that the keystrokes in one cell make one step


@dataclass
class Steps:
    done: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)

    def record(self, step: Step) -> None:
        if step.cell and self.done and (self.done[-1].page, self.done[-1].cell) == (step.page, step.cell):
            step = replace(step, before=self.done.pop().before)
        self.done.append(step)
        self.undone.clear()

    def back(self) -> Step | None:
        return _move(self.done, self.undone)

    def forward(self) -> Step | None:
        return _move(self.undone, self.done)

    def forget(self) -> None:
        """After a commit or a removal, the old drafts mean nothing."""
        self.done.clear()
        self.undone.clear()


def _move(source: list[Step], target: list[Step]) -> Step | None:
    if not source:
        return None
    target.append(source.pop())
    return target[-1]
