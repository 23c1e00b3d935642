"""The store's formats. Each migration takes it from one to the next; a released one never changes."""

from collections.abc import Callable
from sqlite3 import Connection

from workbench.store import format_1
from workbench.store.format_3_collections import add_collections
from workbench.store.format_3_delivery import add_delivery
from workbench.store.format_3_members import add_members
from workbench.store.format_3_packing import pack_readings
from workbench.store.format_3_showings import write_out_combinations

Migration = Callable[[Connection], object]  # it runs inside the one transaction of an upgrade

APPLICATION_ID = 0x43574B42  # "CWKB": tells a store from any other SQLite file


def _to_format_2(db: Connection) -> None:
    from workbench.store import format_2  # it reads rules, which opening a store need not

    format_2.upgrade(db)


def _to_format_3(db: Connection) -> None:
    """Format 3 lets a calendar keep its absent events, and pairs a row's lists where format 2 multiplied them."""
    write_out_combinations(db)
    add_members(db)
    add_collections(db)
    add_delivery(db)
    pack_readings(db)  # the steps above it find readings and answers as plain JSON


MIGRATIONS: list[Migration] = [format_1.create, _to_format_2, _to_format_3]
