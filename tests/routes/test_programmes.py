"""Programmes as venues build them, with nothing typed."""

import calendar
from datetime import UTC, date, datetime

import pytest

import workbench as wb
from tests.routes.venue import cards, details, page, poster, titles
from workbench.app.sources.templates import template
from workbench.learning.links import file_link
from workbench.runtime.routes.file_links import file_links
from workbench.runtime.rules.route import Route
from workbench.runtime.shipping.judging import judge
from workbench.runtime.shipping.readings import ReadPage, reading_of
from workbench.runtime.values.formats import Formats

NOW = datetime(2027, 1, 2, tzinfo=UTC)
ACTS = ["Moss Trio", "Heron Quartet", "Open Stage", "Late Club", "Print Fair", "Pine Choir"]


def saved(body, path="/list"):
    return wb.Page(page(f"<main>{body}</main>"), f"https://hall.example{path}", NOW, f"https://hall.example{path}")


def listed(days, path="/list", above=""):
    rows = (f'<div class="show"><h3>{act}</h3><p class="when">{day}</p></div>' for act, day in zip(ACTS, days))  # noqa: B905
    return saved(f"{above}<div>{''.join(rows)}</div>", path)


def guessed(first):
    return wb.suggest(template("programme"), [first])


def judged(rules, pages, starts):
    route = Route(urls=tuple(f"https://hall.example{path}" for path in starts), next_page="plain")
    rules = rules.model_copy(update={"route": route})
    read = [ReadPage(n, one.name, one.url, None, reading_of(rules, one), []) for n, one in enumerate(pages)]
    return judge(rules, read, NOW)


def test_featured_events_on_every_page_ship_once(cli, venue):
    venue.list_layout = lambda shows, pager: cards([*venue.shows[-5:], *shows], pager)
    assert sorted(titles(venue.approved(cli, follow=False))) == sorted(show.title for show in venue.shows)


def test_a_page_of_mostly_repeats_is_a_problem_with_no_history():
    days = [f"{day} March 2027" for day in range(1, 7)]
    pages = [listed(days), listed([*days[:5], "9 March 2027"], "/list?page=2")]
    assert [found.row for found in judged(guessed(pages[0]), pages, ["/list"]).of(1)] == [0, 1, 2, 3, 4]


def test_a_far_page_is_not_put_a_year_too_early():
    pages = [
        listed(["5 Feb", "5 Apr", "5 Jun", "5 Aug", "5 Oct"]),
        listed(["20 Oct", "8 Nov", "24 Nov", "10 Dec", "11 Jan"], "/list?page=2"),
    ]
    rules = guessed(pages[0])
    assert [found.evidence.question for found in judged(rules, pages, ["/list"]).of(1)] == ["missing_year"] * 5
    rules = rules.model_copy(update={"formats": Formats(missing_year="upcoming")})
    assert wb.extract(rules, pages[1]).records[0]["date"] == date(2027, 10, 20)
    assert judged(rules, pages, ["/list"]).of(1) == []


def test_two_paged_funds_are_judged_apart():
    def fund(path, weights):
        rows = "".join(f"<tr><td>{path} {n} Inc</td><td>{n}%</td><td>${n},000</td></tr>" for n in weights)
        return saved(f"<table><tr><th>Name</th><th>Weight</th><th>Market value</th></tr>{rows}</table>", path)

    pages = [fund(f"/{name}{end}", part) for name in "ab" for end, part in [("", (40, 30, 15)), ("?page=2", (9, 6))]]
    rules = wb.suggest(template("holdings"), pages)
    assert judged(rules, pages, ["/a", "/b"]).lists == judged(rules, pages, []).lists == [[0, 1], [2, 3]]


def test_a_month_grid_gives_its_events_with_the_days_of_other_months():
    days = [date(2027, 3, 30), date(2027, 4, 6), date(2027, 4, 14), date(2027, 4, 22), date(2027, 5, 1)]
    weeks = ""
    for week in calendar.Calendar().monthdatescalendar(2027, 4):
        weeks += "<tr>"
        for day in week:
            weeks += f'<td class="{"day" if day.month == 4 else "other"}"><div class="num">{day.day}</div>'
            if day in days:
                weeks += (
                    f'<div class="event"><a href="/{days.index(day)}">{ACTS[days.index(day)]}</a> <i>19:30</i></div>'
                )
    grid = saved(f"<h1>April 2027</h1><table>{weeks}</table>")
    records = wb.extract(guessed(grid), grid).records
    assert [(record["title"], record["date"]) for record in records] == list(zip(ACTS, days, strict=False))


def test_the_open_tab_gives_its_day_to_the_rows():
    def films(today):
        tabs = "".join(
            f'<li class="{"active" * (n == today)}"><a href="/{n}">{n} March 2027</a></li>' for n in (5, 6, 7)
        )
        return listed(["18:00", "19:15", "20:30", "21:00"], above=f"<ul>{tabs}</ul>")

    result = wb.extract(guessed(films(5)), films(7))
    assert ({record["date"] for record in result.records}, result.problems) == ({date(2027, 3, 7)}, [])


def test_a_card_that_is_one_link_asks_no_question_about_its_title():
    card = '<a class="card" href="/{0}"><div class="t">{1}</div><div class="d">{0}/03/2027</div></a>'
    first = saved("".join(card.format(day, act) for day, act in enumerate(ACTS, 13)))
    result = wb.extract(guessed(first), first)
    assert ([row["title"] for row in result.texts], result.problems) == (ACTS, [])


@pytest.mark.parametrize(
    ("old", "new", "status", "price"),
    [
        ("<h1>", '<div class="notice">Cancelled</div><h1>', "Cancelled", "£8"),
        ("£8", "Sold out", "Sold out", None),
        ("</dl>", '</dl><ul><li>Late Club <b class="badge">Sold out</b></li></ul>', None, "£8"),
    ],
)
def test_a_status_that_no_saved_page_had(venue, old, new, status, price):
    rules = wb.suggest(template("event"), [wb.Page(details(show)) for show in venue.shows[:4]])
    result = wb.extract(rules, wb.Page(details(venue.shows[0]).replace(old, new)))
    assert (result.texts[0]["status"], result.texts[0]["price"], result.problems) == (status, price, [])


def test_a_status_that_was_never_seen_does_not_stop_a_repair(cli, venue):
    venue.approved(cli, status="text")
    venue.show_layout = poster
    ran = cli("run", "pier")
    assert (ran.code, len(ran.lines)) == (0, 12), ran.err


def test_two_guesses_that_differ_are_a_question(cli, venue):
    venue.list_layout = lambda shows, pager: cards(shows, pager).replace("</article>", "<p>Doors 18:30</p></article>")
    venue.show_layout = lambda show: details(show).replace("</dl>", f"<dt>Start</dt><dd>20:{show.day:02}</dd></dl>")
    venue.add(cli, time="time")
    cli("approve", "pier")
    ran = cli("run", "pier")
    assert (ran.lines, "The list says “18:30”, but the linked page says “20:02”" in ran.err) == ([], True)


def test_a_funds_own_file_comes_before_its_other_downloads():
    links = '<a href="/nav.csv">Download</a><a href="/all.csv">Index constituents</a>'
    document = saved(f'{links}<h3>Holdings</h3><a href="/dl/HB_20270102.csv">Download</a>').parse()
    node, address = file_links(document)[0]
    assert address == "https://hall.example/dl/HB_20270102.csv"
    assert "2027" not in str(file_link(document, node))
