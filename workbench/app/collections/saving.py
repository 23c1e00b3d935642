"""Writes a collection to a file."""

from __future__ import annotations

from pathlib import Path

from workbench.app.collections.calendar import calendar_table
from workbench.app.collections.merged import Merged
from workbench.app.history.saving import formats_for
from workbench.app.protected import Protected
from workbench.exports.calendars import is_calendar
from workbench.exports.records import check_output, write_file
from workbench.runtime.documents.text import counted


def formats_of(merged: Merged) -> dict[str, str]:
    """Return the suffix of each format that can take a collection, by its name."""
    return formats_for(merged.united.schema)


def save_merged(merged: Merged, path: Path) -> list[str]:
    """Write a collection to a file of any format, and return what was saved and then what the file lacks."""
    Protected(merged.store).check(path)
    check_output(path)
    notes = write_file(calendar_table(merged) if is_calendar(path) else merged.table(), path)
    return [f"Saved {counted(len(merged.events), 'record')} to {path}.", *notes]
