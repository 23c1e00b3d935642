"""A workbook's cell as text. Its format says what a number means, so it is applied, but it never rounds."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from .sheets import Figure, FullFigure

BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%"}  # the others only round, or are dates
BUILT_IN |= {37: "#,##0", 38: "#,##0", 39: "#,##0.00", 40: "#,##0.00", 67: "0%", 68: "0.00%"}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?P<code>.)'
)
_DIGITS = ("0", "#", "?")
_FALSE_POINT = re.compile(r"[#,]*[0#]\.[0#]+,*")  # a point that is only text, as in 0\.0,"万"
_CURRENCY = re.compile(r" ?(?:[A-Z]{0,2}\$|[£¥\u20a0-\u20bf]|\b(?!MIO|MRD|MIL|MLN|BLN|TSD)[A-Z]{3}\b) ?")
_LONGEST = 255  # characters, as in Excel
_PRECISION = 15  # digits. Past them a workbook's number has only the noise of binary fractions.


@dataclass(frozen=True)
class _Format:
    before: str = ""
    after: str = ""
    power: int = 0  # of ten: 2 for a percentage
    digits: int = 1  # at least so many before the point
    decimals: int = 0  # at least
    grouping: str = ""
    mask: str = ""  # of a code with signs among its digits, such as 000-0000
    kind: type[Figure] = Figure


def cell_text(value: object, code: str = "") -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, code) if math.isfinite(value) else "#NUM!"
    if isinstance(value, datetime):
        return f"{value.date()} {cell_text(value.time())}".removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds").removesuffix(":00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value) if isinstance(value, date) else ""


def _number(value: float, code: str) -> str:
    form = _format(code)
    number = Decimal(f"{abs(value):.{_PRECISION}g}" if value % 1 else int(abs(value)))
    whole, _, decimals = f"{number.scaleb(form.power).normalize():{form.grouping}f}".partition(".")
    whole, decimals = whole.zfill(form.digits), decimals.ljust(form.decimals, "0")
    if form.mask.count("0") == len(whole):
        digits = iter(whole)
        whole = re.sub("0", lambda _: next(digits), form.mask)
    sign = "-" if value < 0 else ""
    return form.kind(f"{sign}{form.before}{whole}{decimals and '.'}{decimals}{form.after}")


@lru_cache(maxsize=1024)
def _format(code: str) -> _Format:
    """From its first section. The others set negative numbers apart, perhaps by colour alone, or hide zeros."""
    before, pattern, after, mask, power = "", "", "", "", 0
    for token in _TOKEN.finditer(re.sub("(?i)general", "#", code[:_LONGEST])):
        sign = token["code"]
        if sign == ";":
            break
        if sign in ("E", "e", "/", "@"):  # an exponent or a fraction is only another way to write the number
            return _Format(after="%", power=2) if code.endswith("%") else _Format()
        if sign in _DIGITS or (sign in (".", ",") and not after):
            pattern += sign
            mask, after = mask + after + sign, ""
            continue
        power += 2 * (sign == "%")
        text = sign or token["quoted"] or token["escaped"] or token["currency"] or ""
        if pattern:
            after += text
        else:
            before += text
    if re.match(r"\s*\[[<>=]", code):  # its unit depends on the number's size, so only a percent sign is sure
        return _Format(after="%" * bool(power), power=power)
    if pattern.endswith(",") or ("." not in pattern and _FALSE_POINT.fullmatch(mask)):
        # It shows thousands or millions, with a unit that may be missing, unknown, or an M that can mean either.
        return _Format(_currency_in(before), _currency_in(after), grouping=",", kind=FullFigure)
    whole, _, decimals = pattern.partition(".")
    is_code = mask != pattern and set(pattern) == {"0"}
    digits = 1 if "," in whole else whole.count("0")
    grouping = "," if "," in whole else ""
    return _Format(before.lstrip("+ "), after.rstrip(), power, digits, decimals.count("0"), grouping, mask * is_code)


def _currency_in(text: str) -> str:
    found = _CURRENCY.search(text)
    return found[0] if found else ""
