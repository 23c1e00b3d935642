"""Apply a ruleset to a page: texts, typed records, and every reason to doubt them."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from ..checks.blanks import excuse_blanks, has_its_column
from ..checks.constraints import listing_problems
from ..checks.empty_lists import Emptiness, emptiness_of
from ..checks.odd_rows import doubt_odd_rows
from ..checks.pages import column_problems, is_blank, row_problems
from ..checks.positions import POSITION_CHECKS
from ..checks.problems import Kind, Problem, empty_list, problem
from ..checks.rows import LeftOut, Sifting, sift
from ..checks.snapshots.cut_off import cut_off
from ..checks.snapshots.notices import notice
from ..checks.snapshots.relations import is_whole
from ..checks.snapshots.snapshot import Snapshot
from ..checks.unread.formulas import doubt_formulas
from ..checks.unread.owners import names_on
from ..checks.unread.rest import RestOfPage
from ..checks.unread.sections import date_past_rows, unwanted_rows
from ..checks.unread.survey import problems_around
from ..collector import collector_paused
from ..documents.document import Document, Node
from ..documents.engines import Engine
from ..documents.page import Page
from ..documents.text import shortened
from ..values.formats import Formats
from ..values.value_type import Setting
from .cells import Entry
from .columns import Column
from .nights import move_small_hours
from .rows import NoRecord
from .ruleset import Ruleset, Variant
from .schema import Field, Schema
from .scopes import Listing, Scope, page_scope
from .showings import expanded, share_out, unpaired_lists
from .statuses import settle_statuses
from .surroundings import RowSurroundings
from .texts import Text


@dataclass(frozen=True)
class Result:
    texts: list[dict[str, Text]] = dataclasses.field(default_factory=list)
    records: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    problems: list[Problem] = dataclasses.field(default_factory=list)
    variant: int = 0  # which of the ruleset's variants read the page
    left_out: list[LeftOut] = dataclasses.field(default_factory=list)  # rows that were found to be no records
    names: dict[str, str] = dataclasses.field(default_factory=dict)  # what a listing's page says about whose it is

    def problems_of(self, row: int, name: str | None = None) -> list[Problem]:
        """The problems that touch a record, or one of its cells."""
        in_row = [problem for problem in self.problems if problem.row in (None, row)]
        return [problem for problem in in_row if name is None or problem.field in (None, name)]


@dataclass(frozen=True)
class Traced:
    """A result with one record a row, together with where each value stands. It holds on to the document."""

    result: Result
    entries: list[Entry]
    left_out: list[tuple[Entry, NoRecord]] = dataclasses.field(default_factory=list)

    @property
    def scopes(self) -> list[Scope]:
        return [entry.scope for entry in self.entries]

    def row_at(self, node: Node | None) -> int | None:
        """The row that holds an element, or the only one that the element holds."""
        if not self.entries or node is None:
            return None
        listing = self.entries[0].scope.listing
        owners = {listing.owner(node)} - {None}
        owners = owners or set(map(listing.owner, listing.document.descendants(node))) - {None}
        return next((row for row, entry in enumerate(self.entries) if {entry.scope.number} == owners), None)

    def leans_on_witnesses(self, rules: Ruleset) -> bool:
        """Whether a value was found only by a witness. It is right today, with one safeguard less."""
        known = rules.variant(self.result.variant).fields
        reads = {id(read) for rule in known.values() for read in rule.reads}
        return any(cell.read and id(cell.read) not in reads for entry in self.entries for cell in entry.cells.values())


def extract(rules: Ruleset, page: Page, engine: Engine | None = None) -> Result:
    """Read a page's records. Doubtful values are returned too, each with a problem."""
    with collector_paused():
        document = parsed_for(rules, page, engine)
        result = trace(rules, page, document).result
        document.release()
    return _expanded(rules.schema, result)


def parsed_for(rules: Ruleset, page: Page, engine: Engine | None = None) -> Document:
    """On a detail page, walking the tree costs more than all that is done with the matches."""
    if rules.schema.is_listing:
        return page.parse(engine)
    return page.parse(engine, rules.variant(0).first_selectors())


def setting_of(formats: Formats, page: Page, document: Document) -> Setting:
    return Setting(formats, document.base_url, page.captured_at, document.language)


def trace(rules: Ruleset, page: Page, document: Document, scopes: Sequence[Scope] | None = None) -> Traced:
    """`scopes` are the rows to read, where the caller has found them already."""
    if not rules.schema.is_listing:
        return _traced(rules, page, document, scopes)
    with collector_paused():
        return _traced(rules, page, document, scopes)


