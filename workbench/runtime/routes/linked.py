"""Make one record of a listing's row and the page that it links to."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from ..checks.constraints import listing_problems
from ..checks.problems import Basis, Kind, Problem, problem
from ..documents.addresses import is_web
from ..documents.text import text_key, word_spans
from ..rules.ruleset import Ruleset
from ..rules.schema import Field, Schema
from ..rules.showings import unpaired_lists
from ..rules.texts import Text, as_list
from ..shipping.readings import Reading
from ..shipping.typed import typed_values
from ..values.money import Money
from .addresses import without_fragment

# By address: what was read on a linked page, or why it could not be had. One that is not here gives its row nothing.
LinkedPages = Mapping[str, Reading | str]


def row_links(rules: Ruleset, texts: Sequence[Mapping[str, Any]], lists: Collection[str] = ()) -> list[str | None]:
    """The address of each row's linked page. A link to one of the `lists`, the list's own pages, leads to none."""
    field = rules.schema.followed
    links: list[str | None] = []
    for row in texts:
        link = without_fragment(row[field.name] or "") if field else ""
        links.append(link if is_web(link) and link not in lists else None)
    return links


def links_to_fetch(rules: Ruleset, reading: Reading, lists: Collection[str] = ()) -> list[str]:
    """Each once. None while no rule reads a linked page."""
    if not rules.linked_fields:
        return []
    return list(dict.fromkeys(filter(None, row_links(rules, reading.texts, lists))))


def varying_cells(rules: Ruleset, readings: Iterable[Reading]) -> set[tuple[str | None, str]]:
    """Where rows that share a linked page differ, as the showings of one film do: each link with a field's name."""
    names = [field.name for field in rules.linked_fields]
    first: dict[str | None, dict[str, Any]] = {}
    varying: set[tuple[str | None, str]] = set()
    for reading in readings:
        for link, record in zip(row_links(rules, reading.texts), reading.records, strict=True):
            other = first.setdefault(link, record)
            varying.update((link, name) for name in names if record[name] != other[name])
    return varying


def with_linked_pages(
    rules: Ruleset,
    reading: Reading,
    pages: LinkedPages,
    varying: Collection[tuple[str | None, str]] | None = None,
    is_sample: bool = False,
) -> Reading:
    """The rows with their linked pages' values, and those pages' problems after the list's own.

    `varying` is what `varying_cells` finds on all the list's pages; a linked page is no witness for those.
    If the pages are only a sample, a row whose page is not among them is not blamed for what it lacks.
    """
    fields = rules.linked_fields
    if not fields:
        return reading
    if varying is None:
        varying = varying_cells(rules, [reading])
    merge = _Merge(rules, fields, reading, varying, list(map(dict, reading.texts)), list(map(dict, reading.records)))
    problems = list(reading.problems)
    unknown: set[int] = set()
    for row, link in enumerate(row_links(rules, reading.texts)):
        if link is not None and link in pages:
            problems += merge.row(row, link, pages[link])
        elif link is not None and is_sample:
            unknown.add(row)
    unmet = _unmet(rules.schema, fields, merge.texts, merge.records, problems)
    unmet += [found for found in unpaired_lists(rules.schema, merge.texts) if found not in problems]
    problems += [found for found in unmet if found.row not in unknown]
    return reading.model_copy(update={"texts": merge.texts, "records": merge.records, "problems": problems})


