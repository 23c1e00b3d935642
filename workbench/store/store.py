"""One store, which the window and commands may have open together."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.store.answers import AnswerKeys
from workbench.store.database import Database
from workbench.store.handover import Handover
from workbench.store.members import Filed, Member, Members
from workbench.store.own_files import default_path
from workbench.store.pruning import Pruning
from workbench.store.run_log import RunLog, Scope
from workbench.store.schedules import Schedules
from workbench.store.sources import Sources
from workbench.store.targets import Targets

if TYPE_CHECKING:
    from workbench.runtime.rules.ruleset import Ruleset
    from workbench.store.calendars import Calendars
    from workbench.store.collections import Collections
    from workbench.store.edits import Edits
    from workbench.store.pages import Pages
    from workbench.store.runs import Runs


class Store:
    """The parts that hold rules or records are imported when first used, so that `status` starts fast."""

    def __init__(self, path: Path | None = None, create: bool = True) -> None:
        self._db = Database((path or default_path()).expanduser(), create=create)
        self.path = self._db.path
        self.was_upgraded = self._db.was_upgraded
        self.sources = Sources(self._db)
        self.answers = AnswerKeys(self._db)
        self.members = Members(self._db)
        self.scope: Scope | None = None
        self.is_linked = False
        self.run_log = RunLog(self._db)
        self.handover = Handover(self._db)
        self.pruning = Pruning(self._db)
        self.schedules = Schedules(self._db)
        self.targets = Targets(self._db)
        self.transaction = self._db.transaction
        self.back_up = self._db.back_up
        self.close = self._db.close
        self.whole = self

    @cached_property
    def pages(self) -> Pages:
        from workbench.store.pages import Pages

        return Pages(self._db)

    @cached_property
    def runs(self) -> Runs:
        from workbench.store.runs import Runs

        return Runs(self._db, scope=self.scope)

    @cached_property
    def calendars(self) -> Calendars:
        from workbench.store.calendars import Calendars

        return Calendars(self._db)

    @cached_property
    def collections(self) -> Collections:
        from workbench.store.collections import Collections

        return Collections(self._db)

    @cached_property
    def edits(self) -> Edits:
        from workbench.store.edits import Edits

        return Edits(self._db)

    @property
    def linked(self) -> Store:
        """The same store, in which each source is a detail source made of the pages that its rows link to."""
        from workbench.store.linked import LinkedSources
        from workbench.store.pages import Pages
        from workbench.store.runs import Runs

        side = copy(self.whole)
        side.sources = LinkedSources(self._db)
        side.pages = Pages(self._db, linked=True)
        side.answers = AnswerKeys(self._db, linked=True)
        side.runs = Runs(self._db, linked=True)
        side.is_linked = True
        return side

    @property
    def member(self) -> Member | None:
        """The member whose store this is, if it is one's."""
        return self.scope.member if self.scope else None

    def of(self, member: Member) -> Store:
        """Return the same store, in which a source's runs are one member's snapshots."""
        return self._within(Scope(member))

    def at(self, filed: Filed) -> Store:
        """Return the store of a snapshot's member, in which that snapshot's run gives that very snapshot."""
        return self._within(Scope(filed.member, filed))

    def _within(self, scope: Scope) -> Store:
        own = copy(self.whole)
        own.scope = scope
        own.run_log = RunLog(self._db, own.scope)
        vars(own).pop("runs", None)  # it is made anew when it is first used
        return own

    def part_of(self, rules: Ruleset) -> Ruleset:
        """Return the part of a source's rules that reads this side's pages."""
        return rules.for_linked_pages() if self.is_linked else rules

    def with_part(self, rules: Ruleset, part: Ruleset) -> Ruleset:
        """Return a source's rules with this side's part replaced."""
        return rules.with_linked(part) if self.is_linked else part

    def side_of(self, page: int | None) -> Store:
        """Return the side that has this page. With no page, that is the source's own."""
        if page is not None and self.pages.entry(page).linked:
            return self.linked
        return self.whole

    def sides(self, rules: Ruleset) -> list[Store]:
        """Return the sides on which a source with these rules has pages, its own first."""
        if rules.schema.followed or self.is_linked:
            return [self.whole, self.linked]
        return [self.whole]

    def setting(self, name: str) -> str | None:
        return self._db.value("SELECT value FROM settings WHERE name = ?", name)  # type: ignore[no-any-return]

    def set_setting(self, name: str, value: str) -> None:
        self._db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def revision(self) -> int:
        """A number that changes when another connection writes."""
        return int(self._db.value("PRAGMA data_version"))