def _traced(rules: Ruleset, page: Page, document: Document, scopes: Sequence[Scope] | None) -> Traced:
    schema, index = rules.schema, rules.variant_for(document)
    variant = rules.variant(index)
    setting = setting_of(rules.formats, page, document)
    scopes_given = scopes is not None
    if scopes is None:
        scopes = scopes_of(schema, variant, document)
    columns = {field.id: Column.of(field, variant.rule(field.id), setting, scopes) for field in schema.fields}
    entries = [Entry(scope, {}) for scope in scopes]
    for id, column in columns.items():
        _fill(entries, id, column)
    doubts: dict[str, list[tuple[int, Problem]]] = {}
    left_out: list[tuple[Entry, NoRecord]] = []
    page_problems: list[Problem] = []
    rest = None
    if variant.rows:
        filled = [id for id in variant.own_fields(filled=True) if not schema.field_with_id(id).extra]
        sifting = Sifting(variant.rows, entries, variant.own_fields(), filled)
        sift(sifting, POSITION_CHECKS if schema.positions else ())
        entries, left_out, doubts = sifting.entries, sifting.left_out, sifting.doubts
        if entries and variant.surroundings:
            rest = _without_unwanted(entries, left_out, variant.surroundings)
        page_problems = [*sifting.problems, *row_problems(variant.rows, [entry.scope for entry in entries])]
    records = [entry.scope.number for entry in entries]
    for id, column in columns.items():
        if column.finish(schema, variant.rule(id), records, doubts.get(id, [])):
            _fill([*entries, *(entry for entry, _ in left_out)], id, column)
    if rest and page.captured_at:
        date_past_rows(rest, page.captured_at.date())
    if schema.positions:
        excuse_blanks(schema, entries)
    settle_statuses(schema, variant, entries)
    doubt_odd_rows(schema, variant, entries)
    share_out(schema, variant, entries)
    move_small_hours(schema, entries)
    page_problems += doubt_formulas(page, entries)
    result = _result(schema, entries, index)
    if rest and variant.surroundings and not scopes_given:  # around a few rows stand all the others
        page_problems += problems_around(page, rest, variant.surroundings)
    result.problems.extend([*_whole_page_problems(rules, variant, entries, result), *page_problems])
    if later := {field.name for field in rules.linked_fields}:  # a row's linked page may yet give these
        result.problems[:] = [p for p in result.problems if not (p.kind is Kind.REQUIRED and p.field in later)]
    if instead := _not_the_page(rules, page, document, entries):
        result.problems[:] = [instead]
    elif variant.rows and not entries and not scopes_given:
        result.problems[:] = _of_no_rows(rules, emptiness_of(schema, document, setting), result.problems)
    if entries and schema.lists_all:
        result.names.update(names_on(entries[0].scope.listing))
    result.left_out.extend(_worth_telling(left_out, entries))
    return Traced(result, entries, left_out)


def _without_unwanted(
    entries: list[Entry], left_out: list[tuple[Entry, NoRecord]], known: RowSurroundings
) -> RestOfPage | None:
    """Move the rows of unwanted sections to `left_out`, and return the page as the other rows part it."""
    rest = RestOfPage(entries, left_out)
    unwanted = {entry.scope.number: (entry, reason) for entry, reason in unwanted_rows(rest, known)}
    if not unwanted:
        return rest
    left_out += unwanted.values()
    entries[:] = [entry for entry in entries if entry.scope.number not in unwanted]
    return RestOfPage(entries, left_out) if entries else None


def _fill(entries: Sequence[Entry], id: str, column: Column) -> None:
    for entry in entries:
        entry.cells[id] = column.cells[entry.scope.number]


def scopes_of(schema: Schema, variant: Variant, document: Document) -> list[Scope]:
    if not schema.is_listing:
        return [page_scope(document)]
    return Listing.of(document, variant.rows).scopes() if variant.rows else []


