"""Programmes in which a row is not simply one element with a heading in it."""

import json
from datetime import date, time

import pytest

import workbench as wb
from tests.learning.guesses.pages import page, slug
from tests.sites import schema
from workbench.app.sources.templates import TEMPLATES, template
from workbench.runtime.rules.steps import values_in

MEETINGS = [
    ("Planning Commission", 2, "19:00"),
    ("Finance Committee", 5, "20:30"),
    ("Harbour Trustees", 9, "18:00"),
    ("Audit Committee", 16, "10:00"),
    ("Zoning Appeals", 16, "19:30"),
    ("Library Trustees", 18, "21:00"),
    ("Parks Commission", 23, "09:30"),
    ("Water Committee", 30, "20:00"),
]
WHEN = [(title, date(2027, 3, day), time.fromisoformat(start)) for title, day, start in MEETINGS]
LINKS = [f"https://pier.example/e/{slug(title)}" for title, _, _ in MEETINGS]


def each(pattern, meetings=MEETINGS):
    return "".join(
        pattern.format(title=title, day=day, start=start, link=f"/e/{slug(title)}") for title, day, start in meetings
    )


def by_day(pattern):
    days = dict.fromkeys(day for _, day, _ in MEETINGS)
    return "".join(pattern(day, [one for one in MEETINGS if one[1] == day]) for day in days)


def day_section(day, meetings):
    items = each('<li><a href="{link}"><h3>{title}</h3></a><a class="book" href="/b{link}">{start}</a></li>', meetings)
    return f"<section><h2>{day} March 2027</h2><ul>{items}</ul></section>"


def day_rows(day, meetings):
    rows = each('<tr><td>{start}</td><td><a href="{link}">{title}</a></td></tr>', meetings)
    return rows.replace("<tr>", f'<tr><td rowspan="{len(meetings)}">{day} March 2027</td>', 1)


def in_json():
    events = [
        {"name": title, "startsAt": f"2027-03-{day:02}T{start}:00", "url": f"/e/{slug(title)}"}
        for title, day, start in MEETINGS
    ]
    return f'<script type="application/json">{json.dumps({"events": events})}</script>'


