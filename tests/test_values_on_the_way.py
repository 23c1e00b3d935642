"""A value reaches its record as its file or its page means it."""

import json
from datetime import date, time
from decimal import Decimal

import pytest

import workbench as wb
from tests.fund_files import workbook
from tests.sites import schema
from workbench.app.sources.templates import template
from workbench.learning.guesses.schemas import propose_schema
from workbench.runtime.documents.engines import fastest_engine, portable_engine
from workbench.runtime.documents.grid import Grids
from workbench.runtime.documents.json_paths import plain
from workbench.runtime.documents.loading import readable
from workbench.runtime.rules.places import Elements, LinkedData, QuotedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.takes import Attribute, Json

NAMES = ["Ash", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse", "Hazel"]


def page_of(content):
    return readable(wb.Page(content.encode() if isinstance(content, str) else content, name="file"), "file")


def cells(content):
    document = page_of(content).parse()
    return [document.text(cell) for cell in document.select("td, dd")]


def guessed(content, fields, name):
    page = page_of(content)
    result = wb.extract(wb.suggest(fields, [page]), page)
    assert result.problems == []
    return [record[name] for record in result.records]


def sheet(lines, code="General", from_1904=False):
    """A workbook whose last column has a number format."""

    def fill(book):
        book.date_1904 = from_1904
        table, style = book.add_worksheet(), book.add_format({"num_format": code})
        for number, line in enumerate(lines):
            table.write_row(number, 0, line)
            table.write(number, len(line) - 1, line[-1], style)

    return workbook(fill)


@pytest.mark.parametrize(
    "text",
    ["Fen <Live>", "Fen <a cappella>", "<Time> Out", "Hall <B>", "Ask <box@hall.example>", "<https://hall.example/?a=1>", "Rock&regatta", "1 < 2 > 0"],
)  # fmt: skip
def test_json_text_that_is_no_markup_stays(text):
    assert plain(text) == text


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("<p>Fen &lt;Live&gt;</p><p>Late", "Fen <Live>\nLate"),
        ("Fen<BR>Late<br/>Bar", "Fen\nLate\nBar"),
        ('<img src="a.png">Fen<o:p></o:p> <a href="/x">and', "Fen and"),
        ("&lt;strong&gt;Fen &amp;amp; Co", "Fen & Co"),
    ],
)
def test_json_text_loses_its_markup(text, meant):
    assert plain(text) == meant


@pytest.mark.parametrize("others", [("Hall A", "Hall B"), ("101", "204"), ("3E-12", "1E-02"), ("Room 1.2", "4")])
def test_csv_code_that_looks_like_an_exponent_stays(others):
    assert cells(f"Act,Room\nAsh,2E-14\nFir,{others[0]}\nOak,{others[1]}\n")[1::2] == ["2E-14", *others]


def test_csv_exponent_among_decimals_is_a_number():
    assert cells("Name,Weight\nAsh,2E-05\nFir,0.25\nOak,n/a\n")[1::2] == ["0.00002", "0.25", "n/a"]


@pytest.mark.parametrize(
    ("code", "currency"),
    [
        ('0\\.0,"万"', None),
        ('0"."0000"万"', None),
        ('"€"0\\.00,,"亿"', "EUR"),
        ("#,##0,", None),
        ('#,##0,"M"', None),
        ('0.0,," Mio. €"', "EUR"),
        ('#,##0," TEUR"', None),
        ('£0.0,,,"bn"', "GBP"),
        ('#,##0,,"百万" [$CHF]', "CHF"),
    ],
)
def test_number_format_leaves_an_amount_as_it_is(code, currency):
    amounts = [123_450_000 + 7_000_000 * number for number in range(len(NAMES))]
    content = sheet([("Name", "Value"), *zip(NAMES, amounts, strict=True)], code)
    found = guessed(content, schema("listing", name="text", value="money"), "value")
    assert [(money.amount, money.currency) for money in found] == [(amount, currency) for amount in amounts]


