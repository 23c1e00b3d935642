"""Exact numbers, percentages and money from their texts."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal

from babel.numbers import is_currency

from workbench.runtime.documents.text import normal
from workbench.runtime.rules.formats import Ambiguous, Unreadable

_DIGITS = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|(?<![\w.])[.,]\d+")
_SCALE_WORDS = {
    3: "k thousand tsd",
    4: "万 萬",
    5: "lakh",
    6: "m mm mn mil mill mln mio million millions millionen",
    7: "crore",
    8: "亿 億",
    9: "b bn bil bln md mds mrd billion milliarde milliarden",
    12: "t tn trn trillion",
}
_SCALES = {word: power for power, words in _SCALE_WORDS.items() for word in words.split()}
_SCALE = re.compile(rf" ?({'|'.join(sorted(_SCALES, key=len, reverse=True))})(?![a-zà-ž])\.?", re.IGNORECASE | re.ASCII)
# A bare $ or ¥ is many currencies, so it stays a sign.
_CURRENCIES = {
    "US$": "USD",
    "CA$": "CAD",
    "C$": "CAD",
    "AU$": "AUD",
    "A$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "NT$": "TWD",
    "R$": "BRL",
    "S$": "SGD",
    "€": "EUR",
    "Euro": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "zł": "PLN",
    "Kč": "CZK",
    "円": "JPY",
    "$": "$",
    "¥": "¥",
    "kr": "kr",
}
_CURRENCY = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, _CURRENCIES))}|[A-Z]{{3}})(?![A-Za-z])|[$€£¥]")
_SHARED_SIGNS = {
    "$": {"USD", "CAD", "AUD", "NZD", "HKD", "TWD", "SGD", "MXN"},
    "¥": {"JPY", "CNY"},
    "kr": {"SEK", "NOK", "DKK", "ISK"},
}
_FREE = re.compile(
    r"(?:admission |entry |eintritt |entrée )?(?:free|frei|gratis|gratuite?|kostenlos|libre)"
    r"(?: entry| admission)?[.!]?",
    re.IGNORECASE,
)
_RANGE = re.compile(r" ?(?:-|to|bis|à) ?")
_WHOLE_UNITS = re.compile(r"(?<=\d)[.,]-+")  # 12,- is twelve


@dataclass(frozen=True)
class Money:
    amount: Decimal
    upper: Decimal | None = None
    currency: str | None = None

    def matches(self, other: Money, tolerance: Decimal = Decimal(0)) -> bool:
        """Currencies are compared only when both sides state one."""
        ours, theirs = (_SHARED_SIGNS.get(m.currency or "", {m.currency}) for m in (self, other))
        if self.currency and other.currency and ours.isdisjoint(theirs):
            return False
        if self.upper is None or other.upper is None:
            return self.upper is other.upper and abs(self.amount - other.amount) <= tolerance
        return max(abs(self.amount - other.amount), abs(self.upper - other.upper)) <= tolerance

    def __str__(self) -> str:
        amounts = "-".join(f"{amount:f}" for amount in (self.amount, self.upper) if amount is not None)
        return f"{amounts} {self.currency}" if self.currency else amounts


def marks_shown(text: str) -> set[str]:
    """The decimal marks that the numbers in a text prove."""
    possible = [[mark for mark in ".," if _fits(digits, mark)] for digits in _DIGITS.findall(normal(text))]
    return {marks[0] for marks in possible if len(marks) == 1}


def shows_other_mark(text: str, mark: str) -> bool:
    return bool(re.search(r"\d,\d\d?(?![\d,.])" if mark == "." else r"\d\.\d\d?(?![\d,.])", text))


def _plain(text: str) -> str:
    """Normalising would run a raised digit into the number before it."""
    if not text.isascii() and re.search("[⁰¹²³⁴-⁹▲▼↑↓‰]", text):
        raise Unreadable("a raised digit, an arrow or another sign leaves its meaning open")
    if re.search(r"\d ?T[€E]", text):
        raise Unreadable("its T may mean thousands or trillions")
    return normal(text)


def _fits(digits: str, mark: str) -> bool:
    group, point = "," if mark == "." else r"\.", re.escape(mark)
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return bool(re.fullmatch(rf"(?:\d*|{grouped})(?:{point}\d+)?", digits))


def _decimal(digits: str, mark: str | None) -> Decimal:
    if digits.isdecimal():
        return Decimal(digits)
    marks = [candidate for candidate in ".," if _fits(digits, candidate)]
    if not marks:
        raise Unreadable("its digits are not grouped as a number's are")
    if len(marks) == 2 and ("." in digits or "," in digits):
        if mark is None:
            raise Ambiguous("decimal_mark", f"{digits} may have a decimal mark or a thousands separator")
        marks = [mark]
    return Decimal(re.sub(rf"[^\d{marks[0]}]", "", digits).replace(",", "."))


def _amounts(text: str, mark: str | None, scaled: bool) -> tuple[list[Decimal], list[int], list[str]]:
    """The numbers in a text, the power of ten written after each, and the texts around them."""
    numbers, powers, gaps, at = [], [], [], 0
    for match in _DIGITS.finditer(text):
        scale = _SCALE.match(text, match.end()) if scaled else None
        gaps.append(text[at : match.start()])
        numbers.append(_decimal(match[0], mark))
        powers.append(_SCALES[scale[1].lower()] if scale else 0)
        at = (scale or match).end()
    if not numbers:
        raise Unreadable("it holds no number")
    return numbers, powers, [*gaps, text[at:]]


def _scaled(number: Decimal, power: int) -> Decimal:
    return Decimal(f"{number.scaleb(power):f}") if power else number


def _signed(number: Decimal, before: str, after: str, bare: bool) -> Decimal:
    """In "Adults - 25" the dash is no sign, and in "Adults (25)" the brackets are none."""
    minus = before.strip() == "-" or bool(re.search(r"(?:^|\W)-$", before))
    before, after = before.strip(), after.strip()
    if bare and (before not in ("", "-", "+", "(") or after not in ("", ")", "-")):
        raise Unreadable("it holds more than the number")
    return -number if minus or (before, after[:1]) == ("(", ")") or (before, after) == ("", "-") else number


def read_number(text: str, mark: str | None, bare: bool = False, percent: bool = False) -> Decimal:
    """One number. `bare` refuses words around it. A percentage keeps its units: 8.4% is 8.4."""
    text = _plain(text).replace("%", "") if percent else _plain(text)
    numbers, powers, gaps = _amounts(text, mark, scaled=not percent)
    if len(numbers) > 1 or "⁄" in text:
        raise Unreadable("it holds more than one number")
    if powers[0] and re.search(r"\d ?(?:m|mm|t|b)\b", text):
        raise Unreadable("its last letter may be a unit or a scale")
    return _signed(_scaled(numbers[0], powers[0]), gaps[0], gaps[1], bare)


def read_money(text: str, mark: str | None, bare: bool = False) -> Money:
    """An amount or a range. `bare` refuses words around it."""
    text = _WHOLE_UNITS.sub("", _plain(text))
    if _FREE.fullmatch(text):
        return Money(Decimal(0))
    signs = [sign for sign in _CURRENCY.findall(text) if sign in _CURRENCIES or is_currency(sign)]
    currencies = {_CURRENCIES.get(sign, sign) for sign in signs}
    currencies -= {sign for sign, codes in _SHARED_SIGNS.items() if codes & currencies}
    if len(currencies) > 1:
        raise Unreadable("it names more than one currency")
    currency = next(iter(currencies), None)
    if mark is None and re.search(r"[$£¥][\d,]+,\d{3}|[$£¥]\d,\d{3}|^\(?-?\d{1,3},\d{3}\)?$", text):
        mark = "."  # such an amount has no three decimals after a comma
    if re.search(r"\d[$€£]\d", text):
        raise Unreadable("it holds more than one number")
    text = _CURRENCY.sub(lambda sign: "" if sign[0] in signs else sign[0], text)
    numbers, powers, gaps = _amounts(text, mark, scaled=True)
    if re.match(r" ?(?:%|¢|p\b|cents?\b|ct\b)", gaps[-1]):
        raise Unreadable("it is not in whole units of a currency")
    if len(numbers) == 1:
        return Money(_signed(_scaled(numbers[0], powers[0]), gaps[0], gaps[1], bare), None, currency)
    if len(numbers) > 2 or not _RANGE.fullmatch(" ".join(gaps[1].split())):
        raise Unreadable("it holds more than one number")
    low_power = powers[0] or (powers[1] if numbers[0] <= numbers[1] else 0)  # $1-2M
    low, high = _signed(_scaled(numbers[0], low_power), gaps[0], gaps[2], bare), _scaled(numbers[1], powers[1])
    if high < low:
        raise Unreadable("its range runs backwards")
    return Money(low, high, currency)
