"""An open source: its edit, its open page, and beside that the page that the row in hand links to."""

from __future__ import annotations

from workbench.app.review.editing import Editing
from workbench.app.review.finding import find_value
from workbench.app.review.linked_pages import saved_links
from workbench.app.review.review import Later, Review
from workbench.app.review.versions import StoredChange
from workbench.runtime.routes.linked import row_links, with_linked_pages
from workbench.runtime.rules.schema import Field
from workbench.runtime.shipping.readings import Reading, written
from workbench.store.store import Store


class Sides:
    """A source that follows no link has only its own side."""

    def __init__(self, store: Store, source_id: int, page_id: int | None = None, later: Later | None = None) -> None:
        self.editing = Editing(store, source_id)
        self.own = Review(self.editing, store, page_id, later)
        self.linked: Review | None = None
        self._later = later
        self._links: dict[str, int] = {}
        self._asked: int | None = None  # a linked page that was asked for by itself, as a held one is
        self._asked_at: object = None
        self._reload_linked(page_id)

    def reload(self, page_id: int | None = None, own_change: StoredChange | None = None) -> None:
        """Catch up with the store. `own_change` is the reason, if it was just made or taken back from here."""
        self.editing.reload(own_change)
        self.own.reload(page_id)
        self._reload_linked(page_id)

    def _reload_linked(self, page_id: int | None) -> None:
        own = self.own
        if own.stored_rules.schema.followed is None:
            self.linked, self._links, self._asked = None, {}, None
            return
        if self.linked is None:
            self.linked = Review(self.editing, own.store.linked, later=self._later)
        else:
            self.linked.reload()
        self._links = saved_links(own.store, own.source.id)
        if page_id is not None:
            self.ask_for(page_id)
        self.follow()

    @property
    def both(self) -> list[Review]:
        return [side for side in (self.own, self.linked) if side]

    def ask_for(self, page: int) -> bool:
        """Open a linked page, beside its row if the open page has that. Return False if it is no linked page."""
        if page not in self._links.values():
            return False
        self._asked = page
        self._asked_at = None
        return True

    @property
    def link(self) -> str | None:
        """Return where the row in hand leads."""
        own = self.own
        if self.linked is None or own.page_id is None or own.row is None:
            return None
        return row_links(own.rules, [own.traced.result.texts[own.row]])[0]

    @property
    def is_apart(self) -> bool:
        """Return whether the open linked page belongs to no row in sight."""
        return self._asked is not None

    def follow(self) -> None:
        """Bring both pages in line with the rules in view and the cell in hand."""
        own, linked = self.own, self.linked
        own.follow_rules()
        if linked is None or own.page_id is None:
            return
        if self._asked is not None:
            self._follow_asked()
        page = self._wanted_page
        if page is None:
            linked.close()
        else:
            linked.open(page)
        ids = [field.id for field in linked.rules.schema.fields]
        if own.field.id in ids:
            linked.focus(0, ids.index(own.field.id))

    def _follow_asked(self) -> None:
        own = self.own
        if self._asked_at is None:
            pages = [self._links.get(link or "-") for link in row_links(own.rules, own.traced.result.texts)]
            if self._asked in pages:
                own.focus(own.line_of(pages.index(self._asked)) or 0, own.column)
                self._asked = None
            self._asked_at = (own.page_id, own.line)
        elif self._asked_at != (own.page_id, own.line):
            self._asked = None

    @property
    def _wanted_page(self) -> int | None:
        return self._asked or self._links.get(self.link or "-")

    @property
    def beside(self) -> Review | None:
        """Return the linked side, once the right page is open there."""
        if self.linked and self.linked.page_id is not None and self.linked.page_id == self._wanted_page:
            return self.linked
        return None

    def has_saved(self, link: str) -> bool:
        return link in self._links

    def holder(self, field: Field) -> tuple[Review, Field]:
        """Return the side whose value the record has, and the field as that side knows it."""
        own, linked = self.own, self.beside
        theirs = linked and _field_like(linked, field)
        if linked is None or not theirs:
            return own, field
        ours, other = own.cell(own.line, field), linked.cell(0, theirs)
        if self.is_apart or (ours.state != "edited" and other.state == "edited"):
            return linked, theirs
        if ours.state == "edited" or other.state == "empty":
            return own, field
        if ours.state == "empty" or self._merged(linked)[field.name] != ours.text:
            return linked, theirs
        return own, field

    def _merged(self, linked: Review) -> dict[str, object]:
        own = self.own
        assert own.row is not None and self.link is not None
        record = own.traced.result.records[own.row]
        values = {field.name: field.value_type.write(record[field.name]) for field in own.rules.schema.fields}
        texts = own.traced.result.texts[own.row]
        row = Reading.model_construct(texts=[texts], records=[values], problems=[], variant=own.traced.result.variant)
        page = written(linked.rules, linked.traced.result, leans=False)
        rules = own.rules.with_linked(linked.rules)
        if any(field.name not in page.texts[0] for field in rules.linked_fields):  # one side has newer fields
            return dict(texts)
        return dict(with_linked_pages(rules, row, {self.link: page}).texts[0])

    @property
    def in_hand(self) -> Review:
        return self.holder(self.own.field)[0]

    @property
    def asked_field(self) -> Field | None:
        """Return the field in hand, if a question about its value is open."""
        side, field = self.holder(self.own.field)
        return self.own.field if side.cell(side.line, field).problems else None

    def side_showing(self, text: str) -> Review:
        """Return the side where a typed value belongs, which is the one that shows it."""
        own, linked, first = self.own, self.beside, self.in_hand
        if linked is None or self.is_apart or not _field_like(linked, own.field) or not text.strip():
            return first
        for side in (first, own, linked):
            if _shows(side, text.strip()):
                return side
        return first

    def undo(self) -> None:
        self._show_one_of(self.editing.undo())

    def redo(self) -> None:
        self._show_one_of(self.editing.redo())

    def _show_one_of(self, pages: list[int]) -> None:
        is_shown = any(side.page_id in pages for side in self.both)
        if pages and not is_shown and not self.ask_for(pages[0]):
            self.own.open(pages[0])


def _field_like(side: Review, field: Field) -> Field | None:
    return next((known for known in side.rules.schema.fields if known.id == field.id), None)


def _shows(side: Review, text: str) -> bool:
    """Return whether a side shows a text. Outside the row it may be a neighbour's, unless the field is read there."""
    matches = find_value(side.document, side.field, text, side.setting)
    if not side.is_table or side.cell(side.line, side.field).state != "empty":
        return bool(matches.shown or matches.elsewhere)
    return any(side.is_in_row(node) for node, _ in matches.shown)
