"""Whether a value is on a page at all, and what on the page is closest to it."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from workbench.learning.lessons import Lesson
from workbench.learning.locate.spots import Finder
from workbench.learning.reads.joins import longest_parts, splittings
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import squeezed

_LEAST_LIKENESS = 60
_START_LENGTHS = (60, 30, 15)


def is_on_page(lesson: Lesson, value: str) -> bool:
    """As a whole, or in the parts from which an analyst may have joined it."""
    if _stands(lesson, value):
        return True
    if typed_parts := lesson.field.value_type.parts(value, lesson.setting):
        fields = [lesson.field.model_copy(update={"type": kind.name}) for kind, _ in typed_parts]
        return all(
            _stands(replace(lesson, field=field), part) for field, (_, part) in zip(fields, typed_parts, strict=True)
        )
    if not lesson.field.value_type.is_text:
        return False
    if any(all(_stands(lesson, part) for part in parts) for _, parts in splittings(value)):
        return True
    return 0 < len(longest_parts(lesson, value)) < 3


def _stands(lesson: Lesson, text: str) -> bool:
    finder = Finder(lesson)
    return bool(finder.stretches(text, limit=1) or any(finder.spellings(text)) or finder.spots(text))


def closest_element(lesson: Lesson, value: str) -> Node | None:
    """The element whose text is most like a value that drifts from the page's. It is a suggestion, never a match."""
    finder = Finder(lesson)
    index, wanted = finder.index, squeezed(value).casefold()
    around = _around_start(finder, value)
    nodes = {index.span(node): node for node in (*reversed(around), *index.text_holders())}
    texts = {
        (start, end): index.text[start:end].casefold() for start, end in nodes if end - start < 3 * len(wanted) + 20
    }
    from rapidfuzz import fuzz, process

    if best := process.extractOne(wanted, texts, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS):
        return nodes[best[2]]
    return next(iter(around), None)


def _around_start(finder: Finder, value: str) -> list[Node]:
    """The elements around the longest start of the value that is on the page."""
    for length in _START_LENGTHS:
        if length < len(value) and (starts := finder.stretches(value[:length], limit=3)):
            holders = [finder.index.holder(*start) for start in starts]
            return [node for holder in holders for node in islice(finder.document.lineage(holder), 3)]
    return []
