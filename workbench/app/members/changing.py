"""What a user may change about a member."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime

from workbench.app.members.naming import LONGEST
from workbench.app.sources.given import note_dropped
from workbench.app.store_settings import store_zone
from workbench.runtime.errors import WorkbenchError
from workbench.store.members import Member
from workbench.store.sources import Source
from workbench.store.store import Store


def rename_member(store: Store, source: Source, member: Member, name: str) -> None:
    """Give a member another name, which its records of all days then carry."""
    name = name.strip()
    if not member.name:
        raise WorkbenchError(f"{source.name} has one member, which goes by the source's name. Rename the source.")
    if not name or len(name) > LONGEST or not name.isprintable():
        raise WorkbenchError(f"A member needs a name of 1 to {LONGEST} printable characters.")
    with store.transaction():
        if any(other.name.casefold() == name.casefold() for other in store.members.of(source.id) if other != member):
            raise WorkbenchError(f"{source.name} already has a member called {name!r}. Choose another name.")
        store.members.update(replace(member, name=name))


def drop_member(store: Store, source: Source, member: Member) -> None:
    """Expect no more days of a member. It is back when a run reads a list of its own again."""
    if not member.name:
        raise WorkbenchError(f"{source.name} has only this member. Delete the source instead.")
    with store.transaction():
        store.members.update(replace(member, gone_on=datetime.now(UTC).astimezone(store_zone(store)).date()))
        note_dropped(store, source.id, member)
        if (held := store.sources.get(source.id).quarantine) and held.member == member.id:
            store.sources.set_quarantine(source.id, None)
