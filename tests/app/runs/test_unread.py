"""A run asks once about rows that it cannot account for, and knows whose page it reads."""

import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from tests.guards import lists
from tests.programmes import GIGS, gigs, items, programme, tiles
from tests.routes.venue import last_run, titles
from tests.sites import schema

ROWS = gigs(12, date(2037, 3, 2))
OTHERS = gigs(3, date(2037, 6, 1), seed=9)
LATER = gigs(2, date(2037, 8, 1), seed=5)


def named(*groups):
    return [row["title"] for rows in groups for row in rows]


@pytest.fixture
def settled(cli, answer):
    """Makes a source called hall of a page, and returns the function that runs it on a later one."""

    def settle(first, rows=ROWS, fields=GIGS, name="hall.html"):
        def run(content):
            Path(name).write_text(content, encoding="utf-8")
            return cli("run", "hall", name)

        Path(name).write_text(first, encoding="utf-8")
        Path("fields.json").write_text(fields.model_dump_json())
        assert cli("add", "hall", name, "--schema", "fields.json").code == 0
        assert answer("hall", {name: rows[:2]}).code == 0
        assert cli("approve", "hall").code == 0
        assert run(first).code == 0
        return run

    return settle


def in_a_box(rows):
    listed = items(rows, "extra").replace("<li", "<div").replace("</li", "</div")
    return f'<section class="more"><h2>Just added</h2><div class="strip">{listed}</div></section>'


def test_known_records_that_move_to_another_container_are_read(cli, settled):
    ran = settled(programme(ROWS))(programme(ROWS[:8], after=in_a_box(ROWS[8:])))
    assert (ran.code, titles(ran), last_run(cli)["status"]) == (0, named(ROWS), "healed"), ran.err


@pytest.mark.parametrize(("options", "wanted"), [(["--wanted"], True), (["--not-wanted"], False), ([], False)])
def test_new_records_in_a_new_box_are_asked_about_once(cli, settled, options, wanted):
    run = settled(programme(ROWS))
    ran = run(programme(ROWS, after=in_a_box(OTHERS)))
    assert (ran.code, ran.lines, "Are the unread records wanted?" in ran.err) == (1, [], True), ran.err
    answered = cli("approve", "hall", "--run", 2, *options)
    assert answered.code == 0, answered.err
    assert titles(cli("records", "hall")) == named(ROWS, OTHERS * wanted)
    ran = run(programme(ROWS[1:], after=in_a_box(LATER)))
    assert (ran.code, titles(ran)) == (0, named(ROWS[1:], LATER * wanted)), ran.err


def test_wanted_records_in_other_markup_need_the_values_of_one(cli, answer, settled):
    run = settled(programme(ROWS))
    run(programme(ROWS, after=f"<section>{tiles(OTHERS)}</section>"))
    refused = cli("approve", "hall", "--run", 2, "--wanted")
    assert (refused.code, "Give the values of one of them" in refused.err) == (2, True)
    assert last_run(cli)["status"] == "quarantined"
    taught = answer("hall", {"hall.html": OTHERS[:1]})
    assert (taught.code, cli("approve", "hall").code) == (0, 0), taught.err
    ran = run(programme(ROWS[1:], after=f"<section>{tiles(LATER)}</section>"))
    assert (ran.code, titles(ran)) == (0, named(ROWS[1:], LATER)), ran.err


def test_a_box_on_a_later_page_of_the_first_guess_stops_no_run(cli):
    Path("fields.json").write_text(GIGS.model_dump_json())
    Path("1.html").write_text(programme(ROWS[:8]))
    Path("2.html").write_text(programme(ROWS[8:], after=f"<aside>{tiles(OTHERS)}</aside>"))
    cli("add", "hall", "1.html", "2.html", "--schema", "fields.json")
    cli("approve", "hall")
    ran = cli("run", "hall")
    assert (ran.code, titles(ran)) == (0, named(ROWS)), ran.err


def test_an_answer_needs_a_question(cli, settled):
    settled(programme(ROWS))
    assert "Only the last run's question" in cli("approve", "hall", "--run", 1, "--not-wanted").err


@pytest.mark.parametrize(("options", "wanted"), [(["--wanted"], True), ([], False)])
def test_a_new_section_of_past_events_is_asked_about_once(cli, answer, settled, options, wanted):
    def with_past(rows):
        return programme(ROWS, after=f'<h2>Past events</h2><ul class="gigs">{items(rows)}</ul>')

    past = gigs(4, date(2020, 1, 6), seed=11)
    run = settled(programme(ROWS))
    assert run(with_past(past[:3])).code == 1
    answered = cli("approve", "hall", "--run", 2, *options)
    assert answered.code == 0, answered.err
    ran = run(with_past(past))
    assert (ran.code, titles(ran)) == (0, named(ROWS, past * wanted)), ran.err


@pytest.mark.parametrize(
    ("banner", "code"),
    [
        ("<div>Don't miss <a href='/x'>{title}</a></div>", 1),
        ("<nav><a href='/x'>{title}</a></nav>", 0),
        ("<p>We last had <i>{title}</i> here on 3 May 2031, and hope for more.</p>", 0),
        ("", 0),
    ],
)
def test_a_record_is_not_gone_while_it_stands_on_the_page(settled, banner, code):
    ran = settled(programme(ROWS))(programme(ROWS[1:], before=banner.format(**ROWS[0])))
    assert (ran.code, ROWS[0]["title"] in ran.err) == (code, bool(code)), ran.err


