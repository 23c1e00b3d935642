"""A doubt on the open page as a question, with the answers that one key can give."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import islice

from workbench.app.problems import yields_to_an_answer
from workbench.app.review.confirming import confirm_page, confirm_record
from workbench.app.review.finding import find_value, outlines, rival_place
from workbench.app.review.offers import offer_for, values_alike
from workbench.app.review.picking import can_reject_rows
from workbench.app.review.records import is_settled, usefulness
from workbench.app.review.review import Review
from workbench.app.review.sides import Sides
from workbench.runtime.checks.problems import Basis, Kind, Problem
from workbench.runtime.documents.document import Node
from workbench.runtime.documents.labels import could_be_label, text_before
from workbench.runtime.documents.text import shortened
from workbench.runtime.rules.texts import as_list
from workbench.runtime.values.formats import QUESTIONS, Question
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Parsed

MOST_OPTIONS = 3
_PLAIN_RIVALS = (Kind.RIVAL, Kind.SEVERAL, Kind.WITNESS)  # their sentences only repeat the options
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_BY_HAND = "Click the right value on the page, or type it."
_YEARS_FROM_NOW = (0, -1, 1, -2, -3, -4, -5)  # the likeliest first; further back, the weekdays repeat
_DATED_ROWS = 12
_MOST_TRIED = 12
_LONGEST_OPTION = 200  # characters


@dataclass(frozen=True)
class Option:
    text: str
    edit: Callable[[], object] | None = None
    formats: dict[str, object] = field(default_factory=dict)  # or the answer is about the whole site
    place: tuple[Node, str] | None = None
    label: str = ""  # what the page says just before it


@dataclass(frozen=True)
class Asked:
    heading: str
    reason: str
    options: list[Option] = field(default_factory=list)
    may_be_absent: bool = False
    about_formats: bool = False
    unread_page: bool = False  # it may have a layout that the site no longer uses
    each: list[str] = field(default_factory=list)  # values that may all be right, as a film's showings are


def question_in_hand(review: Review) -> Asked | None:
    """Return the question about the value in hand, or else about its row, or else about its page."""
    if problems := review.cell(review.line, review.field).problems:
        return _about_value(review, max(problems, key=usefulness))
    if not review.rules.variants:
        return None
    record = review.record(review.lines[review.line])
    for problem in review.traced.result.problems:
        if problem.field is None and problem.row is None:
            return _about_page(review, problem)
        if problem.field is None and problem.row == review.row and not is_settled(problem, record, None):
            return _about_row(review, problem)
        if problem.field == review.field.name and review.row is None:
            return _about_page(review, problem)
    return None


def _about_value(review: Review, problem: Problem) -> Asked:
    field = review.field
    cell = review.cell(review.line, field)
    if problem.kind in (Kind.MAYBE_TOTAL, Kind.MAYBE_PAID):
        return _about_row(review, problem)
    if problem.evidence.question:
        question = Question(problem.evidence.question)
        text, answers = QUESTIONS[question]
        if question is Question.MISSING_YEAR and review.page.captured_at is None:
            return _about_year(review, text)
        options = [Option(name, formats={question: value}) for value, name in answers.items()]
        return Asked(text, cell.problem, options, about_formats=True)
    answer = partial(review.set_value, review.line, field)
    if problem.kind.basis is Basis.MEANING and cell.typed:
        meant = Option(f"It means {cell.typed}", partial(answer, cell.typed))
        reason = _about_weekday(problem) if problem.kind is Kind.WEEKDAY and not field.many else cell.problem
        return Asked(f"What does this {field.name} mean?", reason, [meant], may_be_absent=True)
    if problem.kind is Kind.REQUIRED and review.is_table:
        return _about_missing(review)
    if not yields_to_an_answer(problem):
        return Asked(f"{field.name} {problem.kind.cause}", f"{cell.problem} {_BY_HAND}", may_be_absent=True)
    options = []
    if cell.text:
        place = next(iter(outlines(review.document, field, cell)), None)
        options.append(_option(review, " · ".join(as_list(cell.text)), partial(answer, cell.text), place))
    for rival in _rivals(review, problem):
        options.append(_option(review, rival, partial(answer, rival), _place(review, rival)))
    if len(options) > 1:
        reason = "More than one value fits." if problem.kind in _PLAIN_RIVALS else cell.problem
        return Asked(
            f"Which is the {field.name}?",
            reason,
            options[:MOST_OPTIONS],
            may_be_absent=True,
            each=_each(review, options),
        )
    heading = f"Is this the {field.name}?" if options else f"Where is the {field.name}?"
    reason = cell.problem if options else f"{cell.problem} {_BY_HAND}"
    if problem.kind is Kind.ONLY_WITNESS and options:
        reason = "The rule finds nothing in this record, but another way of reading it does."
    return Asked(heading, reason, options, may_be_absent=True)


def _about_weekday(problem: Problem) -> str:
    day = date.fromisoformat(problem.evidence.found[:10])
    return f"The page says “{problem.evidence.text}”, but {day} is a {_WEEKDAYS[day.weekday()]}."


def _about_missing(review: Review) -> Asked:
    """Ask about a row that lacks a required value: it has it in another place, or is no record."""
    field = review.field
    options = []
    for node, text in _unread_texts(review)[: MOST_OPTIONS - 1]:
        options.append(_option(review, text, partial(review.set_value, review.line, field, text, node), (node, text)))
    if can_reject_rows(review):
        options.append(Option("It is no record: leave it out", partial(review.reject_row, review.line)))
    reason = f"Every record needs one, and none was found in this row. {_BY_HAND}"
    return Asked(f"Where is the {field.name}?", reason, options, may_be_absent=True)


def _about_year(review: Review, heading: str) -> Asked:
    says = "The first date is in" if len(review.traced.entries) > 1 else "It is in"
    years = _likely_years(review)[:MOST_OPTIONS]
    options = [Option(f"{says} {year}", formats={Question.MISSING_YEAR: year}) for year in years]
    reason = "The file does not say when it was saved. For another year, type one date with it."
    return Asked(heading, reason, options, about_formats=True)


def _rivals(review: Review, problem: Problem) -> list[str]:
    """Return the other values that may be meant. A list has none, since its rival is told as one text."""
    if review.field.many:
        return []
    rivals = list(problem.evidence.rivals)
    if problem.kind is Kind.UNREAD and review.field.is_typed:
        rivals += _unread_values(review, problem.evidence.text)
    if problem.kind is Kind.WITNESS:  # the witness may have outvoted the rule
        rivals.append(problem.evidence.text)
    shown = review.cell(review.line, review.field).text
    return [rival for rival in dict.fromkeys(rivals) if rival != shown]


def _unread_values(review: Review, text: str) -> list[str]:
    """Return the values of the field's type in a text. An amount may have lost its currency."""
    kind = review.field.value_type
    found = kind.find(text, review.setting)
    if not found and kind.is_numeric:
        found = TYPES["number"].find(text, review.setting)
    return [text[one.start : one.end] for one in found]


