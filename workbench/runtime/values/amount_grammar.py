"""Amounts as they are written: -1,234.5, ($12.4M), 12€50, 1億2000万円, 4½%, and ranges of them."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from babel.numbers import list_currencies

from .figures import FIGURE
from .tokens import Token, Tokens, outside, past_word, skip, tokenised
from .vocabulary import LANGUAGE_OF_CURRENCY, SHARED_SIGNS
from .words import Kind, folded

_PLAIN = re.compile(r"(-?)([$£€]?)(\d+(?:[.,]\d+)*)(%?)", re.ASCII)
_PLAIN_CURRENCIES = {"": None, "$": "$", "£": "GBP", "€": "EUR"}
_EXPONENT = re.compile(r"[eE]([-+]?\d{1,2})(?![\w.,])| ?[×x] ?10(?:\^(-?\d\d?)|(⁻?[⁰¹²³⁴-⁹]{1,2}))")
_SUBSCRIPT = re.compile(r"([₀-₉]{1,2})(\d+)")
_FRACTION = re.compile(r" ?([¼-¾⅐-⅞])|[ -](\d\d?)[/⁄](\d\d?)(?![\d/])")
_DENOMINATORS = (2, 4, 5, 8, 10, 16, 32, 64)  # those of exact decimals
_UNIT_LETTERS = ("m", "mm", "t", "b")  # metres, tonnes and bytes, unless the amount is money
DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
_DAY, _MONTH = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])"
_DAY_OR_TIME = re.compile(
    rf"""[.,]?\ ?(?:
        0[1-9]\.{_MONTH}(?!\d)  # an amount has no leading zero,
        | {_DAY}(?:\.\ ?{_MONTH}\.(?![-\s]*-)|/{_MONTH}(?!\d))  # nor a second point
        | \d\d?(?::\d\d|(?:\.\d\d)?(?:\ ?-\ ?\d\d?(?:[.:]\d\d)?)?\ ?(?:uhr|h)\b)
    )
    | \ {_DAY}\.(?:0[1-46-9]|1[12])(?!\d)  # prices go by five centimes, and "Fr." is the usual way to write them""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_NAME = 80  # characters of a text such as "Free entry", which needs no digit


@dataclass(slots=True)
class Amount:
    """It is filled in as it is read, and never changed afterwards."""

    start: int
    end: int = 0
    figure: str = "0"
    figure_span: tuple[int, int] = (0, 0)  # its digits and scale
    fraction: Decimal | None = None
    power: int = 0
    has_scale: bool = False
    has_unit_letter: bool = False
    lesser: list[tuple[str, int]] = field(default_factory=list)  # the 2000万 of 1億2000万, and the 50 of 12€50
    sign: int = 0
    is_bracketed: bool = False
    currency: str | None = None
    is_minor: bool = False  # in hundredths of its currency
    percent: int | None = None  # the power of ten that makes it a percentage
    is_free: bool = False
    doubt: str = ""  # a word whose meaning was guessed


@dataclass(frozen=True, slots=True)
class Amounts:
    runs: tuple[tuple[Amount, ...], ...] = ()  # each is one amount, or the two of a range
    rest: tuple[Token, ...] = ()


@lru_cache(maxsize=16384)
def amounts_in(text: str, language: str | None) -> Amounts:
    if amount := plain_amount(text):
        return Amounts(((amount,),))
    if len(text) > _LONGEST_NAME and not DIGIT.search(text):
        return Amounts()
    amounts = scanned(text, language)
    for amount, *_ in amounts.runs:
        if amount.doubt and amount.currency in LANGUAGE_OF_CURRENCY:
            return scanned(text, LANGUAGE_OF_CURRENCY[amount.currency])
    return amounts


def plain_amount(text: str) -> Amount | None:
    """The amount of a text that is a figure with at most a minus, a common currency sign and a percent sign."""
    plain = _PLAIN.fullmatch(text)
    if plain is None:
        return None
    amount = Amount(0, len(text), plain[3], plain.span(3), currency=_PLAIN_CURRENCIES[plain[2]])
    if plain[1]:
        amount.sign = -1
    if plain[4]:
        amount.percent = 0
    return amount