def test_an_event_that_is_left_only_in_a_known_teaser_box_is_not_gone(settled):
    run = settled(programme(ROWS, after=f"<aside><div>{tiles(OTHERS)}</div></aside>"))
    ran = run(programme(ROWS[1:], after=f"<aside><div>{tiles([ROWS[0], *OTHERS])}</div></aside>"))
    assert (ran.code, ROWS[0]["title"] in ran.err) == (1, True), ran.err


HOLDINGS = schema("listing", name="text", weight="percent")
NAMES = [f"{word.title()} Mills" for word in lists.words(70, 2)]
HELD = [{"name": name, "weight": "2.50%" if number < 40 else "0.00%"} for number, name in enumerate(NAMES)]


def fund(name="Quay Income Fund", day=3, rows=HELD, note=""):
    lines = "".join(f"{row['name']},{row['weight']}\n" for row in rows)
    return (
        f'"{name}, {day} May 2026"\nFund ISIN:,IE00QUAY0001\nNet assets:,USD {day}4000.50\n\nName,Weight\n{lines}{note}'
    )


@pytest.mark.parametrize(
    ("today", "code"),
    [
        (fund(day=4), 0),
        (fund("Quay Income Fund plc", 4), 0),
        (fund("Quay Growth Fund", 4), 1),
        (fund(day=4).replace("QUAY0001", "QUAY0002"), 1),
    ],
    ids=["next day", "longer name", "sister fund", "other identifier"],
)
def test_a_file_that_names_another_fund_is_held_until_a_person_says_it_is_right(cli, settled, today, code):
    run = settled(fund(), HELD, HOLDINGS, "fund.csv")
    ran = run(today)
    assert (ran.code, "may be another list" in ran.err) == (code, bool(code)), ran.err
    assert (cli("approve", "hall", "--run", 2).code, run(today.replace("4 May", "5 May")).code) == (0, 0)


def test_a_fund_that_is_named_in_every_row_is_known_by_that(settled):
    def file(name):
        return "Fund,Name,Weight\n" + "".join(f"{name},{row['name']},{row['weight']}\n" for row in HELD)

    run = settled(file("QINC"), HELD, HOLDINGS, "fund.csv")
    assert "The page says “QGRO” where it said “QINC”" in run(file("QGRO")).err


def test_sister_funds_in_one_source_are_each_known_by_their_own_name(cli):
    def save(day, suffix=""):
        for number, kind in enumerate(["Income", "Growth"]):
            text = fund(f"Quay {kind} Fund", day, HELD[: 70 - number]).replace("\n\n", f"\nAs of:,{day} May 2026\n\n")
            Path(f"{kind}{suffix}.csv").write_text(text)
        return [f"Income{suffix}.csv", f"Growth{suffix}.csv"]

    Path("fields.json").write_text(schema("listing", name="text", weight="percent", as_of="date").model_dump_json())
    assert (cli("add", "quay", *save(3), "--schema", "fields.json").code, cli("approve", "quay").code) == (0, 0)
    for pages in (save(4)[:1], save(4), save(5, "-5")):
        ran = cli("run", "quay", *pages)
        assert "may be another list" not in ran.err
    pages = save(6, "-5")
    Path(pages[1]).write_text(Path(pages[0]).read_text())
    ran = cli("run", "quay", *pages)
    assert (ran.code, "has the name of Quay Income Fund" in ran.err) == (1, True), ran.err


def test_a_programme_may_be_renamed_but_not_replaced(settled):
    run = settled(programme(ROWS))
    assert "may be another list" in run(programme(gigs(12, date(2037, 3, 2), seed=21), name="Mill Studio")).err
    assert run(programme(ROWS[1:], name="Ferry Arts Centre")).code == 0


def test_an_exported_script_knows_what_its_address_last_called_itself(cli, site):
    site.routes["/fund.csv"] = 200, {"Content-Type": "text/csv"}, fund()
    Path("fields.json").write_text(HOLDINGS.model_dump_json())
    cli("add", "quay", f"{site.url}/fund.csv", "--schema", "fields.json")
    assert (cli("approve", "quay").code, cli("run", "quay").code) == (0, 0)
    assert cli("export", "quay", "--to", "python", "-o", "quay.py").code == 0
    site.routes["/fund.csv"] = site.routes["/sister.csv"] = 200, {"Content-Type": "text/csv"}, fund("Quay Growth Fund")
    for path, count in (("/fund.csv", 0), ("/sister.csv", 70)):
        done = subprocess.run([sys.executable, "quay.py", site.url + path], capture_output=True, text=True, check=False)
        assert (len(list(map(json.loads, done.stdout.splitlines()))), done.returncode) == (count, not count), (
            done.stderr
        )


@pytest.mark.parametrize(("lost", "code"), [(7, 1), (2, 0)])
def test_a_fund_that_loses_only_its_weightless_tail_is_held(settled, lost, code):
    ran = settled(fund(), HELD, HOLDINGS, "fund.csv")(fund(day=4, rows=HELD[:-lost]))
    assert (ran.code, "The list stops early" in ran.err) == (code, bool(code)), ran.err


def test_a_new_way_to_end_is_asked_about_once(cli, settled):
    run = settled(fund(note="\nNothing here is advice, and all of it may change.\n"), HELD, HOLDINGS, "fund.csv")
    assert (run(fund(day=4)).code, cli("approve", "hall", "--run", 2).code) == (1, 0)
    assert run(fund(day=5, rows=HELD[:-1])).code == 0
