"""How a long job reports, and how it is stopped."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING

from workbench.fetching.client import Manners
from workbench.runtime.errors import Cancelled

if TYPE_CHECKING:
    from workbench.correction.loop import Attempt


@dataclass(frozen=True)
class Job:
    cancel: Event = field(default_factory=Event)
    on_step: Callable[[str, int, int], None] = lambda text, done, total: None  # total is 0 when unknown
    on_attempt: Callable[[Attempt], None] = lambda attempt: None
    manners: Manners = field(default_factory=Manners)

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def step(self, text: str, done: int = 0, total: int = 0) -> None:
        self.check()
        self.on_step(text, done, total)
