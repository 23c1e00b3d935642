"""Upgrades rules from format 2 to format 3, which adds parts, and has `surroundings` in place of `lookalikes`."""

from __future__ import annotations

from typing import Any


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Return rules of format 2 in format 3, and any others as they are."""
    if data.get("format") != 2:
        return data
    if isinstance(data.get("variants"), list):
        data = data | {"variants": list(map(_variant, data["variants"]))}
    return data | {"format": 3}


def _variant(variant: Any) -> Any:
    if not isinstance(variant, dict) or not isinstance(variant.get("rows"), dict):
        return variant
    rows = dict(variant["rows"])
    if not rows.pop("lookalikes", True):
        rows["surroundings"] = {"beside_only": True}
    return variant | {"rows": rows}
