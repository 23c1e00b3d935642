"""What every command is given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.app.jobs import Job
from workbench.cli.terminal import Terminal
from workbench.store.store import Store

DONE, HELD_BACK, BAD_INPUT = 0, 1, 2


@dataclass
class Context:
    store_path: Path | None
    terminal: Terminal

    @cached_property
    def store(self) -> Store:
        return Store(self.store_path)

    @cached_property
    def job(self) -> Job:
        return Job(on_step=self.terminal.step)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()
