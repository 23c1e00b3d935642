"""Add a repair's variant to the rules, so that the new pages get it and the old ones still read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workbench.learning.examples import Study
from workbench.learning.layouts import with_landmarks
from workbench.learning.reads.names import css_string, tag_name
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.rules.extraction import trace
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.ruleset import Ruleset, Variant, has_label

_ELEMENTS = 2000
_DEPTH = 3  # ancestors


def with_new_variant(rules: Ruleset, variant: Variant, pages: Sequence[Study], old_pages: Sequence[Study]) -> Ruleset:
    count = len(rules.variants)
    variant = with_landmarks(variant, pages, old_pages)
    alike = taken_over(rules.with_variant(count, variant), old_pages)
    if alike and (css := _telling_apart(pages, alike)):
        variant = variant.model_copy(update={"landmarks": (*variant.landmarks, css)})
    if alike := taken_over(rules.with_variant(count, variant), alike):
        variant = variant.model_copy(update={"labels": _new_labels(variant, pages, alike)})
    for study in taken_over(rules.with_variant(count, variant), alike):
        variant = _reading_too(rules, variant, study)
    return rules.with_variant(count, variant)


def taken_over(proposal: Ruleset, old_pages: Sequence[Study]) -> list[Study]:
    """Those that its last variant would read."""
    return [study for study in old_pages if proposal.variant_for(study.document) == len(proposal.variants) - 1]


def _new_labels(variant: Variant, new: Sequence[Study], old: Sequence[Study]) -> tuple[str, ...]:
    """Return the headers and labels that the variant reads by, which all the new pages have and no old one has."""
    labels: list[str] = []
    for rule in variant.fields.values():
        for place in (read.place for read in rule.reads[:1]):
            if isinstance(place, Elements):
                labels += filter(None, [*(place.column or ()), place.after_label])
    on_new = [label for label in dict.fromkeys(labels) if all(has_label(study.document, label) for study in new)]
    return tuple(label for label in on_new if not any(has_label(study.document, label) for study in old))


def _reading_too(rules: Ruleset, variant: Variant, old: Study) -> Variant:
    """Return the variant with the old reads as fallbacks, for an old page that nothing tells from the new ones."""
    before = rules.variant(rules.variant_for(old.document))
    entries = trace(rules.model_copy(update={"variants": (variant,)}), old.page, old.document).entries
    mended = {}
    for id, rule in variant.fields.items():
        if rule.reads and not any(entry.cells[id].read in rule.reads for entry in entries):
            mended[id] = replace(rule, reads=tuple(dict.fromkeys((*rule.reads, *before.rule(id).reads))))
    return variant.with_rules(mended)


def _telling_apart(new: Sequence[Study], old: Sequence[Study]) -> str | None:
    """Where a new layout has no lasting name of its own: the commonest tags or generated class that only it has."""
    document = new[0].document
    pairs: Counter[str] = Counter()
    for node in document.select("body *")[:_ELEMENTS]:
        if (before := document.sibling_element(node, backwards=True)) is not None:
            pairs[f"{tag_name(document, before)} + {tag_name(document, node)}"] += 1
        pairs[" > ".join(_plainly(document, holder) for holder in list(document.lineage(node))[_DEPTH::-1])] += 1
        for name in document.attributes(node).get("class", "").split()[:1]:
            pairs[f"[class~={css_string(name)}]"] += 1
    for css, count in pairs.most_common():
        is_new = not any(study.document.select(css) for study in old)
        if count > 1 and is_new and "tbody" not in css and all(study.document.select(css) for study in new):
            return css
    return None


def _plainly(document: Document, node: Node) -> str:
    tag = tag_name(document, node)
    if tag in ("html", "body"):  # their classes describe one page
        return tag
    if "class" in document.attributes(node):
        return f"{tag}[class]"
    return f"{tag}:not([class])"
