"""How a source writes its numbers and dates. What is not known stays unset, and is asked rather than guessed."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Question(StrEnum):
    DECIMAL_MARK = "decimal_mark"
    DATE_ORDER = "date_order"
    MISSING_YEAR = "missing_year"
    TIME_ZONE = "time_zone"
    BRACKETS = "brackets"
    BARE_HOURS = "bare_hours"


QUESTIONS: dict[Question, tuple[str, dict[str, str]]] = {
    Question.DECIMAL_MARK: ("How does this site write numbers?", {".": "1,234.56", ",": "1.234,56"}),
    Question.DATE_ORDER: ("What is 03/04/2027 on this site?", {"day_first": "3 April", "month_first": "March 4"}),
    Question.MISSING_YEAR: (
        "Which year does a date without one mean?",
        {"upcoming": "The next such day after the page was saved", "past": "The last such day before it was saved"},
    ),
    Question.TIME_ZONE: (
        "Which time zone are this site's times in?",
        {"local": "Keep them as written, with no zone"},
    ),
    Question.BRACKETS: ("What is (128) on this site?", {"count": "A count of 128", "negative": "Minus 128"}),
    Question.BARE_HOURS: (
        "When is a time such as 7.30, with no am or pm?",
        {"pm": "After noon", "daytime": "After noon up to 7.59, and morning from 8", "as_written": "In the morning"},
    ),
}


class Formats(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    decimal_mark: Literal[".", ","] | None = None
    date_order: Literal["day_first", "month_first"] | None = None
    missing_year: Literal["upcoming", "past"] | Annotated[int, Field(ge=1, le=9999)] | None = None
    time_zone: str | None = None
    brackets: Literal["count", "negative"] | None = None
    bare_hours: Literal["pm", "daytime", "as_written"] | None = None

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        if zone is not None and zone != "local":
            try:
                ZoneInfo(zone)
            except (KeyError, ValueError, OSError):
                raise ValueError(f"{zone!r} is not a time zone; give one such as Europe/Berlin, or local") from None
        return zone


class Unreadable(ValueError):
    """A text is no value of its field's type. The message completes "it is not a date: ..."."""


class Ambiguous(Unreadable):
    """A text has more than one meaning until a question about the source is answered."""

    def __init__(self, question: Question, reason: str) -> None:
        super().__init__(reason)
        self.question = question

    def __reduce__(self) -> tuple[type[Ambiguous], tuple[Question, str]]:
        return Ambiguous, (self.question, str(self))
