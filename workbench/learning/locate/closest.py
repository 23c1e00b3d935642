"""Whether a value is on a page at all, and what on the page is closest to it."""

from __future__ import annotations

from itertools import islice

from rapidfuzz import fuzz, process

from workbench.learning.lessons import Lesson
from workbench.learning.locate.places import Finder
from workbench.learning.reads.candidates import longest_parts, splittings
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.text import squeezed

_LEAST_LIKENESS = 60
_START_LENGTHS = (60, 30, 15)


def is_on_page(lesson: Lesson, value: str) -> bool:
    """As a whole, or in the parts from which an analyst may have joined it."""
    finder = Finder(lesson)

    def found(text: str) -> bool:
        return bool(finder.stretches(text, limit=1) or finder.places(text))

    if found(value):
        return True
    if lesson.field.type != "text":
        return False
    return any(all(map(found, parts)) for _, parts in splittings(value)) or 0 < len(longest_parts(lesson, value)) < 3


def closest_element(lesson: Lesson, value: str) -> Node | None:
    """The element whose text is most like a value that drifts from the page's. It is a suggestion, never a match."""
    finder = Finder(lesson)
    tree, index, wanted = finder.tree, finder.index, squeezed(value).casefold()
    starts = next(filter(None, (finder.stretches(value[:n], limit=3) for n in _START_LENGTHS if n < len(value))), [])
    around = [node for start in starts for node in islice(tree.lineage(index.holder(*start)), 3)]
    spans = {index.span(node): node for node in (*around[::-1], *index.text_holders())}
    texts = {
        span: index.text[span[0] : span[1]].casefold() for span in spans if span[1] - span[0] < 3 * len(wanted) + 20
    }
    best = process.extractOne(wanted, texts, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
    return spans[best[2]] if best else around[0] if around else None
