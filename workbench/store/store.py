"""One store, which the window and commands may have open together."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_data_path

from workbench.store.answers import AnswerKeys
from workbench.store.calendars import Calendars
from workbench.store.database import Database
from workbench.store.pages import Pages
from workbench.store.pruning import Pruning
from workbench.store.runs import Runs
from workbench.store.sources import Sources


def default_path() -> Path:
    return Path(
        os.environ.get("WORKBENCH_STORE") or user_data_path("correction-workbench", appauthor=False) / "store.db"
    )


class Store:
    def __init__(self, path: Path | None = None, create: bool = True) -> None:
        self._db = Database((path or default_path()).expanduser(), create=create)
        self.path = self._db.path
        self.sources = Sources(self._db)
        self.pages = Pages(self._db)
        self.answers = AnswerKeys(self._db)
        self.runs = Runs(self._db)
        self.calendars = Calendars(self._db)
        self.pruning = Pruning(self._db)
        self.transaction = self._db.transaction
        self.back_up = self._db.back_up
        self.close = self._db.close

    def setting(self, name: str) -> str | None:
        return self._db.value("SELECT value FROM settings WHERE name = ?", name)  # type: ignore[no-any-return]

    def set_setting(self, name: str, value: str) -> None:
        self._db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def revision(self) -> int:
        """A number that changes when another connection writes."""
        return int(self._db.value("PRAGMA data_version"))
