"""The errors that a user can mend."""

from __future__ import annotations

from pydantic import ValidationError

from .address_keys import without_keys

_CAUSES_SHOWN = 3


class WorkbenchError(Exception):
    """Something that the user can mend. The message says what happened, where, and what to do."""

    def __str__(self) -> str:
        return without_keys(super().__str__())


class Cancelled(WorkbenchError):
    """The user stopped a job. `kept` says what it had changed by then."""

    def __init__(self, kept: str = "Nothing was changed.") -> None:
        super().__init__(f"Cancelled. {kept}")


def causes(error: ValidationError) -> str:
    """A validation error as one line, without pydantic's links and type codes."""
    told = []
    for item in error.errors()[:_CAUSES_SHOWN]:
        where = ".".join(map(str, item["loc"]))
        message = item["msg"].removeprefix("Value error, ")
        told.append(f"{where}: {message}" if where else message)
    return "; ".join(told)
