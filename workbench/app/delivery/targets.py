"""Add a target, list them, and remove one. What a target holds is never deleted."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from workbench.app.collections.merged import fields_of
from workbench.app.delivery.catching_up import Deliveries
from workbench.app.delivery.passwords import forget_passwords, keep_passwords, passwords_of
from workbench.app.delivery.subjects import ALL_SOURCES, Subject, name_of
from workbench.app.history.newest import FORMATS_FOR_ALL
from workbench.app.history.saving import formats_for
from workbench.app.jobs import Job
from workbench.app.protected import Protected
from workbench.exports.files import same_file
from workbench.exports.records import SUFFIXES, check_output
from workbench.runtime.errors import WorkbenchError
from workbench.store.own_files import is_a_store
from workbench.store.store import Store
from workbench.store.targets import Target

SQLITE_SUFFIXES = (".db", ".sqlite", ".sqlite3")


@dataclass(frozen=True)
class _Place:
    address: str
    table: str | None = None
    passwords: dict[str, str] = field(default_factory=dict, repr=False)


def formats_of(store: Store, subject: Subject) -> dict[str, str]:
    """Return the suffix of each format that can take these records, by its name."""
    if subject.collection:
        return formats_for(fields_of(store, store.collections.get(subject.collection)).schema)
    if subject.source:
        return formats_for(store.sources.rules(subject.source, store.sources.get(subject.source).version).schema)
    return FORMATS_FOR_ALL


def add_target(store: Store, subject: Subject, given: str, table: str | None, job: Job) -> Deliveries:
    """Keep a file or a database table up to date from now on, and deliver to it.

    A database that cannot be reached is kept, and caught up later. A table that is someone else's is refused.
    """
    place = _place(store, subject, given, table)
    known = _known(store, subject, place)
    if place.table is None:
        _check_file(store, subject, Path(place.address))
    else:
        _check_table(store, subject, place, known)
    with store.transaction():
        id = known.id if known else store.targets.add(subject, place.address, place.table)
        target = store.targets.get(id)
        assert target
        if place.passwords:
            keep_passwords(store, target, place.passwords)
    return Deliveries(store, job).bring_up_to_date([target], thorough=True)


def find_target(store: Store, subject: Subject, given: str, table: str | None) -> Target:
    place = _place(store, subject, given, table)
    if known := _known(store, subject, place):
        return known
    raise WorkbenchError("That is not among its targets. To list them: workbench deliver")


def remove_target(store: Store, target: Target) -> str:
    store.targets.remove(target.id)
    forget_passwords(target)
    return f"{target} is no longer kept up to date. What it holds stays."


def _known(store: Store, subject: Subject, place: _Place) -> Target | None:
    for target in store.targets.all():
        if (target.subject, target.address, target.table) == (subject, place.address, place.table):
            return target
    return None


def _place(store: Store, subject: Subject, given: str, table: str | None) -> _Place:
    """Return where a text leads. No error quotes one that is not understood, since it may hold a password."""
    suffix = Path(given).suffix.lower()
    if "://" not in given and suffix not in SQLITE_SUFFIXES:
        if suffix not in SUFFIXES or not given.isprintable():
            raise WorkbenchError(
                f"A target is a file whose name ends in {', '.join([*SUFFIXES, *SQLITE_SUFFIXES])}, "
                "or a database's address, such as postgresql://name:password@host/database."
            )
        if table is not None:
            raise WorkbenchError("Only a database has tables. Give no table for a file.")
        return _Place(str(Path(given).expanduser().absolute()))
    from workbench.exports.databases.addresses import split_address  # SQLAlchemy is slow to import
    from workbench.exports.databases.day_tables import sql_name

    if subject == ALL_SOURCES:
        raise WorkbenchError(
            "A database takes one source or collection at a time. Sources may share a table: give each its name."
        )
    address, passwords = split_address(given if "://" in given else f"sqlite:///{given}")
    if table is not None and (not table.strip() or not table.isprintable() or sql_name(table) != table):
        raise WorkbenchError("A table needs a name of 1 to 63 plain characters.")
    return _Place(address, table or sql_name(name_of(store, subject)), passwords)


def _check_file(store: Store, subject: Subject, path: Path) -> None:
    Protected(store).check(path)
    check_output(path)
    suffixes = formats_of(store, subject).values()
    if path.suffix.lower() not in suffixes:
        raise WorkbenchError(f"{path} cannot hold these records. End its name in {', '.join(suffixes)}.")
    for other in store.targets.all():
        if other.table is None and other.subject != subject and same_file(path, Path(other.address)):
            raise WorkbenchError(f"{path} takes other records already. Choose another name.")


def _check_table(store: Store, subject: Subject, place: _Place, known: Target | None) -> None:
    from workbench.app.delivery.to_databases import claim_table
    from workbench.exports.databases.addresses import sqlite_file
    from workbench.exports.databases.day_tables import Refused

    assert place.table
    file = sqlite_file(place.address)
    if file:
        Protected(store).check(file)
        if is_a_store(file):
            raise WorkbenchError(f"{file} is a store of the workbench. Choose another file for the records.")
    try:
        passwords = place.passwords or (passwords_of(known) if known else {})
        claim_table(store, subject, place.address, place.table, passwords)
    except WorkbenchError as error:
        if file or isinstance(error, Refused):  # a server may only be down, which the delivery will tell
            raise WorkbenchError(f"Nothing can be delivered to {place.address}. {error}") from None
