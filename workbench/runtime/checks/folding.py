"""Whether a visitor can unfold a hidden element: with "show more", a tab, or an accordion's heading."""

from __future__ import annotations

import re
from itertools import islice

from ..documents.document import Document, Node

_MORE = re.compile(
    r"\W*(?:(?:show|see|view|load|display) (?:\d+ )?(?:more|all|full|rest)\b|more\b|expand\b|(?:mehr|weitere|alle)\b"
    r"|(?:voir|afficher) (?:plus|tout|tous)\b|(?:ver|mostrar|cargar) (?:más|todo|mais)|mostra (?:di più|altr|tutt)"
    r"|(?:toon|laad) meer|(?:visa|vis) (?:fler|mer|all)|pokaż więcej|もっと見る|查看更多)",
    re.IGNORECASE,
)
_FOLD_NAME = re.compile(r"tab-?(?:pane|content|bed)|\btabs?\b|accordion|collaps|toggle|more|fold|expand", re.IGNORECASE)
_LEVELS = 4
_SHORT = 40


def is_folded(document: Document, hider: Node) -> bool:
    """`hider` is the element that hides a row, which may be the row itself."""
    attributes = document.attributes(hider)
    names = f"{attributes.get('class', '')} {attributes.get('id', '')}"
    if attributes.get("role") == "tabpanel" or _FOLD_NAME.search(names):
        return True
    if attributes.get("id") in document.aid(_controlled_ids):
        return True
    with_control = document.aid(_around_more_controls)
    return any(document.key(holder) in with_control for holder in islice(document.lineage(hider), 1, _LEVELS + 1))


def _controlled_ids(document: Document) -> set[str]:
    ids = set()
    for node in document.select('[aria-controls], [href^="#"], [data-target], [data-bs-target]'):
        for name, value in document.attributes(node).items():
            if name in ("aria-controls", "href", "data-target", "data-bs-target"):
                ids.update(value.replace("#", " ").split())
    return ids


def _around_more_controls(document: Document) -> set[int]:
    """The elements that hold a control such as "Show more". A link to another page is none."""
    keys: set[int] = set()
    for node in document.select(
        'button, summary, label, [role=button], [onclick], a:not([href]), a[href^="#"], a[href^=javascript]'
    ):
        text = document.text(node)
        if len(text) < _SHORT and _MORE.match(text):
            keys.update(map(document.key, islice(document.lineage(node), 1, _LEVELS + 1)))
    return keys
