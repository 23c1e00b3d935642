"""Whether a confirmed value still plays its old part on a redesigned page, or merely survives somewhere on it."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.closest import closest_element
from workbench.learning.locate.index import Index
from workbench.learning.locate.places import Finder
from workbench.learning.reads.names import is_teaser, names_of, words_of
from workbench.learning.reads.ranking import Trial, text_identity
from workbench.learning.weights import FIELD_NAME
from workbench.runtime.checks.surroundings import MARGIN_TAGS, METADATA_TAGS, is_struck
from workbench.runtime.documents.document import Node, Tree, joined_url
from workbench.runtime.documents.text import squeezed, text_key
from workbench.runtime.rules.cuts import KINDS
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.reading import taken
from workbench.runtime.rules.reads import Rule
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.scopes import Scope
from workbench.runtime.rules.values import is_readable
from workbench.runtime.rules.weighing import Finding

_REWORDED = 80  # how alike a shown text must be to pass for a new wording of the value
_NEAR = 4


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
    tree, node, value = lesson.scope.tree, finding.node, finding.texts[0]
    before = Finder(Lesson(field, Scope(old.tree), old.setting(rules.formats), [value])).elements(value)[:20]
    marks = _marks(tree, node, field) - ({"aside", "footer"} if _named_alone(field, tree, node) else set())
    # A value that was a mere mention before, such as a name in a copyright line, has no part to lose.
    mention = not any(squeezed(old.tree.text(other)) == squeezed(value) for other in before) and field.type == "text"
    if marks and not mention and not any(marks <= _marks(old.tree, other, field) for other in before):
        return "now stands only beside the record, hidden or struck out"
    if rules.schema.is_listing or field.is_link:
        return None
    was_shown = any(old.tree.tag(other) not in METADATA_TAGS for other in before)
    if field.type != "text":
        return _displaced(field, finding, lesson, old, was_shown)
    if _headlines(old.tree, value) and (_headlines(tree, value) is False or _links_away(tree, node)):
        return "was the page's heading, and the page is now about something else"
    read = finding.read
    if read and read.cut and not read.json and not any(_was_cut(old.tree, other, value) for other in before[:3]):
        whole = taken(read, tree, node)
        labelled = squeezed(whole).endswith(squeezed(value)) and not any(map(str.isdigit, read.cut.after or "0"))
        if not labelled and not read.cut.find and read.cut.before not in ("\n", "|"):
            return f"is now only a part of a longer text, “{whole[:80]}”"
    if was_shown and tree.tag(node) in METADATA_TAGS and not Finder(lesson).stretches(value, limit=1):
        near = closest_element(lesson, value)
        if near is not None and fuzz.ratio(text_key(tree.text(near)), text_key(value)) >= _REWORDED:
            return f"survives only in metadata, and the page now shows “{tree.text(near)[:80]}”"
    return None


def _displaced(field: Field, finding: Finding, lesson: Lesson, old: Study, was_shown: bool) -> str | None:
    """A number or a date is easily found by chance. It must still be shown, and no new one may stand in its place."""
    tree, index, value = lesson.scope.tree, Index.of(lesson.scope.tree), finding.texts[0]
    shown = [place.node for place in Finder(lesson).places(value) if place.shown]
    if was_shown and not shown:
        return "survives only in metadata"
    confirmed, money = str(old.example.records[0].get(field.name)), KINDS["money"]
    if (
        field.type == "money"
        and money.search(confirmed)
        and shown
        and not any(money.search(tree.text(tree.parent(n))) for n in shown)
    ):
        return "has lost its currency, and may be another number"
    pattern = KINDS["date" if field.type == "datetime" else field.type]
    known = {
        text_identity(field, text, lesson.setting)
        for text in pattern.findall(old.tree.text(old.tree.select("html")[0]))
    }
    known.add(text_identity(field, value, lesson.setting))
    for node in shown[:1] if tree.tag(finding.node) in METADATA_TAGS else [finding.node]:
        reach = max(index.span(holder)[1] for holder in islice(tree.lineage(node), _NEAR - 1))
        for holder in (holder for holder in index.text_holders() if index.span(holder)[1] <= reach):
            new = [
                text
                for text in pattern.findall(tree.text(holder))
                if text_identity(field, text, lesson.setting) not in known
            ]
            if new and is_readable(field, new[0], lesson.setting) and not _marks(tree, holder, field):
                return f"may now be “{new[0]}”, which the page did not have"
    return None


def _links_away(tree: Tree, node: Node) -> bool:
    links = [holder for holder in (*tree.lineage(node), *tree.inside(node, "a")) if tree.tag(holder) == "a"]
    targets = {
        urlsplit(joined_url(tree.base_url, tree.attributes(link).get("href", ""))).path.strip("/") for link in links
    }
    return _headlines(tree, tree.text(node)) is not True and bool(targets - {urlsplit(tree.base_url).path.strip("/")})


def no_bolder(old_rules: Mapping[str, Rule], trial: Trial) -> bool:
    """Any value can be pieced together, so a repair joins parts or leaves its row only if the old rule did."""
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


def _marks(tree: Tree, node: Node, field: Field) -> set[str]:
    """What sets an element apart from the record. An aside within the page's own article does not."""
    if tree.tag(node) in METADATA_TAGS:
        return set()
    marks, index = set[str](), Index.of(tree)
    for holder in tree.lineage(node):
        if tree.tag(holder) in ("body", "main") or tree.inside(holder, "h1, main"):
            if any(tree.tag(outer) == "article" for outer in tree.lineage(holder)) and field.type == "text":
                marks -= {"aside", "footer"}
            break
        marks |= {tree.tag(holder)} & {*MARGIN_TAGS}
        marks |= {"teaser"} if is_teaser(tree, holder) else set()
    if field.type != "text":
        marks |= {"struck"} if is_struck(tree, node) else set()
        marks |= {"hidden"} if index.span(node)[0] > index.shown_length else set()
    return marks | ({"struck"} if any(tree.tag(holder) in ("del", "s") for holder in tree.lineage(node)) else set())


def _headlines(tree: Tree, value: str) -> bool | None:
    """Whether a main heading is this text. None if the page has none."""
    headings = [squeezed(text).casefold() for node in tree.select("h1") if (text := tree.text(node))]
    return squeezed(value).casefold() in headings if headings else None


def _was_cut(tree: Tree, node: Node, value: str) -> bool:
    return tree.tag(node) not in METADATA_TAGS and squeezed(tree.text(node)) != squeezed(value)
