"""What money, percentages and numbers have in common."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ..documents.text import text_key
from .amount_grammar import DIGIT, Amount, amounts_in, currency_of, plain_amount
from .cldr import conventions
from .context import NO_CONTEXT, BareCell, Context
from .figure_forms import forms_of, reader_of
from .figures import LONGEST_FIGURE, decimal_of, is_open, possible_marks, scaled
from .formats import Question, Unreadable
from .outlines import outlines_of
from .placeholders import is_placeholder
from .signs import is_change, marked_sign
from .tokens import LONGEST_VALUE, Token, in_line, unaccounted
from .value_type import Cell, Column, Found, Parsed, Setting, Value, ValueType
from .vocabulary import POINT_CURRENCIES, WHOLE_CURRENCIES
from .words import Kind

_LABELS = (Kind.AMOUNT_LABEL, Kind.ENTRY)
_OPEN_SIGNS = re.compile("[<>≤≥⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞]")
_BOUND = re.compile("[>~]")
_BOUND_BEFORE = re.compile(r"(?:[<≤≥] ?|(?<![\w>=-])>|^> )$")
_TYPED = re.compile(r"-?\d+\.\d+")
_REACH = 24  # characters beside a text that may hold its sign, its currency or the rest of its range
_SAMPLED_ROWS = 3  # whose marks show whether a column has arrows at all
_LONGEST_PAGE = 200_000  # characters searched for a page's decimal mark


@dataclass(slots=True)
class Written:
    """A text's one amount or range, with what stands around it."""

    low: Amount
    high: Amount | None = None
    rest: tuple[Token, ...] = ()
    partner: Amount | None = None  # the other part of a range that it was cut from
    doubt: str = ""
    mark: str | None = None  # the decimal mark, where the page's format leaves no choice
    is_lowest: bool = False  # it is a price "from" which others go up

    @property
    def words(self) -> str:
        if not (self.doubt or self.low.doubt or self.rest):
            return ""
        words = [self.doubt, self.low.doubt]
        if self.rest and not self._has_only_a_footnote_mark():
            words.append(unaccounted(self._rest_but_ware(), _LABELS))
        return " ".join(filter(None, words))

    def _has_only_a_footnote_mark(self) -> bool:
        """A mark after a figure, as in "94*", points to a note and leaves the figure as it is."""
        return all(token.start > self.low.start and not token.raw.strip("*†‡") for token in self.rest)

    def _rest_but_ware(self) -> tuple[Token, ...]:
        """A name such as "T-shirt" or "M&Ms" after a price says what is sold. It is no scale and no condition."""
        letter, name = self.rest[0], self.rest[-1]
        is_compound = len(self.rest) in (2, 3) and len(letter.raw) == 1 and letter.raw.isupper() and name.is_word
        if is_compound and self.low.currency and letter.start > self.low.start and name.start == letter.end + 1:
            return ()
        return self.rest


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the texts of a column show together."""

    decimal_mark: str | None = None
    has_open_figures: bool = False  # some stand in no brackets


class NumericType(ValueType):
    is_numeric = True

    @abstractmethod
    def _is_found(self, run: tuple[Amount, ...]) -> bool:
        """Whether running text shows that an amount is of this type."""

    @abstractmethod
    def _parsed(self, written: Written, low: Decimal, high: Decimal | None) -> Parsed:
        """The value of an amount whose figures are read."""

    def find(self, text: str, setting: Setting) -> list[Found]:
        found = []
        for run in amounts_in(text, setting.language).runs:
            if len(run) == 2 and self._is_found(run) and _rises(run[0], run[1]):
                first, last = self._span(run[0], text), self._span(run[1], text)
                found.append(Found(first[0], last[1], first, last))
            else:
                spans = [self._span(amount, text) for amount in run if self._is_found((amount,))]
                found += [Found(_start_with_bound(text, start), end) for start, end in spans]
        return found

    def parse_column(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        """Bare figures of one form, such as $9,999.99, are parsed as one cell. The rest are parsed each for itself."""
        if len(cells) <= _SAMPLED_ROWS:
            return self._parse_each(cells, setting)
        distinct: list[Cell] = []
        places: list[int] = []  # of each cell, in `distinct`
        place_of_form: dict[Cell, int] = {}
        bare = 0
        for (text, context), form in zip(cells, forms_of([text for text, _ in cells]), strict=True):
            place = place_of_form.get((form, context))
            if place is None:
                place = len(distinct)
                is_bare = bool(form) and type(context) is BareCell
                bare += is_bare
                if is_bare and bare > _SAMPLED_ROWS:
                    place_of_form[form, context] = place
                    text = form
                distinct.append((text, context))
            places.append(place)
        outcomes = self._parse_each(distinct, setting)
        if not place_of_form:
            return outcomes
        readers = {}
        for (form, _), place in place_of_form.items():
            outcome = outcomes[place]
            amount = self.amount(outcome.value) if isinstance(outcome, Parsed) and outcome.value is not None else None
            reader = None if amount is None else reader_of(form, amount, setting.scale)
            if reader is None:
                return self._parse_each(cells, setting)
            readers[place] = reader
        results = []
        for (text, _), place in zip(cells, places, strict=True):
            outcome = outcomes[place]
            if place in readers and isinstance(outcome, Parsed):
                outcome = Parsed(self._with_amount(outcome.value, readers[place](text)), outcome.words)
            results.append(outcome)
        return results

    def _with_amount(self, value: Any, amount: Decimal) -> Value:
        """Return a value like this one, with another amount."""
        return amount

    def _parse_each(self, cells: Sequence[Cell], setting: Setting) -> list[Parsed | Unreadable]:
        column: list[Written | Parsed | Unreadable] = []
        read: list[tuple[Written, Context]] = []
        for text, context in cells:
            try:
                written = self._in_context(text, setting, context)
            except Unreadable as refusal:
                column.append(Parsed(None) if is_placeholder(text) else refusal)
            else:
                column.append(written)
                read.append((written, context))
        self._add_marked_signs(read, setting)
        evidence = _evidence([written for written, _ in read])
        return [self._result(cell, evidence, setting) for cell in column]

    def fits(self, text: str, setting: Setting, context: Context = NO_CONTEXT) -> bool:
        """A plain amount in the type's own unit fits whatever stands around it."""
        amount = plain_amount(text) if len(text) <= LONGEST_FIGURE else None
        if amount and possible_marks(amount.figure) and self._has_own_unit(amount):
            return True
        return super().fits(text, setting, context)

    def _has_own_unit(self, amount: Amount) -> bool:
        return amount.percent is None

    def could_be(self, text: str, given: str, setting: Setting, context: Context = NO_CONTEXT) -> bool:
        if text == given or (len(text) < 3 * len(given) and text_key(text) == text_key(given)):
            return True
        try:
            own, wanted = self._own(text, setting), self._own(given, setting)
            if own.rest or not _share_digits(own.low, wanted.low):
                return False
            written = self._in_context(text, setting, context)
        except Unreadable:
            return False
        self._add_marked_signs([(written, context)], setting)
        theirs = self._typed(given, setting)
        for parsed in self._possible(written, setting):
            is_bare = parsed.words == written.words
            if is_bare and parsed.value is not None and any(self.equal(parsed.value, other) for other in theirs):
                return True
        return False

    def agree(self, ours: str, theirs: str, setting: Setting) -> bool:
        """A range agrees with its start alone."""
        if text_key(ours) == text_key(theirs):
            return True
        try:
            pair = [self._own(ours, setting), self._own(theirs, setting)]
        except Unreadable:
            return False
        if pair[0].high is None or pair[1].high is None:
            pair = [replace(written, high=None, partner=written.high) for written in pair]
        mine, yours = ([parsed.value for parsed in self._possible(written, setting)] for written in pair)
        return any(self.equal(one, other) for one in mine for other in yours if one is not None and other is not None)

    def is_placeholder(self, text: str) -> bool:
        return is_placeholder(text)

    def equal(self, ours: Value, theirs: Value, tolerance: Decimal = Decimal(0)) -> bool:
        if isinstance(ours, Decimal) and isinstance(theirs, Decimal):
            return abs(ours - theirs) <= tolerance
        return ours == theirs

    def formats_shown(
        self, texts: Sequence[str], page_text: Callable[[], str], setting: Setting
    ) -> dict[Question, str]:
        """The decimal mark of the texts, or else of the page's other amounts, or else of its language."""
        amounts = [amount for text in texts for amount in _all_amounts(text, setting)]
        marks = _marks_shown(amounts)
        if amounts and not marks and setting.formats.decimal_mark is None:
            on_page = _all_amounts(page_text()[:_LONGEST_PAGE], setting)
            marks = _marks_shown([amount for amount in on_page if amount.currency or amount.percent is not None])
            usual = conventions(setting.language).decimal_mark
            # Many sites declare English by default, so that does not settle a point before three digits.
            is_dotted = any(is_open(amount.figure) and "." in amount.figure for amount in amounts)
            if not marks and usual and (usual == "," or not is_dotted):
                marks = {usual}
        if len(marks) == 1:
            return {Question.DECIMAL_MARK: marks.pop()}
        return {}

    def amount(self, value: Value) -> Decimal | None:
        if isinstance(value, Decimal):
            return value
        return None

    def show(self, value: Value) -> str:
        if isinstance(value, Decimal):
            return f"{value:,f}"
        return str(value)

    def columns(self, name: str) -> list[Column]:
        return [Column(name, is_number=True)]

    def _written(self, value: Any) -> Any:
        return f"{value:f}"

    def _presumed(self, text: str) -> list[Question]:
        return [Question.DECIMAL_MARK]

    def _typed(self, given: str, setting: Setting) -> list[Value]:
        """An analyst may type 1.234 with a decimal point, however the page writes."""
        values = super()._typed(given, setting)
        if _TYPED.fullmatch(given):
            values += super()._typed(given, setting.answered(Question.DECIMAL_MARK, "."))
        return values

    def _span(self, amount: Amount, text: str) -> tuple[int, int]:
        return amount.start, amount.end

    def _unbounded(self, text: str) -> str:
        """The text, with any bound that leaves no doubt replaced by its value. Its figure stays in its place."""
        return text

    def _own(self, text: str, setting: Setting) -> Written:
        if len(text) > LONGEST_VALUE:
            raise Unreadable("it is too long")
        if text == "#DIV/0!":
            raise Unreadable("it is a spreadsheet's error")
        amounts = amounts_in(self._unbounded(text), setting.language)
        if not amounts.runs:
            raise Unreadable("it holds no number")
        if len(amounts.runs) > 1:
            raise Unreadable("it holds more than one number")
        run = amounts.runs[0]
        written = Written(run[0], run[1] if len(run) == 2 else None, amounts.rest)
        if not amounts.rest and text[0] not in ">~":
            return written
        if _BOUND.search(text, 0, run[0].start) or any(_OPEN_SIGNS.match(token.raw) for token in amounts.rest):
            raise Unreadable("a raised digit, a bound or another sign leaves its meaning open")
        if any(token.touches("t") and token.start == run[-1].end for token in amounts.rest) or " T€" in text:
            raise Unreadable("its T may mean thousands or trillions")
        if run[0].currency and any(currency_of(token) for token in amounts.rest):
            raise Unreadable("it names more than one currency")
        return _with_plain_brackets(written, text[: run[0].start])

    def _in_context(self, text: str, setting: Setting, context: Context) -> Written:
        written = self._own(text, setting)
        if is_open(written.low.figure) and context.has_point():
            written.mark = "."
        if setting.scale and context.is_in_full():
            written.low = replace(written.low, has_scale=True)
        before, after = context.beside()
        if not (before or after) or written.low.is_free:
            return written
        line, start, end = in_line(text, before, after, _REACH)
        if _stands_apart(*outlines_of((line[:start], text, line[end:]), setting.language), setting.language):
            return written
        own = written.low
        for run in amounts_in(line, setting.language).runs:
            for index, amount in enumerate(run):
                if amount.figure_span[0] == start + own.figure_span[0] and amount.figure == own.figure:
                    return self._with_surroundings(written, run, index, line)
        return written

    def _with_surroundings(self, written: Written, run: tuple[Amount, ...], index: int, line: str) -> Written:
        """Take the sign, scale and currency that stand just outside the text."""
        own, whole = written.low, run[index]
        low = replace(own, sign=own.sign or whole.sign, is_bracketed=own.is_bracketed or whole.is_bracketed)
        if whole.has_scale and not own.has_scale and (whole.currency or not whole.has_unit_letter):
            low = replace(low, power=whole.power, has_scale=True, lesser=whole.lesser, doubt=whole.doubt)
        written = replace(written, low=self._with_unit(low, whole))
        if len(run) == 2 and written.high is None and _rises(run[0], run[1]):
            written.partner = run[1 - index]
        if whole.is_bracketed and not own.is_bracketed:
            return _with_plain_brackets(written, line[: whole.start])
        return written

    def _with_unit(self, amount: Amount, whole: Amount) -> Amount:
        return amount

    def _add_marked_signs(self, cells: list[tuple[Written, Context]], setting: Setting) -> None:
        """A column that writes its minus signs, or whose first rows have no arrows, is not searched."""
        if not cells or cells[0][1] is NO_CONTEXT or any(written.low.sign < 0 for written, _ in cells):
            return
        if not self._may_have_arrows([context for _, context in cells[:_SAMPLED_ROWS]], setting):
            return
        for written, context in cells:
            if not written.low.sign and marked_sign(context) < 0:
                if self._is_change(context, setting):
                    written.low = replace(written.low, sign=-1)
                else:
                    written.doubt = "▼"

    def _may_have_arrows(self, sample: list[Context], setting: Setting) -> bool:
        return any(map(marked_sign, sample))

    def _is_change(self, context: Context, setting: Setting) -> bool:
        return is_change(context, setting.language)

    def _result(self, cell: Written | Parsed | Unreadable, evidence: Evidence, setting: Setting) -> Parsed | Unreadable:
        if not isinstance(cell, Written):
            return cell
        try:
            return self._value(cell, evidence, setting)
        except Unreadable as refusal:
            return refusal

    def _possible(self, written: Written, setting: Setting) -> Iterator[Parsed]:
        """Its values under each answer to the open questions."""
        settings = [setting]
        if is_open(written.low.figure) and setting.formats.decimal_mark is None:
            settings += [setting.answered(Question.DECIMAL_MARK, mark) for mark in ".,"]
        if written.low.is_bracketed and setting.formats.brackets is None:
            settings = [one.answered(Question.BRACKETS, way) for one in settings for way in ("count", "negative")]
        for answered in settings:
            parsed = self._result(written, Evidence(), answered)
            if isinstance(parsed, Parsed):
                yield parsed

    def _value(self, written: Written, evidence: Evidence, setting: Setting) -> Parsed:
        mark = written.mark or setting.formats.decimal_mark or evidence.decimal_mark
        mark = mark or self._usual_mark(written, setting)
        other = written.high or written.partner
        low = _magnitude(written.low, other, mark, setting.scale)
        if written.low.sign < 0 or (written.low.is_bracketed and self._brackets_negate(written, evidence, setting)):
            low = low.copy_negate() if low else low
        if written.high is None:
            return self._parsed(written, low, None)
        high = _magnitude(written.high, None, mark, setting.scale)
        if written.high.sign < 0 or written.high.is_bracketed:
            high = -high
        if high < low and not (written.low.is_minor and not written.high.is_minor):
            raise Unreadable("its range runs backwards")
        return self._parsed(written, low, high)

    def _brackets_negate(self, written: Written, evidence: Evidence, setting: Setting) -> bool:
        return True

    def _usual_mark(self, written: Written, setting: Setting) -> str | None:
        """For a figure such as 1,234: what its currency or the page's language makes of it."""
        amounts = [amount for amount in (written.low, written.high) if amount and is_open(amount.figure)]
        if not amounts:
            return None
        shown = _marks_shown([amount for amount in (written.low, written.high) if amount])
        if len(shown) == 1:
            return shown.pop()
        separator = amounts[0].figure[-4]
        as_grouping = "," if separator == "." else "."
        currency = written.low.currency or (written.high or written.low).currency
        usual = conventions(setting.language).decimal_mark
        if currency in WHOLE_CURRENCIES and not amounts[0].has_scale:
            return as_grouping
        if (
            currency in POINT_CURRENCIES
            and (separator == "," or currency == "GBP")
            and not (usual == "," and amounts[0].has_scale)
        ):
            return "."
        if currency == "BRL" or (currency == "EUR" and usual == ","):
            return ","
        if usual == as_grouping:
            return usual
        return None


