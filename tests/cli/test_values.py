"""Values as they are meant, from an answer to the output."""

import csv
import json
import os
from pathlib import Path

import pytest

from tests.sites import FUND, schema, table
from workbench.app.runs.queue import accept, review_queue
from workbench.runtime.errors import WorkbenchError

NAMES = ("Amber", "Birch", "Cedar")


def page(name, value):
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><h1>{name}</h1><p class="v">{value}</p>'


@pytest.fixture
def add(cli):
    """A source called s, with a title and the field v, on the pages p/0.html and so on."""

    def make(field, *texts):
        Path("p").mkdir()
        for number, text in enumerate(texts):
            Path(f"p/{number}.html").write_text(page(NAMES[number], text), encoding="utf-8")
        Path("schema.json").write_text(schema(title="text", v=field).model_dump_json())
        assert cli("add", "s", "p", "--schema", "schema.json").code == 0

    return make


@pytest.fixture
def dates(add, cli, answer):
    add("date", "5 March 2027", "6 March 2027")
    assert answer("s", {"0.html": {"title": "Amber", "v": "2027-03-05"}}).code == 0
    assert cli("approve", "s").code == 0


def test_answer_that_is_not_of_its_type_fails_with_a_diagnosis(add, cli, answer):
    add("date", "September", "October")
    ran = answer("s", {"0.html": {"title": "Amber", "v": "September"}})
    assert (ran.code, "(not_of_type)" in ran.err) == (1, True)
    shown = cli("show", "s", "--json").lines[0]
    assert (shown["version"], [entry["confirmed"] for entry in shown["pages"]]) == (1, [False, False])


@pytest.mark.parametrize("text", ["12–14 Mar", "September", "03/04/2027"])
def test_accept_never_ships_a_blank(dates, cli, store, job, text):
    Path("p/2.html").write_text(page("Cedar", text), encoding="utf-8")
    assert cli("run", "s", "p").code == 1
    refused = 0
    for group in review_queue(store):
        try:
            accept(store, group, group.items, job)
        except WorkbenchError:
            refused += 1
    ran = cli("run", "s", "p")
    assert (refused, ran.code, [line["v"] for line in ran.lines]) == (1, 1, ["2027-03-05", "2027-03-06"])


def test_range_of_days_ships_its_start(dates, cli, store, job):
    Path("p/2.html").write_text(page("Cedar", "12–14 Mar 2027"), encoding="utf-8")
    cli("run", "s", "p")
    for group in review_queue(store):
        accept(store, group, group.items, job)
    assert cli("run", "s", "p").lines[2]["v"] == "2027-03-12"


def test_show_gives_typed_values_beside_the_texts(dates, cli):
    assert 'title: "Birch"\n  v: "6 March 2027" = 2027-03-06\n' in cli("show", "s").out


def test_files_modified_time_gives_no_year(dates, cli):
    Path("new.html").write_text(page("Cedar", "7 March"))
    os.utime("new.html", (0, 1_770_000_000))
    assert cli("add", "s", "new.html").code == 0
    assert "missing_year=upcoming|past|YEAR" in cli("show", "s").err
    assert cli("formats", "s", "missing_year=2031").code == 0
    assert cli("show", "s", "--json").lines[0]["pages"][2]["records"][0]["v"] == "2031-03-07"


@pytest.mark.parametrize(("meaning", "numbers"), [("count", ["128", "54"]), ("negative", ["-128", "-54"])])
def test_brackets_are_asked_about_and_answered(add, cli, answer, meaning, numbers):
    add("number", "(128)", "(54)")
    assert "brackets=count|negative" in answer("s", {"0.html": {"title": "Amber", "v": "(128)"}}).err
    [problem] = cli("show", "s", "--json").lines[0]["pages"][1]["problems"]
    assert (problem["kind"], problem["question"]) == ("ambiguous", "brackets")
    cli("formats", "s", f"brackets={meaning}")
    cli("approve", "s")
    assert [line["v"] for line in cli("run", "s").lines] == numbers


def test_run_says_which_rows_it_left_out_and_why(fund, cli):
    Path("fund.html").write_text(table([*FUND, ("", "Total", "100.0%", "$10,000,000")]))
    cli("export", "fund", "--to", "rules", "-o", "r.json")
    run = cli("run", "fund", "fund.html")
    for ran in (run, cli("extract", "r.json", "fund.html")):
        assert (ran.code, len(ran.lines)) == (0, 5)
        assert "Left out of fund.html: “Total 100.0% $10,000,000” is a total." in ran.err
    assert "1 row left out." in run.err


def test_holdings_take_zeros_foreign_tickers_cash_and_shorts(cli, answer):
    rows = [
        *FUND,
        ("7203 JT", "Kita Motors", "1.25%", "$125,000"),
        ("GONE", "Delisted Mining", "0.00", "$0"),
        ("SHRT", "Overpriced Inc", "-2.0%", "-$200,000"),
        ("--", "US Dollars", "0.5%", "$50,000"),
        ("--", "Euros", "0.1%", "$10,000"),
        ("", "Cash and other", "0.15%", "$15,000"),
    ]
    Path("f.html").write_text(table(rows))
    cli("add", "f", "f.html", "--template", "holdings")
    given = [dict(zip(("ticker", "name", "weight", "market_value"), row, strict=True)) for row in rows[5:8]]
    corrected = answer("f", {"f.html": given})
    assert (corrected.code, "--relax" in corrected.err) == (0, False)
    cli("approve", "f")
    ran = cli("run", "f")
    assert (ran.code, [line["name"] for line in ran.lines]) == (0, [row[1] for row in rows])
    assert [line["weight"] for line in ran.lines[6:8]] == ["0.00", "-2.0"]
    assert {(line["shares"], line["as_of"]) for line in ran.lines} == {(None, None)}


