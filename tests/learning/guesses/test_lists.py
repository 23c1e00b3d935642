import json
from datetime import date, time

import pytest

import workbench as wb
from tests.learning.guesses.pages import FUND, SHOWS, card, column, fund, page, programme, slug, table
from tests.sites import schema
from workbench.app.sources.templates import template

TITLES = [show[0] for show in SHOWS]
WHEN = [(show[0], date(2027, 3, show[2]), time.fromisoformat(show[4])) for show in SHOWS]


def guessed(name, body, **options):
    one = page(body, **options)
    return wb.extract(wb.suggest(template(name), [one]), one)


def when(result):
    return [(record["title"], record["date"], record["time"]) for record in result.records]


def each(pattern):
    return "".join(pattern.format(title=show[0], day=show[2], start=show[4], slug=slug(show[0])) for show in SHOWS)


def test_a_programme_needs_nothing_typed():
    result = guessed("programme", programme())
    assert when(result) == WHEN
    assert column(result, "price") == ["£12", "£15", "£9", "£22", "£18"]
    assert column(result, "link")[0] == "https://pier.example/e/moss-trio"
    assert column(result, "ticket_link")[0] == "https://till.example/5"
    assert column(result, "venue") == column(result, "status") == column(result, "end_time") == [None] * 5
    assert result.problems == []


def test_a_show_that_is_cancelled_later_says_so():
    rules = wb.suggest(template("programme"), [page(programme())])
    later = programme().replace("<p>12 March", "<em>Cancelled</em><p>12 March")
    assert column(wb.extract(rules, page(later)), "status") == [None, None, "Cancelled", None, None]


