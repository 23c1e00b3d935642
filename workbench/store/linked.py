"""A source as its linked pages see it. Their rules are a part of its one ruleset, and share its versions."""

from __future__ import annotations

from dataclasses import replace

from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.database import Database
from workbench.store.sources import Source, Sources, Version


class LinkedSources(Sources):
    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self._whole = Sources(db)

    def _select(self, where: str, *values: object) -> list[Source]:
        return list(map(self._with_own_quarantine, super()._select(where, *values)))

    def _with_own_quarantine(self, source: Source) -> Source:
        """One that a page of the list caused proposes nothing for the linked pages."""
        held = source.quarantine
        if held is None:
            return source
        proposal = None
        if held.proposal and self._db.value("SELECT linked FROM pages WHERE id = ?", held.page):
            proposal = held.proposal.for_linked_pages()
        return replace(source, quarantine=held.model_copy(update={"proposal": proposal}))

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