def _start_with_bound(text: str, start: int) -> int:
    """Cut from its sign, "<5%" would ship as 5%. Between spaces, as in "Tickets > £5", the sign is an arrow."""
    before = text[max(0, start - _REACH) : start]
    if bound := _BOUND_BEFORE.search(before):
        return start - len(bound[0])
    return start


def _with_plain_brackets(written: Written, before: str) -> Written:
    """In "Adults (25)" the brackets are no sign."""
    if written.low.is_bracketed and any(map(str.isalnum, before)):
        return replace(written, low=replace(written.low, is_bracketed=False), doubt="()")
    return written


def _magnitude(amount: Amount, other: Amount | None, mark: str | None, taught: int) -> Decimal:
    number = decimal_of(amount.figure, mark)
    if amount.fraction is not None:
        number += amount.fraction
    power = amount.power
    if not amount.has_scale:
        is_shared = other is not None and other.has_scale and other.start > amount.start
        if other is not None and is_shared and number <= decimal_of(other.figure, mark):
            power += other.power  # $1-2M
        else:
            power += taught
    number = scaled(number, power)
    for figure, lesser in amount.lesser:
        number += scaled(decimal_of(figure, "."), lesser)
    return number


@lru_cache(maxsize=4096)
def _stands_apart(before: str, text: str, after: str, language: str | None) -> bool:
    """Tell whether a text is one amount, which is just the same when it is read with the rest of its line."""
    runs = amounts_in(text, language).runs
    if len(runs) != 1 or len(runs[0]) != 1:
        return False
    [[own]] = runs
    line, start = before + text + after, len(before)
    span = (start + own.figure_span[0], start + own.figure_span[1])
    in_place = replace(own, start=start + own.start, end=start + own.end, figure_span=span)
    return (in_place,) in amounts_in(line, language).runs


