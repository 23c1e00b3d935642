"""Apply a ruleset to a page: texts, typed records, and every reason to doubt them."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

from ..checks.check import PlaceCheck, TextCheck
from ..checks.constraints import broken_constraints, listing_problems
from ..checks.meanings import Scale, damage, noted_scale, other_mark
from ..checks.pages import column_problems, is_blank, row_problems
from ..checks.problems import Evidence, Kind, Problem, problem
from ..checks.rows import LeftOut, Sifting, sift
from ..checks.snapshots.cut_off import cut_off
from ..checks.snapshots.notices import notice
from ..checks.snapshots.snapshot import Snapshot
from ..collector import collector_paused
from ..documents.document import Document, Node
from ..documents.engines import Engine
from ..documents.page import Page
from ..documents.text import shortened
from ..values.formats import Ambiguous, Formats, Unreadable
from ..values.value_type import Parsed, Setting
from .cells import Cell, Entry
from .rows import NoRecord
from .ruleset import Rule, Ruleset, Variant
from .schema import Field, Schema
from .scopes import Listing, Scope, page_scope
from .texts import Text
from .weighing import Weigher


@dataclass(frozen=True)
class Result:
    texts: list[dict[str, Text]] = dataclasses.field(default_factory=list)
    records: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    problems: list[Problem] = dataclasses.field(default_factory=list)
    variant: int = 0  # which of the ruleset's variants read the page
    left_out: list[LeftOut] = dataclasses.field(default_factory=list)  # rows that were found to be no records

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
        owners = owners or set(map(listing.owner, listing.document.inside(node, "*"))) - {None}
        return next((row for row, entry in enumerate(self.entries) if {entry.scope.number} == owners), None)

    def leans_on_witnesses(self, rules: Ruleset) -> bool:
        """Whether a value was found only by a witness. It is right today, with one safeguard less."""
        known = rules.variant(self.result.variant).fields
        reads = {id(read) for rule in known.values() for read in rule.reads}
        return any(cell.read and id(cell.read) not in reads for entry in self.entries for cell in entry.cells.values())


def extract(rules: Ruleset, page: Page, engine: Engine | None = None) -> Result:
    """Read a page's records. Doubtful values are returned too, each with a problem."""
    document = page.parse(engine)
    result = trace(rules, page, document).result
    document.release()
    return _expanded(rules.schema, result)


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
    weighers = {field.id: Weigher(field, variant.rule(field.id), setting) for field in schema.fields}
    if scopes is None:
        scopes = scopes_of(schema, variant, document)
    entries = [Entry(scope, {id: weigher.weigh(scope) for id, weigher in weighers.items()}) for scope in scopes]
    left_out: list[tuple[Entry, NoRecord]] = []
    page_problems: list[Problem] = []
    if variant.rows:
        sifting = Sifting(variant.rows, entries, variant.own_fields(), variant.own_fields(filled=True))
        sift(sifting)
        entries, left_out = sifting.entries, sifting.left_out
        page_problems = [*sifting.problems, *row_problems(variant.rows, [entry.scope for entry in entries])]
    for field in schema.fields:
        finish_column(schema, field, variant.rule(field.id), [entry.cells[field.id] for entry in entries])
    result = _result(schema, entries, index)
    result.problems.extend([*_whole_page_problems(rules, variant, entries, result), *page_problems])
    if instead := _not_the_page(rules, page, document, entries):
        result.problems[:] = [instead]
    result.left_out.extend(_worth_telling(left_out, entries))
    return Traced(result, entries, left_out)


def scopes_of(schema: Schema, variant: Variant, document: Document) -> list[Scope]:
    if not schema.is_listing:
        return [page_scope(document)]
    return Listing.of(document, variant.rows).scopes() if variant.rows else []