@dataclass
class _Merge:
    rules: Ruleset
    fields: list[Field]
    own: Reading
    varying: Collection[tuple[str | None, str]]
    texts: list[dict[str, Text]]
    records: list[dict[str, Any]]

    def row(self, row: int, link: str, page: Reading | str) -> list[Problem]:
        if isinstance(page, str):
            return [problem(Kind.LINKED_PAGE, found=page.removesuffix(".")).at(None, row)]
        if failure := _failure(link, page):
            return [failure.at(None, row)]
        problems = []
        for field in self.fields:
            for found in self._cell(row, field, page, (link, field.name) in self.varying):
                problems.append(replace(found, evidence=replace(found.evidence, page=link)).at(field.name, row))
        return problems

    def _cell(self, row: int, field: Field, page: Reading, varies: bool) -> list[Problem]:
        name = field.name
        ours, theirs = self.own.texts[row][name], page.texts[0][name]
        doubts = [found for found in page.problems if found.field == name]
        if ours is None:
            self._take(row, name, page)
            return doubts
        if varies:
            return []
        is_taught = self._is_taught_there_alone(field, page)
        if doubts or theirs is None:  # a witness in doubt is not heard
            return doubts if is_taught else []
        if field.id in self.rules.linked.apart and not self._is_open(field, page):
            if is_taught or not self._is_guessed_there(field, page):
                self._take(row, name, page)
            return []
        if not agree(field, self.own.records[row][name], page.records[0][name]):
            return [problem(Kind.LINKED_DIFFERS, _shown(ours), rivals=(_shown(theirs),))]
        if is_taught or (not self._is_guessed_there(field, page) and len(_shown(theirs)) > len(_shown(ours))):
            self._take(row, name, page)
        return []

    def _is_open(self, field: Field, page: Reading) -> bool:
        """A row may give the doors' time and its page the start. No answer has said which is meant."""
        is_guessed_here = self.rules.variant(self.own.variant).rule(field.id).guessed
        is_exact = field.value_type.is_numeric or field.value_type.is_temporal
        return is_exact and is_guessed_here and self._is_guessed_there(field, page)

    def _is_guessed_there(self, field: Field, page: Reading) -> bool:
        return self.rules.linked.variants[page.variant].rule(field.id).guessed

    def _is_taught_there_alone(self, field: Field, page: Reading) -> bool:
        """An answer outranks a guess, on whichever page it was given."""
        is_guessed_here = self.rules.variant(self.own.variant).rule(field.id).guessed
        is_read_there = bool(self.rules.linked.variants[page.variant].rule(field.id).reads)
        return is_guessed_here and is_read_there and not self._is_guessed_there(field, page)

    def _take(self, row: int, name: str, page: Reading) -> None:
        self.texts[row][name] = page.texts[0][name]
        self.records[row][name] = page.records[0][name]


def _failure(link: str, page: Reading) -> Problem | None:
    """What is wrong with a linked page as a whole."""
    for found in page.problems:
        if found.field is None and found.kind.basis is Basis.NO_PAGE:
            return problem(Kind.LINKED_PAGE, found=f"{link}: {found.reason}")
        if found.field is None:
            return problem(Kind.LINKED_LAYOUT, found=found.reason, usual=link)
    return None


def _shown(text: Text) -> str:
    return ", ".join(as_list(text))


def agree(field: Field, ours: Any, theirs: Any) -> bool:
    """Whether a row's value and its page's, as JSON holds them, can both be true. A row often says less."""
    if ours is None or theirs is None or ours == theirs or field.type == "image":  # a picture comes in several sizes
        return True
    schema = Schema.model_construct(fields=(field,))
    typed = [record[field.name] for record in typed_values(schema, [{field.name: ours}, {field.name: theirs}])]
    if not field.many:
        return _is_part(field, *typed)
    return all(any(_is_part(field, one, other) for other in typed[1]) for one in typed[0])


def _is_part(field: Field, one: Any, other: Any) -> bool:
    if field.value_type.is_text:
        shorter, longer = sorted([text_key(one).casefold(), text_key(other).casefold()], key=len)
        if shorter.endswith(("...", "…", "[...]")):
            return shorter.rstrip("[.…] ") in longer
        return bool(word_spans(longer, shorter))
    if isinstance(one, Money) and isinstance(other, Money) and None in (one.upper, other.upper):  # "from £10"
        return replace(one, upper=None).matches(replace(other, upper=None))
    if isinstance(one, datetime) and isinstance(other, datetime) and None in (one.tzinfo, other.tzinfo):
        return one.replace(tzinfo=None) == other.replace(tzinfo=None)
    return field.value_type.equal(one, other)


def _unmet(
    schema: Schema,
    fields: list[Field],
    texts: list[dict[str, Text]],
    records: list[dict[str, Any]],
    known: list[Problem],
) -> list[Problem]:
    """What the schema asks of whole records, and a row alone could not show."""
    explained = {(found.row, found.field) for found in known}
    problems = []
    for field in filter(schema.requires, fields):
        for row, cells in enumerate(texts):
            if cells[field.name] is None and explained.isdisjoint([(row, None), (row, field.name)]):
                problems.append(problem(Kind.REQUIRED).at(field.name, row))
    if records and any(field.key for field in fields):
        problems += [found for found in listing_problems(schema, records, is_part=True) if found not in known]
    return problems
