from datetime import date, datetime, time
from decimal import Decimal as D
from zoneinfo import ZoneInfo

import pytest

from workbench.runtime.values.context import Context
from workbench.runtime.values.formats import Ambiguous, Formats, Question, Unreadable
from workbench.runtime.values.money import Money
from workbench.runtime.values.scales import scale_note
from workbench.runtime.values.types import TYPES
from workbench.runtime.values.value_type import Setting


class Around(Context):
    def __init__(self, before="", after="", twins=(), headings=(), marks=()):
        self.beside = lambda: (before, after)
        self.twins = lambda: twins
        self.headings = lambda: headings
        self.marks = lambda: marks


def setting(captured="2027-01-15", scale=0, language=None, **formats):
    return Setting(
        Formats(**formats), "https://s.example/", captured and datetime.fromisoformat(captured), language, scale
    )


def column(kind, texts, context=None, **settings):
    results = TYPES[kind].parse_column([(text, context or Around()) for text in texts.split("; ")], setting(**settings))
    return "; ".join(
        "?" if isinstance(result, Unreadable) else f"{result.value} {result.words}".strip() for result in results
    )


@pytest.mark.parametrize(
    ("kind", "text", "around", "expected"),
    [
        ("time", "7:00", Around(after=" - 9:00 pm"), "19:00:00"),
        ("time", "7", Around(after="–10pm"), "19:00:00"),
        ("time", "9:00", Around(before="7:00 pm - "), "21:00:00"),
        ("time", "10:00", Around(after=" Night Market"), "10:00:00"),
        ("time", "7:30", Around(twins=["2027-03-05T19:30"]), "19:30:00"),
        ("time", "7:30", Around(twins=["2027-03-05T12:30Z"]), "?"),
        ("time", "7:30", Around(twins=["2027-03-05T07:30"]), "07:30:00"),
        ("time", "8pm", Around(after=" PST"), "20:00:00-08:00"),
        ("date", "12", Around(after="–14 Mar"), "2027-03-12"),
        ("date", "14, 2028", Around(before="Mar 12–"), "2028-03-14"),
        ("date", "27 Dec", Around(after=" - 3 Jan 2029"), "2028-12-27"),
        ("date", "6", Around("5, ", " and 7 March"), "2027-03-06"),
        ("date", "5 Sa", Around(headings=["Day", "September 2026"]), "2026-09-05"),
        ("date", "5 Sa", Around(twins=["2026-08-05", "2026-09-05"]), "2026-09-05"),
        ("date", "5 Mar", Around(twins=["/img/2020-01-01.jpg", "/event/20280305-x"]), "2028-03-05"),
        ("date", "14 August", Around(headings=["Meetings in 2024"]), "2024-08-14"),
        ("date", "14 August", Around(headings=["Jazz since 1998"]), "2027-08-14"),
        ("date", "2 Jan", Around(headings=["December 2024"]), "2025-01-02"),
        ("date", "2 Feb", Around(headings=["Season 2024/25"]), "2025-02-02"),
        ("date", "03/04/2027", Around(twins=["2027-03-04"]), "2027-03-04"),
        ("datetime", "18:00", Around(headings=["Thursday 4 March"]), "2027-03-04 18:00:00"),
        ("money", "15,552", Around("(", ")"), "-15552"),
        ("money", "(1,150", Around(after=")"), "-1150"),
        ("money", "25", Around("Adults - "), "25"),
        ("money", "$25", Around("$10-"), "25 $"),
        ("money", "$1", Around(after="-2M"), "1000000 $"),
        ("money", "1.25", Around(marks=["change down"]), "-1.25"),
        ("money", "91.25", Around(marks=["price down"]), "91.25 ▼"),
        ("number", "128", Around("Reviews (", ")"), "128"),
        ("percent", "3.1%", Around(marks=["icon-caret-down"]), "-3.1"),
        ("percent", "3.1%", Around(marks=["drop-down"]), "3.1"),
        ("percent", "3.1%", Around("−"), "-3.1"),
    ],
)
def test_context_completes_a_value(kind, text, around, expected):
    assert column(kind, text, around) == expected