def _each(review: Review, options: list[Option]) -> list[str]:
    """Return the row's values that stand as all the options do, if no label tells those apart."""
    nodes = [option.place[0] for option in options if option.place and not option.label]
    if len(set(map(review.document.key, nodes))) < len(options):
        return []
    texts = values_alike(review, review.line, review.field, nodes[0])
    return texts if all(option.text in texts for option in options) else []


def _option(review: Review, text: str, edit: Callable[[], object], place: tuple[Node, str] | None) -> Option:
    label = ""
    if place and review.field.is_typed:
        before, found, _ = review.document.text(place[0]).partition(text)
        label = " ".join(before.split()[-1:]) if found else ""
        label = label or text_before(review.document, place[0])
    return Option(text, edit, place=place, label=shortened(label, 18) if could_be_label(label) else "")


def _place(review: Review, text: str) -> tuple[Node, str] | None:
    """Return where a rival value stands: where it is read, since the row may have the same text in another cell."""
    if review.row is not None and (place := rival_place(review.rules, review.traced, review.row, review.field, text)):
        return place
    places = find_value(review.document, review.field, text, review.setting).shown
    read = review.cell(review.line, review.field).nodes
    in_row = [place for place in places if review.is_in_row(place[0])]
    beside = [place for place in in_row if any(review.document.holds(node, place[0]) for node in read)]
    return next(iter(beside or in_row or (places if len(places) == 1 else [])), None)


