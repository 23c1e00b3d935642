"""Why an extracted value differs from its answer, by string logic alone."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from workbench.learning.lessons import Lesson
from workbench.learning.locate.closest import closest_element, is_on_page
from workbench.learning.marking import Difference, Flaw, Marked
from workbench.learning.search.excerpts import excerpt_of
from workbench.runtime.documents.addresses import joined_url
from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import text_key
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.rules.texts import Text, as_list

_SEARCHED = 25  # a page's further mismatches are diagnosed without searching it


class Diagnosis(StrEnum):
    SHOULD_BE_EMPTY = "should_be_empty"
    VALUE_NOT_ON_PAGE = "value_not_on_page"
    NOT_OF_TYPE = "not_of_type"
    OTHER_MEANING = "other_meaning"
    CONFLICTING_ANSWERS = "conflicting_answers"
    OVER_SCOPED = "over_scoped"
    UNDER_SCOPED = "under_scoped"
    FIELD_COLLISION = "field_collision"
    EXTRACTED_IS_URL = "extracted_is_url"
    UNRELATED_CONTENT = "unrelated_content"
    SELECTOR_MATCHED_NOTHING = "selector_matched_nothing"

    @property
    def meaning(self) -> str:
        return _EXPLAINED[self][0]

    @property
    def next_step(self) -> str:
        return _EXPLAINED[self][1]


_EXPLAINED = {
    Diagnosis.SHOULD_BE_EMPTY: (
        "The rule finds something where there is no value.",
        "Confirm the field on a page that has it, so that the two can be told apart.",
    ),
    Diagnosis.VALUE_NOT_ON_PAGE: (
        "The expected value is not on the saved page.",
        "Check the spelling, or pick the value on the page. If a script adds it, save the page after it has loaded.",
    ),
    Diagnosis.NOT_OF_TYPE: (
        "The answer is not a value of the field's type.",
        "Give the whole value, such as a date with its day, or make this a text field.",
    ),
    Diagnosis.OTHER_MEANING: (
        "The right text is read, but as another value.",
        "Check the answer, and how the source's numbers and dates are set.",
    ),
    Diagnosis.CONFLICTING_ANSWERS: ("Two answers name different things.", "Change one of them."),
    Diagnosis.OVER_SCOPED: ("Too much text: the rule took a container.", "Pick the value itself, or select its text."),
    Diagnosis.UNDER_SCOPED: ("Too little text: the rule took only a part.", "Pick the element that holds all of it."),
    Diagnosis.FIELD_COLLISION: (
        "The rule reads the same link as another field.",
        "Pick this field's own link or image.",
    ),
    Diagnosis.EXTRACTED_IS_URL: ("The rule reads a link's address, not text.", "Pick the text on the page."),
    Diagnosis.UNRELATED_CONTENT: ("The rule reads another part of the page.", "Pick the value on the page."),
    Diagnosis.SELECTOR_MATCHED_NOTHING: (
        "The rule finds nothing on this page.",
        "Pick the value on the page, or add more pages of this layout.",
    ),
}


@dataclass(frozen=True)
class Mismatch:
    page: Page
    field: str
    extracted: Text
    expected: Text
    diagnosis: Diagnosis
    row: int | None = None  # which of the example's records; None for an extracted row that is no record
    other_layout: bool = False  # every content field of the page is empty
    closest: str | None = None  # for a value that is not on the page, the text most like it
    conflict: str = ""  # for answers that conflict: which two, and how
    can_keep: bool = False  # rules can reproduce both all the same
    read_in: int | None = None  # which of the page's rows; None for a record whose row was not found

    @property
    def advice(self) -> str:
        """The likely cause, and the next step."""
        if self.row is None:
            return "This row is read, but is not one of the records. Nothing sets it apart from those that are."
        if isinstance(self.expected, list) and self.diagnosis is Diagnosis.SELECTOR_MATCHED_NOTHING:
            return "No rule gives just these values. Give the whole list: pick one item, and widen."
        if self.conflict:
            next_step = "Change one of them, or keep both." if self.can_keep else self.diagnosis.next_step
            return f"{self.diagnosis.meaning} {self.conflict} {next_step}"
        closest = f" The closest text is “{self.closest}”." if self.closest else ""
        return f"{self.diagnosis.meaning}{closest} {self.diagnosis.next_step}"


def diagnose(rules: Ruleset, marked: Marked) -> list[Mismatch]:
    study, other_layout = marked.study, _is_other_layout(rules, marked)
    records = {one.record for one in marked.differences[:_SEARCHED] if one.record is not None}
    excerpt = excerpt_of(study, sorted(records)) if records else study  # a long list nearly always has them there
    mismatches = []
    for number, difference in enumerate(marked.differences):
        lesson = Lesson.on_page(difference.field, study, rules.formats, as_list(difference.expected))
        searched = lesson.expected if difference.flaw is Flaw.TEXT and number < _SEARCHED else []
        if excerpt.document is not study.document:
            nearby = Lesson.on_page(difference.field, excerpt, rules.formats, lesson.expected)
            searched = [value for value in searched if not is_on_page(nearby, value)]
        absent = next((value for value in searched if not is_on_page(lesson, value)), None)
        mismatch = Mismatch(
            page=study.page,
            field=difference.field.name,
            extracted=difference.extracted,
            expected=difference.expected,
            diagnosis=_diagnosis(marked, difference, absent is not None),
            row=difference.record,
            other_layout=other_layout,
            closest=_closest_text(lesson, absent),
            read_in=difference.row,
        )
        mismatches.append(mismatch)
    return mismatches


def _is_other_layout(rules: Ruleset, marked: Marked) -> bool:
    """Any page has links, so they do not count."""
    fields = rules.schema.read_fields
    content = [field for field in fields if not field.is_link] or fields
    found = any(entry.cells[field.id].hits for entry in marked.traced.entries for field in content)
    return bool(rules.variants) and not found


def _closest_text(lesson: Lesson, absent: str | None) -> str | None:
    if absent is None or lesson.field.is_link:
        return None
    near = closest_element(lesson, absent)
    return None if near is None else lesson.scope.document.text(near)


def _diagnosis(marked: Marked, difference: Difference, absent: bool) -> Diagnosis:
    """The first that fits."""
    extracted, expected = as_list(difference.extracted), as_list(difference.expected)
    found, wanted = text_key(" ".join(extracted)), text_key(" ".join(expected))
    if difference.flaw is Flaw.TYPE:
        return Diagnosis.NOT_OF_TYPE
    if difference.flaw is Flaw.MEANING:
        return Diagnosis.OTHER_MEANING
    if found and not wanted:
        return Diagnosis.SHOULD_BE_EMPTY
    if absent:
        return Diagnosis.VALUE_NOT_ON_PAGE
    if not found:
        return Diagnosis.SELECTOR_MATCHED_NOTHING
    if found != wanted and all(text_key(text) in found for text in expected):
        return Diagnosis.OVER_SCOPED
    if found != wanted and all(text_key(text) in wanted for text in extracted):
        return Diagnosis.UNDER_SCOPED
    if _reads_other_link(marked, difference):
        return Diagnosis.FIELD_COLLISION if difference.field.is_link else Diagnosis.EXTRACTED_IS_URL
    return Diagnosis.UNRELATED_CONTENT


def _reads_other_link(marked: Marked, difference: Difference) -> bool:
    if difference.row is None:
        return False
    cells = marked.traced.entries[difference.row].cells.values()
    links = [text for cell in cells if cell.field.is_link and cell.field != difference.field for text in cell.texts]
    return any(joined_url(marked.study.document.base_url, text) in links for text in as_list(difference.extracted))
