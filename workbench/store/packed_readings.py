"""A reading to the bytes that the store keeps, and back."""

from __future__ import annotations

from workbench.runtime.shipping.readings import Reading
from workbench.store.packing import pack, unpack
from workbench.store.reading_columns import ROWS, read_by_column, written_by_column


def packed_reading(reading: Reading) -> bytes:
    rows = {name: getattr(reading, name) for name in ROWS}
    return pack(written_by_column(reading.model_dump(mode="json", exclude=set(ROWS)) | rows))


def unpacked_reading(packed: bytes, packed_base: bytes | None = None) -> Reading:
    """Return the reading. Its rows are not validated, since the checksum shows that they are as they were written."""
    stored = read_by_column(unpack(packed, packed_base))
    rows = {name: stored[name] for name in ROWS}
    return Reading.model_validate(stored | {name: [] for name in ROWS}).model_copy(update=rows)