def scanned(text: str, language: str | None) -> Amounts:
    reader = _Reader(folded(text), tokenised(text, language))
    tokens = reader.tokens
    runs: list[tuple[Amount, ...]] = []
    at = 0
    while tokens[at].key:
        found = reader.amount_at(at)
        if found is None:
            at += 1
            continue
        low, at = found
        high = reader.amount_at(at + 1) if Kind.RANGE in tokens[at].means else None
        if high is None:
            runs.append((low,))
        else:
            runs.append((low, high[0]))
            at = high[1]
    return Amounts(tuple(runs), tuple(outside(tokens, [(run[0].start, run[-1].end) for run in runs])))


def currency_of(token: Token) -> str | None:
    known: str | None = token.means.get(Kind.CURRENCY)
    if known:
        return known
    if len(token.raw) == 3 and token.raw.isupper() and token.raw in _codes():
        return token.raw
    if len(token.raw) == 1 and token.raw != "¢" and unicodedata.category(token.raw) == "Sc":
        return token.raw
    return None


@lru_cache(maxsize=1)
def _codes() -> set[str]:
    return list_currencies() - {"ALL", "TOP", "CUP", "XXX"}  # more often words than currencies


def one_currency(ours: str | None, theirs: str | None) -> str | None:
    """The currency that two signs name together, or None if they differ."""
    if ours is None or ours == theirs or theirs in SHARED_SIGNS.get(ours, ()):
        return theirs
    if theirs is None or ours in SHARED_SIGNS.get(theirs, ()):
        return ours
    return None


def _share_scale(amount: Amount, power: int) -> None:
    """In 2千5百万, the 万 is of both figures."""
    if amount.power < power:
        amount.power += power
    for at, (figure, own) in enumerate(amount.lesser):
        if own < power:
            amount.lesser[at] = figure, own + power


