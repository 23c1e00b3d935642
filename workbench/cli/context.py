"""What every command is given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.app.application import App
from workbench.app.jobs import Job
from workbench.cli.terminal import Terminal
from workbench.runtime.shipping.verdict import BAD_INPUT as BAD_INPUT
from workbench.runtime.shipping.verdict import DONE as DONE
from workbench.runtime.shipping.verdict import HELD_BACK as HELD_BACK


@dataclass
class Context:
    store_path: Path | None
    terminal: Terminal
    creates: bool = False  # whether the command may make a store that is not there

    @cached_property
    def app(self) -> App:
        return App(self.store_path, self.creates)

    @cached_property
    def job(self) -> Job:
        return Job(on_step=self.terminal.step)

    def close(self) -> None:
        if "app" in vars(self):
            self.app.close()
