"""The record is the innermost unit, and takes the rest from its groups. Each rule must also read a next day."""

from datetime import date, time

import pytest

import workbench as wb
from tests.learning.guesses.pages import page

FILMS = {
    "Harbour Lights": {4: ["14:00", "18:30"], 5: ["20:15"]},
    "The Long Ferry": {4: ["16:10"], 6: ["13:00", "17:45", "21:00"]},
    "Salt and Ember": {5: ["15:20", "19:40"]},
}
SHOWINGS = [
    (title, date(2027, 3, day), time.fromisoformat(start))
    for title, days in FILMS.items()
    for day, starts in days.items()
    for start in starts
]
GIGS = ("Moss Trio", "Reed Choir", "Low Tide", "Kiln Songs")


def listing(**types):
    return wb.Schema(layout="listing", fields=[{"name": name, "type": kind} for name, kind in types.items()])


WHEN = listing(title="text", date="date", time="time")


def rows(result):
    return [tuple(record.values()) for record in result.records]


def guessed(body, schema=WHEN, later=None):
    return wb.extract(wb.suggest(schema, [page(body)]), page(later or body))


def taught(body, schema, records, later):
    outcome = wb.correct(schema, [wb.Example(page(body), records, complete=False)])
    return wb.extract(outcome.rules, page(later))


def as_links(starts):
    return "".join(f'<a class="show" href="/book/{start}">{start}</a> ' for start in starts)


def cinema(times=as_links, badge=""):
    films = ""
    for title, days in FILMS.items():
        inner = "".join(f'<div class="day"><h4>{day} March 2027</h4><p>{times(days[day])}</p></div>' for day in days)
        films += f'<div class="film"><h2>{title}</h2>{badge if title == "Salt and Ember" else ""}{inner}</div>'
    return films


@pytest.mark.parametrize("times", [as_links, ", ".join], ids=["links", "one text"])
def test_each_showing_is_a_record_with_its_films_title_and_its_days_date(times):
    assert rows(guessed(cinema(times))) == SHOWINGS


def test_a_badge_on_a_film_is_the_status_of_its_showings_alone():
    schema = listing(title="text", date="date", time="time", status="text")
    result = guessed(cinema(), schema, later=cinema(badge='<span class="badge">Cancelled</span>'))
    assert [record["status"] for record in result.records] == [None] * 7 + ["Cancelled"] * 2


def test_rows_in_a_tab_take_that_tabs_day():
    tabs = "".join(f'<li><a href="#day{day}">{day} March 2027</a></li>' for day in (4, 5, 6))
    panels = ""
    for day in (4, 5, 6):
        shows = "".join(f'<div class="show"><h3>{title} {day}</h3><p>1{n}:30</p></div>' for n, title in enumerate(GIGS))
        panels += f'<div class="panel" id="day{day}">{shows}</div>'
    result = guessed(f'<ul class="tabs">{tabs}</ul>{panels}')
    assert [record["date"].day for record in result.records] == [4] * 4 + [5] * 4 + [6] * 4


def month(today=None):
    events = dict(zip((4, 9, 17, 25), GIGS, strict=True))
    cells = []
    for day in range(1, 29):
        event = f'<div class="event"><span class="at">19:30</span> <a href="/e/{day}">{events.get(day)}</a></div>'
        cells.append(f'<td class="{"today" if day == today else "day"}"><b>{day}</b>{event if day in events else ""}')
    weeks = "".join(f"<tr>{''.join(cells[start : start + 7])}</tr>" for start in range(0, 28, 7))
    return f"<h2>March 2027</h2><table><tr><th>Mon<th>Tue<th>Wed<th>Thu<th>Fri<th>Sat<th>Sun</tr>{weeks}</table>"


def test_a_grids_event_is_still_read_when_its_cell_has_another_class():
    assert [record["date"].day for record in guessed(month(), later=month(today=9)).records] == [4, 9, 17, 25]


