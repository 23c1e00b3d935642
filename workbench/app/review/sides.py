"""A listing's review together with that of its linked pages. The row in hand says which linked page is open."""

from __future__ import annotations

from workbench.app.review.checkpoints import Stored
from workbench.app.review.finding import find_value
from workbench.app.review.review import Later, Review
from workbench.app.review.undo import Drafts, Edit
from workbench.runtime.routes.linked import row_links, with_linked_pages
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field
from workbench.runtime.shipping.readings import Reading, written
from workbench.store.models import Answers
from workbench.store.store import Store


class Sides:
    """A source that follows no link has only its own side."""

    def __init__(self, store: Store, source_id: int, page_id: int | None = None, later: Later | None = None) -> None:
        self.own = Review(store, source_id, page_id, later)
        self.linked: Review | None = None
        self._later = later
        self._links: dict[str, int] = {}
        self._asked: int | None = None  # a linked page that was asked for by itself, as a held one is
        self._asked_at: object = None
        self._reload_linked(page_id, own_change=False)

    def reload(self, page_id: int | None = None, stored: Stored | None = None) -> None:
        """`stored` is the review's own change to the store, if that is the reason."""
        self.own.reload(page_id, own_change=stored is not None)
        self._reload_linked(page_id, own_change=stored is not None)
        if stored is not None and stored is self.own.steps.last_stored:
            self.own.steps.back()
        elif stored is not None:
            self.own.steps.record(stored)

    def _reload_linked(self, page_id: int | None, own_change: bool) -> None:
        own = self.own
        if own.stored_rules.schema.followed is None:
            self.linked = None
            return
        if self.linked is None:
            self.linked = Review(own.store.linked, own.source.id, later=self._later)
            self.linked.steps = own.steps
        else:
            self.linked.reload(own_change=own_change)
        self._links = {name: entry.id for entry in self.linked.entries for name in (entry.url or "", entry.name)}
        if page_id is not None:
            self.ask_for(page_id)
        self.follow()

    @property
    def both(self) -> list[Review]:
        return [side for side in (self.own, self.linked) if side]

    @property
    def stored_rules(self) -> Ruleset:
        """With the repair that is proposed for either side."""
        if self.linked and self.linked.proposal_open:
            return self.own.stored_rules.with_linked(self.linked.stored_rules)
        return self.own.stored_rules

    def ask_for(self, page: int) -> bool:
        """Whether it is a linked page. It then opens, beside its row if the open page has that."""
        if page not in self._links.values():
            return False
        self._asked = page
        self._asked_at = None
        return True

    @property
    def link(self) -> str | None:
        """Where the row in hand leads."""
        own = self.own
        if self.linked is None or own.page_id is None or own.row is None:
            return None
        return row_links(own.rules, [own.traced.result.texts[own.row]])[0]

    @property
    def is_apart(self) -> bool:
        """Whether the open linked page belongs to no row in sight."""
        return self._asked is not None

    def follow(self) -> None:
        own, linked = self.own, self.linked
        if linked is None or own.page_id is None:
            return
        if self._asked is not None:
            self._follow_asked()
        page = self._asked or self._links.get(self.link or "-")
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
    def beside(self) -> Review | None:
        """The linked side, once the right page is open there."""
        linked = self.linked
        if (
            linked
            and linked.page_id is not None
            and linked.page_id == (self._asked or self._links.get(self.link or "-"))
        ):
            return linked
        return None

    def has_saved(self, link: str) -> bool:
        return link in self._links

    def holder(self, field: Field) -> tuple[Review, Field]:
        """The side whose value the record has, and the field as that side knows it."""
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

    def side_showing(self, text: str) -> Review:
        """Where a typed value belongs: on the page that shows it."""
        own, linked, first = self.own, self.beside, self.in_hand
        if linked is None or self.is_apart or not _field_like(linked, own.field) or not text.strip():
            return first
        for side in (first, own, linked):
            if _shows(side, text.strip()):
                return side
        return first

    @property
    def drafts(self) -> dict[int, Answers]:
        return self.own.drafts | (self.linked.drafts if self.linked else {})

    @property
    def key(self) -> dict[int, Answers]:
        return self.own.key | (self.linked.key if self.linked else {})

    def side_of(self, page: int) -> Review:
        if self.linked and page in self._links.values():
            return self.linked
        return self.own

    def replace_drafts(self, drafts: Drafts) -> None:
        for side in self.both:
            side.replace_drafts({page: draft for page, draft in drafts.items() if self.side_of(page) is side})

    def show_rules(self, rules: Ruleset | None) -> None:
        self.own.show_rules(rules)
        if self.linked:
            self.linked.show_rules(rules and rules.for_linked_pages())

    def undo(self) -> None:
        for step in self.own.steps.done[-1:]:
            if isinstance(step, Edit):
                self.side_of(next(iter(step.before))).undo()

    def redo(self) -> None:
        for step in self.own.steps.undone[-1:]:
            self.side_of(next(iter(step.before))).redo()


def _field_like(side: Review, field: Field) -> Field | None:
    return next((known for known in side.rules.schema.fields if known.id == field.id), None)


def _shows(side: Review, text: str) -> bool:
    """Outside the row it may be a neighbour's, unless the field is read from the list already."""
    matches = find_value(side.document, side.field, text, side.setting)
    if not side.is_table or side.cell(side.line, side.field).state != "empty":
        return bool(matches.shown or matches.elsewhere)
    return any(side.is_in_row(node) for node, _ in matches.shown)
