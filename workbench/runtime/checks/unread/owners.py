"""What a page says about whose it is, such as the fund's name above its holdings."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from ...documents.data_files import is_from_data_file
from ...documents.document import Document
from ...documents.text import has_letters, normal, one_line
from ...rules.scopes import Listing
from ..problems import Kind, Problem, problem
from ..snapshots.comparison import Comparison
from ..snapshots.snapshot import FEW
from .signs import Glance, Sort

Names = Mapping[str, str]  # by where they stand: the title, the main heading, or after a label

_TITLE = "title"
_NAMING_LABEL = re.compile(r"name|ticker|symbol|fund|fonds|portfolio|isin|cusip|etf|account|issuer", re.IGNORECASE)
_OWNER_COLUMN = re.compile(r"fund|fonds|portfolio|etf|account", re.IGNORECASE)
_LONGEST = 120  # characters
_MOST_LABELS = 12
_CHANGING = re.compile(
    r"\(\d+\)|\d+[/-]\d+[/-]\d+|(?<!\w)\d+[.,]\d[\d.,]*|(?<!\w)\d{5,}"
)  # a count, a day or an amount
_YEAR_AFTER = re.compile(r"[\s,./-]*(?:\d{4}|\d\d)\b")
_WORD = re.compile(r"\w+")
_OTHER_ROWS = 0.1  # the share of a standing list's rows that must differ, where a name has changed only slightly


def names_on(listing: Listing) -> dict[str, str]:
    """Return a page's names, without their dates and amounts."""
    document = listing.document
    texts = {_TITLE: "".join(map(document.source, document.select("title")[:1]))}
    for heading in document.select("h1")[:1]:
        if listing.owner(heading) is None:
            texts["heading"] = document.text(heading)
    if is_from_data_file(document):
        texts |= _facts(document) | _in_every_row(listing)
    glance = Glance({Sort.DAY}, document.language, (), ())
    names = {place: _lasting(glance, text) for place, text in texts.items() if 0 < len(text) <= _LONGEST}
    return {place: name for place, name in names.items() if has_letters(name)}


def _facts(document: Document) -> dict[str, str]:
    labels = document.select("dt:not(:last-child)")[: _MOST_LABELS * 4]
    named = [label for label in labels if _NAMING_LABEL.search(document.text(label))][:_MOST_LABELS]
    return {f"{document.text(label)}:": document.text(document.sibling_element(label)) for label in named}


def _in_every_row(listing: Listing) -> dict[str, str]:
    """Return what rows at the start, in the middle and at the end all have in a column such as "Fund"."""
    document, rows = listing.document, listing.rows
    headers = document.select("thead th") if len(rows) >= FEW and len(document.select("thead tr")) == 1 else []
    sample = [document.children(rows[number].head) for number in (1, len(rows) // 2, -2)] if headers else []
    names = {}
    for header, *cells in zip(headers, *sample, strict=False):
        if _OWNER_COLUMN.search(document.text(header)) and len(texts := set(map(document.text, cells))) == 1:
            names[f"{document.text(header)}:"] = texts.pop()
    return names


def _lasting(glance: Glance, text: str) -> str:
    for sign in sorted(glance.signs(text), key=lambda sign: -sign.start):
        year = _YEAR_AFTER.match(text, sign.end)
        text = text[: sign.start] + text[year.end() if year else sign.end :]
    words = _CHANGING.sub("", text).split()
    return one_line(" ".join(word for word in words if not has_letters(word) or glance.plain_words(word)))


def other_owner(names: Names, earlier: Sequence[Names], step: Comparison | None, is_standing: bool) -> Problem | None:
    """Return the problem of a page that has another name where the `earlier` ones, oldest first, had one.

    A fund with another name is another fund. A programme may be renamed, so its events must have gone too.
    """
    for place, name in names.items():
        before = [past.get(place) for past in earlier]
        if not before or not before[-1] or name in before or len(set(before[-2:])) > 1:
            continue
        old, new = _words(before[-1]), _words(name)
        is_plain = is_another_name(name, before[-1]) and (place != _TITLE or len(names) == 1)
        if old != new and ((is_standing and is_plain) or (step and _has_other_rows(step, is_standing))):
            return problem(Kind.OTHER_NAME, name, usual=before[-1])
    return None


def is_another_name(one: str, other: str) -> bool:
    """Return whether each has a word that the other lacks. A name that only grew or was renumbered is the same."""
    first, second = _words(one), _words(other)
    return any(map(has_letters, first - second)) and any(map(has_letters, second - first))


def _words(name: str) -> set[str]:
    return set(_WORD.findall(normal(name).casefold()))


def _has_other_rows(step: Comparison, is_standing: bool) -> bool:
    if is_standing:
        return len(step.gone) + len(step.added) > _OTHER_ROWS * len(step.old)
    return len(step.missed) >= FEW and len(step.missed) > 2 * len(step.pairs)
