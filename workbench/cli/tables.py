"""Write a table of records to a file or to standard output."""

from __future__ import annotations

import sys
from pathlib import Path

from workbench.cli.context import Context
from workbench.exports.records import write_file, write_lines
from workbench.exports.tables import Table
from workbench.runtime.errors import WorkbenchError


def write_table(context: Context, table: Table, path: Path | None) -> None:
    if path:
        tell_notes(context, write_file(table, path))
        return
    try:
        write_lines(table, sys.stdout)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WorkbenchError(f"Standard output cannot be written: {error.strerror}.") from None


def tell_notes(context: Context, notes: list[str]) -> None:
    for note in notes:
        context.terminal.say(note, "warning")
