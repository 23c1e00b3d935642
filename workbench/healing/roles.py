"""Whether a confirmed value still plays its old part on a redesigned page, or merely survives somewhere on it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from urllib.parse import urlsplit

from workbench.learning.examples import Study
from workbench.learning.lessons import Lesson
from workbench.learning.locate.closest import closest_element
from workbench.learning.locate.index import Index
from workbench.learning.locate.spots import Finder
from workbench.learning.reads.names import is_teaser, names_of, words_of
from workbench.learning.weights import MEANINGFUL_ATTRIBUTE
from workbench.runtime.checks.places import STRUCK_TAGS, is_struck
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.document import METADATA_TAGS, Document, Node
from workbench.runtime.documents.outline import MARGIN_TAGS
from workbench.runtime.documents.text import has_digits, one_line, squeezed, text_key
from workbench.runtime.rules.cells import Cell
from workbench.runtime.rules.extraction import Traced
from workbench.runtime.rules.groups import keys_around
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import Between, Find

_REWORDED = 80  # how alike a shown text must be to pass for a new wording of the value
_LONGEST_BLOCK = 2000  # characters
_NEAR = 3  # levels
_MENTIONS = 10
_BESIDE_ARTICLE = {"aside", "footer"}


def lost_roles(rules: Ruleset, old: Study, traced: Traced, moved: Collection[str]) -> Iterator[tuple[str, str]]:
    """By field name, why a repair that reproduces a value is no repair all the same. Those `moved` have new values."""
    for cell in traced.entries[0].cells.values():
        if not cell.hits:
            continue
        if cell.field.name in moved:
            if set_aside(cell):
                yield cell.field.name, "it is struck out, or stands beside the record"
        elif reason := next(filter(None, _Role(cell, old, rules).losses()), None):
            yield cell.field.name, f"it {reason}"


def set_aside(cell: Cell) -> set[str]:
    """What sets a cell apart from its record."""
    marks = _marks(cell.document, cell.node, cell.field, hidden_too=False) & {"struck", *MARGIN_TAGS}
    if any(cell.text in cell.document.text(node) for node in cell.document.inside(cell.node, "del, s, strike")):
        marks.add("struck")
    return marks


@dataclass
class _Role:
    cell: Cell
    old: Study
    rules: Ruleset

    def losses(self) -> Iterator[str | None]:
        yield self._set_aside()
        if self.cell.field.is_link:
            return
        if self.cell.field.is_typed:
            yield self._displaced()
        else:
            yield from (self._dethroned(), self._swallowed(), self._reworded())

    @property
    def _value(self) -> str:
        return self.cell.texts[0]

    @property
    def _lesson(self) -> Lesson:
        return Lesson(self.cell.field, self.cell.scope, self.cell.setting, [self._value])

    @cached_property
    def _before(self) -> list[Node]:
        """Where the value stood on the old page."""
        return Finder(Lesson.on_page(self.cell.field, self.old, self.rules.formats)).elements(self._value)[:20]

    @property
    def _was_shown(self) -> bool:
        return any(self.old.document.tag(node) not in METADATA_TAGS for node in self._before)

    def _set_aside(self) -> str | None:
        field, document, then = self.cell.field, self.cell.document, self.old.document
        marks = _marks(document, self.cell.node, field)
        if marks & _BESIDE_ARTICLE and _named_alone(field, document, self.cell.node):
            marks -= _BESIDE_ARTICLE
        if not marks:
            return None
        # A value that was a mere mention before, such as a name in a copyright line, has no part to lose.
        places = self._before
        if field.value_type.is_text:
            places = [node for node in places if squeezed(then.text(node)) == squeezed(self._value)]
            if not places:
                return None
        before = [_marks(then, node, field) for node in places]
        if before and all(old & set(MARGIN_TAGS) for old in before):  # one margin is as good as another
            marks -= set(MARGIN_TAGS)
        if any(marks <= old for old in before):
            return None
        return "now stands only beside the record, hidden or struck out"

    def _dethroned(self) -> str | None:
        document = self.cell.document
        if not _headlines(self.old.document, self._value):
            return None
        others = [node for node in document.select("h1") if document.text(node) and not self._names_the_site(node)]
        if (others and not _headlines(document, self._value)) or _links_away(document, self.cell.node):
            return "was the page's heading, and the page is now about something else"
        return None

    def _names_the_site(self, heading: Node) -> bool:
        """Many themes give the main heading to the site's name or motto, and a lesser one to the record."""
        document, then = self.cell.document, self.old.document
        text, address = document.text(heading), urlsplit(document.base_url)
        links = [
            node for node in (*document.lineage(heading), *document.inside(heading, "a")) if document.tag(node) == "a"
        ]
        if any(_path_of(document, link) == "" for link in links) and address.path.strip("/"):
            return True
        if "".join(filter(str.isalnum, text.casefold())) in (address.hostname or "").replace("-", "").split("."):
            return True
        index = then.aid(Index)
        holders = [index.holder(*span) for span in islice(index.find(text), _MENTIONS)]
        alone = [node for node in holders if index.size(node) == len(squeezed(text))]
        return any(_is_site_wide(then, node) for node in alone)

    def _swallowed(self) -> str | None:
        read, hit, then = self.cell.read, self.cell.hits[0], self.old.document
        if read is None or not read.cuts or read.json_path or any(isinstance(step, Find) for step in read.steps):
            return None
        if any(_was_cut(then, node, self._value) for node in self._before[:3]):
            return None
        markers = next((step for step in read.steps if isinstance(step, Between)), Between())
        labelled = markers.after and not has_digits(markers.after) and not hit.after.strip()
        if labelled or markers.before in ("\n", "|"):
            return None
        return f"is now only a part of a longer text, “{(hit.before + hit.text + hit.after)[:80]}”"

    def _reworded(self) -> str | None:
        from rapidfuzz import fuzz

        document, lesson = self.cell.document, self._lesson
        if document.tag(self.cell.node) not in METADATA_TAGS or not self._was_shown:
            return None
        near = None if Finder(lesson).stretches(self._value, limit=1) else closest_element(lesson, self._value)
        if near is not None and fuzz.ratio(text_key(document.text(near)), text_key(self._value)) >= _REWORDED:
            return f"survives only in metadata, and the page now shows “{document.text(near)[:80]}”"
        return None

    def _displaced(self) -> str | None:
        """A number or a date is easily found by chance. It must still be shown, with no new one in its place."""
        document = self.cell.document
        shown = [spot.node for spot in Finder(self._lesson).spots(self._value) if spot.shown]
        if self._was_shown and not shown:
            return "survives only in metadata"
        confirmed = str(self.old.example.records[0].get(self.cell.field.name))
        if (
            shown
            and self._found_in(confirmed)
            and not any(self._found_in(document.text(document.parent(n))) for n in shown)
        ):
            return "has lost its unit, and may be another number"
        nodes = shown[:1] if document.tag(self.cell.node) in METADATA_TAGS else [self.cell.node]
        for node in nodes:
            if rival := next(self._new_values_up_to(node), None):
                return f"may now be “{rival}”, which the page did not have"
        return None

    def _found_in(self, text: str) -> list[str]:
        return [text[found.start : found.end] for found in self.cell.field.value_type.find(text, self.cell.setting)]

    def _new_values_up_to(self, node: Node) -> Iterator[str]:
        """Values of the type that the old page lacked, from the top of the page to the end of this one's block."""
        document, then, lesson = self.cell.document, self.old.document, self._lesson
        index = document.aid(Index)
        known = set(map(lesson.identity, [self._value, *self._found_in(then.lines(then.root))]))
        reach = max(index.span(holder)[1] for holder in islice(document.lineage(node), _NEAR))
        for holder in index.text_holders():
            if index.span(holder)[1] > reach:
                continue
            shown = document.text(holder) if index.size(holder) <= _LONGEST_BLOCK else _own_text(document, holder)
            new = [text for text in self._found_in(shown) if lesson.identity(text) not in known]
            if (
                new
                and lesson.field.value_type.fits(new[0], lesson.setting)
                and not _marks(document, holder, lesson.field)
            ):
                yield new[0]