class _Reader:
    def __init__(self, text: str, tokens: Tokens) -> None:
        self.text = text
        self.tokens = tokens

    def amount_at(self, start: int) -> tuple[Amount, int] | None:
        tokens = self.tokens
        first = tokens[start]
        if first.is_unknown_word and len(first.raw) != 3:
            return None
        if Kind.FREE in first.means or Kind.ENTRY in first.means:
            return self._free(start)
        amount = Amount(first.start)
        at, opening = self._prefixes(amount, start)
        end = self._figure(amount, at)
        if end is None:
            return None
        end = self._suffixes(amount, end, has_opening=opening is not None)
        if opening == start and not amount.is_bracketed:
            return None
        if amount.is_bracketed and amount.sign:
            amount.is_bracketed = False
        amount.end = tokens[end - 1].end
        return amount, end

    def _free(self, start: int) -> tuple[Amount, int] | None:
        tokens = self.tokens
        at = start
        if Kind.FREE not in tokens[at].means:
            at = skip(tokens, at + 1, ":")
        if Kind.FREE not in tokens[at].means or (tokens[start - 1].touches("-") and not tokens[start].is_spaced):
            return None
        at += 1
        if Kind.ENTRY in tokens[at].means:
            at += 1
        elif tokens[at].is_unknown_word and at == start + 1:  # "free parking"
            return None
        span = tokens[start].start, tokens[at - 1].end
        return Amount(*span, figure_span=span, is_free=True), at

    def _prefixes(self, amount: Amount, start: int) -> tuple[int, int | None]:
        """Signs, a bracket, a currency and a percent sign, in any order. Also gives the bracket's place."""
        tokens = self.tokens
        at, opening = start, None
        while at < start + 6 and not tokens[at].digits:
            token = tokens[at]
            currency = self._currency_at(at)
            if token.key == "(" and opening is None:
                opening = at
            elif token.key in ("-", "+") and amount.sign != 1 and self._is_sign(at, start):
                amount.sign = -1 if token.key == "-" else 1
            elif token.key == "+" and amount.sign == 1:
                pass
            elif Kind.DIRECTION in token.means and not amount.sign:
                amount.sign = token.means[Kind.DIRECTION]
            elif Kind.PERCENT in token.means and amount.percent is None and token.key in ("%", "yuzde"):
                amount.percent = token.means[Kind.PERCENT]
            elif token.raw in ("GBp", "GBX", "ZAc", "¢"):
                self._minor_unit(amount, token)
            elif currency and one_currency(amount.currency, currency):
                amount.currency = one_currency(amount.currency, currency)
                at = past_word(tokens, at) - 1
            else:
                break
            at += 1
        return at, opening

    def _currency_at(self, at: int) -> str | None:
        """Before a day or a time, "Fr" is a German Friday and no franc."""
        token = self.tokens[at]
        currency = currency_of(token)
        if currency is None or token.key != "fr":
            return currency
        number = past_word(self.tokens, at)
        has_month = self.tokens[number].digits and Kind.MONTH in self.tokens[skip(self.tokens, number + 1, ".")].means
        if has_month or _DAY_OR_TIME.match(self.text, token.end):
            return None
        return currency

    def _is_sign(self, at: int, start: int) -> bool:
        """In "Adults - 25" and "A-25" the dash is no sign."""
        tokens = self.tokens
        before = tokens[at - 1]
        if at > start or at == 0:
            return True
        if tokens[at + 1].is_spaced:
            return False
        return tokens[at].is_spaced or not (before.is_word or before.digits or before.key in (")", "%"))

    def _figure(self, amount: Amount, at: int) -> int | None:
        token, before = self.tokens[at], self.tokens[at - 1]
        is_point = token.key in (".", ",") and (
            token.is_spaced or not (before.is_word or before.digits or before.key == ".")
        )
        figure = FIGURE.match(self.text, token.start) if token.digits or is_point else None
        end = token.start
        if figure:
            amount.figure = figure[0]
            end = self._notation(amount, figure.end())
        elif token.key and DIGIT.match(token.raw) and not token.digits:
            end = self._notation(amount, end)
        if end == token.start:
            return None
        amount.figure_span = token.start, end
        return self._token_from(at, end)

    def _token_from(self, at: int, offset: int) -> int:
        while self.tokens[at].key and self.tokens[at].start < offset:
            at += 1
        return at

    def _notation(self, amount: Amount, end: int) -> int:
        """An exponent, subscript zeros or a fraction after the digits."""
        if found := _EXPONENT.match(self.text, end):
            power = unicodedata.normalize("NFKC", found[1] or found[2] or found[3])
            amount.power = int(power.replace("−", "-"))
            return found.end()
        if amount.figure in ("0.0", "0,0") and (found := _SUBSCRIPT.match(self.text, end)):
            amount.figure = "0." + found[2].rjust(int(unicodedata.normalize("NFKC", found[1])) + len(found[2]), "0")
            return found.end()
        if amount.figure.isdecimal() and (found := _FRACTION.match(self.text, end)):
            above, below = found[2], found[3]
            if found[1]:
                above, below = unicodedata.normalize("NFKC", found[1]).split("⁄")
            if int(above) < int(below) and int(below) in _DENOMINATORS:
                amount.fraction = Decimal(above) / Decimal(below)
                return found.end()
        return end

    def _suffixes(self, amount: Amount, at: int, has_opening: bool) -> int:
        tokens = self.tokens
        if tokens[at].touches(".", ",", ":") and tokens[at + 1].touches("-", "--") and not tokens[at + 2].digits:
            if tokens[at].key == ":" and amount.currency is None:
                amount.currency = "kr"
            at += 2  # 12,- is twelve
        elif tokens[at].touches("/") and tokens[at + 1].touches("-"):
            at += 2
        at = self._scales(amount, at)
        for _ in range(4):
            after = self._suffix(amount, at, has_opening)
            if after == at:
                break
            at = after
        return at

    def _suffix(self, amount: Amount, at: int, has_opening: bool) -> int:
        tokens = self.tokens
        token = tokens[at]
        if token.key == ")" and has_opening and not amount.is_bracketed:
            amount.is_bracketed = True
            return at + 1
        if Kind.PERCENT in token.means and amount.percent is None:
            amount.percent = token.means[Kind.PERCENT]
            return at + 1
        if Kind.DIRECTION in token.means and not tokens[at + 1].key and token.key != "plus":
            amount.sign = amount.sign or token.means[Kind.DIRECTION]
            return at + 1
        if token.touches("-") and not tokens[at + 1].key and not amount.sign:
            amount.sign = -1
            return at + 1
        if self._is_minor_unit(amount, at):
            self._minor_unit(amount, token)
            return at + 1
        if token.key in ("de", "d", "di") and amount.has_scale and currency_of(tokens[skip(tokens, at + 1, "'")]):
            at = skip(tokens, at + 1, "'")  # "2 millions d'euros"
        elif token.key == "d '" and amount.has_scale and currency_of(tokens[at + 1]):
            at += 1
        return self._currency_after(amount, at)

    def _currency_after(self, amount: Amount, at: int) -> int:
        tokens = self.tokens
        token, after = tokens[at], tokens[at + 1]
        currency = self._currency_at(at)
        if currency is None or one_currency(amount.currency, currency) is None:
            return at
        is_point = amount.currency is None and amount.figure.isdecimal() and not (token.is_spaced or after.is_spaced)
        if is_point and after.digits == 2 and not tokens[at + 2].touches(".", ","):  # 12€50
            amount.lesser.append((after.key, -2))
            amount.currency = currency
            return at + 2
        if after.digits and (not after.is_spaced or amount.currency) and token.is_spaced:
            return at  # it belongs to the next amount
        amount.currency = one_currency(amount.currency, currency)
        if len(token.key) <= 3 and not token.raw.isupper():
            return past_word(tokens, at)
        return at + 1

    def _is_minor_unit(self, amount: Amount, at: int) -> bool:
        token, after = self.tokens[at], self.tokens[at + 1]
        if token.raw == "GBp":
            return True
        if Kind.MINOR_UNIT not in token.means or amount.currency or amount.has_scale:
            return False
        is_longer_word = after.touches(".", "/", "-") and self.tokens[at + 2].is_word
        return not (len(token.key) == 1 and (is_longer_word or token.raw.isupper()))

    def _minor_unit(self, amount: Amount, token: Token) -> None:
        amount.is_minor = True
        amount.currency = token.means.get(Kind.MINOR_UNIT, token.means.get(Kind.CURRENCY))

    def _scales(self, amount: Amount, at: int) -> int:
        power, end = self._scale(amount, at)
        if end == at:
            return at
        amount.has_scale = True
        amount.power += power
        tokens = self.tokens
        while tokens[end].digits and not tokens[end - 1].key.isascii() and len(amount.lesser) < 4:
            figure = FIGURE.match(self.text, tokens[end].start)
            assert figure is not None
            after = self._token_from(end, figure.end())
            lesser, after = self._scale(amount, after)
            if (tokens[end].is_spaced and not lesser and not currency_of(tokens[after])) or len(figure[0]) > 5:
                break
            if lesser >= power:
                _share_scale(amount, tokens[after - 1].means.get(Kind.SCALE, 0))
            if not lesser and len(figure[0]) < power - 1:
                amount.doubt = tokens[end - 1].raw  # in speech, 3万5 is 35,000
            amount.lesser.append((figure[0], lesser))
            power, end = lesser, after
        amount.figure_span = amount.figure_span[0], tokens[end - 1].end
        return end

    def _scale(self, amount: Amount, start: int) -> tuple[int, int]:
        """The power of the scale words here, such as 千万 or "lakh crore", and the token after them."""
        tokens = self.tokens
        total, at = 0, start
        while at < start + 3:
            token = tokens[at]
            power = token.means.get(Kind.SCALE)
            if amount.currency in ("INR", "Rs") and token.raw != "CR":
                power = token.means.get(Kind.RUPEE_SCALE, power)
            if (
                power is None
                or not self._is_scale(at)
                or (total and (power <= 3 or len(token.raw) == 1 == len(token.raw.encode())))
            ):
                break
            total += power
            amount.has_unit_letter = token.raw in _UNIT_LETTERS
            if Kind.DOUBTFUL_SCALE in token.means:
                amount.doubt = token.key
            amount.currency = amount.currency or token.means.get(Kind.CURRENCY)
            at = past_word(tokens, at)
        return total, at

    def _is_scale(self, at: int) -> bool:
        """A single letter may begin something else, as in "$25 T-shirt", "$12 M size" and "€ 330.000 k.k."."""
        token, after = self.tokens[at], self.tokens[at + 1]
        if len(token.key) > 2 or not token.key.isascii():
            return True
        if (
            after.touches("-", "&", "'", "²", "³")
            and not self.tokens[at + 2].digits
            and not currency_of(self.tokens[at + 2])
        ):
            return False
        following = self.tokens[at + 2]
        if after.touches(".") and following.key.isalpha() and len(following.key) == 1 and not following.is_spaced:
            return False
        if (after.digits and not after.is_spaced) or (token.key == "t" and after.key[:1] in ("€", "e")):
            return False
        return not (token.is_spaced and len(token.key) == 1 and after.is_unknown_word and not currency_of(after))