def _about_row(review: Review, problem: Problem) -> Asked:
    options = []
    if yields_to_an_answer(problem):
        keep = partial(review.confirm, review.line, review.field) if problem.field else partial(confirm_record, review)
        options.append(Option("It is a record", keep))
    if can_reject_rows(review):
        options.append(Option("It is not: leave it out", partial(review.reject_row, review.line)))
    return Asked("Is this row a record?", f"{problem.reason}.", options)


def _about_page(review: Review, problem: Problem) -> Asked:
    if problem.kind is Kind.LAYOUT or not review.traced.entries:
        advice = "Click one of its values to teach its layout. If the site no longer uses that, remove the page."
        return Asked("The rules read nothing here", advice, unread_page=True)
    confirm = partial(confirm_page, review, despite_doubts=True)
    if problem.kind is Kind.UNSURE_ROWS:
        reason = f"Look at the table: {problem.evidence.found}. If a row is wrong, click its values on the page."
        return Asked("Is each row one record?", reason, [Option("Yes, all rows are right", confirm)])
    if review.is_table and yields_to_an_answer(problem):
        advice = "If a row is missing, click it on the page."
        return Asked(problem.kind.cause, f"{problem.reason}. {advice}", [Option("These are all the rows", confirm)])
    return told(problem)


def between_pages(sides: Sides, problem: Problem) -> Asked:
    """Ask about a doubt that neither a row nor its linked page has alone."""
    own, linked = sides.own, sides.beside
    if problem.kind is not Kind.LINKED_DIFFERS or linked is None:
        return told(problem)
    field = own.field
    if field.id not in own.rules.linked.apart:
        advice = "If one was misread, click the right value. If the site has both, a run puts it in the inbox."
        said = f"The list says “{problem.evidence.text}”, and the linked page “{problem.evidence.rivals[0]}”."
        return Asked(f"The pages differ on the {field.name}", f"{said} {advice}")
    options = []
    for side, label in ((own, "The list:"), (linked, "The linked page:")):
        known = side.rules.schema.field_with_id(field.id)
        text = side.cell(side.line, known).text
        options.append(Option(" · ".join(as_list(text)), partial(side.set_value, side.line, known, text), label=label))
    return Asked(f"Which is the {field.name}?", "Most rows differ from their linked pages.", options)


def told(problem: Problem) -> Asked:
    """Tell of a doubt that no key answers."""
    return Asked(f"{problem.field or ''} {problem.kind.cause}".strip(), f"{problem.reason}.")


def _likely_years(review: Review) -> list[int]:
    """Return the years in which most of the first rows' days exist and fall on their weekdays."""
    cells = [entry.cells[review.field.id] for entry in review.traced.entries[:_DATED_ROWS]]
    texts = [(cell.hits[0].text, cell.context()) for cell in cells if cell.hits]
    setting = review.setting
    fits = {}
    for year in (date.today().year + step for step in _YEARS_FROM_NOW):
        tried = replace(setting, formats=setting.formats.model_copy(update={"missing_year": year}))
        outcomes = review.field.value_type.parse_column(texts, tried)
        fits[year] = sum(isinstance(outcome, Parsed) and not outcome.words for outcome in outcomes)
    return [year for year, count in fits.items() if count == max(fits.values())]


def _unread_texts(review: Review) -> list[tuple[Node, str]]:
    """Return what the row shows that no field reads and that could be the value in hand, the likeliest first."""
    found: dict[str, tuple[float, Node]] = {}
    for node in islice(_unread_elements(review), _MOST_TRIED):
        for use in offer_for(review, node).likely:
            if use.field == review.field and len(use.text) <= _LONGEST_OPTION:
                found.setdefault(use.text, (use.score, node))
    ranked = sorted(found, key=lambda text: -found[text][0])
    return [(found[text][1], text) for text in ranked]


def _unread_elements(review: Review) -> Iterator[Node]:
    """Yield the row's innermost elements with text that no field reads. A link's address is not its words."""
    document = review.document
    read: list[Node] = []
    for known in review.rules.schema.read_fields:
        if not known.is_link:
            read += review.cell(review.line, known).nodes
    for member in review.row_elements(review.lines[review.line]):
        for node in (member, *document.inside(member, "*")):
            if not document.text(node) or any(map(document.text, document.children(node))):
                continue
            if document.hider(node) is None and not any(document.holds(holder, node) for holder in read):
                yield node