def test_programme_template_ships_a_cancelled_event_with_its_status(cli, answer):
    shows = [
        ("Moss Trio", "5 March 2027", ""),
        ("Reed Choir", "6 March 2027", "Cancelled"),
        ("Low Tide", "9 March 2027", ""),
    ]
    items = ""
    for number, (title, day, status) in enumerate(shows):
        badge = status and f'<span class="badge">{status}</span>'
        items += f'<li class="show"><h3><a href="/e/{number}">{title}</a></h3><p class="day">{day}</p>{badge}</li>'
    Path("p.html").write_text(f'<html lang="en"><link rel="canonical" href="https://pier.example/"><ul>{items}</ul>')
    cli("add", "pier", "p.html", "--template", "programme")
    given = [
        {"title": "Moss Trio", "date": "2027-03-05", "link": "/e/0", "status": None},
        {"title": "Reed Choir", "date": "2027-03-06", "link": "/e/1", "status": "Cancelled"},
    ]
    assert answer("pier", {"p.html": given}).code == 0
    cli("approve", "pier")
    ran = cli("run", "pier")
    assert (ran.code, [line["status"] for line in ran.lines]) == (0, [None, "Cancelled", None])
    assert (ran.lines[2]["date"], ran.lines[2]["link"]) == ("2027-03-09", "https://pier.example/e/2")


FILMS = {"Low Tide": ["14:00", "18:30"], "Night Ferry": ["20:15"], "Salt": ["11:00", "16:45"]}


def write_films(films):
    items = ""
    for title, times in films.items():
        showings = "".join(f'<span class="at">{time}</span> ' for time in times)
        items += f'<li class="film"><h3>{title}</h3><p>{showings}</p></li>'
    Path("films.html").write_text(f"<ul>{items}</ul>")


@pytest.fixture
def cinema(cli, answer):
    write_films(FILMS)
    fields = schema(
        "listing",
        venue={"fixed": "Pier Room"},
        title={"key": True},
        time={"type": "time", "many": True, "expand": True},
    )
    Path("schema.json").write_text(fields.model_dump_json())
    cli("add", "cinema", "films.html", "--schema", "schema.json")
    given = [{"title": title, "time": FILMS[title]} for title in ("Low Tide", "Night Ferry")]
    assert answer("cinema", {"films.html": given}).code == 0
    assert "doubtful" not in cli("approve", "cinema").err


def test_each_showing_ships_as_a_record_with_the_fixed_value(cinema, cli):
    assert cli("run", "cinema", "-o", "out.csv").code == 0
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["venue"], row["title"], row["time"]) for row in csv.DictReader(file)]
    wanted = []
    for title, times in FILMS.items():
        wanted += [("Pier Room", title, f"{time}:00") for time in times]
    assert rows == wanted
    cli("export", "cinema", "--to", "rules", "-o", "r.json")
    extracted = cli("extract", "r.json", "films.html").lines
    assert [(line["venue"], line["title"], line["time"]) for line in extracted] == wanted


def test_showings_of_one_key_are_counted_apart(cinema, cli):
    cli("run", "cinema", "films.html")
    write_films(FILMS | {"Salt": ["16:45", "21:00", "23:00"]})
    assert "6 records from 1 page (2 added, 0 changed, 1 gone)" in cli("run", "cinema", "films.html").err


def test_fixed_field_takes_no_answer_and_is_never_known_good(cinema, cli, answer, store):
    ran = answer("cinema", {"films.html": [{"title": "Salt", "venue": "Old Mill"}]})
    assert (ran.code, "venue is fixed as 'Pier Room'" in ran.err) == (2, True)
    assert answer("cinema", {"films.html": [{"title": "Salt", "venue": "Pier Room"}]}).code == 0
    [answers] = store.answers.key(store.sources.named("cinema").id).values()
    assert {tuple(sorted(record.values)) for record in answers.records} == {("time", "title")}


def test_a_right_row_in_another_spelling_replaces_its_stored_row(cli, answer, store):
    acts = ("Moss Trio", "Reed Choir", "Low Tide", "Fen Owl")
    rows = "".join(f"<li><h3>{act}</h3><p>{n} March 2027</p><p>{n}:30 pm</p></li>" for n, act in enumerate(acts, 5))
    Path("gigs.html").write_text(f'<html lang="en"><ul>{rows}</ul>')
    Path("schema.json").write_text(schema("listing", title="text", date="date", time="time").model_dump_json())
    cli("add", "pier", "gigs.html", "--schema", "schema.json")
    cli("approve", "pier")
    assert answer("pier", {"gigs.html": [{"title": "Reed Choir", "date": "2027-03-06", "time": "18:30"}]}).code == 0
    [answers] = store.answers.key(store.sources.named("pier").id).values()
    assert ([len(record.values) for record in answers.records], answers.complete) == ([3] * 4, True)


def test_a_right_row_in_the_sites_time_zone_replaces_its_stored_row(cli, answer, store):
    acts = ("Moss Trio", "Reed Choir", "Low Tide", "Fen Owl")
    shows = [{"title": act, "startDate": 1804294800000 + n * 259_200_000} for n, act in enumerate(acts)]
    Path("gigs.json").write_text(json.dumps({"upcoming": shows}))
    cli("add", "pier", "gigs.json", "--template", "programme")
    cli("formats", "pier", "time_zone=America/New_York")
    cli("approve", "pier")
    assert answer("pier", {"gigs.json": [{"title": "Reed Choir", "date": "8 March 2027", "time": "20:00"}]}).code == 0
    [answers] = store.answers.key(store.sources.named("pier").id).values()
    assert (len(answers.records), answers.complete) == (4, True)
