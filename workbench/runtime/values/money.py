"""The money type."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from .amount_grammar import Amount, one_currency
from .cldr import conventions
from .context import Context
from .figures import scaled
from .formats import Unreadable
from .numeric import NumericType, Written
from .value_type import Column, Parsed, Setting, Value
from .vocabulary import SHARED_SIGNS

_LEADING_SIGNS = {"$": "$", "¥": "¥", "GBP": "£", "EUR": "€", "INR": "₹"}  # any other currency follows its amount
LOWEST = "is_lowest"  # the key of a written amount that has it
_FROM = re.compile(
    r"""(?<!\w)(?<!down[ ])(?<!up[ ])(?<!reduced[ ])(?<!cut[ ])
    (?:from|starting[ ]at|starts[ ]at|as[ ]low[ ]as|dès|partir[ ]de|desde|vanaf|v\.a\.|från|alk\.?|alkaen|de[ ]la|от|від
    |από|(?-i:[Aa]b|[Dd]a|[Ff]ra|[Oo]d))  # in capitals, these end a company's name
    (?:[ ](?:only|just|nur))?[: ]*(?:[A-Z]{0,3}[^\w\s] ?|[A-Z]{3}[ ])?$""",
    re.IGNORECASE | re.VERBOSE,
)
_AND_UP = re.compile(r"[^\w\s]?(?:\+ ?$| ?(?:and|&) up\b| or more\b|から|起)", re.IGNORECASE)
_BEFORE_FROM = 32  # characters before an amount in which such a word is sought
_RAISED_CENTS = re.compile(r"(\D{1,4}\d[\d,.']{0,12}?) (\d\d)|(\d[\d,.']{0,12}?) (\d\d)( ?\D{1,4})")


@dataclass(frozen=True)
class Money:
    amount: Decimal
    upper: Decimal | None = None
    currency: str | None = None
    is_lowest: bool = field(default=False, compare=False)  # the page says "from", and names no upper end

    def matches(self, other: Money, tolerance: Decimal = Decimal(0)) -> bool:
        """Currencies are compared only when both sides state one."""
        ours, theirs = (SHARED_SIGNS.get(money.currency or "", {money.currency}) for money in (self, other))
        if self.currency and other.currency and ours.isdisjoint(theirs):
            return False
        if self.upper is None or other.upper is None:
            return self.upper is other.upper and abs(self.amount - other.amount) <= tolerance
        return max(abs(self.amount - other.amount), abs(self.upper - other.upper)) <= tolerance

    def __str__(self) -> str:
        amounts = "-".join(f"{amount:f}" for amount in (self.amount, self.upper) if amount is not None)
        if self.currency:
            return f"{amounts} {self.currency}"
        return amounts


def _signed(sign: str, amount: Decimal) -> str:
    text = f"{sign}{amount.copy_abs():,f}"
    if amount < 0:
        return f"-{text}"
    return text


def _says_lowest(text: str, amount: Amount, before: str, after: str) -> bool:
    """Return whether the words around an amount make it the lowest of several, even if the read cut them off."""
    lead = f"{before[-_BEFORE_FROM:].rstrip()} {text[: amount.start]}"
    trail = text[amount.end :] + after
    return bool((len(lead) > 1 and _FROM.search(lead)) or (trail and _AND_UP.match(trail)))


class MoneyType(NumericType):
    name = "money"
    noun = "an amount of money"

    def equal(self, ours: Value, theirs: Value, tolerance: Decimal = Decimal(0)) -> bool:
        if isinstance(ours, Money) and isinstance(theirs, Money):
            return ours.matches(theirs, tolerance)
        return ours == theirs

    def amount(self, value: Value) -> Decimal | None:
        if isinstance(value, Money):
            return value.amount
        return None

    def show(self, value: Value) -> str:
        """As people write it. Only a bare "$" is shown as "$", so that it is not taken for a known currency."""
        if not isinstance(value, Money):
            return super().show(value)
        sign = _LEADING_SIGNS.get(value.currency or "", "")
        text = " to ".join(_signed(sign, end) for end in (value.amount, value.upper) if end is not None)
        if value.currency and not sign:
            text += f" {value.currency}"
        return f"from {text}" if value.is_lowest else text

    def columns(self, name: str) -> list[Column]:
        """Three, so that the amount is a number."""
        return [
            Column(name, "amount", is_number=True),
            Column(f"{name}_upper", "upper", is_number=True),
            Column(f"{name}_currency", "currency"),
        ]

    def _written(self, value: Any) -> Any:
        upper = None if value.upper is None else f"{value.upper:f}"
        written = {"amount": f"{value.amount:f}", "upper": upper, "currency": value.currency}
        return written | {LOWEST: True} if value.is_lowest else written

    def _with_amount(self, value: Any, amount: Decimal) -> Value:
        return Money(amount, None, value.currency)

    def _is_found(self, run: tuple[Amount, ...]) -> bool:
        if any(amount.percent is not None for amount in run):
            return False
        return any(amount.currency or amount.is_minor or amount.is_free for amount in run)

    def _own(self, text: str, setting: Setting) -> Written:
        """In "$8 25" the 25 was raised. It may be cents or a footnote, so the value comes with a doubt."""
        raised = _RAISED_CENTS.fullmatch(text) if " " in text else None
        if raised is None:
            return super()._own(text, setting)
        written = super()._own(raised[1] or raised[3] + raised[5], setting)
        whole = written.low
        if not whole.currency or written.rest or written.high or re.search(r"[.,]\d\d?$", whole.figure):
            return super()._own(text, setting)
        return Written(replace(whole, lesser=[(raised[2] or raised[4], -2)]), doubt="raised cents")

    def _in_context(self, text: str, setting: Setting, context: Context) -> Written:
        """A stated code also says which dollar a "$" is."""
        written = super()._in_context(text, setting, context)
        if written.high is None:
            written.is_lowest = _says_lowest(text, written.low, *context.beside())
        own = written.low.currency
        if (own is None or own in SHARED_SIGNS) and not (written.high and written.high.currency != own):
            stated = context.currency()
            if stated and (own is None or stated in SHARED_SIGNS[own]):
                high = written.high and replace(written.high, currency=stated)
                return replace(written, low=replace(written.low, currency=stated), high=high)
        return written

    def _with_unit(self, amount: Amount, whole: Amount) -> Amount:
        if amount.currency or amount.is_minor:
            return amount
        return replace(amount, currency=whole.currency, is_minor=whole.is_minor)

    def _usual_mark(self, written: Written, setting: Setting) -> str | None:
        mark = super()._usual_mark(written, setting)
        low = written.low
        is_bare = not low.currency and not low.has_scale and conventions(setting.language).decimal_mark is None
        if mark is None and is_bare and low.figure[-4:-3] == ",":
            return "."  # an amount has no three decimals after a comma
        return mark

    def _parsed(self, written: Written, low: Decimal, high: Decimal | None) -> Parsed:
        first = written.low
        last = written.high or written.partner or first
        if first.percent is not None or (written.high and last.percent is not None):
            raise Unreadable("it is a percentage")
        currency = one_currency(first.currency, last.currency)
        if currency is None and first.currency:
            if written.high:
                raise Unreadable("it names more than one currency")
            currency = first.currency
        if first.is_free and any(token.is_unknown_word for token in written.rest):
            raise Unreadable("it holds no number")
        if first.is_minor or (last.is_minor and not first.currency):
            low = scaled(low, -2)
        if high is not None and last.is_minor:
            high = scaled(high, -2)
        return Parsed(Money(low, high, currency, written.is_lowest), written.words)
