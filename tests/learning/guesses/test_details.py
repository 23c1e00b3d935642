import json
from datetime import date, time

import pytest

import workbench as wb
from tests.learning.guesses.pages import SHOWS, event, page
from tests.sites import schema
from workbench.app.sources.templates import template

EVENTS = [event(*show) for show in SHOWS]


@pytest.mark.parametrize("saved", [1, 3])
def test_an_event_needs_nothing_typed(saved):
    result = wb.extract(wb.suggest(template("event"), EVENTS[:saved]), EVENTS[3])
    [record] = result.records
    assert (record["title"], record["date"], record["time"]) == ("Kiln Songs", date(2027, 3, 13), time(21))
    assert (record["price"].amount, record["ticket_link"]) == (22, "https://till.example/13")
    assert record["description"].startswith("Kiln Songs come back") and record["description"].endswith("station.")
    assert [record[name] for name in ("status", "venue", "end_date", "end_time", "image")] == [None] * 5
    assert result.problems == []


def test_a_status_is_read_from_a_badge_and_from_a_title_that_no_saved_page_had():
    badged = event(*SHOWS[1], badge='<p class="flag">Sold out</p>')
    rules = wb.suggest(template("event"), [EVENTS[0], badged, EVENTS[2]])
    pages = [EVENTS[0], badged, event("CANCELLED: Night Ferry", *SHOWS[4][1:])]
    assert [wb.extract(rules, one).texts[0]["status"] for one in pages] == [None, "Sold out", "CANCELLED"]


@pytest.mark.parametrize(
    ("lang", "lines"),
    [
        ("de", "<p>Einlass: 19:00 Uhr // Beginn: 20:30 Uhr</p>"),
        ("fr", "<dl><dt>Ouverture des portes</dt><dd>19h00</dd><dt>Début</dt><dd>20h30</dd></dl>"),
        ("nl", "<table><tr><td>Zaal open</td><td>19:00</td></tr><tr><td>Aanvang</td><td>20:30</td></tr></table>"),
        ("en", "<p>7pm doors, 8:30pm show</p>"),
        ("en", "<p>Doors 8:30pm</p>"),
    ],
)
def test_the_start_goes_before_the_doors(lang, lines):
    one = page(f"<h1>Moss Trio</h1>{lines}", "Moss Trio", lang)
    assert wb.extract(wb.suggest(schema(time="time"), [one]), one).records == [{"time": time(20, 30)}]


def test_a_range_fills_two_fields():
    one = page("<h1>Print Fair</h1><p>12–14 March 2027</p><p>7–10pm</p>", "Print Fair")
    fields = schema(date="date", end_date="date", time="time", end_time="time")
    [record] = wb.extract(wb.suggest(fields, [one]), one).records
    assert list(record.values()) == [date(2027, 3, 12), date(2027, 3, 14), time(19), time(22)]


def test_a_shown_time_goes_before_one_in_utc():
    data = json.dumps({"@type": "MusicEvent", "name": "Moss Trio", "startDate": "2027-03-05T18:00:00Z"})
    one = page("<h1>Moss Trio</h1><p>20:00</p>", head=f'<script type="application/ld+json">{data}</script>')
    [record] = wb.extract(wb.suggest(schema(date="date", time="time"), [one]), one).records
    assert record == {"date": date(2027, 3, 5), "time": time(20)}


def test_fields_of_ones_own_are_found_by_their_names():
    def lamp(name, maker, watts, colours):
        return page(
            f"<h1>{name}</h1><table><tr><th>Hersteller</th><td>{maker}</td></tr><tr><th>Cable lengths</th><td>2 m</td></tr>"
            f'</table><ul><li><b>Colours:</b> {colours}</li></ul><span class="spec-wattage">{watts}</span>',
            name,
        )

    pages = [lamp("Arc", "Lux", 40, "red, grey"), lamp("Orb", "Halo", 25, "blue, white, sand")]
    fields = schema(manufacturer="text", cableLength="text", wattage="number", colour={"many": True}, warranty="text")
    assert wb.extract(wb.suggest(fields, pages), pages[1]).texts == [
        {
            "manufacturer": "Halo",
            "cableLength": "2 m",
            "wattage": "25",
            "colour": ["blue", "white", "sand"],
            "warranty": None,
        }
    ]


def test_a_close_rival_is_a_question_that_one_answer_settles():
    pages = [
        page(f"<h1>{name}</h1><p class=a>£{a}</p><p class=b>£{b}</p>", name)
        for name, a, b in [("Arc", 9, 14), ("Orb", 7, 11)]
    ]
    fields = schema(price="money")
    rules = wb.suggest(fields, pages)
    result = wb.extract(rules, pages[0])
    assert result.texts == [{"price": "£9"}]
    assert [(problem.kind, problem.evidence.rivals) for problem in result.problems] == [("rival", ("£14",))]
    for answer, other in [("£9", "£7"), ("£14", "£11")]:
        settled = wb.correct(fields, [wb.Example(pages[0], [{"price": answer}])], pages, rules).rules
        result = wb.extract(settled, pages[1])
        assert (result.texts, result.problems) == ([{"price": other}], [])


def test_a_long_byline_that_is_no_name_is_passed_over():
    junk = "Wordswithoutanyspacesorstops " * 7 + "(12)"
    one = page(f'<h1>Tides</h1><p class="author-note">{junk}</p><p class="author">Ada Marsh</p>', "Tides")
    assert wb.extract(wb.suggest(schema(author="text"), [one]), one).texts == [{"author": "Ada Marsh"}]


def test_an_approved_guess_doubts_a_page_that_has_lost_a_value():
    rules = wb.suggest(template("event"), EVENTS[:3])
    changed = wb.Page(EVENTS[3].html.replace("Start: 21:00", ""), url=EVENTS[3].url)
    assert [problem.field for problem in wb.extract(rules, changed).problems] == ["time"]


@pytest.mark.parametrize("html", ["", "<p>", "<frameset></frameset>", "<table><tr><td><a href='http://['>x</a>" * 3])
@pytest.mark.parametrize("name", ["event", "programme", "holdings"])
def test_a_page_with_nothing_gets_no_rules(html, name):
    assert wb.suggest(template(name), [wb.Page(html)]).variants == ()


FACTS = {
    "captions": "<div><p><b>19:00</b><br><small>Doors</small></p><p><b>20:15</b><br><small>Start</small></p>"
    "<p><b>£12</b><br><small>Price</small></p></div>",
    "a table of one row": "<table><tr><th>Doors<th>Start<th>Price<tr><td>19:00<td>20:15<td>£12</table>",
    "words after": "<p>19:00 Doors<br>20:15 Start</p><p>£12 advance<br>£16 box office</p>",
}


@pytest.mark.parametrize("facts", FACTS)
def test_a_label_may_stand_under_over_or_after_its_value(facts):
    one = page(f"<h1>Low Tide</h1><p>12 March 2027</p>{FACTS[facts]}", "Low Tide")
    [record] = wb.extract(wb.suggest(schema(doors="time", time="time", price="money"), [one]), one).records
    assert (record["doors"], record["time"], record["price"].amount) == (time(19), time(20, 15), 12)


@pytest.mark.parametrize("credit", ["Directed by Ann Weir", "Dir. Ann Weir | UK | 2026"])
def test_a_credit_needs_no_colon(credit):
    one = page(f"<h1>Low Tide</h1><p>{credit}</p>", "Low Tide")
    assert wb.extract(wb.suggest(schema(director="text"), [one]), one).texts == [{"director": "Ann Weir"}]