def test_amount_that_its_format_shows_in_thousands_is_not_scaled_again_by_its_header():
    content = sheet([("Name", "Value (000s)"), *((name, 3_050_000) for name in NAMES)], "#,##0,")
    rules = wb.suggest(schema("listing", name="text", value="number"), [page_of(content)])
    assert rules.variant(0).rule("value").scale == 3
    assert wb.extract(rules, page_of(content)).records[0]["value"] == 3_050_000


@pytest.mark.parametrize(
    ("header", "count", "from_1904", "text"),
    [
        ("As of", 46451, False, "2027-03-05"),
        ("As of", 44989, True, "2027-03-05"),
        ("startDate", 46451.8125, False, "2027-03-05 19:30"),
        ("Paid to date", 46451, False, "46451"),
    ],
)
def test_workbook_day_count_under_a_date_header_is_a_date(header, count, from_1904, text):
    content = sheet([("Name", header), ("Ash", count), ("Fir", count), ("Oak", "n/a")], from_1904=from_1904)
    assert cells(content)[1::2] == [text, text, "n/a"]


def test_day_count_above_a_table_is_a_date():
    assert "2027-03-05" in cells("Ash Fund\nAs of,46451\n\nName,Weight,Shares\nFir,2.5,10\nOak,1.5,20\n")


@pytest.mark.parametrize(
    ("weights", "scale"),
    [
        (["0.31", "0.27", "0.22", "0.19", "0.17"], 1),
        (["0.3105", "0.2712", "0.2231", "0.1904", "0.1777"], 1),
        (["0.21", "0.17", "0.12", "0.09", "0.07"], 1),
        (["0.2105", "0.1712", "0.1231", "0.0904", "0.0777"], 100),
        (["0.35", "0.25", "0.2", "0.15", "0.05"], 100),
        ([f"0.0{400 + number}" for number in range(30)], 100),
    ],
)
def test_weights_are_fractions_only_on_evidence(weights, scale):
    lines = [f"{NAMES[n % 8]} {NAMES[n // 8]} plc,{weight}\n" for n, weight in enumerate(weights)]
    found = guessed("Name,Weight\n" + "".join(lines), template("holdings"), "weight")
    assert found == [Decimal(weight) * scale for weight in weights]


@pytest.mark.parametrize(("header", "odd"), [("Branch", "004417"), ("Member ID", "914417"), ("ZIP", "914417")])
def test_guessed_identifier_is_a_text(header, odd):
    codes = [odd if number == 13 else str(510_000 + 977 * number) for number in range(60)]
    lines = [f"{NAMES[n % 8]} {NAMES[n // 8]},{code},{1200 + 31 * n}\n" for n, code in enumerate(codes)]
    fields = propose_schema([page_of(f"Name,{header},Votes\n" + "".join(lines))], {}).fields
    assert [field.type for field in fields] == ["text", "text", "number"]


@pytest.mark.parametrize(("posted", "start"), [("date", "start_date"), ("date", "eventDate"), ("date", "start"), ("date", "starts_at")])  # fmt: skip
def test_event_starts_at_its_start_and_not_when_it_was_posted(posted, start):
    posts = [
        {posted: f"2027-01-{10 + n} 08:{11 + n}:07", "title": f"{name} Band", start: f"2027-04-{10 + 2 * n} {18 + n % 3}:30:00"}
        for n, name in enumerate(NAMES)
    ]  # fmt: skip
    assert guessed(json.dumps(posts), template("programme"), "date")[1] == date(2027, 4, 12)
    assert guessed(json.dumps(posts), template("programme"), "time")[1] == time(19, 30)


def linked(offers):
    return (
        f'<script type="application/ld+json">{json.dumps({"@type": "Event", "name": "Ash", "offers": offers})}</script>'
    )


