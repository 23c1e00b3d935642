"""Upgrades rules from format 2 to format 3, which has all of its parts and adds others."""

from __future__ import annotations

from typing import Any


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Return rules of format 2 in format 3, and any others as they are."""
    if data.get("format") != 2:
        return data
    return data | {"format": 3}
