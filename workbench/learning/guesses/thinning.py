"""Shorten a page's very long lists before it is studied."""

from __future__ import annotations

from workbench.runtime.documents.document import Document

_LONGEST_RUN = 400  # elements under one parent
_KEPT_AT_END = 20  # totals and notes stand there


def thin_out(document: Document, longest: int = _LONGEST_RUN) -> None:
    """Take the middle out of each very long list, so that 50,000 rows cost no more than 400."""
    pending = [document.root]
    while pending:
        children = document.children(pending.pop())
        if len(children) > longest:
            kept = longest // 2
            for child in children[kept:-_KEPT_AT_END]:
                child.decompose()
            children = children[:kept] + children[-_KEPT_AT_END:]
        pending += children
