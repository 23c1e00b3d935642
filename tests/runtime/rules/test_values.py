from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal as D
from zoneinfo import ZoneInfo

import pytest

from workbench.runtime.rules.formats import Ambiguous, Formats, Unreadable
from workbench.runtime.rules.numbers import Money
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.values import Setting, same_cell, typed

CAPTURED = datetime(2025, 2, 20, tzinfo=UTC)


def value(kind, text, **formats):
    return typed(Field(name="f", type=kind), text, Setting(Formats(**formats), captured_at=CAPTURED))


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("money", "$12.4M", Money(D(12_400_000), None, "$")),
        ("money", "$8.09 B", Money(D(8_090_000_000), None, "$")),
        ("money", "(1,200)", Money(D(-1200))),
        ("money", "-$5.00", Money(D(-5), None, "$")),
        ("money", "1.234,56 €", Money(D("1234.56"), None, "EUR")),
        ("money", "1 234,56 zł", Money(D("1234.56"), None, "PLN")),
        ("money", "CHF 1'250.–", Money(D(1250), None, "CHF")),
        ("money", "₹1,23,456", Money(D(123456), None, "INR")),
        ("money", "0.125", Money(D("0.125"))),
        ("money", "$10 - $25", Money(D(10), D(25), "$")),
        ("money", "$1-2M", Money(D(1_000_000), D(2_000_000), "$")),
        ("money", "Free", Money(D(0))),
        ("money", "ab 31€ (zzgl. Gebühr)", Money(D(31), None, "EUR")),
        ("money", "Adults - $25", Money(D(25), None, "$")),
        ("money", "($5.00) net", Money(D(-5), None, "$")),
        ("money", "1,2 Md €", Money(D(1_200_000_000), None, "EUR")),
        ("time", "7:30p", time(19, 30)),
        ("time", "7:30 pm GMT+2", time(19, 30, tzinfo=timezone(timedelta(hours=2)))),
        ("percent", "8.42%", D("8.42")),
        ("percent", "−0,5 %", D("-0.5")),
        ("number", "300,000,000", D(300_000_000)),
        ("number", "0.125", D("0.125")),
        ("number", "12.5K", D(12_500)),
        ("date", "7 March 2027", date(2027, 3, 7)),
        ("date", "7. März 2026", date(2026, 3, 7)),
        ("date", "Sept. 3rd, 2026", date(2026, 9, 3)),
        ("date", "martes, 3 de marzo de 2026", date(2026, 3, 3)),
        ("date", "So 19.07.26", date(2026, 7, 19)),
        ("date", "11-23-2010", date(2010, 11, 23)),
        ("date", "2027年3月7日", date(2027, 3, 7)),
        ("date", "2027-03-07T20:00:00-05:00", date(2027, 3, 7)),
        ("date", "Fri, Mar 7 @ 9pm", date(2025, 3, 7)),
        ("time", "9pm", time(21)),
        ("time", "12:15 A.M.", time(0, 15)),
        ("time", "19.30 Uhr", time(19, 30)),
        ("time", "20h30", time(20, 30)),
        ("datetime", "Fri, Mar 7 @ 9pm", datetime(2025, 3, 7, 21)),
        ("datetime", "2027-03-07T20:00-05:00", datetime(2027, 3, 7, 20, tzinfo=timezone(timedelta(hours=-5)))),
        ("datetime", "Tue, 02 Mar 2027 08:00:00 GMT", datetime(2027, 3, 2, 8, tzinfo=UTC)),
    ],
)
def test_exact_values(kind, text, expected):
    assert value(kind, text) == expected


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(("money", text) for text in ("2 for $30", "$70 $55", "Sold out", "$5 or €5", "20% off", "50p", "1,23,4")),
        *(
            ("date", text)
            for text in ("$10", "March 2027", "31 February 2027", "7-9 March 2027", "Monday 7 March 2027")
        ),
        *(("time", text) for text in ("7-9pm", "19:00 to 22:00", "25:00", "19")),
        ("number", "1½"),
        ("datetime", "7 March 2027"),
    ],
)
def test_what_is_no_value_is_refused(kind, text):
    with pytest.raises(Unreadable) as refusal:
        value(kind, text)
    assert not isinstance(refusal.value, Ambiguous)


@pytest.mark.parametrize(
    ("kind", "text", "question", "answer", "expected"),
    [
        ("number", "1.234", "decimal_mark", ",", D(1234)),
        ("number", "1,234", "decimal_mark", ",", D("1.234")),
        ("money", "1.234 €", "decimal_mark", ",", Money(D(1234), None, "EUR")),
        ("date", "03/04/2027", "date_order", "month_first", date(2027, 3, 4)),
        ("date", "5 January", "missing_year", "upcoming", date(2026, 1, 5)),
        ("date", "5 March", "missing_year", "past", date(2024, 3, 5)),
    ],
)
def test_ambiguity_is_asked_and_never_guessed(kind, text, question, answer, expected):
    with pytest.raises(Ambiguous) as doubt:
        value(kind, text)
    assert doubt.value.question == question
    assert value(kind, text, **{question: answer}) == expected


def test_time_zone_comes_only_from_the_text_or_the_source():
    assert value("datetime", "7 July 2027 20:00").tzinfo is None
    assert value("datetime", "7 July 2027 20:00", time_zone="Europe/Berlin").tzinfo == ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("kind", "found", "given", "equal"),
    [
        ("url", "https://s.example/a%20b", "/a b", True),
        ("date", "7 March 2027", "2027-03-07", True),
        ("money", "£48.90", "48.9", True),
        ("money", "$5", "5 USD", True),
        ("money", "$5", "5 €", False),
        ("money", "From $25 plus fees", "$25", False),
        ("money", "$10 - $25", "$10", False),
        ("text", "7 March 2027", "2027-03-07", False),
        ("text", None, "x", False),
        ("text", ["a", "b"], ["b", "a"], True),
        ("text", ["a", "a"], ["a"], False),
    ],
)
def test_comparing_cells(kind, found, given, equal):
    assert same_cell(Field(name="f", type=kind), found, given, Setting(Formats(), "https://s.example/")) is equal