LAYOUTS = {
    "one line": "<ul>" + each('<li>{title}: {day} March 2027 at {start} (<a href="{link}">more</a>)</li>') + "</ul>",
    "date before the title": each(
        '<div class="fold"><h4>{day}.03.2027 {title}</h4><p>When: {start}</p><a href="{link}">Details</a></div>'
    ),
    "days, most of one event": by_day(day_section),
    "dashes, in pairs": "".join(
        "<h3>Meetings</h3><ul>"
        + each('<li><b>{title}</b> {day} March 2027 – {start} – <a href="{link}">More</a></li>', MEETINGS[at : at + 2])
        + "</ul>"
        for at in range(0, 8, 2)
    ),
    "date that spans rows": f"<table>{by_day(day_rows)}</table>",
    "three table rows each": "<table>"
    + each(
        '<tr class="day"><td colspan="2"><b>{day} March 2027</b></td></tr>'
        '<tr><td>{start}</td><td><a href="{link}">{title}</a></td></tr><tr><td></td><td>Side Room {day}</td></tr>'
    )
    + "</table>",
    "a table each": each(
        '<table class="item"><tr><td>Title:</td><td><a href="{link}">{title}</a></td></tr>'
        "<tr><td>Start:</td><td>{day} March 2027 {start}</td></tr>"
        "<tr><td>End:</td><td>{day} March 2027 23:00</td></tr></table>"
    ),
    "pictures for titles": each(
        '<div class="tile"><a href="{link}"><img src="/p.jpg" alt="{title}"></a><p>{day} March 2027, {start}</p></div>'
    ),
    "links for a script": each(
        '<div class="row" data-href="{link}"><p>{day} March 2027</p><h3>{title}</h3><p>{start}</p></div>'
    ),
    "day and month apart": each(
        '<div class="gig"><div><b>{day}</b> <i>Mar</i></div><h3><a href="{link}">{title}</a></h3><p>{start}</p></div>'
    ),
    "paths in JSON": in_json(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_event_is_guessed_with_no_template(layout):
    one = page(f"<h1>Calendar</h1>{LAYOUTS[layout]}", "Calendar")
    proposed = wb.propose_schema([one], {name: template(name) for name in TEMPLATES})
    assert proposed == template("programme")
    result = wb.extract(wb.suggest(proposed, [one]), one)
    assert [(record["title"], record["date"], record["time"]) for record in result.records] == WHEN
    assert [record["link"] for record in result.records] == LINKS
    assert not result.problems


def test_a_dash_before_a_word_joins_no_two_dates():
    text = "12 March 2027 – 7:00 PM – Agenda 21 March 2027 – 8:30 PM"
    assert [text[day.start : day.end] for day in values_in("date", text, "en")] == ["12 March 2027", "21 March 2027"]


def test_an_introduction_among_the_paragraphs_is_no_event():
    meetings = each('<p><b>{title}</b><br>{day} March 2027, {start}<br><a href="{link}">Details</a></p>')
    intro = "<p>All meetings are open to the public. To speak, call the clerk by 17:00 on the day before.</p>"
    one = page(f"<h1>Calendar</h1><div>{intro}{meetings}<p>Dates may change.</p></div>", "Calendar")
    records = wb.extract(wb.suggest(template("programme"), [one]), one).records
    assert [(record["title"], record["date"], record["time"]) for record in records] == WHEN


def test_a_greater_heading_over_what_is_called_the_title_is_a_question():
    row = '<div><h3 class="artist">{title}</h3><h4 class="event-title">Songs from quay {day}</h4><p>{day} March 2027</p></div>'
    one = page(f"<h1>Calendar</h1>{each(row)}", "Calendar")
    result = wb.extract(wb.suggest(template("programme"), [one]), one)
    [doubt] = [problem for problem in result.problems if problem.row == 0]
    assert {result.texts[0]["title"], *doubt.evidence.rivals} == {"Planning Commission", "Songs from quay 2"}


def test_the_date_and_status_of_a_post_are_not_those_of_its_event():
    events = [
        {"date": f"2026-11-{day:02} 10:{day:02}:00", "status": "publish", "title": title}
        | {"start_date": f"2027-03-{day:02} {start}:00"}
        for title, day, start in MEETINGS
    ]
    one = page(f'<script type="application/json">{json.dumps({"events": events})}</script>')
    records = wb.extract(wb.suggest(template("programme"), [one]), one).records
    assert [(record["title"], record["date"], record["time"]) for record in records] == WHEN
    assert {record["status"] for record in records} == {None}


def test_a_dated_row_without_the_usual_heading_is_kept_and_doubted():
    row = '<li class="gig"><time>{day} March 2027</time><h3 class="title">{title}</h3></li>'
    odd = '<li class="gig"><time>20 March 2027</time><div><i>Flea market</i></div><div><i>Bring a bag</i></div></li>'
    one = page(f"<ul>{each(row, MEETINGS[:6])}{odd}{each(row, MEETINGS[6:])}</ul>")
    result = wb.extract(wb.suggest(template("programme"), [one]), one)
    assert (len(result.records), {problem.row for problem in result.problems}) == (9, {6})


def test_doors_before_the_start_in_a_few_rows_are_doubted_there():
    row = '<div class="gig"><p>{day} March 2027</p><h3>{title}</h3><p class="at">{start}</p></div>'
    late = [(title, day, f"Doors 17:00 / Show {start}") for title, day, start in MEETINGS[1:3]]
    one = page(each(row, [MEETINGS[0], *late, *MEETINGS[3:]]))
    result = wb.extract(wb.suggest(template("programme"), [one]), one)
    wrong = {number for number, record in enumerate(result.records) if record["time"] != WHEN[number][2]}
    assert wrong <= {problem.row for problem in result.problems}


TAUGHT = {
    "a period with no space after it": '<li><h3>{title}</h3><p>{day} March 2027</p><b>{half}</b><a href="{link}">View</a>',
    "a venue after the title's line": "<li><p>{day} March 2027<br>{start}</p><p><b>{title}</b><br>{room}<br>Quay St</p>"
    '<a href="{link}">View</a>',
    "parts between bars": '<li><a href="{link}">{day}.03.2027 | {start} | {title} | {room}</a>',
    "a link to a series first": '<li>{series}<a href="{link}"><h3>{title}</h3></a><p>{day} March 2027, {start}</p>'
    '<a href="https://till.example/{day}">Tickets</a>',
    "a paragraph more": '<h3>{title}</h3><p>{day} March 2027, {start}</p>{note}<p><a href="{link}">Notice</a></p>',
}


@pytest.mark.parametrize("layout", TAUGHT)
def test_two_typed_rows_teach_the_rest(layout):
    rows, wanted = "", []
    for at, (title, day, start) in enumerate(WHEN):
        room, link = ("Main Hall", "Boat Shed", "Old Annex")[at % 3], LINKS[at]
        series, note = ('<a href="/fest">Part of a series</a>', "<p>Note the room.</p>") if at == 4 else ("", "")
        spelled = {"day": day.day, "start": f"{start:%H:%M}", "half": f"{start:%I:%M %p}".lstrip("0")}
        rows += TAUGHT[layout].format(title=title, room=room, link=link, series=series, note=note, **spelled)
        record = {"title": title, "date": day, "time": start, "link": link}
        wanted.append(record | {"venue": room} if "{room}" in TAUGHT[layout] else record)
    types = {"title": "text", "date": "date", "time": "time", "link": "url", "venue": "text"}
    fields = schema("listing", **{name: types[name] for name in wanted[0]})
    one = page(f"<ul>{rows}</ul>")
    given = [{name: str(value) for name, value in record.items()} for record in wanted[:2]]
    assert wb.extract(wb.correct(fields, [wb.Example(one, given, complete=False)]).rules, one).records == wanted
