"""What every type of value can do."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from ..documents.text import text_key
from .context import NO_CONTEXT, Context
from .formats import QUESTIONS, Ambiguous, Formats, Question, Unreadable
from .tokens import LONGEST_VALUE

if TYPE_CHECKING:
    from .money import Money

Value: TypeAlias = "str | Decimal | Money | date | time | datetime"
Cell = tuple[str, Context]
_YEAR = re.compile(r"\b[12]\d{3}")


@dataclass(frozen=True)
class Setting:
    """What a text's meaning depends on, besides its type and what stands around it."""

    formats: Formats
    base_url: str = ""
    captured_at: datetime | None = None
    language: str | None = None  # the page's lang attribute
    scale: int = 0  # the power of ten that the analyst taught for the field

    def answered(self, question: Question, answer: str | int) -> Setting:
        return replace(self, formats=self.formats.model_copy(update={question.value: answer}))


@dataclass(frozen=True, slots=True)
class Found:
    """A value's span in a text. A range also has those of its two parts."""

    start: int
    end: int
    first: tuple[int, int] | None = None
    last: tuple[int, int] | None = None


class Parsed(NamedTuple):
    value: Value | None  # None for a placeholder
    words: str = ""  # those of the text that the grammar could not account for


@dataclass(frozen=True)
class Column:
    """One column of a spreadsheet."""

    heading: str
    part: str | None = None  # its key in the written value, when that is an object
    is_number: bool = False
    from_iso: Callable[[str], date | time] | None = None
    mask: str = ""  # how a spreadsheet shows such a date or time

    @property
    def is_text(self) -> bool:
        return not self.is_number and self.from_iso is None


class ValueType(ABC):
    name: ClassVar[str]
    noun: ClassVar[str]
    is_text: ClassVar[bool] = False
    is_link: ClassVar[bool] = False
    is_numeric: ClassVar[bool] = False
    is_temporal: ClassVar[bool] = False
    tag: ClassVar[str] = ""
    attribute: ClassVar[str] = ""

    @abstractmethod
    def find(self, text: str, setting: Setting) -> list[Found]:
        """The values in running text, in order. A range is one, and a list is several."""

    @abstractmethod
    def parse_column(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        """One field's texts on one page, in the order of its rows. Each may settle what another leaves open."""

    @abstractmethod
    def could_be(self, text: str, given: str, setting: Setting, context: Context = NO_CONTEXT) -> bool:
        """Whether a page's text, with no other words, is the given value under some answer to the open questions."""

    def parse(self, text: str, setting: Setting, context: Context = NO_CONTEXT) -> Parsed:
        [parsed] = self.parse_column([(text, context)], setting)
        if isinstance(parsed, Unreadable):
            raise parsed
        return parsed

    def fits(self, text: str, setting: Setting, context: Context = NO_CONTEXT) -> bool:
        """Whether a text is of this type, even if a question about its meaning is open."""
        [parsed] = self.parse_column([(text, context)], setting)
        if isinstance(parsed, Unreadable):
            return isinstance(parsed, Ambiguous)
        return parsed.value is not None

    def is_placeholder(self, text: str) -> bool:
        return False

    def placeholders_among(self, texts: Sequence[str]) -> set[str]:
        return set(filter(self.is_placeholder, set(texts)))

    def agree(self, ours: str, theirs: str, setting: Setting) -> bool:
        """Whether two texts of a page, each perhaps partial or among words, may be the same value."""
        return self.could_be(ours, theirs, setting)

    def equal(self, ours: Value, theirs: Value, tolerance: Decimal = Decimal(0)) -> bool:
        return ours == theirs

    def identity(self, text: str, setting: Setting) -> str:
        """Equal for texts that are the same value."""
        [parsed] = self.parse_column([(text, NO_CONTEXT)], setting)
        if isinstance(parsed, Unreadable) or parsed.value is None:
            return text_key(text)
        amount = self.amount(parsed.value)
        if amount is None:
            return str(parsed.value)
        return f"{amount.normalize():f}"

    def settled(self, text: str, given: str, setting: Setting, context: Context = NO_CONTEXT) -> Setting | None:
        """The setting under which a text is the given value: this one, or one with open questions answered."""
        if max(len(text), len(given)) > LONGEST_VALUE:
            return None
        wanted = self._typed(given, setting)
        fitting = []
        for value, answered in self._meanings(text, setting, context, given):
            if any(self.equal(value, other) for other in wanted):
                fitting.append((_assumed(answered.formats), value, answered))
        if not fitting:
            return None
        least, value, answered = min(fitting, key=lambda found: found[0])
        if any(assumed == least and other != value for assumed, other, _ in fitting):
            return None  # the given text is as open as the page's
        return answered

    def formats_shown(
        self, texts: Sequence[str], page_text: Callable[[], str], setting: Setting
    ) -> dict[Question, str]:
        """What a field's texts prove about how its source writes."""
        return {}

    def amount(self, value: Value) -> Decimal | None:
        return None

    def write(self, value: Any) -> Any:
        """A value, or a list of them, as JSON holds it."""
        if isinstance(value, list):
            return [self.write(item) for item in value]
        if value is None or isinstance(value, str):
            return value
        return self._written(value)

    def show(self, value: Value) -> str:
        return str(value)

    def parts(self, given: str, setting: Setting) -> list[tuple[ValueType, str]]:
        """The typed parts from which a value may be put together."""
        return []

    def columns(self, name: str) -> list[Column]:
        return [Column(name)]

    def _written(self, value: Any) -> Any:
        return value

    def _typed(self, given: str, setting: Setting) -> list[Value]:
        """What an analyst's text may mean."""
        return [value for value, _ in self._meanings(given, replace(setting, scale=0), NO_CONTEXT)]

    def _meanings(
        self, text: str, setting: Setting, context: Context, given: str = ""
    ) -> Iterator[tuple[Value, Setting]]:
        """Each value that a text may have, with the setting under which it does. `given` may supply a year."""
        [parsed] = self.parse_column([(text, context)], setting)
        if isinstance(parsed, Ambiguous):
            questions = [parsed.question]
        elif isinstance(parsed, Unreadable) or parsed.value is None:
            questions = self._presumed(text)
        else:
            yield parsed.value, setting
            questions = self._presumed(text)
        for question in questions:
            if getattr(setting.formats, question) is None:
                for answer in _answers(question, setting, given):
                    yield from self._meanings(text, setting.answered(question, answer), context, given)

    def _presumed(self, text: str) -> list[Question]:
        """The questions that `parse` settles unasked, and that an analyst's answer may settle otherwise."""
        return []


def _assumed(formats: Formats) -> tuple[bool, int]:
    """A fixed year goes stale, so it is the last thing to assume."""
    return isinstance(formats.missing_year, int), sum(getattr(formats, question) is not None for question in Question)


def _answers(question: Question, setting: Setting, given: str) -> list[str | int]:
    answers: list[str | int] = [*QUESTIONS[question][1]]
    if question is not Question.MISSING_YEAR:
        return answers
    if setting.captured_at is None:
        answers = []
    return answers + list(dict.fromkeys(map(int, _YEAR.findall(given))))
