"""Teach a source's route by example: a link to follow in each row, to the next page, or to a file.

Each lesson fetches what it leads to, and is kept only if that gives pages.
"""

from __future__ import annotations

from dataclasses import replace

from workbench.app.jobs import Job
from workbench.app.review.edits import change_rules
from workbench.app.review.linked_pages import saved_links
from workbench.app.review.saved_pages import current_readings
from workbench.app.sources.catalog import Added, fetch_again
from workbench.app.sources.routes import with_logins, with_route
from workbench.app.sources.sessions import session_file
from workbench.app.sources.walking import check_consent, walker_for
from workbench.exports.events import EventFields
from workbench.learning.examples import Anchor
from workbench.learning.links import file_link, item_links, link_saying, next_link
from workbench.runtime.documents.data_files import is_data_file
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import counted
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.routes.file_links import calendar_feed
from workbench.runtime.routes.linked import row_links
from workbench.runtime.routes.patterns import numbered_for
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import CALENDAR, Numbered, Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.schema import Field, Schema
from workbench.runtime.rules.scopes import page_scope
from workbench.store.sources import Source
from workbench.store.store import Store


def followable(store: Store, source: Source) -> list[Field]:
    """Return the url fields that lead to pages, first the one whose links differ most from row to row."""
    rules = _rules(store, source)
    if not rules.schema.lists_all:
        return []
    texts = [row for _, reading, _ in current_readings(store, source) for row in reading.texts]
    counts = {}
    for field in rules.schema.read_fields:
        if field.type == "url" and not field.many and len(rules.schema.read_fields) > 1:
            links = row_links(rules.with_schema(_following(rules.schema, field)), texts)
            counts[field] = len(set(filter(None, links)))
    return sorted(filter(counts.__getitem__, counts), key=lambda field: -counts[field])


def lacks_linked_pages(store: Store, source: Source) -> bool:
    """Return whether rows have links to follow and none of those pages is saved, as when just taught."""
    rules = _rules(store, source)
    if rules.schema.followed is None:
        return False
    links = {link for _, reading, _ in current_readings(store, source) for link in row_links(rules, reading.texts)}
    return any(links) and links.isdisjoint(saved_links(store, source.id))


def follow_links(store: Store, source: Source, job: Job, name: str | None = None) -> Added:
    """Also read each linked page: save the first ten, and guess the fields there. `name` is the link's field."""
    fields = [field for field in followable(store, source) if name in (None, field.name)]
    if not fields:
        which = f"No row has a link in {name}." if name else "No row has a link."
        raise WorkbenchError(f"{which} Give a url field of the listing one row's link first.")
    rules = _rules(store, source)
    followed = rules.with_schema(_following(rules.schema, fields[0]))
    if rules.route.urls:
        return fetch_again(store, source, job, followed)
    change_rules(store, source, followed, "Also read each linked page")
    note = "A link in a file is not fetched. Add the linked pages as files, or add the list by its address."
    return Added(store.sources.get(source.id), 0, [], warnings=[note])


def stop_following(store: Store, source: Source) -> int:
    """Read no linked pages, and return the version. Their rules and answers stay, for when it is turned on again."""
    rules = _rules(store, source)
    return change_rules(store, source, rules.with_schema(_following(rules.schema, None)), "Read no linked pages")


def fetch_linked_page(store: Store, source: Source, link: str, job: Job) -> Added:
    """Save a row's page that is not among the first ten. The list is fetched again, since only it may lead there."""
    added = fetch_again(store, source, job, also=[link])
    if any(link in (entry.name, entry.url) for entry in store.linked.pages.saved(source.id)):
        return added
    advice = "Today's list gave no page for that row's link. Choose the row on today's list, and press Fetch it there."
    return replace(added, warnings=[advice, *added.warnings])


def _following(schema: Schema, followed: Field | None) -> Schema:
    fields = [field.model_copy(update={"follow": field == followed}) for field in schema.fields]
    return schema.model_copy(update={"fields": tuple(fields)})


def use_as_next_page(store: Store, source: Source, page: int, clicked: Anchor, job: Job) -> Added:
    """Teach the link to the next page. The click may be on "Next" or on a page's number."""
    document, node = _clicked(store, page, clicked)
    link = next_link(document, node)
    if isinstance(link, Numbered):
        return use_page_pattern(store, source, link.pattern, job)
    return _take(store, source, job, next_page=link, may_grow=False)


def use_as_file_link(store: Store, source: Source, page: int | Page, clicked: Anchor, job: Job) -> Added:
    """Teach the link to a file, which from then on is read in place of the page."""
    document, node = _clicked(store, page, clicked)
    return _take(store, source, job, file_link=file_link(document, node), next_page=None, may_grow=True)


