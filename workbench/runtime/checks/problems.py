"""A reason to doubt a value, a row or a page: its kind, its evidence, and a sentence made from the two."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from typing import Self

from ..documents.document import Document, Node
from ..documents.text import counted, shortened


class Basis(Enum):
    """What a problem rests on. That decides who can settle it, and how."""

    LEARNED = auto()  # what the confirmed pages had in common: an answer on this page settles it
    SCHEMA = auto()  # a constraint, which can be relaxed
    MEANING = auto()  # the value may not be what its text means: a person may accept it, or type it
    NO_VALUE = auto()  # the text gives no value, so there is nothing to ship
    SAVING = auto()  # how the page was saved
    LAYOUT = auto()  # the page as a whole
    USUAL = auto()  # what the earlier snapshots had in common: a person may say that this one is right
    NO_PAGE = auto()  # the site did not give the whole page, so there is nothing to repair or to confirm


class Kind(StrEnum):
    """Each with its basis, the heading under which the queue groups it, and its sentence."""

    basis: Basis
    cause: str
    template: str

    def __new__(cls, name: str, basis: Basis, cause: str, template: str) -> Self:
        kind = str.__new__(cls, name)
        kind._value_ = name
        kind.basis, kind.cause, kind.template = basis, cause, template
        return kind

    # Reads that part
    WITNESS = (
        "witness",
        Basis.LEARNED,
        "is contradicted by a witness",
        "The rule reads {text}, but a witness reads {rivals}",
    )
    RIVAL = "rival", Basis.LEARNED, "has a rival value", "It may be {text} or {rivals}: no answer has told them apart"
    UNSURE = (
        "unsure",
        Basis.LEARNED,
        "is only a guess",
        "{text} is only a guess: the page may be read in other ways. Confirm one value, or give the right one",
    )
    ONLY_WITNESS = (
        "only_witness",
        Basis.LEARNED,
        "is found by a witness alone",
        "The rule finds nothing, but a witness reads {rivals}",
    )
    SEVERAL = (
        "several",
        Basis.LEARNED,
        "has several possible values",
        "The rule finds several values, such as {text} and {rivals}",
    )
    OWN_VALUE = (
        "own_value",
        Basis.MEANING,
        "may not hold for every row",
        "{text} is said once for many rows, but this row says {rivals}",
    )
    # Unlike the known values
    EMPTY = (
        "empty",
        Basis.LEARNED,
        "is empty, though it is usually there",
        "Nothing was found, though this field is usually there",
    )
    UNREAD = (
        "unread",
        Basis.LEARNED,
        "is empty, though something stands in its place",
        "{text} stands in the usual place, but the rule reads nothing from it",
    )
    EMPTY_COLUMN = (
        "empty_column",
        Basis.LEARNED,
        "is empty, though it is usually there",
        "The whole column is empty, though every confirmed row has a value",
    )
    PLACEHOLDERS = (
        "placeholders",
        Basis.LEARNED,
        "is empty, though it is usually there",
        "{found} rows have a placeholder such as {text}",
    )
    UNUSUAL = "unusual", Basis.LEARNED, "looks unlike the known values", "{text} has {found}, unlike the known values"
    LENGTH = "length", Basis.LEARNED, "looks unlike the known values", "{text} is much {found} than the known values"
    OTHER_LABEL = (
        "other_label",
        Basis.LEARNED,
        "stands in another place",
        "{text} follows “{found}”, where the value used to follow “{usual}”",
    )
    MOVED = (
        "moved",
        Basis.LEARNED,
        "stands in another place",
        "{text} stands in other surroundings than the known values",
    )
    MISCOUNTED = (
        "miscounted",
        Basis.LEARNED,
        "stands in another place",
        "{text} is read by position, among {found} where there were {usual}",
    )
    SET_ASIDE = (
        "set_aside",
        Basis.LEARNED,
        "stands in another place",
        "{text} is struck out, or stands outside the record",
    )
    LIST_GOES_ON = (
        "list_goes_on",
        Basis.LEARNED,
        "may be incomplete",
        "The list goes on with {rivals}, which the rule does not read",
    )
    RUNS_ON = (
        "runs_on",
        Basis.LEARNED,
        "may take in too much",
        "{text} may take in what follows the value: the “{usual}” that used to end it is missing",
    )
    OTHER_SCALE = (
        "other_scale",
        Basis.LEARNED,
        "may be in other units",
        "The table gives its figures in {found}, where it gave them in {usual}",
    )
    # Rows
    MAYBE_TOTAL = "maybe_total", Basis.LEARNED, "may be a total", "This row may be a total: {found}"
    MAYBE_PAID = "maybe_paid", Basis.LEARNED, "may be an advert", "The row {text} is marked like an advert"
    LONE_TEXT = (
        "lone_text",
        Basis.LEARNED,
        "A row may be no record",
        "{text} stands alone in its row, so it may be a note or a part of another row",
    )
    MAYBE_WRAPPED = (
        "maybe_wrapped",
        Basis.LEARNED,
        "may be incomplete",
        "{text} may be the rest of “{found}”, which stands alone in the row above",
    )
    STRUCK_OUT = (
        "struck_out",
        Basis.LEARNED,
        "A row is struck out",
        "{text} is struck out, so it may be cancelled or withdrawn",
    )
    HIDDEN_ROWS = (
        "hidden_rows",
        Basis.LEARNED,
        "Some rows are hidden",
        "The page hides {found}, such as {text}, and nothing says whether those are records",
    )
    ROWS = (
        "rows",
        Basis.LEARNED,
        "Some records may be unread",
        "{text} looks like a record, but is not read{found}",
    )
    UNSURE_ROWS = (
        "unsure_rows",
        Basis.LEARNED,
        "The rows may be wrong",
        "The rows may not be one record each: {found}. Correct a wrong row, or confirm the page if all are right",
    )
    PAST_ROWS = (
        "past_rows",
        Basis.LEARNED,
        "Some rows may be of the past",
        "The new section “{usual}” has {found} that may be of the past, such as {text}",
    )
    ENDING = (
        "ending",
        Basis.LEARNED,
        "The page may be cut off",
        "The page ends {found}, so its last records may be missing",
    )
    SCANS = (
        "scans",
        Basis.LEARNED,
        "Some pages are pictures",
        "The file has pages that are only pictures ({found}), and any records on them are not read",
    )
    TABLES = (
        "tables",
        Basis.LEARNED,
        "The rows come from another table too",
        "The rows come from {found} tables, where there was one",
    )
    # Meaning
    WORDS = "words", Basis.MEANING, "may mean something else", "{text} has words or signs that may change its meaning"
    WEEKDAY = "weekday", Basis.MEANING, "may mean something else", "{text} names another weekday than that of {found}"
    STRAY_YEAR = (
        "stray_year",
        Basis.MEANING,
        "may mean something else",
        "The year of {text} may be mistyped: in another year it would be in order with the rows around it",
    )
    AFTER_MIDNIGHT = (
        "after_midnight",
        Basis.MEANING,
        "may be the day before",
        "{found} follows the evening of {text}, so it may be on the next day",
    )
    NOT_FOR_ALL = (
        "not_for_all",
        Basis.MEANING,
        "may belong to one of the row's records only",
        "{text} stands among the values that each make a record, and may not be meant for all of them",
    )
    OTHER_MARK = (
        "other_mark",
        Basis.MEANING,
        "may mean something else",
        "{text} is written with another decimal mark than this site's numbers",
    )
    CHECK_DIGIT = (
        "check_digit",
        Basis.MEANING,
        "has a bad check digit",
        "{text} is no valid {usual}: its last digit does not go with the rest. See whether the file has mistyped it",
    )
    UNREADABLE = "unreadable", Basis.NO_VALUE, "is not of its type", "{text} is not {usual}: {found}"
    AMBIGUOUS = "ambiguous", Basis.NO_VALUE, "is ambiguous", "{text} is ambiguous: {found}"
    UNPAIRED = (
        "unpaired",
        Basis.NO_VALUE,
        "cannot be paired with the row's other list",
        "The page does not show which of {text} goes with which {found}. Make a record for each of one field only",
    )
    ENCODING = (
        "encoding",
        Basis.NO_VALUE,
        "has damaged characters",
        "The page is not in the encoding that it declares, so {text} is damaged",
    )
    NO_RESULT = (
        "no_result",
        Basis.SAVING,
        "is a formula with no result",
        "The workbook has a formula with no saved result. Open it in a spreadsheet program, and save it again",
    )
    SAVED_COPY = (
        "saved_copy",
        Basis.SAVING,
        "points at a saved copy",
        "The browser replaced this address with its saved copy; save the page as MHTML or HTML only",
    )
    MISSING_SHEET = (
        "missing_sheet",
        Basis.SAVING,
        "may be hidden",
        "{text} may be hidden by the style sheet {found}, which could not be had. See whether the site shows it",
    )
    # The schema. A constraint's kind has the name of its key.
    REQUIRED = "required", Basis.SCHEMA, "is required but missing", "This required field is missing"
    PATTERN = "pattern", Basis.SCHEMA, "breaks its constraint", "{text} {found} the pattern {usual}"
    MINIMUM = "minimum", Basis.SCHEMA, "breaks its constraint", "{text} is below the minimum of {usual}"
    ABOVE = "above", Basis.SCHEMA, "breaks its constraint", "{text} is not above {usual}"
    MAXIMUM = "maximum", Basis.SCHEMA, "breaks its constraint", "{text} is over the maximum of {usual}"
    SUM = "sum", Basis.SCHEMA, "does not add up", "The column adds up to {found}, not {usual}"
    KEY = "key", Basis.SCHEMA, "repeats another record's key", "The key {text} is also that of {found}"
    MIN_ROWS = "min_rows", Basis.SCHEMA, "Too few rows", "{found}"
    # The snapshot
    NOT_WHOLE = "not_whole", Basis.USUAL, "does not add up", "The column adds up to {found}, where it made {usual}"
    UNRELATED = "unrelated", Basis.USUAL, "is out of proportion", "In {found} it is no longer in proportion to {usual}"
    OUT_OF_PROPORTION = (
        "out_of_proportion",
        Basis.USUAL,
        "is out of proportion",
        "{text} does not go with {found} for {usual}, as it does in the other rows",
    )
    ROW_COUNT = "row_count", Basis.USUAL, "An unusual number of rows", "{found}, where {usual}"
    LOST_END = (
        "lost_end",
        Basis.USUAL,
        "The list stops early",
        "The list stops early: the last {found} of {usual} are gone, from {text} on",
    )
    ALL_GONE = (
        "all_gone",
        Basis.USUAL,
        "The list is empty",
        "The list is empty, though {found} had yet to take place, such as {text}",
    )
    TURNOVER = "turnover", Basis.USUAL, "This may be another list", "{found} are new, so this may be another list"
    OTHER_MEMBER = (
        "other_member",
        Basis.USUAL,
        "This may be another member's list",
        "The page has {found} of {usual}, so it may be that member's list and not this one's",
    )
    OTHER_NAME = (
        "other_name",
        Basis.USUAL,
        "This may be another list",
        "The page says {text} where it said “{usual}”, so this may be another list",
    )
    REPEATED = "repeated", Basis.USUAL, "Rows are repeated", "{text} repeats {found}"
    FILL = "fill", Basis.USUAL, "is empty, though it is usually there", "{found} have a value, where {usual} had one"
    EMPTIED = "emptied", Basis.USUAL, "is empty, though it is usually there", "{text} has no value, and had {usual}"
    ALL_ALIKE = "all_alike", Basis.USUAL, "is the same in every row", "Every row has {text}, where the rows differed"
    OTHER_COLUMN = (
        "other_column",
        Basis.USUAL,
        "has another field's values",
        "Most of its values are those that the last run had for {usual}",
    )
    CURRENCY = "currency", Basis.USUAL, "is in another currency", "The currency is {found}, where it was {usual}"
    MAGNITUDE = "magnitude", Basis.USUAL, "may be in other units", "The values are about {found} than on the last run"
    JUMP = "jump", Basis.USUAL, "is far from its last value", "{found} has {text}, and had {usual} on the last run"
    CHANGED = (
        "changed",
        Basis.USUAL,
        "has changed in many records",
        "It has changed in {found} records at once: the old and new values of {text} are {rivals}",
    )
    BORROWED = "borrowed", Basis.USUAL, "has another record's value", "{text} belonged to {found} on the last run"
    DATE_BACK = "date_back", Basis.USUAL, "has gone back", "The date has gone back from {usual} to {found}"
    DATE_AHEAD = (
        "date_ahead",
        Basis.USUAL,
        "is in the future",
        "The date has leapt from {usual} to {found}",
    )
    # What came instead of the page
    CUT_OFF = "cut_off", Basis.NO_PAGE, "The page is cut off", "The page is cut off: it ends at {text}"
    MAINTENANCE = "maintenance", Basis.NO_PAGE, "The site is down", "The site shows a maintenance or error page: {text}"
    CONSENT = "consent", Basis.NO_PAGE, "The site asks for consent", "The site shows a consent page: {text}"
    BLOCKED = "blocked", Basis.NO_PAGE, "The site blocks the visit", "The site shows a block page: {text}"
    # A row's linked page
    LINKED_PAGE = "linked_page", Basis.NO_PAGE, "A linked page failed", "Its linked page failed. {found}"
    LINKED_LAYOUT = (
        "linked_layout",
        Basis.LAYOUT,
        "A linked page has another layout",
        "Its linked page {usual} cannot be read. {found}",
    )
    LINKED_DIFFERS = (
        "linked_differs",
        Basis.MEANING,
        "is contradicted by the linked page",
        "The list says {text}, but the linked page says {rivals}",
    )
    # The page
    LAYOUT = (
        "layout",
        Basis.LAYOUT,
        "No field was found",
        "No field was found: this is another layout, or an error page",
    )
    DRIFT = "drift", Basis.LAYOUT, "The layout has drifted", "{found}"


@dataclass(frozen=True)
class Evidence:
    text: str = ""  # the value in doubt
    rivals: tuple[str, ...] = ()  # what else it may be
    found: str = ""  # what is so now
    usual: str = ""  # what was, or must be
    question: str = ""  # the format that would settle it
    page: str = ""  # the linked page that it is about
    elements: tuple[tuple[int, ...], ...] = ()  # the rows that it asks about, each as `Document.places_of` gives it
    told: str = ""  # store format 1 kept a problem's sentence, and not its evidence


@dataclass(frozen=True)
class Problem:
    kind: Kind
    evidence: Evidence = Evidence()
    field: str | None = None  # None for the whole page
    row: int | None = None  # from 0; None for every row

    def at(self, field: str | None, row: int | None) -> Problem:
        return replace(self, field=field, row=row)

    def elements_in(self, document: Document) -> list[Node]:
        """Return the rows that it asks about, in a tree of its page."""
        return [document.along(places)[-1] for places in self.evidence.elements]

    @property
    def reason(self) -> str:
        evidence = self.evidence
        if evidence.told:
            return evidence.told
        rivals = " and ".join(f"“{shortened(rival)}”" for rival in evidence.rivals[:2])
        text = f"“{shortened(evidence.text)}”"
        reason = self.kind.template.format(text=text, rivals=rivals, found=evidence.found, usual=evidence.usual)
        if evidence.page:
            return f"{reason} (on {evidence.page})"
        return reason

    @property
    def sentence(self) -> str:
        if not self.field:
            return f"{self.reason}."
        row = f", row {self.row + 1}" if self.row else ""
        return f"{self.field}{row}: {self.reason}."

    def __str__(self) -> str:
        return self.sentence


def problem(
    kind: Kind, text: str = "", found: object = "", usual: object = "", rivals: tuple[str, ...] = ()
) -> Problem:
    """A problem that is yet to be given its field and row."""
    return Problem(kind, Evidence(text, rivals, str(found), str(usual)))


def too_few_rows(count: int, least: object) -> Problem:
    found = "No rows were found on the page"
    if count:
        found = f"The page has only {counted(count, 'row')}, where at least {least} are expected"
    return problem(Kind.MIN_ROWS, found=found, usual=least)


_EMPTY_LIST = "No rows were found on the page. Its list is empty, with no notice that says so"


def empty_list(least: object) -> Problem:
    """Return the problem of a page that has no rows, and nothing else that could be records."""
    return problem(Kind.MIN_ROWS, found=_EMPTY_LIST, usual=least)


def is_empty_list(found: Problem) -> bool:
    return found.kind is Kind.MIN_ROWS and found.evidence.found == _EMPTY_LIST
