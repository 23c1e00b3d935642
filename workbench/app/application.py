"""The workbench on one store: what the window and each command start from."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store

if TYPE_CHECKING:
    from workbench.app.jobs import Job
    from workbench.app.sources.settings import SourceSettings
    from workbench.store.collections import Collection
    from workbench.store.sources import Source


class App:
    """The window and the commands pass `store` on to app's functions, and never call it themselves."""

    def __init__(self, path: Path | None = None, create: bool = True) -> None:
        self.store = Store(path, create)
        self.path = self.store.path
        if self.store.was_upgraded:
            from workbench.app.members.dividing import divide_all  # it brings the learner

            divide_all(self.store)
        self._revision = self.store.revision()

    def close(self) -> None:
        """Let go of the store on this thread."""
        self.store.close()

    def all_or_nothing(self) -> AbstractContextManager[None]:
        """Return a context in which several changes are stored together, or none of them."""
        return self.store.transaction()

    def collection(self, name: str) -> Collection | None:
        return self.store.collections.find(name)

    def source_ids(self) -> list[int]:
        return self.store.sources.ids()

    def count_members(self, source: int) -> int:
        return self.store.members.count(source)

    def source(self, id: int) -> SourceSettings:
        return self._settings(self.store.sources.get(id))

    def named(self, name: str) -> SourceSettings:
        return self._settings(self.store.sources.named(name))

    def _settings(self, source: Source) -> SourceSettings:
        from workbench.app.sources.settings import SourceSettings  # it brings the learner, which `status` does without

        return SourceSettings(self.store, source)

    def changed_elsewhere(self) -> bool:
        """Whether another thread or program has written since this was last asked."""
        known = self._revision
        self._revision = self.store.revision()
        return self._revision != known

    def back_up(self, path: Path, job: Job) -> None:
        from workbench.app.protected import Protected  # `status` does without it

        Protected(self.store).check(path)
        self.store.back_up(path, job.step)

    def remembered(self, name: str) -> str:
        return self.store.setting(name) or ""

    def has_run(self) -> bool:
        """Return whether any source has run, so that there may be something in the inbox."""
        return any(self.store.runs.history(id, 1) for id in self.source_ids())

    def last_source(self) -> int | None:
        """The source to start on: the one that was open last, or at first any."""
        last = self.store.setting("source")
        for id in self.source_ids():
            if last in (None, str(id)):
                return id
        return None

    def remember(self, source: int | None, layout: Mapping[str, str]) -> None:
        """Keep how the window was left. A read-only store must not stop it from closing."""
        with suppress(WorkbenchError), self.store.transaction():
            self.store.set_setting("source", str(source))
            for name, value in layout.items():
                self.store.set_setting(name, value)
