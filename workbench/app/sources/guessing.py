"""Choose among the lists of a source's page."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.app.jobs import Job
from workbench.app.review.versions import GUESSER
from workbench.app.sources.first_rules import with_guess
from workbench.learning.guesses.suggestions import suggest_lists
from workbench.learning.search.options import Search
from workbench.runtime.documents.text import counted, shortened
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.extraction import trace
from workbench.store.sources import Source
from workbench.store.store import Store

_PAGES = 3


@dataclass(frozen=True)
class ChosenList:
    number: int  # from 1
    count: int
    rows: int  # on the first page
    first: str  # the text of its first row

    @property
    def sentence(self) -> str:
        if self.count == 1:
            return "This is the only list that the fields fit."
        rows = f"{counted(self.rows, 'row')}, from “{shortened(self.first, 40)}”"
        return f"Reading list {self.number} of the {self.count} that the fields fit: {rows}."


def choose_list(store: Store, source: Source, number: int | None, job: Job) -> ChosenList:
    """Guess the rules for the list of this rank. With no number, for the one after the present, and round again."""
    current = store.sources.rules(source.id, source.version)
    if current.schema.feed:
        raise WorkbenchError(f"{source.name} is a feed, whose entries are its only list.")
    if store.answers.has_any(source.id):
        raise WorkbenchError(f"{source.name} has answers, which say which list is meant. Forget them first.")
    job.step("Looking for lists")
    pages = [store.pages.load(entry.id) for entry in store.pages.saved(source.id)[:_PAGES]]
    lists = suggest_lists(current.schema, pages, Search(job.check))
    rows = [rules.variant(0).rows for rules in lists]
    present = rows.index(current.variant(0).rows) + 1 if current.variant(0).rows in rows else 0
    if not lists:
        raise WorkbenchError(f"The fields of {source.name} fit no list on its pages. Give the values of one row.")
    if number is None:
        number = present % len(lists) + 1
    if not 1 <= number <= len(lists):
        raise WorkbenchError(f"There is no list {number}: the fields fit {counted(len(lists), 'list')}.")
    if number != present:
        rules = with_guess(current, lists[number - 1])
        with store.transaction():
            store.sources.add_version(source.id, source.version, rules, GUESSER, f"List {number} of the page")
    entries = trace(lists[number - 1], pages[0], pages[0].parse()).entries
    return ChosenList(number, len(lists), len(entries), entries[0].text if entries else "")
