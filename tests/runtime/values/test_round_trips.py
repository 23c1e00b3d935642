"""What babel formats reads back exactly, or raises a problem. Nothing raises anything else."""

import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date, format_interval, format_skeleton, format_time
from babel.numbers import format_compact_decimal, format_currency, format_decimal, format_percent

from workbench.runtime.values.context import NO_CONTEXT
from workbench.runtime.values.formats import Formats, Unreadable
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting

LOCALES = """en_US en_GB en_IN de de_CH fr fr_CA es es_MX it nl pt pt_PT ca da sv nb fi et lt lv pl cs sk hr sl hu ro bg
ru uk el tr he ar hi id vi ja zh ko"""


def some_day(chance):
    return date(2026, 1, 1) + timedelta(chance.randrange(900))


def dates(chance, locale):
    day = some_day(chance)
    return "date", format_date(day, chance.choice(["short", "medium", "long", "full"]), locale), day


def times(chance, locale):
    clock = time(chance.randrange(24), chance.randrange(60))
    if chance.random() < 0.5:
        return "time", format_time(clock, "short", locale=locale), clock
    return "time", format_skeleton("hm", datetime.combine(date(2027, 1, 1), clock), locale=locale), clock


def day_ranges(chance, locale):
    day = some_day(chance)
    return "date", format_interval(day, day + timedelta(chance.choice([2, 9, 40])), "yMMMd", locale=locale), day


def time_ranges(chance, locale):
    start = datetime(2027, 1, 1, chance.randrange(20), chance.choice([0, 15, 30]))
    text = format_interval(start, start + timedelta(hours=3), chance.choice(["hm", "Hm"]), locale=locale)
    return "time", text, start.time()


def amounts(chance, locale):
    amount = Decimal(chance.randrange(-(10**8), 10**9)) / 100
    style = chance.choice(["standard", "accounting"])
    return "money", format_currency(amount, chance.choice(["EUR", "USD"]), locale=locale, format_type=style), amount


def numbers(chance, locale):
    if chance.random() < 0.5:
        number = Decimal(chance.randrange(-(10**8), 10**8)) / 100
        return "number", format_decimal(number, locale=locale), number
    number = chance.randrange(11, 99) * 10 ** chance.randrange(3, 10)
    style = chance.choice(["short", "long"])
    return "number", format_compact_decimal(number, format_type=style, locale=locale, fraction_digits=2), number


def percentages(chance, locale):
    number = Decimal(chance.randrange(-999, 999)) / 10
    return "percent", format_percent(number / 100, locale=locale, decimal_quantization=False), number


@pytest.mark.parametrize("make", [dates, times, day_ranges, time_ranges, amounts, numbers, percentages])
def test_what_babel_writes_reads_back(make):
    chance = random.Random(7)
    right, wrong, refused = [], [], []
    for locale in LOCALES.split():
        setting = Setting(Formats(), captured_at=datetime(2027, 1, 15), language=locale.replace("_", "-"))
        for _ in range(12):
            kind, text, expected = make(chance, locale)
            [parsed] = TYPES[kind].parse_column([(text, NO_CONTEXT)], setting)
            if isinstance(parsed, Unreadable) or parsed.words:
                refused.append((locale, text))
            elif getattr(parsed.value, "amount", parsed.value) == expected:
                right.append(text)
            else:
                wrong.append((locale, text, str(parsed.value)))
    assert wrong == []
    assert len(refused) <= 0.05 * len(right), dict(refused)


def test_no_jumble_breaks_a_grammar():
    chance = random.Random(11)
    pieces = "0 1 5 12 29 31 00 2027 1,234 . , : - – / ( ) $ € % + T Z h pm am Mar Feb Fri to and free 万 年 月 日 時 ½ ₅ ² e k UTC noon today TBA"
    setting = Setting(Formats(), captured_at=datetime(2027, 1, 15))
    for _ in range(1500):
        texts = [
            "".join(
                piece + chance.choice(["", " "]) for piece in chance.choices(pieces.split(), k=chance.randint(0, 7))
            )
            for _ in range(2)
        ]
        for value_type in TYPES.values():
            assert len(value_type.parse_column([(text, NO_CONTEXT) for text in texts], setting)) == 2
            assert all(0 <= found.start < found.end <= len(texts[0]) for found in value_type.find(texts[0], setting))
            assert value_type.agree(*texts, setting) == value_type.agree(*reversed(texts), setting)
            if value_type.could_be(*texts, setting):
                value_type.settled(*texts, setting)


@pytest.mark.parametrize(
    "text", ["1,234.56", "$25", "-8.4%", "-£1,200", "€1.234,5", "1,23,4", "19:30", "7:05", "2027-03-07", "2027-13-07"]
)
def test_plain_texts_read_as_the_whole_grammar_reads_them(text):
    setting = Setting(Formats())
    for kind in ("date", "time", "money", "percent", "number"):
        plain, spaced = TYPES[kind].parse_column([(text, NO_CONTEXT), (f"{text} ", NO_CONTEXT)], setting)
        assert repr(plain) == repr(spaced)