@pytest.mark.parametrize(
    ("kind", "texts", "expected"),
    [
        ("date", "27 Dec; 3 Jan; 14 Feb", "2026-12-27; 2027-01-03; 2027-02-14"),
        (
            "date",
            "20 Jan; 14 May; 20 Jul; 9 Oct; 28 Nov; 25 Jan; 2 Mar",
            "2027-01-20; 2027-05-14; 2027-07-20; 2027-10-09; 2027-11-28; 2028-01-25; 2028-03-02",
        ),
        ("date", "12 Jan; 20 Dec; 2 Nov; 9 Sep; 1 Aug", "2027-01-12; 2026-12-20; 2026-11-02; 2026-09-09; 2026-08-01"),
        ("date", "1 Feb; 9 Feb; 3 Sep; 12 Feb; 2 Mar", "2027-02-01; 2027-02-09; 2027-09-03; 2027-02-12; 2027-03-02"),
        ("date", "1 Feb; 9 Mar; 2 Apr; 3 Feb; 5 Mar", "2027-02-01; 2027-03-09; 2027-04-02; 2027-02-03; 2027-03-05"),
        ("date", "Fri 5 Mar; Thu 12 Mar; Fri 19 Mar", "2027-03-05; 2027-03-12 wrong weekday; 2027-03-19"),
        ("date", "Fri 5 Mar 2027; Mon 12 Mar 2027", "2027-03-05; 2027-03-12 wrong weekday"),
        ("date", "20 Dec 2024; 5 Jan; December TBD; TBA", "2024-12-20; 2025-01-05; None; None"),
        ("date", "9 Oct; 2 Aug; 20 Jun; 1 May", "?; ?; ?; ?"),
        ("date", "; ".join(["5 Feb; 5 May; 5 Aug; 5 Nov"] * 3), "; ".join("?" * 12)),
        ("date", "5 Jan; 3 Mar 2019", "?; 2019-03-03"),
        ("date", "03/04/2027; 03/25/2027", "2027-03-04; 2027-03-25"),
        ("date", "15.3.45; 15.3.60; 15.3.72; 15.3.30", "2045-03-15; 2060-03-15; 2072-03-15; 2030-03-15"),
        ("date", "15.3.1931; 15.3.28", "1931-03-15; 1928-03-15"),
        ("number", "(128); (54); (7)", "?; ?; ?"),
        ("number", "410; (128); --; n/a; *", "410; -128; None; None; None"),
        ("number", "1.234; 12,5", "1234; 12.5"),
        ("money", "Adults - $25; ($5.00) net; $8 25", "25 $; -5.00 $ net; 8.25 $ raised cents"),
        ("time", "7:30; 19:30", "07:30:00; 19:30:00"),
        ("time", "7:30; 10:00; 8pm", "?; ?; 20:00:00"),
        ("time", "9:00; 11:30", "09:00:00; 11:30:00"),
    ],
)
def test_rows_settle_each_other(kind, texts, expected):
    assert column(kind, texts) == expected


@pytest.mark.parametrize(
    ("kind", "text", "question", "answer", "expected"),
    [
        ("number", "1.234", "decimal_mark", ",", D(1234)),
        ("number", "1,234", "decimal_mark", ",", D("1.234")),
        ("number", "(128)", "brackets", "count", D(128)),
        ("money", "1.234 €", "decimal_mark", ",", Money(D(1234), None, "EUR")),
        ("date", "03/04/2027", "date_order", "month_first", date(2027, 3, 4)),
        ("date", "5 December", "missing_year", "upcoming", date(2027, 12, 5)),
        ("date", "5 December", "missing_year", "past", date(2026, 12, 5)),
        ("time", "8pm CST", "time_zone", "local", time(20)),
        ("time", "7.30", "bare_hours", "pm", time(19, 30)),
        ("time", "7.30", "bare_hours", "as_written", time(7, 30)),
        ("time", "2:00", "bare_hours", "daytime", time(14)),
        ("time", "8:00", "bare_hours", "daytime", time(8)),
        ("datetime", "5 March 2027, 7:30", "bare_hours", "pm", datetime(2027, 3, 5, 19, 30)),
        (
            "datetime",
            "7 July 2027 20:00 IST",
            "time_zone",
            "Asia/Kolkata",
            datetime(2027, 7, 7, 20, tzinfo=ZoneInfo("Asia/Kolkata")),
        ),
    ],
)
def test_what_is_open_is_asked(kind, text, question, answer, expected):
    with pytest.raises(Ambiguous) as doubt:
        TYPES[kind].parse(text, setting())
    assert doubt.value.question == question
    assert TYPES[kind].parse(text, setting(**{question: answer})).value == expected


