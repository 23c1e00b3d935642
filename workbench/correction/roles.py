"""Whether a confirmed value still plays its old part on a redesigned page, or merely survives somewhere on it."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice

from rapidfuzz import fuzz

from workbench.learning.closest import closest_element
from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.names import names_of, words_of
from workbench.learning.places import Finder
from workbench.learning.ranking import Trial
from workbench.learning.weights import FIELD_NAME
from workbench.pages.text import squeezed, text_key
from workbench.pages.tree import Node, Tree
from workbench.rules.extraction import Traced
from workbench.rules.reading import taken
from workbench.rules.reads import Rule
from workbench.rules.ruleset import Ruleset
from workbench.rules.schema import Field
from workbench.rules.scopes import Scope
from workbench.rules.weighing import METADATA_TAGS, Finding

_SET_ASIDE = ("aside", "nav", "footer", "del", "s", "strike")
_REWORDED = 80  # how alike a shown text must be to pass for a new wording of the value


def lost_role(rules: Ruleset, old: Study, new: Study, traced: Traced) -> str | None:
    """Why a repair that reproduces the values is no repair all the same."""
    if not traced.cells:
        return None
    for field in rules.schema.fields:
        finding = traced.cells[0][field.id]
        lesson = Lesson(field, traced.scopes[0], new.setting(rules.formats), finding.texts[:1])
        if finding.hits and (reason := _lost(field, finding, lesson, old, rules)):
            return f"{field.name} {reason}"
    return None


def _lost(field: Field, finding: Finding, lesson: Lesson, old: Study, rules: Ruleset) -> str | None:
    tree, node, value = lesson.scope.tree, finding.hits[0].nodes[0], finding.texts[0]
    before = Finder(Lesson(field, Scope(old.tree), old.setting(rules.formats), [value])).elements(value)
    tags = _asides(tree, node, field) - ({"aside", "footer"} if _named_alone(field, tree, node) else set())
    # A value that was a mere mention before, such as a name in a copyright line, has no part to lose.
    mention = not any(squeezed(old.tree.text(other)) == squeezed(value) for other in before) and field.type == "text"
    if tags and not mention and not any(tags <= _asides(old.tree, other, field) for other in before[:20]):
        return "now stands only beside the record, or struck out"
    if rules.schema.is_listing or field.is_link:
        return None
    if _headlines(old.tree, value) and tree.select("h1") and _headlines(tree, value) is False:
        return "was the page's heading, and the page now has another"
    read = finding.read
    if read and read.cut and not read.json and not any(_was_cut(old.tree, other, value) for other in before[:3]):
        whole = taken(read, tree, node)
        labelled = squeezed(whole).endswith(squeezed(value)) and not any(map(str.isdigit, read.cut.after or "0"))
        if not labelled and not read.cut.find and read.cut.before not in ("\n", "|"):
            return f"is now only a part of a longer text, “{whole[:80]}”"
    if field.type == "text" and (tree.tag(node) in METADATA_TAGS) and not Finder(lesson).stretches(value, limit=1):
        near = closest_element(lesson, value)
        shown = any(old.tree.tag(other) not in METADATA_TAGS for other in before)
        if shown and near is not None and fuzz.ratio(text_key(tree.text(near)), text_key(value)) >= _REWORDED:
            return f"survives only in metadata, and the page now shows “{tree.text(near)[:80]}”"
    return None


def no_bolder(old_rules: Mapping[str, Rule], trial: Trial) -> bool:
    """Given enough freedom, any value can be pieced together. So a repair joins or leaves its row only if the old rule did."""
    old = old_rules.get(next(iter(trial.right)).field.id, Rule()).reads
    read = trial.read
    return (not read.outside or any(r.outside for r in old)) and (not read.parts or any(r.parts for r in old))


def _named_alone(field: Field, tree: Tree, node: Node) -> bool:
    """Whether the page calls this element by the field's name, as it may a byline in the margin, and no other."""
    hints = words_of(field.name)
    near = (
        css
        for holder in islice(tree.lineage(node), 3)
        for cost, css in names_of(tree, holder, hints)[:1]
        if cost < FIELD_NAME
    )
    return field.type == "text" and any(len({tree.text(twin) for twin in tree.select(css)}) == 1 for css in near)


def _asides(tree: Tree, node: Node, field: Field) -> set[str]:
    """An aside within the page's own article, the one with the main heading, belongs to the record."""
    tags = {tag for holder in tree.lineage(node) if (tag := tree.tag(holder)) in _SET_ASIDE}
    article = next((holder for holder in tree.lineage(node) if tree.tag(holder) == "article"), None)
    teaser = field.type != "text" or any(tree.tag(holder) == "li" for holder in tree.lineage(node))
    return tags - {"aside", "footer"} if article is not None and tree.inside(article, "h1") and not teaser else tags


def _headlines(tree: Tree, value: str) -> bool | None:
    """Whether a main heading is this text. None if the page has none."""
    headings = [squeezed(text).casefold() for node in tree.select("h1") if (text := tree.text(node))]
    return squeezed(value).casefold() in headings if headings else None


def _was_cut(tree: Tree, node: Node, value: str) -> bool:
    return tree.tag(node) not in METADATA_TAGS and squeezed(tree.text(node)) != squeezed(value)
