"""A row that makes several records gives each only the values that are its own."""

import pytest

import workbench as wb
from tests.sites import as_page, schema
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.rows import Rows
from workbench.runtime.rules.ruleset import Rule, Ruleset, Variant
from workbench.runtime.rules.steps import Find, OneOf, Split
from workbench.runtime.rules.takes import Attribute

TIMES = {"type": "time", "many": True, "expand": True}
STATUS = Read(Elements("li"), steps=(OneOf(("sold out", "cancelled")),))


def extract(row, type_name, read):
    fields = {"time": Rule((Read(Elements("p"), steps=(Split((",",)), Find("time"))),)), "own": Rule((read,))}
    if "<time" in row:
        fields["time"] = Rule((Read(Elements("time")),))
    variant = Variant(rows=Rows("li"), fields=fields)
    rules = Ruleset(schema=schema("listing", time=TIMES, own=type_name), variants=(variant,))
    return wb.extract(rules, as_page(f"<ul><li><h3>Salt</h3>{row}</li></ul>"))


def showings(*extras):
    links = [f'<a href="/b/{n}"><time>1{n}:00</time> {extra}</a> ' for n, extra in enumerate(extras)]
    return f"<p>{''.join(links)}</p>"


@pytest.mark.parametrize(
    ("row", "type_name", "read", "wanted"),
    [
        (showings("", "Sold out", "Cancelled"), "text", STATUS, [None, "Sold out", "Cancelled"]),
        (showings("<b>Sold out</b>", ""), "text", Read(Elements("b")), ["Sold out", None]),
        ("<b>Cancelled</b>" + showings("", ""), "text", STATUS, ["Cancelled", "Cancelled"]),
        (showings("<b>£5</b>", "", "<b>£7</b>"), "money", Read(Elements("b")), ["£5", None, "£7"]),
        (showings("", "") + "<b>£5</b>", "money", Read(Elements("b")), ["£5", "£5"]),
        (showings("<b>S1</b>", "<b>S2</b>"), "text", Read(Elements("b", nth=0)), ["S1", "S2"]),
        (
            showings("", ""),
            "url",
            Read(Elements("a"), Attribute("href")),
            ["https://site.example/b/0", "https://site.example/b/1"],
        ),
    ],
)
def test_a_value_goes_to_the_showings_that_it_stands_with(row, type_name, read, wanted):
    result = extract(row, type_name, read)
    assert ([texts["own"] for texts in result.texts], result.problems) == (wanted, [])
    assert [record["own"] is None for record in result.records] == [text is None for text in wanted]
    assert {name for record in (*result.texts, *result.records) for name in record} == {"time", "own"}


@pytest.mark.parametrize(
    "row",
    [
        "<p><time>10:00</time> Sold out <time>11:00</time></p>",
        "<p><time>10:00</time> <time>11:00</time> <b>Sold out</b></p>",
        "<p>10:00 (sold out), 11:00</p>",
    ],
)
def test_a_status_that_may_be_for_one_showing_or_all_is_doubted(row):
    assert [(problem.kind, problem.row) for problem in extract(row, "text", STATUS).problems] == [
        ("not_for_all", 0),
        ("not_for_all", 1),
    ]
