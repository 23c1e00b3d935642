"""A reading to the bytes that the store keeps, and back."""

from __future__ import annotations

from workbench.runtime.shipping.readings import Reading
from workbench.store.column_lines import ROWS_OF_READING, read_by_column, written_by_column
from workbench.store.packing import pack, unpack


def packed_reading(reading: Reading) -> bytes:
    rest = reading.model_dump(mode="json", exclude=set(ROWS_OF_READING))
    return pack(written_by_column(rest, {name: getattr(reading, name) for name in ROWS_OF_READING}))


def unpacked_reading(packed: bytes, packed_base: bytes | None = None) -> Reading:
    """Return the reading. Its rows are not validated, since the checksum shows that they are as they were written."""
    rest, rows = read_by_column(unpack(packed, packed_base))
    return Reading.model_validate(rest | rows)
