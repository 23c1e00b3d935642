"""Cells as text that pastes into a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from workbench.app.review.records import Row
from workbench.exports.records import text_lines
from workbench.exports.tables import Table
from workbench.runtime.rules.schema import Field, Schema


def copied(rows: Sequence[Row], fields: Sequence[Field], with_headings: bool) -> str:
    """The columns are those of a CSV file, so an amount is a number, and no text becomes a formula."""
    table = Table(Schema(fields=tuple(fields)), [row.values for row in rows], extras=())
    heading, *lines = text_lines(table)
    if len(rows) == len(fields) == 1:
        lines = [lines[0][:1]]
    if with_headings:
        lines.insert(0, heading)
    text = io.StringIO()
    csv.writer(text, dialect="excel-tab", lineterminator="\n").writerows(lines)
    return text.getvalue().removesuffix("\n")
