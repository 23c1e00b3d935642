"""Days that a person would not stop, and the one step that clears a stop, through the commands."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.days import WORDS
from tests.sites import schema

AGENDA = schema("listing", title={"required": True}, date="date", summary="text")
LOTS = schema("listing", code={"key": True}, name="text", weight="percent")
LAST_YEAR, NEXT_YEAR = (date.today() + timedelta(days=days) for days in (-365, 365))


def sittings(first=NEXT_YEAR, count=6):
    rows = []
    for number, word in enumerate(WORDS[:count]):
        summary = f"The {word} committee hears the reports of its officers, and then takes questions from the public."
        rows.append({"title": f"{word} Committee", "date": str(first + timedelta(days=number)), "summary": summary})
    return rows


def page(body):
    return f'<html lang="en"><body><h1>Quay Council</h1><main>{body}</main><footer>Open 9:00</footer></body></html>'


def agenda(rows, more=""):
    items = ("".join(f'<p class="{name}">{text}</p>' for name, text in row.items()) for row in rows)
    return page("<ul>" + "".join(f'<li class="sitting">{item}</li>' for item in items) + f"</ul>{more}")


def cards(rows):
    return page(
        "".join("<article>" + "".join(f"<div>{text}</div>" for text in row.values()) + "</article>" for row in rows)
    )


def table(rows, headers=None):
    head = "".join(f"<th>{header}</th>" for header in headers or rows[0])
    body = "".join("<tr>" + "".join(f"<td>{text}</td>" for text in row.values()) + "</tr>" for row in rows)
    return page(f"<table><tr>{head}</tr>{body}</table>")


@pytest.fixture
def run(cli):
    def on(html):
        Path("day.html").write_text(html, encoding="utf-8")
        return cli("run", "s", "day.html")

    return on


@pytest.fixture
def start(cli, answer, run):
    """Approves the source s, and ships its first day."""

    def started(fields, html, rows):
        Path("schema.json").write_text(fields.model_dump_json())
        Path("first.html").write_text(html, encoding="utf-8")
        assert cli("add", "s", "first.html", "--schema", "schema.json").code == 0
        assert answer("s", {"first.html": rows[:3]}).code == cli("approve", "s").code == 0
        assert run(html).code == 0

    return started


@pytest.fixture
def approve(cli):
    return lambda: cli("approve", "s", "--run", cli("status", "--json").lines[0][0]["last_run"]["id"])


ARCHIVE = "<h2>Past meetings</h2>" + "".join(f"<p>{day} March 2020</p>" for day in range(1, 6))


@pytest.mark.parametrize(
    "html",
    [
        agenda([], "<p>There are no upcoming meetings.</p>"),
        agenda([], "<p>Derzeit sind keine Sitzungen geplant.</p>"),
        agenda([], f"<p>Nothing is scheduled.</p>{ARCHIVE}"),
        agenda([{"title": "No meetings are planned for 2040"}]),
    ],
)
def test_a_list_that_says_it_is_empty_is_healthy_and_fills_again(start, run, cli, html):
    start(AGENDA, agenda(sittings(LAST_YEAR)), sittings(LAST_YEAR))
    ran = run(html)
    assert (ran.code, ran.lines) == (0, []), ran.err
    assert [cli("records", "s", "-o", f"out.{suffix}").code for suffix in ("csv", "xlsx", "ics")] == [0, 0, 0]
    assert [line["change"] for line in cli("diff", "s", "--json").lines] == ["gone"] * 6
    assert len(run(agenda(sittings(LAST_YEAR + timedelta(days=60)))).lines) == 6


@pytest.mark.parametrize(
    ("first", "more", "reason"),
    [
        (LAST_YEAR, "", "Its list is empty"),
        (LAST_YEAR, "<p hidden>No upcoming meetings</p>", "Its list is empty"),
        (LAST_YEAR, "<aside>No upcoming meetings</aside>", "Its list is empty"),
        (NEXT_YEAR, "<p>No upcoming meetings</p>", "6 events had yet to take place"),
    ],
)
def test_a_list_that_is_empty_for_no_reason_is_held_until_it_is_approved(start, run, approve, first, more, reason):
    start(AGENDA, agenda(sittings(first)), sittings(first))
    ran = run(agenda([], more))
    assert (ran.code, reason in ran.err, "repair" in ran.err, "layout" in ran.err) == (1, True, False, False), ran.err
    assert approve().code == 0
    assert run(agenda([], "<p>No upcoming meetings</p><hr>")).code == 0


def test_a_notice_beside_records_in_a_new_layout_does_not_make_the_list_empty(start, run):
    start(AGENDA, agenda(sittings(LAST_YEAR)), sittings(LAST_YEAR))
    ran = run(cards(sittings()).replace("<main>", "<main><p>No meetings today</p>"))
    assert ran.code == 1 or len(ran.lines) == 6


def test_a_record_that_lacks_a_required_value_is_approved_once_and_alone(start, run, approve, cli):
    def untitled(*numbers):
        return agenda([row | {"title": ""} if n in numbers else row for n, row in enumerate(sittings())])

    start(AGENDA, agenda(sittings()), sittings())
    ran = run(untitled(4))
    assert (ran.code, len(ran.lines), "workbench approve s --run 2" in ran.err) == (1, 5, True)
    assert approve().code == 0
    assert len(cli("records", "s").lines) == 6
    assert run(untitled(4) + "<hr>").code == 0
    assert run(untitled(4, 5)).code == 1


def test_an_approved_doubt_is_not_raised_for_other_values(start, run, approve):
    def with_fairs(*days):
        fairs = (f"<li><p>{WORDS[-day]} Fair</p><p>{NEXT_YEAR + timedelta(days=day)}</p></li>" for day in days)
        return agenda(sittings(), f"<ol>{''.join(fairs)}</ol>")

    start(AGENDA, agenda(sittings()), sittings())
    assert run(with_fairs(1, 2)).code == 1
    assert "has learned from it" in approve().err
    ran = run(with_fairs(3, 4))
    assert (ran.code, len(ran.lines)) == (0, 6), ran.err


def lots(*codes):
    weights = [30, 25, 20, 12, 8, 5]
    return [{"code": code, "name": f"{WORDS[n]} Bond", "weight": f"{weights[n]}%"} for n, code in enumerate(codes)]


def test_two_lots_with_one_key_are_approved_once_and_a_mere_copy_is_still_held(start, run, approve, cli):
    start(LOTS, table(lots(*"ABCDEF")), lots(*"ABCDEF"))
    assert run(table(lots(*"ABCDEE"))).code == 1
    assert approve().code == 0
    assert len(cli("records", "s").lines) == 6
    assert run(table(lots(*"ABCDED"))).code == 0
    copy = {"code": "G", "name": "Gilt", "weight": "0%"}
    assert "is also that of row 7" in run(table([*lots(*"ABCDED"), copy, copy])).err


@pytest.mark.parametrize("summary", ["Item {}", None])
def test_a_repair_is_accepted_though_a_text_is_rewritten_or_gone(start, run, approve, summary):
    def rewritten(rows):
        if summary is None:
            return [{"title": row["title"], "date": row["date"]} for row in rows]
        return [row | {"summary": summary.format(row["title"][:3])} for row in rows]

    start(AGENDA, agenda(sittings()), sittings())
    assert run(cards(rewritten(sittings()))).code == 1
    assert approve().code == 0
    later = rewritten(sittings(count=8))
    ran = run(cards(later))
    assert (ran.code, [line["summary"] for line in ran.lines]) == (0, [row.get("summary") for row in later]), ran.err


VALUED = schema("listing", code={"key": True}, name="text", value="money")


def positions(factors=(1,), second=False, future=None):
    """Twelve stocks, and perhaps a future, whose value is nothing and whose second figure is not."""
    rows = []
    for number, word in enumerate(WORDS[:12]):
        value = f"${int((90_000 - 6_100 * number) * factors[number % len(factors)]):,}"
        rows.append({"code": word[:4].upper(), "name": f"{word} Mills", "value": value, "second": value})
    if future:
        rows.append({"code": "FUT", "name": "Index Future", "value": "$0", "second": "$48,000"})
    return [{name: text for name, text in row.items() if second or name != "second"} for row in rows]


def value_of_the_future(ran):
    return [line["value"]["amount"] for line in ran.lines if line["code"] == "FUT"]


@pytest.mark.parametrize("factors", [(1.01,), (0.5, 1.6, 1)], ids=["proved", "rebalanced"])
def test_a_choice_between_two_like_columns_stays_open_until_it_is_answered(start, run, approve, cli, answer, factors):
    def redesigned(future):
        return table(positions(factors, True, future), ["Symbol", "Security", "Booked", "Marked"])

    start(VALUED, table(positions()), positions())
    if run(redesigned(future=False)).code:
        assert answer("s", {"day.html": [{"code": "AMBE", "name": "Amber Mills"}]}).code == 0
    assert cli("approve", "s").code == 0
    for _ in range(2):
        ran = run(redesigned(future=True))
        assert (ran.code, value_of_the_future(ran), "It may be" in ran.err) == (1, [], True), ran.err
        approve()
    assert answer("s", {"day.html": [{"code": "FUT", "value": "$48,000"}]}).code == cli("approve", "s").code == 0
    ran = run(redesigned(future=True))
    assert (ran.code, value_of_the_future(ran)) == (0, ["48000"]), ran.err


@pytest.mark.parametrize("order", [1, -1])
def test_a_survivor_that_tells_two_like_columns_apart_settles_the_choice(start, run, cli, order):
    start(VALUED, table(positions(future=True)), positions(future=True))
    rows = [dict(list(row.items())[::order]) for row in positions((0.5, 1.6, 1), True, True)]
    assert run(table(rows, ["Symbol", "Security", "Booked", "Exposure"][::order])).code == 1
    proposal = json.loads(cli("show", "s", "--json").out)["proposal"]
    assert (proposal["texts"][-1]["value"], proposal["problems"]) == ("$0", [])


def test_new_headers_leave_the_old_page_to_the_old_rules(start, run, approve, cli):
    start(VALUED, table(positions()), positions())
    assert run(table(positions((0.5, 1.6, 1)), ["Symbol", "Security", "Booked"])).code == 1
    accepted = approve()
    assert (accepted.code, "cannot read" in accepted.err) == (0, False), accepted.err
    assert cli("export", "s", "--to", "rules", "-o", "rules.json").code == 0
    assert "Symbol" in json.loads(Path("rules.json").read_text())["variants"][1]["labels"]
    assert len(cli("extract", "rules.json", "first.html").lines) == 12


def test_a_repair_is_accepted_though_nothing_tells_its_layout_from_the_old_one(start, run, approve, store):
    start(VALUED, cards(positions()), positions())
    turned = [{name: row[name] for name in ("value", "code", "name")} for row in positions((0.5, 1.6, 1))]
    assert run(cards(turned)).code == 1
    accepted = approve()
    assert (accepted.code, "cannot read first.html" in accepted.err) == (0, True), accepted.err
    assert [line["code"] for line in run(cards(turned)).lines] == [row["code"] for row in turned]
    assert "first.html" in [entry.name for entry in store.pages.confirmed(store.sources.named("s").id)]


def test_texts_that_have_changed_places_are_not_shipped_as_new_records(start, run):
    start(VALUED, cards(positions()), positions())
    ran = run(cards([{name: row[name] for name in ("name", "code", "value")} for row in positions()]))
    assert (ran.code, ran.lines, "had for name" in ran.err) == (1, [], True), ran.err


def test_a_row_that_gains_a_second_showing_is_not_repaired_into_silence(start, run):
    def cinema(second=""):
        starts = [f"{row['date']}, {row['time']}" + second * (row is rows[5]) for row in rows]
        films = [f"<li><h3>{row['title']}</h3><p>{start}</p></li>" for row, start in zip(rows, starts, strict=True)]
        return page(f"<ul>{''.join(films)}</ul>")

    rows = [{"title": f"{WORDS[n]} Road", "date": f"{n + 1} May 2040", "time": f"{12 + n}:15"} for n in range(8)]
    start(schema("listing", title="text", date="date", time="time"), cinema(), rows)
    ran = run(cinema(" 20 May 2040, 21:40"))
    assert (ran.code, len(ran.lines)) == (1, 7), ran.err