LAYOUTS = {
    "table without a head": table(("Day", "Act", "Starts"), [(f"{s[2]} March 2027", s[0], s[4]) for s in SHOWS], "td"),
    "runs": "<div class=text>" + each("<h3>{title}</h3><p>{day} March 2027</p><p>Starts {start}</p>") + "</div>",
    "day headings": each("<h2>{day} March 2027</h2><ul class=day><li><b>{title}</b> <span>{start}</span></li></ul>"),
    "month in a heading": "<h2>March 2027</h2><ul>"
    + each('<li><span class="day">{day}</span><a href="/{slug}">{title}</a><i>{start}</i></li>')
    + "</ul>",
    "lines": "<p class=text>" + each("{day} March 2027, {start} <b>{title}</b><br>") + "</p>",
    "one text a row": "<ul>" + each("<li>{day} March 2027 – {title} – {start}</li>") + "</ul>",
    "terms": "<dl>" + each("<dt>{day} March 2027</dt><dd><b>{title}</b></dd><dd>{start}</dd>") + "</dl>",
    "day and month apart": "<h2>2027</h2>"
    + each(
        "<div class=row><div>{day}</div><div>Mar</div><h3>{title}</h3><div>{start}</div>"
        "<p>An evening by the water, with food from the quay and a late bar.</p></div>"
    ),
    "dates as rows": "<table>"
    + each("<tr><td colspan=2>{day} March 2027</td></tr><tr><td>{start}</td><td>{title}</td></tr>")
    + "</table>",
    "rows of two lines": "<table>"
    + each("<tr class=top><td>{day} March 2027</td><td>{start}</td></tr><tr><td colspan=2><b>{title}</b></td></tr>")
    + "</table>",
    "one event a day": each(
        "<section><h2>{day} March 2027</h2><a href=/{slug}><div><div>{title}</div><div>{start}</div></div></a></section>"
    ),
    "a copy for small screens": programme() + f'<div class="small">{"".join(card(*show) for show in SHOWS)}</div>',
    "paragraphs": "<div class=text><p>Our spring season is here, and we hope to see you.</p>"
    + each("<p><strong>{title}</strong><br>Friday, March {day}, 2027<br>{start}</p>").replace("Friday, ", "")
    + "<p>Please call ahead if you need step-free access.</p></div>",
    "striped": "<table>"
    + "".join(
        f'<tr class="{"ab"[n % 2]}row"><td>{s[2]} March 2027</td><td>{s[4]}</td><td>{s[0]}</td></tr>'
        for n, s in enumerate(SHOWS)
    )
    + "</table>",
    "slider first": f'<div class="slider">{card(*SHOWS[3])}{card(*SHOWS[1])}</div>{programme()}',
    "json": '<div id=app></div><script type="application/json">'
    + json.dumps({"shows": [{"id": s[2], "name": s[0], "start": f"2027-03-{s[2]:02}T{s[4]}"} for s in SHOWS]})
    + "</script>",
    "json-ld": '<script type="application/ld+json">'
    + json.dumps([{"@type": "Event", "name": s[0], "startDate": f"2027-03-{s[2]:02}T{s[4]}"} for s in SHOWS])
    + "</script>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rows_are_found_in_any_layout(layout):
    assert when(guessed("programme", LAYOUTS[layout])) == WHEN


def test_a_friday_is_no_price_and_a_link_to_the_event_no_ticket_link():
    row = '<div class=gig><p>Fr {day}.03.</p><h3><a href="/{slug}">{title}</a></h3><b>Tickets</b> <a href="/{slug}">+</a></div>'
    result = guessed("programme", each(row), lang="de")
    assert column(result, "title") == TITLES
    assert column(result, "price") == column(result, "ticket_link") == [None] * 5


def test_a_blank_date_is_the_one_above():
    rows = [("5 March 2027", "Moss Trio", "18:00"), ("", "Reed Choir", "20:00"), ("6 March 2027", "Low Tide", "18:00")]
    result = guessed("programme", table(("Date", "Event", "Time"), [*rows, ("", "Kiln Songs", "21:00")]))
    assert [record["date"].day for record in result.records] == [5, 5, 6, 6]


@pytest.mark.parametrize(
    ("headers", "cell"),
    [
        (("Ticker", "Holding", "YTD return", "% of net assets", "Market value", "Shares"), "th"),
        (("Symbol", "Company", "Change", "Weight", "Value", "Quantity"), "td"),
        (("Kürzel", "Name", "Rendite", "Gewichtung (%)", "Marktwert", "Stück"), "th"),
    ],
)
def test_holdings_need_nothing_typed(headers, cell):
    result = guessed("holdings", fund(headers, cell=cell))
    assert [list(texts.values())[:6] for texts in result.texts] == [
        [code, name, f"{weight}%", f"${value}", held, "29 January 2027"] for code, name, weight, _, value, held in FUND
    ]
    assert result.problems == []


def test_a_ticker_and_a_name_in_one_cell_are_parted():
    rows = [(f"<a href=/s>{row[0]}<span> - {row[1]}</span></a>", row[2], f"${row[4]}") for row in FUND]
    first = guessed("holdings", table(("Stock", "% of portfolio", "Value"), rows)).texts[0]
    assert (first["ticker"], first["name"], first["weight"]) == ("ALDR", "Alder Robotics", "41.5")


def test_rules_from_a_sample_read_all_of_a_long_table():
    rows = [(f"T{n}", f"Firm number {n}", "0.05", "1.0", f"{90_000 - n:,}", str(n + 1)) for n in range(2000)]
    result = guessed("holdings", fund(rows=rows))
    assert column(result, "name") == [row[1] for row in rows]
    assert column(result, "market_value")[1000] == "$89,000"


@pytest.mark.parametrize("total", [[], [("", "Total", "100.0", "1.0", "178,001,000", "2,001,000")]])
def test_a_long_table_is_known_to_add_up(total):
    rows = [(f"T{n}", f"Firm number {n}", "0.05", "1.0", f"{90_000 - n:,}", str(n + 1)) for n in range(2000)]
    whole = page(fund(rows=rows + total))
    rules = wb.suggest(template("holdings"), [whole])
    assert [relation.field for relation in rules.relations if relation.kind == "adds_up"] == ["weight"]
    assert wb.extract(rules, whole).problems == []


def test_the_runners_up_are_other_lists():
    past = table(("Date", "Event"), [("3 May 2026", "Old Salt"), ("9 May 2026", "Rope Walk"), ("1 June 2026", "Tar")])
    one, fields = page(programme() + past), schema("listing", title="text", date="date")
    lists = [column(wb.extract(wb.suggest(fields, [one], choice=n), one), "title") for n in (0, 1)]
    assert sorted(lists) == [TITLES, ["Old Salt", "Rope Walk", "Tar"]]
    with pytest.raises(wb.WorkbenchError, match="There is no list 10"):
        wb.suggest(fields, [one], choice=9)


HEADERS = ("Ticker", "Name", "Shares", "Market value", "Weight (%)")
HELD = [(row[0], row[1], row[5], row[4], row[2]) for row in FUND]
SECTORS = [(name, f"{10 + at}%") for at, name in enumerate(("Rail", "Food", "Water", "Labs", "Banks", "Oil", "Media"))]


def plain_row(texts):
    return '<div class="line">' + "".join(f"<div>{text}</div>" for text in texts) + "</div>"


FUND_LAYOUTS = {
    "headers in a table apart": f"<div>{table(HEADERS, [])}</div><div>{table((), HELD)}</div>",
    "a grid of plain elements": f"<section>{''.join(map(plain_row, [HEADERS, *HELD]))}</section>",
    "after a longer table": table(("Sector", "Weight"), SECTORS) + table(HEADERS, HELD),
}


@pytest.mark.parametrize("layout", FUND_LAYOUTS)
def test_holdings_are_found_under_their_own_headers(layout):
    result = guessed("holdings", FUND_LAYOUTS[layout])
    names = ("ticker", "name", "shares", "market_value", "weight")
    assert [tuple(texts[name] for name in names) for texts in result.texts] == HELD
    assert result.problems == []
