"""Records on their way to a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from workbench.runtime.rules.schema import Schema

Row = dict[str, Any]  # fields as JSON holds them, and keys such as _page


@dataclass(frozen=True)
class Table:
    schema: Schema
    rows: Iterable[Row]
    extras: tuple[str, ...] = ("_page",)
    typed: bool = True
    time_zone: str | None = None  # the source's answer to that question


def plain_text(value: Any) -> str:
    """A value as JSON holds it, in one text."""
    if value is None:
        return ""
    if isinstance(value, list):
        return "\n".join(map(plain_text, value))
    if isinstance(value, dict):
        amounts = "-".join(filter(None, (value["amount"], value["upper"])))
        return " ".join(filter(None, (amounts, value["currency"])))
    return str(value)