def _rises(low: Amount, high: Amount) -> bool:
    try:
        return low.sign < 0 or low.is_minor or _magnitude(low, high, ".", 0) <= _magnitude(high, None, ".", 0)
    except Unreadable:
        return False


def _share_digits(ours: Amount, theirs: Amount) -> bool:
    """A quick test that two amounts may be the same, whatever their marks and scales."""
    if ours.fraction or theirs.fraction or ours.lesser or theirs.lesser:
        return True
    return "".join(DIGIT.findall(ours.figure)).strip("0") == "".join(DIGIT.findall(theirs.figure)).strip("0")


def _all_amounts(text: str, setting: Setting) -> list[Amount]:
    return [amount for run in amounts_in(text, setting.language).runs for amount in run]


def _marks_shown(amounts: Sequence[Amount]) -> set[str]:
    return {marks for marks in map(possible_marks, (amount.figure for amount in amounts)) if len(marks) == 1}


def _evidence(column: list[Written]) -> Evidence:
    if len(column) < 2:
        return _NO_EVIDENCE
    amounts = [written.low for written in column]
    marks = _marks_shown(amounts)
    has_open_figures = any(not amount.is_bracketed and amount.figure != "0" for amount in amounts)
    return Evidence(marks.pop() if len(marks) == 1 else None, has_open_figures)


_NO_EVIDENCE = Evidence()
