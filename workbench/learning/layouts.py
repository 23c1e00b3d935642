"""Tell a site's layouts apart."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice, zip_longest
from weakref import WeakKeyDictionary

from workbench.learning.examples import Study
from workbench.learning.reads.names import generated, tag_name
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Variant

Fingerprint = frozenset[str]

SAME_LAYOUT = 0.6  # pages of one template share this much, though their optional parts differ
_LANDMARKS = 12
_AT_ONCE = 600_000  # characters; one search of more would hold up the window
_NAMED = re.compile(r"""<([a-z][a-z0-9]*)\b[^<>]*? (class|id)=["']([^"'<>]*)""")
_NESTED = re.compile(r"<(main|section|article|div|table|tr|ul|ol|li|dl|dd|td|p)\b[^<>]*>\s*(?=<([a-z][a-z0-9]*))")
_PLAIN = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_known: WeakKeyDictionary[Page, Fingerprint] = WeakKeyDictionary()


def fingerprint(page: Page) -> Fingerprint:
    """The names and nestings that a page uses, as selectors. Reading the markup is quicker than parsing it."""
    if page not in _known:
        text = page.text()
        features = {f"{outer} > {inner}" for outer, inner in _matches(_NESTED, text) if inner != "tr"}
        for tag, attribute, names in _matches(_NAMED, text):
            if tag not in ("body", "html"):
                features.update(_named(tag, attribute, names))
        _known[page] = frozenset(feature for feature in features if "tbody" not in feature)
    return _known[page]


def _matches(pattern: re.Pattern[str], text: str) -> set[tuple[str, ...]]:
    found: set[tuple[str, ...]] = set()
    for start in range(0, len(text), _AT_ONCE):
        found.update(pattern.findall(text, start, start + _AT_ONCE))
    return found


@lru_cache(maxsize=16384)
def _named(tag: str, attribute: str, names: str) -> list[str]:
    sign = "#" if attribute == "id" else "."
    return [tag + sign + name for name in names.split() if _PLAIN.fullmatch(name) and not generated(name)]


def likeness(ours: Fingerprint, theirs: Fingerprint) -> float:
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared) if ours or theirs else 1.0


def group_layouts(prints: Sequence[Fingerprint]) -> list[list[int]]:
    """The positions of the fingerprints, grouped by layout, in order of first appearance."""
    groups: list[list[int]] = []
    for position, current in enumerate(prints):
        group = next((group for group in groups[:200] if likeness(prints[group[0]], current) >= SAME_LAYOUT), None)
        if group is None:
            groups.append([position])
        else:
            group.append(position)
    return groups


def spread(pages: Sequence[Page], count: int) -> list[Page]:
    """At most `count` pages, taken from each layout in turn."""
    if len(pages) <= count:
        return list(pages)
    groups = sorted(group_layouts([fingerprint(page) for page in pages]), key=len, reverse=True)[: count // 2 or 1]
    turns = [position for position in chain.from_iterable(zip_longest(*groups)) if position is not None]
    return [pages[position] for position in sorted(turns[:count])]


def _tag_path(document: Document, node: Node) -> str:
    tags = [tag_name(document, holder) for holder in islice(document.lineage(node), _LANDMARKS)]
    return " > ".join(reversed(tags)).replace(" > tbody > ", " ").removeprefix("tbody > ")


def _used_selectors(variant: Variant) -> list[str]:
    used = [variant.rows.css] if variant.rows else []
    for rule in variant.fields.values():
        if rule.reads:
            used += rule.reads[0].selectors()[:1]
    return [css for css in used if "json-" not in css][: _LANDMARKS // 2]


def with_landmarks(variant: Variant, own: Sequence[Study], foreign: Sequence[Study]) -> Variant:
    """Recognise a layout by its own selectors, and by what its pages have and other layouts' pages lack."""
    shared = frozenset.intersection(*(fingerprint(study.page) for study in own))
    elsewhere = Counter(feature for study in foreign for feature in fingerprint(study.page) & shared)
    used, document = _used_selectors(variant), own[0].document
    used += [_tag_path(document, node) for css in used[:2] for node in document.select(css)[:1]]
    by_rarity = sorted(shared, key=lambda feature: (elsewhere[feature], ">" in feature, feature[::-1]))
    present = (css for css in dict.fromkeys([*used, *by_rarity]) if all(study.document.select(css) for study in own))
    return variant.model_copy(update={"landmarks": tuple(islice(present, _LANDMARKS))})