def days(*gigs_by_day):
    body = ""
    for day, gigs in enumerate(gigs_by_day, 4):
        inner = "".join(f'<div class="gig"><span>2{n}:00</span><h3>{title}</h3></div>' for n, title in enumerate(gigs))
        body += f'<div class="day"><h2>{day} March 2027</h2>{inner}</div>'
    return body


def test_a_day_with_one_event_is_no_record_so_a_second_event_is_read():
    records = [{"title": title, "date": f"2027-03-0{day}", "time": "20:00"} for day, title in enumerate(GIGS[:2], 4)]
    result = taught(days(GIGS[:1], GIGS[1:2], GIGS[2:3]), WHEN, records, later=days(GIGS[:2], GIGS[2:]))
    assert [(record["title"], record["date"].day) for record in result.records] == list(
        zip(GIGS, (4, 4, 5, 5), strict=True)
    )


def test_a_title_that_is_cut_short_is_taken_whole_from_its_tooltip():
    titles = [*GIGS, "An Evening of Songs from the Northern Isles"]
    body = ""
    for day, title in enumerate(titles, 4):
        shown = title if len(title) < 20 else title[:20] + "…"
        body += f'<div class="gig"><h3><a href="/{day}" title="{title}">{shown}</a></h3><p>{day} March 2027</p></div>'
    assert [record["title"] for record in guessed(body).records] == titles


def test_a_record_that_lacks_its_date_is_not_taken_for_another_with_the_same_values():
    dates = ["4 March 2027", "11 March 2027", "", "25 March 2027", "1 April 2027"]
    body = "".join(f"<tr><td>Parks Board<td>{day}<td>16:30" for day in dates)
    dates = ["4 March 2027", *dates]
    body = f"<table><tr><th>Body<th>Date<th>Time</tr><tr><td>Full Council<td>4 March 2027<td>10:00{body}</table>"
    records = [{"title": "Parks Board", "date": day or None, "time": "16:30"} for day in dates]
    records[0] |= {"title": "Full Council", "time": "10:00"}
    outcome = wb.correct(WHEN, [wb.Example(page(body), records)])
    assert [texts["date"] or "" for texts in wb.extract(outcome.rules, page(body)).texts] == dates


def test_showings_under_a_day_in_words_have_that_day():
    films = {"Harbour Lights": ["14:00", "18:30"], "The Long Ferry": ["16:10"], "Salt and Ember": ["15:20", "19:40"]}
    body = ""
    for title, starts in films.items():
        times = "".join(f"<li><time>{start}</time>" for start in starts)
        body += f"<article><h2>{title}</h2><div><h4>Today</h4><ul>{times}</ul></div></article>"
    today = page(body).captured_at.date()
    assert rows(guessed(body)) == [(title, today, time.fromisoformat(one)) for title in films for one in films[title]]


def test_a_title_keeps_the_words_before_its_colon():
    titles = ["Ida Berg: Northern Rooms"] * 3 + ["Ida Berg: Salt", "Low Tide"]
    body = "".join(
        f"<li><div class=title><h3>{title}</h3><p>The Mill presents</p></div><p>{n} March 2027</p>"
        for n, title in enumerate(titles, 4)
    )
    assert [row[0] for row in rows(guessed(f"<ul>{body}</ul>", listing(title="text", date="date")))] == titles


def test_a_list_that_is_named_for_its_pager_is_no_margin():
    def section(name, titles, day):
        return (
            f'<div class="{name}">'
            + "".join(
                f"<div class=gig><h3>{title}</h3><p>{day + n} March 2027</p><p>An evening of songs and stories.</p></div>"
                for n, title in enumerate(titles)
            )
            + "</div>"
        )

    about = "<p>" + "The Mill is a house for music by the river. " * 20 + "</p>"
    body = section("pagination-container", GIGS, 4) + about + section("side", ["Roof Fund", "Gift Cards"], 20)
    titles = [row[0] for row in rows(guessed(body, listing(title="text", date="date")))]
    assert titles[:4] == list(GIGS)