def test_a_weekday_gives_no_year_without_a_capture_time():
    assert column("date", "Fri 5 March", captured=None) == "?"


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("date", "Room 5 opens Fri 12 March 2027, and again 2–4 April.", ["Fri 12 March 2027", "2–4 April"]),
        ("date", "On 5, 6 and 7 March we may 2x it", ["5", "6", "7 March"]),
        ("time", "Hall 2, 12.03.2027: 18:00 / 20:30, doors 19.30, € 12.50", ["18:00", "20:30", "19.30"]),
        (
            "date",
            "Anna May 19 Sep. Tour 2026 March 5, ab 18 Do. 17.09.2026, 11 Okt Jazz",
            ["19 Sep.", "March 5", "Do. 17.09.2026", "11 Okt"],
        ),
        ("date", "8:00 in the large hall, 5 May - 9:00 in the small hall, 6 May", ["5 May", "6 May"]),
        ("time", "Open 7–10pm EST daily", ["7–10pm EST"]),
        ("datetime", "Meets March 5 at 7pm in room 4", ["March 5 at 7pm"]),
        ("money", "2 seats 12 €/ 18 € or $1-2M, sugar-free, kids free.", ["12 €", "18 €", "$1-2M", "free"]),
        ("percent", "5 funds fell -2.5% and 3 rose 4 %", ["-2.5%", "4 %"]),
        ("number", "A-25 has 1,200 seats (128) at $5", ["25", "1,200", "128", "5"]),
        ("url", "See https://s.example/a now", ["https://s.example/a"]),
        ("percent", "Weight: <0.01%, turnover < 5%", ["<0.01%", "< 5%"]),
        ("money", "Assets >$1bn", [">$1bn"]),
        ("money", "Tickets > £5, was £7->£6", ["£5", "£7", "£6"]),
        ("number", "Seats left: ≤10", ["≤10"]),
    ],
)
def test_values_are_found_in_running_text(kind, text, expected):
    assert [text[found.start : found.end] for found in TYPES[kind].find(text, setting())] == expected


@pytest.mark.parametrize(
    ("kind", "text", "given", "expected"),
    [
        ("url", "https://s.example/a%20b", "/a b", True),
        ("text", "7 March 2027", "2027-03-07", False),
        ("date", "Mi 15.07.", "2026-07-15", True),
        ("date", "Mar 21, 2018 - 10:30 AM", "2018-03-21", True),
        ("date", "03/04/2027", "2027-04-03", True),
        ("date", "15", "2026-07-15", False),
        ("date", "Posted 15 July", "2026-07-15", False),
        ("time", "Mar 21, 2018 - 10:30 AM", "10:30", True),
        ("time", "7–10pm", "19:00", True),
        ("time", "7–10pm", "07:00", False),
        ("datetime", "March 5 at 7pm", "2027-03-05T19:00", True),
        ("money", "£48.90", "48.9", True),
        ("money", "$5", "5 USD", True),
        ("money", "$5", "5 €", False),
        ("money", "$35 99", "$35.99", True),
        ("money", "From $25 plus fees", "$25", False),
        ("money", "$10 - $25", "$10", False),
        ("number", "(128)", "128", True),
    ],
)
def test_a_text_could_be_a_typed_value(kind, text, given, expected):
    assert TYPES[kind].could_be(text, given, setting()) is expected


def test_witnesses_agree_in_the_parts_that_both_have():
    assert TYPES["date"].agree("Starts 5 March", "2027-03-05T19:00", setting())
    assert not TYPES["date"].agree("5 March 2026", "2027-03-05", setting())
    assert TYPES["money"].agree("From $10 - $25", "10.00", setting())
    assert TYPES["datetime"].agree("5 March 2027 19:00 CET", "2027-03-05T18:00Z", setting())