def _result(schema: Schema, entries: Sequence[Entry], variant: int) -> Result:
    result = Result([{} for _ in entries], [{} for _ in entries], variant=variant)
    unusual = {row for row, entry in enumerate(entries) if entry.shares or entry.problems}
    for field in schema.fields:
        name, id = field.name, field.id
        is_plain = not field.many and field.fixed is None
        for row, entry, texts, record in zip(count(), entries, result.texts, result.records):
            cell = entry.cells[id]
            if cell.problems:
                unusual.add(row)
            if is_plain and cell.values:
                texts[name] = cell.hits[0].text
                record[name] = cell.values[0]
            else:
                texts[name] = _one_or_all(field, cell.texts if field.fixed is None else [field.fixed])
                record[name] = _one_or_all(field, cell.values)
    for row in sorted(unusual):
        entry = entries[row]
        for key, shares in entry.shares.items():
            result.texts[row][key] = [share.text for share in shares]
            result.records[row][key] = [next(iter(share.values), None) for share in shares]
        result.problems.extend(found.at(None, row) for found in entry.problems)
        for cell in entry.cells.values():
            if cell.problems:
                result.problems.extend(found.at(cell.field.name, row) for found in cell.problems)
    result.problems.extend(unpaired_lists(schema, result.texts))
    return result


def _one_or_all(field: Field, items: Sequence[Any]) -> Any:
    if not items:
        return None
    return list(items) if field.many else items[0]


def _of_no_rows(rules: Ruleset, emptiness: Emptiness, problems: list[Problem]) -> list[Problem]:
    """Return the problems of a page with no rows. Its own notice is enough, unless the list is never empty."""
    schema = rules.schema
    others = [found for found in problems if found.kind is not Kind.MIN_ROWS]
    if emptiness is Emptiness.DOUBTFUL or others or not problems:
        return problems
    if emptiness is Emptiness.SILENT:
        return [empty_list(schema.min_rows)]
    return problems if schema.min_rows > 1 or schema.positions or is_whole(schema, rules.relations) else []


def _not_the_page(rules: Ruleset, page: Page, document: Document, entries: Sequence[Entry]) -> Problem | None:
    """It explains all the page's other problems, so it stands for them."""
    if not rules.variants:
        return None
    cells = [entry.cells[field.id] for entry in entries[:2] for field in rules.schema.read_fields]
    amiss = sum(bool(cell.problems) for cell in cells)
    is_unread = is_blank(entries[:1]) or (len(entries) == 1 and 2 * amiss >= len(cells))
    if is_unread and (found := notice(document)):
        return found
    if rules.ends_open:
        return None
    return cut_off(page, document, entries)


def _whole_page_problems(rules: Ruleset, variant: Variant, entries: Sequence[Entry], result: Result) -> list[Problem]:
    schema = rules.schema
    filled = [field for field in schema.read_fields if variant.rule(field.id).filled]
    if not schema.is_listing:
        unread = is_blank(entries) and (filled or len(schema.read_fields) > 1)
        return [problem(Kind.LAYOUT)] if unread else []
    problems = list(listing_problems(schema, result.records, is_part=rules.route.next_page is not None))
    snapshot = Snapshot(schema, result.records)
    problems += [found for relation in rules.relations for found in relation.problems(snapshot)]
    for field in filled:
        is_mostly_read = 2 * sum(texts[field.name] is None for texts in result.texts) < len(entries)
        if is_mostly_read or (field.extra and has_its_column(variant.rule(field.id), entries)):
            continue
        cells = [entry.cells[field.id] for entry in entries]
        problems += [found.at(field.name, None) for found in column_problems(cells, variant.rule(field.id).sparse)]
    return problems


def _worth_telling(left_out: list[tuple[Entry, NoRecord]], entries: Sequence[Entry]) -> list[LeftOut]:
    """Not a row with nothing in it, nor the header at the top."""
    first = entries[0].scope.number if entries else 0
    told = []
    for entry, reason in sorted(left_out, key=lambda pair: pair[0].scope.number):
        if reason is not NoRecord.EMPTY and not (reason is NoRecord.HEADER and entry.scope.number < first):
            told.append(LeftOut(shortened(entry.text), reason))
    return told


def _expanded(schema: Schema, result: Result) -> Result:
    if not any(field.expand for field in schema.fields):
        return result
    whole = Result(variant=result.variant, left_out=result.left_out, names=result.names)
    rows: list[range] = []
    for texts, record in zip(result.texts, result.records, strict=True):
        copies, records = expanded(schema, texts), expanded(schema, record)
        rows.append(range(len(whole.texts), len(whole.texts) + len(copies)))
        whole.texts.extend(copies)
        whole.records.extend(records if len(records) == len(copies) else records[:1] * len(copies))
    for found in result.problems:
        whole.problems.extend([found] if found.row is None else [found.at(found.field, row) for row in rows[found.row]])
    return whole