def use_file_link_saying(store: Store, source: Source, words: str, job: Job) -> Added:
    """Teach the link to a file by its words, for a command that cannot click. `calendar` is the page's feed."""
    if words == CALENDAR:
        return use_calendar_feed(store, source, job)
    if not _rules(store, source).route.file_link:
        return use_as_file_link(store, source, *anchor_of_link(store, source, words), job)
    page = page_with_the_link(store, source, job)
    document = page.parse()
    node = link_saying(document, words)
    if node is None:
        raise WorkbenchError(f"{page.title} has no link that says “{words}”.")
    return use_as_file_link(store, source, page, Anchor.at(document, node), job)


def page_with_the_link(store: Store, source: Source, job: Job) -> Page:
    """Fetch the page at the source's first address. A source that reads a linked file has saved only that file."""
    rules = _rules(store, source)
    route = with_logins(store, source, rules.route)
    check_consent(source, route)
    with walker_for(route, job, session_file(store, source.id), for_review=True) as walker:
        return walker.first_page(route, rules.formats.time_zone)


def has_calendar_feed(store: Store, source: Source) -> bool:
    """Return whether the source is a programme that reads a page, though that links to a calendar feed of its own."""
    rules = _rules(store, source)
    if rules.route.file_link or not (rules.schema.lists_all and EventFields.of(rules.schema)):
        return False
    starts = [entry for entry in store.pages.saved(source.id) if entry.name in rules.route.urls]
    pages = [store.pages.load(entry.id) for entry in starts[:1]]
    return any(not is_data_file(page) and calendar_feed(page.parse()) for page in pages)


def use_calendar_feed(store: Store, source: Source, job: Job) -> Added:
    """Read the page's own calendar feed in place of the page."""
    return _take(store, source, job, file_link=CALENDAR, next_page=None, may_grow=False)


def use_page_pattern(store: Store, source: Source, pattern: str, job: Job) -> Added:
    """Teach numbered pages. `pattern` has {page} in it, or is the second page's address."""
    urls = _rules(store, source).route.urls
    return _take(store, source, job, next_page=numbered_for(pattern, urls), may_grow=False)


def anchor_of_link(store: Store, source: Source, words: str) -> tuple[int, Anchor]:
    """Return the saved page that has a link with these words, and that link, for a command that cannot click."""
    for entry in store.pages.saved(source.id):
        document = store.pages.load(entry.id).parse()
        if (node := link_saying(document, words)) is not None:
            return entry.id, Anchor.at(document, node)
    raise WorkbenchError(f"No saved page of {source.name} has a link that says “{words}”.")


def _clicked(store: Store, page: int | Page, clicked: Anchor) -> tuple[Document, Node]:
    document = (store.pages.load(page) if isinstance(page, int) else page).parse()
    node = clicked.find(document)
    if node is None:
        raise WorkbenchError("That is not a link. Click the link itself.")
    return document, node


def _take(store: Store, source: Source, job: Job, **parts: Read | Numbered | str | bool | None) -> Added:
    rules = _rules(store, source)
    if not (rules.schema.is_listing or rules.route.items):
        raise WorkbenchError(f"{source.name} has one record a page, so it has no list that goes on.")
    taught = with_route(rules, rules.route.model_copy(update=parts))
    if "file_link" in parts and not rules.route.file_link and not store.answers.has_any(source.id):
        taught = taught.model_copy(update={"variants": (), "relations": ()})  # to be guessed anew, on the file
    added = fetch_again(store, source, job, taught)
    if "file_link" not in parts and store.pages.count_saved(source.id) < 2:
        return replace(added, warnings=[*added.warnings, "That led to no further page with other rows."])
    return added


def _rules(store: Store, source: Source) -> Ruleset:
    return store.sources.rules(source.id, source.version)


class LinkPicker:
    """A route that is being taught on a list page, by a click on one item's link and one on "next page"."""

    def __init__(self, document: Document, route: Route) -> None:
        self._document = document
        self._route = route

    def pick_item(self, node: Node) -> None:
        self._route = self._route.model_copy(update={"items": item_links(self._document, node)})

    def pick_next_page(self, node: Node) -> None:
        self._route = self._route.model_copy(update={"next_page": next_link(self._document, node)})

    def elements(self) -> tuple[list[Node], list[Node]]:
        """Return the links that would be followed: to items, and to the next page."""
        items = [node for node, _ in self._links(self._route.items)]
        following = [node for node, _ in self._links(self._route.next_page)]
        return items, following

    @property
    def sentence(self) -> str:
        text = counted(len({address for _, address in self._links(self._route.items)}), "item")
        if isinstance(self._route.next_page, Numbered) or self._links(self._route.next_page):
            text += ", and a next page"
        return text

    def route(self, limit: int) -> Route:
        if not (self._route.items or self._route.next_page):
            raise WorkbenchError("Click a link on the page first.")
        return self._route.model_copy(update={"limit": limit})

    def _links(self, read: object) -> list[tuple[Node, str]]:
        if not isinstance(read, Read):
            return []
        return [(hit.nodes[0], hit.text) for hit in read.run(page_scope(self._document), link=True)]