def finish_column(schema: Schema, field: Field, rule: Rule, cells: Sequence[Cell]) -> None:
    """Give one field's cells their typed values, and the problems that no witness outweighs."""
    if field.fixed is not None:
        fixed = [field.fixed_value()]
        for cell in cells:
            cell.values = fixed
        return
    type_cells(field, rule, [cell for cell in cells if cell.hits])
    checks = [check for check in rule.usual if not isinstance(check, TextCheck | PlaceCheck)]
    for cell in cells:
        if cell.hits:
            for text, value in zip(cell.texts, cell.values, strict=False):
                cell.problems += broken_constraints(field, text, value)
            cell.problems += [*damage(cell), *other_mark(cell)]
            for check in checks:
                cell.problems += check.problems(cell)
        elif schema.requires(field):
            cell.problems.insert(0, problem(Kind.REQUIRED))
        elif rule.expected and not cell.problems and not cell.placeholder:
            cell.problems.append(problem(Kind.EMPTY))


def type_cells(field: Field, rule: Rule, cells: Sequence[Cell]) -> None:
    """A column is typed as a whole: the other rows may say which year a date is in."""
    if not field.is_typed:
        for cell in cells:
            cell.values = list(cell.texts)
        return
    if not cells:
        return
    setting = _scaled(rule, cells[0])
    texts = [(hit.text, cell.context(number)) for cell in cells for number, hit in enumerate(cell.hits)]
    outcomes = iter(field.value_type.parse_column(texts, setting))
    for cell in cells:
        cell.setting = setting
        _take_outcomes(cell, list(islice(outcomes, len(cell.hits))))


def _scaled(rule: Rule, cell: Cell) -> Setting:
    """A scale that the analyst taught as the table's note gives it follows that note."""
    if not rule.scale:
        return cell.setting
    follows = Scale(rule.scale) in rule.usual
    return replace(cell.setting, scale=(follows and noted_scale(cell)) or rule.scale)


def _take_outcomes(cell: Cell, outcomes: list[Parsed | Unreadable]) -> None:
    parsed = [outcome for outcome in outcomes if isinstance(outcome, Parsed)]
    if len(parsed) == len(outcomes):
        cell.values = [outcome.value for outcome in parsed if outcome.value is not None]
        cell.words = [outcome.words for outcome in parsed]
        return
    for text, outcome in zip(cell.texts, outcomes, strict=True):
        if isinstance(outcome, Ambiguous):
            evidence = Evidence(text, found=str(outcome), question=outcome.question)
            cell.problems.insert(0, Problem(Kind.AMBIGUOUS, evidence))
        elif isinstance(outcome, Unreadable):
            cell.problems.insert(0, problem(Kind.UNREADABLE, text, outcome, cell.field.value_type.noun))


def _result(schema: Schema, entries: Sequence[Entry], variant: int) -> Result:
    result = Result(variant=variant)
    for row, entry in enumerate(entries):
        texts: dict[str, Text] = {}
        record: dict[str, Any] = {}
        for field in schema.fields:
            cell = entry.cells[field.id]
            texts[field.name] = _one_or_all(field, cell.texts if field.fixed is None else [field.fixed])
            record[field.name] = _one_or_all(field, cell.values)
            if cell.problems:
                result.problems.extend(found.at(field.name, row) for found in cell.problems)
        result.texts.append(texts)
        result.records.append(record)
    return result


def _one_or_all(field: Field, items: list[Any]) -> Any:
    if not items:
        return None
    return items if field.many else items[0]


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


def expanded(schema: Schema, record: dict[str, Any]) -> list[dict[str, Any]]:
    """One record for each value of the fields that expand. It serves texts and typed values alike."""
    names = [field.name for field in schema.fields if field.expand]
    if not names:
        return [record]
    choices = product(*(record[name] or [None] for name in names))
    return [record | dict(zip(names, choice, strict=True)) for choice in choices]


def _expanded(schema: Schema, result: Result) -> Result:
    if not any(field.expand for field in schema.fields):
        return result
    whole = Result(variant=result.variant, left_out=result.left_out)
    rows: list[range] = []
    for texts, record in zip(result.texts, result.records, strict=True):
        copies, records = expanded(schema, texts), expanded(schema, record)
        rows.append(range(len(whole.texts), len(whole.texts) + len(copies)))
        whole.texts.extend(copies)
        whole.records.extend(records if len(records) == len(copies) else records[:1] * len(copies))
    for found in result.problems:
        whole.problems.extend([found] if found.row is None else [found.at(found.field, row) for row in rows[found.row]])
    return whole
