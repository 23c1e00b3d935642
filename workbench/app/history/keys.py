"""Finds the record that a person means by a key, or by some parts of one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeVar

from workbench.app.history.snapshots import KEY_SEPARATOR, PastRecord
from workbench.exports.tables import plain_text
from workbench.runtime.address_keys import without_sessions
from workbench.runtime.documents.text import normal, one_line
from workbench.runtime.errors import WorkbenchError

Record = TypeVar("Record", bound=PastRecord)

_OFFERED = 8  # keys, when the one given fits several records or none
_EXAMPLES = 3


class AmbiguousKey(WorkbenchError):
    """A key fits several records."""


class UnknownKey(WorkbenchError):
    """A key fits no record."""


def key_mark(value: object) -> str:
    """Return a value as keys are compared: in any case, and without a link's session."""
    return normal(without_sessions(plain_text(value))).casefold()


def record_named(records: Sequence[Record], key: str) -> Record | None:
    """Return the record with this key, or else with these parts of a key. An edited one also has its former key."""
    found = _fitting(records, key)
    keys = list(dict.fromkeys(record.key for record in found))
    if len(keys) == 1:
        keys = list(dict.fromkeys(record.key + KEY_SEPARATOR + record.place for record in found))
    if len(keys) > 1:
        raise AmbiguousKey(f'"{key}" fits {len(keys):,} records. Give one of them in full:{listed_keys(keys)}')
    return next(iter(found), None)


def _fitting(records: Sequence[Record], key: str) -> list[Record]:
    whole = key_mark(key)
    parts = set(whole.split(KEY_SEPARATOR))
    found = [record for record in records if key_mark(record.key) == whole]
    return found or [record for record in records if whole in (names := _names(record)) or parts <= names]


def only_record(records: Sequence[Record], key: str, owner: str, members: Mapping[Record, str] | None = None) -> Record:
    """Return the one record with this key, or raise an error that shows the keys of the `owner`.

    Records may share a key. It can then go on with another of their values, or with the name of their member.
    """

    def others(record: Record) -> list[str]:
        return [(members or {}).get(record, ""), *(one_line(record.text(name)) for name in record.values), record.place]

    found = _fitting(records, key)
    if not found and KEY_SEPARATOR in key:
        parts = set(key_mark(key).split(KEY_SEPARATOR))
        named = [record for record in records if parts & _names(record)]
        found = [record for record in named if parts <= _names(record) | set(map(key_mark, others(record)))]
    if not found:
        raise UnknownKey(f'{owner} has no record "{key}". {advice_on_keys(keys_like(records, key), records)}')
    keys = [record.key for record in found]
    for column in zip(*map(others, found), strict=False):
        if len(set(zip(keys, column, strict=True))) > len(set(keys)):
            keys = [KEY_SEPARATOR.join(filter(None, pair)) for pair in zip(keys, column, strict=True)]
    if len(set(keys)) > 1:
        raise AmbiguousKey(f'"{key}" fits {len(found):,} records. Give one of them in full:{listed_keys(keys)}')
    return found[0]


def _names(record: PastRecord) -> set[str]:
    """Return the parts of its key, its page, and its first text, such as a title."""
    texts = [record.plain[field.name] for field in record.schema.read_fields if field.value_type.is_text]
    names = {key_mark(name) for name in (*record.key_parts, record.place, *texts[:1]) if name}
    if record.own:
        names |= _names(record.as_read)
    return names | {part for name in names for part in name.split(KEY_SEPARATOR)}


def keys_like(records: Sequence[PastRecord], key: str) -> list[str]:
    wanted = key_mark(key)
    return [record.key for record in records if wanted in key_mark(record.key)]


def advice_on_keys(near: Sequence[str], examples: Sequence[PastRecord]) -> str:
    """Return what to tell a person whose key names no record."""
    if near:
        return f"These keys have it in them:{listed_keys(near)}"
    return f"Its keys look like this:{listed_keys([record.key for record in examples[:_EXAMPLES]])}"


def listed_keys(keys: Sequence[str]) -> str:
    return "".join(f"\n  {key}" for key in keys[:_OFFERED])
