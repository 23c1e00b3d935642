"""When to offer to render a source: its plainly fetched page lacks a typed value, or most of its rows."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import regex

from workbench.app.sources.sessions import session_file
from workbench.correction.diagnosis import Diagnosis, Mismatch
from workbench.runtime.documents.document import Document
from workbench.runtime.documents.page import Page
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.readings import reading_of
from workbench.store.sources import Source
from workbench.store.store import Store

_SCRIPTS = 'script:not([type*="json"]):not([type*="template"]), iframe[src]'
_UNFILLED = "main:empty, #root:empty, #app:empty, #__next:empty, app-root:empty"
_SHELL = 2000  # characters; a menu and a footer may have as many
_TOTAL = re.compile(r"\b(\d{1,4}) (?:of|von|sur|de|di|van|av) (\d[\d,.]{0,7})\b")


def offer_for_rows(store: Store, source: Source) -> str:
    """Why rendering may give more of the source's records, or nothing. It reads only the newest saved page."""
    rules = store.sources.rules(source.id, source.version)
    if _is_plain(store, source, rules) and (page := _first_page(store, source, rules)):
        return _lack_before_scripts(rules, page)
    return ""


def needs_steps(store: Store, source: Source) -> bool:
    """Whether its scripts have run and it still lacks its records, as a page behind “I agree” does."""
    rules = store.sources.rules(source.id, source.version)
    if not (source.fetches and rules.route.render) or rules.route.steps or rules.route.file_link:
        return False
    page = _first_page(store, source, rules)
    return bool(page and _lack(rules, page, page.parse()))


def _first_page(store: Store, source: Source, rules: Ruleset) -> Page | None:
    entries = [entry for entry in store.pages.saved(source.id) if _was_fetched(entry.name)]
    if not entries:
        return None
    starts = [entry for entry in entries if entry.name in rules.route.urls]
    return store.pages.load((starts or entries)[-1].id)


def offer_for_held_page(store: Store, source: Source) -> str:
    """The same for the page on which the last run failed: the site may now fill it by script."""
    held = store.sources.get(source.id).quarantine
    rules = store.sources.rules(source.id, source.version)
    if not (held and held.page) or held.proposal or not _is_plain(store, source, rules):
        return ""
    return _lack_before_scripts(rules, store.pages.load(held.page))


def offer_for_values(store: Store, source: Source, mismatches: Iterable[Mismatch]) -> str:
    """Why rendering may show a typed value that a correction did not find, or nothing."""
    if not _is_plain(store, source, store.sources.rules(source.id, source.version)):
        return ""
    for mismatch in mismatches:
        is_absent = mismatch.diagnosis is Diagnosis.VALUE_NOT_ON_PAGE
        if is_absent and _was_fetched(mismatch.page.name) and mismatch.page.parse().select(_SCRIPTS):
            return f"The page was fetched without running its scripts, which may add the {mismatch.field}."
    return ""


def _was_fetched(name: str) -> bool:
    return name.startswith(("http://", "https://"))


def _is_plain(store: Store, source: Source, rules: Ruleset) -> bool:
    route = rules.route
    if not (source.fetches and route.urls) or route.render or route.steps or route.file_link:
        return False
    return session_file(store, source.id) is None


def _lack_before_scripts(rules: Ruleset, page: Page) -> str:
    document = page.parse()
    if not document.select(_SCRIPTS):
        return ""
    return _lack(rules, page, document)


def _lack(rules: Ruleset, page: Page, document: Document) -> str:
    texts = reading_of(rules, page).texts
    shown = "\n".join(map(document.lines, document.select("body")))
    if not rules.schema.is_listing:
        return _lack_of_record(document, shown, sum(map(bool, texts[0].values())) if texts else 0)
    rows = sum(any(row.values()) for row in texts)
    if not rows:
        return "The page has no rows before its scripts have run."
    if rules.schema.feed or rules.route.next_page:
        return ""
    for count, total in _TOTAL.findall(shown):
        if int(count) == rows and int(re.sub(r"\D", "", total)) > rows:
            return f"The page shows {count} of {total.rstrip(',.')} rows before its scripts have run."
    if name := _more_button(document):
        return f"The page has a “{name}” button, so it may have more rows than the {rows:,} that were read."
    return ""


def _lack_of_record(document: Document, shown: str, values: int) -> str:
    """A page whose list is still to come is taken for one record."""
    for table in document.select("table"):
        if document.inside(table, "th") and not document.inside(table, "td") and not document.unshown(table):
            return "The page's table has no rows before its scripts have run."
    is_unfilled = values <= 1 or _says_loading(shown) or document.select(_UNFILLED)
    if is_unfilled and len(shown) < _SHELL:
        return "The page is nearly empty before its scripts have run."
    return ""


def _more_button(document: Document) -> str:
    """One that every row has opens that row."""
    names = []
    for node in document.select('button, [role="button"], a[href^="#"], a[href^="javascript:"], a:not([href])'):
        name = document.text(node).strip(" +›»▾▼")
        if _asks_for_more(name) and not document.unshown(node):
            names.append(name)
    if len(names) in (1, 2):
        return names[0]
    return ""


def _asks_for_more(name: str) -> bool:
    words = " ".join(regex.findall(r"\p{L}+", re.sub(r"\(.*?\)", "", name).lower()))
    return bool(_words("more").fullmatch(words)) and not _words("no_list").search(words)


def _says_loading(shown: str) -> bool:
    return any(map(_words("loading").fullmatch, shown.splitlines()))


@cache
def _words(kind: str) -> regex.Pattern[str]:
    """The same that the browser goes by."""
    patterns = json.loads(files("workbench.resources").joinpath("browser/words.json").read_bytes())[kind]
    return regex.compile("|".join(patterns), regex.IGNORECASE)
