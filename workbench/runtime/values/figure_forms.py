"""The forms of a column's figures. The grammar reads each form once, and its figures differ only in their digits."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from .figures import scaled

_NINES = str.maketrans("012345678o", "9999999990")
_LEADING_ZERO = re.compile(r"0(?<![0-9.,]0)")  # it decides which marks a figure may have
_PLAIN_FORM = re.compile(r"\(?[-+]?[$£€]?-?[09]9{0,20}(?:[.,]9{1,20}){0,7} ?[%€]?\)?")
_DIGITS = {
    ".": str.maketrans("", "", "()+-$£€% ,"),
    ",": str.maketrans(",", ".", "()+-$£€% ."),
}


def forms_of(texts: Sequence[str]) -> list[str]:
    """Return each text with nines for its digits, such as $9,999.99, or "" if it is more than a figure with signs."""
    lines = "\n".join(texts).replace("o", "x")
    forms = _LEADING_ZERO.sub("o", lines).translate(_NINES).split("\n")
    if len(forms) != len(texts):
        return [""] * len(texts)
    plain = {form: form for form in set(forms) if "9" in form and _PLAIN_FORM.fullmatch(form)}
    return [plain.get(form, "") for form in forms]


def reader_of(form: str, amount: Decimal, scale: int) -> Callable[[str], Decimal] | None:
    """Return a function from a text of this form to its amount, given the amount that the grammar gave the form."""
    for mark, table in _DIGITS.items():
        for power in (0, scale) if form.count(mark) < 2 else ():
            if scaled(Decimal(form.translate(table)), power).compare_total_mag(amount) == 0:
                return _reader(table, power, amount < 0)
    return None


def _reader(table: dict[int, int | None], power: int, is_negative: bool) -> Callable[[str], Decimal]:
    def read(text: str) -> Decimal:
        number = Decimal(text.translate(table))
        if power:
            number = scaled(number, power)
        return number.copy_negate() if is_negative and number else number

    return read