@pytest.mark.parametrize(
    ("html", "read", "price"),
    [
        (linked({"price": 12, "priceCurrency": "SEK"}), Read(LinkedData("Event.offers.price")), "12 SEK"),
        (linked({"price": "$12", "priceCurrency": "CAD"}), Read(LinkedData("Event.offers.price")), "12 CAD"),
        (linked({"price": "£12", "priceCurrency": "USD"}), Read(LinkedData("Event.offers.price")), "12 GBP"),
        (linked([{"price": 9, "priceCurrency": "GBP"}, {"price": 12, "priceCurrency": "EUR"}]), Read(LinkedData("Event.offers.1.price")), "12 EUR"),
        (linked({"priceCurrency": "EUR", "priceSpecification": {"price": 12}}), Read(LinkedData("Event.offers.priceSpecification.price")), "12 EUR"),
        (linked({"lowPrice": 12}), Read(LinkedData("Event.offers.lowPrice")), "12"),
        ('<script id=s>{"cost": {"amount": 12, "currency": "pln"}}</script>', Read(Elements("#s"), Json("cost.amount")), "12 PLN"),
        ('<script>JSON.parse("{\\"price\\": 12, \\"currency\\": \\"NOK\\"}")</script>', Read(QuotedData("price")), "12 NOK"),
        ('<meta property="og:price:amount" content="12"><meta property="og:price:currency" content="CHF">', Read(Elements('[property$="amount"]'), Attribute("content")), "12 CHF"),
        ('<p itemscope><b itemprop="price">12</b><meta itemprop="priceCurrency" content="DKK"></p>', Read(Elements("b")), "12 DKK"),
    ],
)  # fmt: skip
def test_price_in_structured_data_has_its_currency(html, read, price):
    rules = Ruleset(schema=schema(price="money"), variants=(Variant(fields={"price": Rule((read,))}),))
    assert str(wb.extract(rules, wb.Page(html)).records[0]["price"]) == price


def test_prices_in_a_list_of_structured_data_have_their_currencies():
    codes = ["EUR", "CHF"] * 4
    things = [
        {"@type": "Event", "name": f"{name} Band", "startDate": f"2027-04-{10 + n}", "offers": {"price": 10 + n, "priceCurrency": codes[n]}}
        for n, name in enumerate(NAMES)
    ]  # fmt: skip
    for content in (json.dumps(things), f'<script type="application/ld+json">{json.dumps(things)}</script><p>Hall'):
        assert [money.currency for money in guessed(content, template("programme"), "price")] == codes


HEAD = "<thead><tr><th>A</th><th>B</th></tr></thead>"


@pytest.mark.parametrize("engine", [fastest_engine(), portable_engine()])
@pytest.mark.parametrize(
    "table",
    [
        f"{HEAD}<tbody><tr><td rowspan=0>a<td>b<tr><td>b<tr><td>b</tbody><tbody><tr><td>a<td>b</tbody>",
        "<thead><tr><th rowspan=2>A<th>B</thead><tbody><tr><td>a<td>b</tbody>",
        f"{HEAD}<tr><td rowspan=' 2px'>a<td>b<tr><td>b<tr><td colspan=0>a<td>b",
        f"{HEAD}<tr><td rowspan=2>a<td>b<tr hidden><td>b<tr><td>b<tr><td>a<td>b",
        "<tr><th hidden>Id<th>A<th>B<tr><td>a<td>b",
        f"{HEAD}<tr><td>a<td class=off>x<td>b<tr><td>a<td>b",
        "<tr><th>A<th class=off>C<th class=off>D<th>B<tr><td>a<td class=off>c<td class=off>d<td>b",
        "<tr><th class=off>A<th class=off>B<tr><td>a<td>b",
        f"{HEAD}<tr><td style='visibility:hidden'>a<td>b",
    ],
)
def test_cell_stands_under_the_header_that_a_browser_gives_it(engine, table):
    document = wb.Page(f"<style>.off{{display:none}}</style><table>{table}</table>").parse(engine)
    for cell in document.select("td"):
        text = document.text(cell)
        assert document.aid(Grids).headers_of(cell) == ([] if text == "x" else [text.upper()])
