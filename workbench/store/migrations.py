"""The store's formats. Each migration takes it from one to the next; a released one never changes."""

from collections.abc import Callable
from sqlite3 import Connection

from workbench.store import format_1, format_2

Migration = Callable[[Connection], object]  # it runs inside the one transaction of an upgrade

APPLICATION_ID = 0x43574B42  # "CWKB": tells a store from any other SQLite file
MIGRATIONS: list[Migration] = [format_1.create, format_2.upgrade]
