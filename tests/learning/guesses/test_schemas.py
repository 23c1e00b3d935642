import pytest

import workbench as wb
from tests.learning.guesses.pages import FUND, SHOWS, event, fund, page, programme, table
from workbench.app.sources.templates import TEMPLATES, template

KNOWN = {name: template(name) for name in TEMPLATES}


def typed(schema):
    return schema.layout, {field.name: field.type for field in schema.fields}


@pytest.mark.parametrize(
    ("name", "pages"),
    [
        ("event", [event(*SHOWS[0])]),
        ("event", [event(*show) for show in SHOWS]),
        ("programme", [page(programme())]),
        ("holdings", [page(fund())]),
        ("product", [page("<h1>Arc lamp</h1><p>Price: £40</p><p>Brand: Lux</p>", "Arc lamp")]),
    ],
)
def test_a_template_is_recognised(name, pages):
    assert wb.propose_schema(pages, KNOWN) == KNOWN[name]


def test_a_table_gives_its_headers_and_is_then_read_whole():
    rows = [
        ("Avon", "012", "1,204", "3.5%", "£1,100", "4 May 2026"),
        ("Brue", "340", "88", "1.0%", "£920", "19 June 2026"),
        ("Cam", "007", "15,300", "12.5%", "£4,050", "2 July 2026"),
    ]
    one = page(table(("River", "Gauge code", "Flow", "Rise", "Upkeep", "Last checked"), rows))
    proposed = wb.propose_schema([one], KNOWN)
    types = {"river": "text", "gauge_code": "text", "flow": "number", "rise": "percent", "upkeep": "money"}
    assert typed(proposed) == ("listing", types | {"last_checked": "date"})
    assert [tuple(texts.values()) for texts in wb.extract(wb.suggest(proposed, [one]), one).texts] == rows


def test_cards_are_named_from_their_labels_and_class_names():
    cards = "".join(
        f'<li class="tile"><h3><a href="/p/{name}">{name} lamp</a></h3><span class="tile-price">£{price}</span>'
        f"<p>Finish: {finish}</p><button>Add to basket</button></li>"
        for name, price, finish in [("Arc", 40, "brass"), ("Orb", 25, "glass"), ("Reed", 60, "oak")]
    )
    proposed = wb.propose_schema([page(f"<h1>Lamps</h1><ul>{cards}</ul>", "Lamps")], KNOWN)
    assert typed(proposed) == ("listing", {"title": "text", "price": "money", "finish": "text", "link": "url"})


def test_any_other_page_gives_its_labelled_values():
    one = page("<h1>Avon</h1><dl><dt>Source</dt><dd>Acton Turville</dd><dt>Bridges</dt><dd>41</dd></dl>", "Avon")
    assert typed(wb.propose_schema([one], KNOWN)) == (
        "detail",
        {"title": "text", "source": "text", "bridges": "number"},
    )


def test_showings_that_are_buttons_under_their_films_are_a_programme():
    films = ["Salt Road", "The Long Weir", "Amber Hours", "Night Ferry"]
    blurb = "A ferryman takes one last passenger over the river, and neither of them says what they both know. " * 3
    days = ""
    for day in range(4, 8):
        days += f'<h2 class="day">{day} March 2027</h2>'
        for film in films:
            buttons = "".join(
                f'<a class="showing" href="/book/{day}{hour}{len(film)}">{hour}:15</a>' for hour in (14, 17, 20)
            )
            days += f'<div class="film"><h3>{film}</h3><p>{blurb}</p><div class="times">{buttons}</div></div>'
    assert wb.propose_schema([page(f"<h1>Calendar</h1><main>{days}</main>", "Calendar")], KNOWN) == KNOWN["programme"]


def test_a_rank_is_no_number_of_shares():
    rows = [(f"{rank}.", row[1], f"{row[2]}%") for rank, row in enumerate(FUND, 1)]
    one = page(table(("Position", "Company", "% of net assets"), rows))
    assert wb.propose_schema([one], KNOWN) == KNOWN["holdings"]
    texts = wb.extract(wb.suggest(KNOWN["holdings"], [one]), one).texts
    assert [(row["name"], row["shares"]) for row in texts] == [(row[1], None) for row in FUND]