def test_an_answer_settles_formats_and_scale():
    dates = TYPES["date"]
    assert dates.settled("5 March", "2027-03-05", setting()) == setting()
    assert dates.settled("5 March", "2026-03-05", setting()) == setting(missing_year="past")
    assert dates.settled("5 March", "2019-03-05", setting()) == setting(missing_year=2019)
    assert dates.settled("03/04/2027", "2027-03-04", setting()) == setting(date_order="month_first")
    assert dates.settled("5 March", "2027-03-06", setting()) is None
    assert column("money", "4,210; $2M", scale=3) == "4210000; 2000000 $"


def test_texts_and_their_page_show_formats():
    assert TYPES["number"].formats_shown(["1.234"], lambda: "Porto 4,50 €", setting()) == {Question.DECIMAL_MARK: ","}
    assert TYPES["number"].formats_shown(["1.234"], str, setting(language="en")) == {}
    assert TYPES["date"].formats_shown(["25/03/2027"], str, setting()) == {Question.DATE_ORDER: "day_first"}


@pytest.mark.parametrize(
    ("heading", "power"),
    [
        *[("(in thousands, except per share data)", 3), ("US$ m", 6), ("in Tsd. EUR", 3), ("Shares (000s)", 3)],
        *[
            ("£'000", 3),
            ("€bn", 9),
            ("(単位:百万円)", 6),
            ("₹ crore", 7),
            ("Millions of dollars", 6),
            ("en millions d'euros", 6),
        ],
        *[("Height (m)", 0), ("Sales pass $5 million", 0), ("Over 10,000 sold", 0), ("Thousands attend", 0)],
    ],
)
def test_scale_notes(heading, power):
    assert scale_note(Around(headings=["Amount", heading]), setting()) == power


def test_values_are_written_for_json_and_spreadsheets():
    assert TYPES["money"].write([Money(D("1E+3"), None, "$")]) == [{"amount": "1000", "upper": None, "currency": "$"}]
    assert TYPES["date"].write(date(2027, 3, 5)) == "2027-03-05"
    assert [part.heading for part in TYPES["money"].columns("fee")] == ["fee", "fee_upper", "fee_currency"]
    assert [(kind.name, text) for kind, text in TYPES["datetime"].parts("2027-03-05T19:00", setting())] == [
        ("date", "2027-03-05"),
        ("time", "19:00"),
    ]


@pytest.mark.parametrize(
    ("money", "text"),
    [
        (Money(D("2500000"), None, "$"), "$2,500,000"),
        (Money(D("-304786"), None, "$"), "-$304,786"),
        (Money(D("2500000"), None, "USD"), "2,500,000 USD"),
        (Money(D("9.50"), D("25"), "GBP"), "£9.50 to £25"),
        (Money(D("100"), D("1200"), "kr"), "100 to 1,200 kr"),
        (Money(D("1.24E+7")), "12,400,000"),
    ],
)
def test_money_is_shown_as_people_write_it(money, text):
    assert TYPES["money"].show(money) == text


def test_the_first_letter_of_an_abbreviation_is_no_scale():
    parsed = TYPES["money"].parse("€ 330.000 k.k.", Setting(Formats(decimal_mark=",")))
    assert parsed.value.amount == 330_000


@pytest.mark.parametrize(
    ("line", "is_lowest"),
    [("From £12", True), ("Tickets from: £12", True), ("ab £12", True), ("£12+", True), ("£12", False), ("From 7pm, £12", False), ("Down from £12", False), ("Volvo AB £12", False), ("£12 + fee", False)],
)  # fmt: skip
def test_a_price_that_is_only_the_lowest_says_so_though_the_read_cuts_the_word_off(line, is_lowest):
    class InLine(Context):
        def beside(self):
            before, _, after = line.partition("£12")
            return before, after

    money = TYPES["money"]
    assert money.parse("£12", setting(), InLine()).value.is_lowest is is_lowest
    if is_lowest and "+" not in line:
        assert money.write(money.parse(line, setting()).value) == {"amount": "12", "upper": None, "currency": "GBP", "is_lowest": True}  # fmt: skip