def _own_text(document: Document, node: Node) -> str:
    """Return an element's text without that of the elements in it, which are looked at by themselves."""
    return one_line(" ".join(item for item in document.contents(node) if isinstance(item, str)))


def _links_away(document: Document, node: Node) -> bool:
    if _headlines(document, document.text(node)):
        return False
    own = urlsplit(document.base_url).path.strip("/")
    for link in (*document.lineage(node), *document.inside(node, "a")):
        if document.tag(link) == "a" and _path_of(document, link) != own:
            return True
    return False


def _path_of(document: Document, link: Node) -> str:
    return urlsplit(joined_url(document.base_url, document.attributes(link).get("href", ""))).path.strip("/")


def _is_site_wide(document: Document, node: Node) -> bool:
    """In the banner or the footer, and no link to another item."""
    tags = set(map(document.tag, document.lineage(node)))
    links = [link for link in document.lineage(node) if document.tag(link) == "a"]
    if tags & {"main", "article"} or any(_path_of(document, link) for link in links):
        return False
    return bool(tags & {"header", "footer"})


def _named_alone(field: Field, document: Document, node: Node) -> bool:
    """Whether the page calls this element by the field's name, as it may a byline in the margin, and no other."""
    if not field.value_type.is_text:
        return False
    for holder in islice(document.lineage(node), _NEAR):
        cost, css = names_of(document, holder, words_of(field.name))[0]
        if cost < MEANINGFUL_ATTRIBUTE and len(set(map(document.text, document.select(css)))) == 1:
            return True
    return False


def _marks(document: Document, node: Node, field: Field, hidden_too: bool = True) -> set[str]:
    """What sets an element apart from the record. An aside within the page's own article does not."""
    if document.tag(node) in METADATA_TAGS:
        return set()
    is_text = field.value_type.is_text
    marks: set[str] = set()
    for holder in document.lineage(node):
        if document.tag(holder) in ("body", "main") or document.key(holder) in document.aid(_around_the_main_part):
            if is_text and "article" in map(document.tag, document.lineage(holder)):
                marks -= _BESIDE_ARTICLE
            break
        if document.tag(holder) in MARGIN_TAGS:
            marks.add(document.tag(holder))
        if is_teaser(document, holder):
            marks.add("teaser")
    if hidden_too and not is_text and not document.aid(Index).is_shown(node):
        marks.add("hidden")
    struck_by_tag = any(document.tag(holder) in STRUCK_TAGS for holder in document.lineage(node))
    if struck_by_tag or (not is_text and is_struck(document, node)):
        marks.add("struck")
    return marks


def _around_the_main_part(document: Document) -> set[int]:
    """Return the keys of the elements that hold a main heading, or the page's main part."""
    return keys_around(document, map(document.parent, document.select("h1, main")))


def _headlines(document: Document, value: str) -> bool | None:
    """Whether a main heading is this text. None if the page has none."""
    headings = [squeezed(text).casefold() for text in map(document.text, document.select("h1")) if text]
    return squeezed(value).casefold() in headings if headings else None


def _was_cut(document: Document, node: Node, value: str) -> bool:
    return document.tag(node) not in METADATA_TAGS and squeezed(document.text(node)) != squeezed(value)
