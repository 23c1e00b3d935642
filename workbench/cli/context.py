"""What every command is given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.terminal import Terminal
from workbench.runtime.shipping.exit_codes import BAD_INPUT as BAD_INPUT
from workbench.runtime.shipping.exit_codes import DONE as DONE
from workbench.runtime.shipping.exit_codes import HELD_BACK as HELD_BACK
from workbench.runtime.shipping.exit_codes import INTERRUPTED as INTERRUPTED

if TYPE_CHECKING:
    from workbench.app.application import App
    from workbench.app.jobs import Job


@dataclass
class Context:
    store_path: Path | None
    terminal: Terminal
    creates: bool = False  # whether the command may make a store that is not there
    is_unattended: bool = False  # its messages go to a log, and nobody reads its standard output

    @cached_property
    def app(self) -> App:
        from workbench.app.application import App  # not every command has a store

        return App(self.store_path, self.creates)

    @cached_property
    def job(self) -> Job:
        from workbench.app.jobs import Job

        return Job(on_step=self.terminal.step)

    @property
    def has_store(self) -> bool:
        return "app" in vars(self)

    def close(self) -> None:
        if self.has_store:
            self.app.close()
