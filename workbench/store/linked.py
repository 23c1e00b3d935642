"""A source as its linked pages see it. Their rules are a part of its one ruleset, and share its versions."""

from __future__ import annotations

from dataclasses import replace

from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.database import Database
from workbench.store.sources import Sources, Version


class LinkedSources(Sources):
    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self._whole = Sources(db)

    def rules(self, id: int, number: int) -> Ruleset:
        return self._whole.rules(id, number).for_linked_pages()

    def versions(self, id: int) -> list[Version]:
        """Those in which a link is followed."""
        followed = [version for version in self._whole.versions(id) if version.rules.schema.followed]
        return [replace(version, rules=version.rules.for_linked_pages()) for version in followed]

    def add_version(
        self, id: int, base: int | None, rules: Ruleset, proposer: str, note: str, automatic: bool = False
    ) -> int:
        assert base is not None
        whole = self._whole.rules(id, base).with_linked(rules)
        return self._whole.add_version(id, base, whole, proposer, note, automatic)
