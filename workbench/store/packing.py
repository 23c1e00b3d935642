"""Pack pages and readings. A long one is kept as its difference from a base, which is an earlier one like it.

A base rests on no other, so the last of many days is read as quickly as the first.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import zstandard

from workbench.runtime.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.store.database import Database

SHORTEST = 4000  # bytes; a shorter content is packed alone
_WORTH_A_BASE = 0.8  # the most that a difference may take of the room that the content takes alone
_WORTH_A_NEW_BASE = 0.125  # the least that it must save each day of the room that it takes once
_LARGEST_TABLE = 22  # bits of the table in which zstd looks up the base


def pack(content: bytes, base: bytes | None = None) -> bytes:
    """Return the content compressed alone, or as its difference from a base."""
    if base is None:
        return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(content)
    bits = (len(base) + len(content)).bit_length()
    parameters = zstandard.ZstdCompressionParameters.from_level(
        6,
        source_size=len(content),
        dict_size=len(base),
        window_log=max(bits, zstandard.WINDOWLOG_MIN),
        hash_log=max(min(bits - 1, _LARGEST_TABLE), zstandard.HASHLOG_MIN),
        min_match=6,  # shorter matches are chance, among figures
        write_checksum=True,
    )
    return zstandard.ZstdCompressor(compression_params=parameters, dict_data=_dictionary(base)).compress(content)


def unpack(packed: bytes, packed_base: bytes | None = None) -> bytes:
    """Return the content, given its base as the store has it. Damage to either raises ZstdError."""
    if packed_base is None:
        return zstandard.decompress(packed)
    return zstandard.ZstdDecompressor(dict_data=_dictionary(unpack(packed_base))).decompress(packed)


def _dictionary(base: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base, dict_type=zstandard.DICT_TYPE_RAWCONTENT)


@contextmanager
def damage_named(db: Database) -> Iterator[None]:
    """Turn a failure to unpack into an error that says what to do."""
    try:
        yield
    except (zstandard.ZstdError, TypeError):
        raise WorkbenchError(f"The store {db.path} is damaged. Restore it from a backup.") from None


def sweep_bases(db: Database) -> int:
    """Delete the bases that nothing rests on, and return the bytes that they took."""
    sql = """DELETE FROM bases WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE base = bases.id)
        AND NOT EXISTS (SELECT 1 FROM readings WHERE base = bases.id) RETURNING length(content)"""
    return sum(size for (size,) in db.rows(sql))


@dataclass(frozen=True)
class Shelf:
    """A table's column of packed contents, each with its `base`. `join` leads from a page to its rows there."""

    db: Database
    table: str
    column: str
    join: str

    def packed(self, page: int, alone: bytes) -> tuple[bytes, int | None]:
        """Return a page's content, which comes packed alone, as it is best kept, and the id of its base."""
        if zstandard.frame_content_size(alone) < SHORTEST or (row := self._nearest(page)) is None:
            return alone, None
        sql = f"""SELECT own.{self.column}, base, bases.content
            FROM {self.table} AS own LEFT JOIN bases ON bases.id = base WHERE own.rowid = ?"""
        [(packed, base, packed_base)] = self.db.rows(sql, row)
        try:
            earlier = unpack(packed, packed_base)
        except (zstandard.ZstdError, TypeError):  # the damage must not spread to new days
            return alone, None
        content = unpack(alone)
        from_earlier = pack(content, earlier)
        if len(from_earlier) > _WORTH_A_BASE * len(alone):
            return alone, None
        if base is not None:
            from_base = pack(content, unpack(packed_base))
            if len(from_base) - len(from_earlier) < _WORTH_A_NEW_BASE * len(alone):
                return from_base, base
        return from_earlier, self._made_a_base(row, earlier)

    def _nearest(self, page: int) -> int | None:
        """Return the row of the source's newest page with this one's name, or else with the next name to it.

        Names that hold a date differ from day to day, but still sort beside each other.
        """
        for side, order in (("<=", "DESC"), (">", "ASC")):
            sql = f"""SELECT own.rowid FROM pages INDEXED BY pages_by_name CROSS JOIN {self.table} AS own ON {self.join}
                WHERE source = (SELECT source FROM pages WHERE id = ?1)
                AND name {side} (SELECT name FROM pages WHERE id = ?1)
                ORDER BY name {order}, pages.id {order} LIMIT 1"""
            if row := self.db.value(sql, page):
                return int(row)
        return None

    def _made_a_base(self, row: int, content: bytes) -> int:
        """Move a row's content to a new base, and return its id. The row is left with a difference of nothing."""
        base = self.db.run("INSERT INTO bases (content) VALUES (?)", pack(content))
        sql = f"UPDATE {self.table} SET {self.column} = ?, base = ? WHERE rowid = ?"
        self.db.run(sql, pack(content, content), base, row)
        return base
