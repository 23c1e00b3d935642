"""The number type."""

from __future__ import annotations

from decimal import Decimal

from .amount_grammar import Amount
from .formats import Ambiguous, Question, Unreadable
from .numeric import Evidence, NumericType, Written
from .value_type import Parsed, Setting


class NumberType(NumericType):
    name = "number"
    noun = "a number"

    def _is_found(self, run: tuple[Amount, ...]) -> bool:
        return not any(amount.is_free for amount in run)

    def _span(self, amount: Amount, text: str) -> tuple[int, int]:
        """Without a currency, a percent sign or brackets. `parse` still sees those beside it."""
        start, end = amount.figure_span
        if amount.sign and not amount.currency and amount.start < start:
            return amount.start, end
        return start, end

    def _with_surroundings(self, written: Written, run: tuple[Amount, ...], index: int, line: str) -> Written:
        whole = super()._with_surroundings(written, run, index, line)
        whole.doubt = written.doubt  # a count in brackets after a word is usual
        return whole

    def _brackets_negate(self, written: Written, evidence: Evidence, setting: Setting) -> bool:
        """Accounts have figures without brackets too, or decimals. A count of reviews has neither."""
        if setting.formats.brackets:
            return setting.formats.brackets == "negative"
        amount = written.low
        has_decimals = not amount.has_scale and any(mark in amount.figure[-3:] for mark in ".,")
        if evidence.has_open_figures or has_decimals or amount.currency or amount.percent is not None:
            return True
        raise Ambiguous(Question.BRACKETS, "its brackets may make it negative, or only set off a count")

    def _parsed(self, written: Written, low: Decimal, high: Decimal | None) -> Parsed:
        amount = written.low
        if amount.is_free:
            raise Unreadable("it holds no number")
        if amount.has_unit_letter and not amount.currency:
            raise Unreadable("its last letter may be a unit or a scale")
        words = [written.words, amount.currency or ""]
        if amount.is_minor:
            words.append("¢")
        if amount.percent is not None:
            words.append("%")
        return Parsed(low, " ".join(filter(None, words)))
