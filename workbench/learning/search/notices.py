"""A notice that was cut off one text teaches to cut that notice, and not to cut every text at the same sign."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.lessons import Lesson
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.steps import Between


def with_literal_cut(reads: Sequence[Read], rows: Sequence[Lesson]) -> tuple[Read, ...] | None:
    """Return reads that cut off only the very words that these cut off a few rows. None if they cut more than that."""
    first = reads[0] if reads else None
    if first is None or len(first.steps) != 1 or not isinstance(first.steps[0], Between):
        return None
    if rows[0].scope.is_page or not rows[0].field.value_type.is_text or rows[0].field.many:
        return None
    whole = replace(first, steps=())
    hits = [hit for row in rows for hit in row.run(first).hits[:1]]
    cut_off = [(hit.before.strip(), hit.after.strip()) for hit in hits if hit.before.strip() or hit.after.strip()]
    if len(set(cut_off)) != 1 or 2 * len(cut_off) >= sum(bool(row.run(whole).hits) for row in rows):
        return None
    opening, closing = cut_off[0]
    literal = replace(first, steps=(Between(after=opening or None, before=closing or None),))
    return tuple(dict.fromkeys((literal, whole, *reads[1:])))
