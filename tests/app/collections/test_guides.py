import csv
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import openpyxl

import workbench as wb
from tests.guides import MILL, Venue, calendar, guide


def rows(cli, title):
    return [row for row in cli("records", "guide").lines if row["title"].startswith(title)]


def changes(cli, *runs):
    return [(line["change"], line["key"].split(" / ")[0]) for line in cli("diff", "guide", *runs, "--json").lines]


def test_one_table_has_every_field_and_each_event_once(cli, store):
    guide(cli, store)
    at_the_mill, at_the_pier = rows(cli, "Moss Trio")
    assert at_the_mill["_sources"] == ["mill", "city"]
    assert (at_the_mill["price"]["amount"], at_the_mill["genre"], at_the_mill["venue"]) == ("12", "Jazz", "Old Mill")
    assert (at_the_pier["_sources"], at_the_pier["price"]) == (["city"], None)
    for name in ("guide.csv", "guide.xlsx"):
        assert cli("records", "guide", "-o", name).code == 0
    lines = list(csv.DictReader(Path("guide.csv").read_text(encoding="utf-8-sig").splitlines()))
    starts = [line["start"] for line in lines]
    assert (len(starts), starts[0], starts[-1]) == (12, "2127-03-05T20:00:00+00:00", "2127-07-21T12:00:00+01:00")
    assert [row[1] for row in openpyxl.load_workbook("guide.xlsx").active.values] == ["start", *starts]
    cli("collect", "guide", "city", "mill")
    assert rows(cli, "MOSS")[0]["_sources"] == ["city", "mill"]


def test_unsure_pair_stays_apart_and_is_asked_about_once(cli, store):
    mill, city = guide(cli, store)
    [question] = cli("collect", "guide", "--json").lines[0]["questions"]
    assert f"--same {question['id']}" in cli("collect", "guide").err
    assert len(rows(cli, "Heron")) == 2
    assert "Answer with" not in cli("collect", "guide", "--apart", question["id"]).err
    assert len(rows(cli, "Heron")) == 2
    cli("collect", "guide", "--ask-again", question["id"])
    cli("collect", "guide", "--same", question["id"])
    mill.run(more="Heron Quartet,2127-08-06,19:30,£15,On sale")
    city.run(more="Heron Quartet: Late Works,2127-08-06 19:30,Old Mill,Classical,Available")
    assert [row["_sources"] for row in rows(cli, "Heron")] == [["mill", "city"]] * 2
    assert cli("collect", "guide", "--json").lines[0]["questions"] == []


def test_zone_and_venue_are_asked_for_until_they_are_known(cli, store):
    Venue(store, "mill", MILL)
    asked = cli("collect", "guide", "mill").err
    assert "settings time_zone=" in asked
    assert "Which venue does mill list?" in asked
    cli("settings", "time_zone=Europe/Paris")
    assert cli("collect", "guide", "--venue", "mill=Old Mill").err == ""
    assert rows(cli, "Moss")[0]["start"] == "2127-03-05T20:00:00+01:00"


def test_cancellation_by_the_later_source_outlasts_its_listing(cli, store):
    _, city = guide(cli, store)
    city.run({"Pine Choir,": "Pine Choir - CANCELLED,"})
    assert [(row["title"], row["status"]) for row in rows(cli, "Pine")] == [("Pine Choir", "Cancelled")]
    assert changes(cli) == [("cancelled", "Pine Choir")]
    city.run(without="Pine")
    city.run()
    assert calendar(cli)["Pine Choir", "Old Mill"]["status"] == "CANCELLED"
    assert changes(cli) == []
    city.run(more="Pine Choir,2127-07-10 18:00,Old Mill,Choral,Available")
    assert changes(cli) == [("back on", "Pine Choir")]


def test_mornings_changes_are_told_by_kind_and_as_chosen(cli, store):
    mill, city = guide(cli, store, day="2127-03-05")
    assert "nothing to compare" in cli("diff", "guide").err
    edits = {"03-12,22:00": "03-13,21:00", "£11,On sale": "£11,Sold out", "£9,On sale": "£9,Cancelled", "£14": "£16"}
    mill.run(edits, without="Moss", more="River Lights,2127-08-01,19:00,£7,On sale", day="2127-03-06")
    city.run({"wedding": "party"}, without=("MOSS", "Tide"), day="2127-03-06")
    assert changes(cli) == changes(cli, 2, 4) == [
        ("cancelled", "Kestrel Brass"), ("moved", "Late Lantern Club"), ("sold out", "Linden Duo"), ("new", "River Lights"),
        ("changed", "Salt and Signal"), ("changed", "Private hire: party"), ("gone", "Tide Tables"), ("over", "Moss Trio"),
    ]  # fmt: skip
    assert "moved Late Lantern Club / 2127-03-13 / 21:00 / Old Mill: start 2127-03-12 22:00 → 2127-03-13 21:00\n" in cli("diff", "guide").out  # fmt: skip
    cli("collect", "guide", "--count", "title,start", "--leave-out", "title=private HIRE*")
    assert [kind for kind, _ in changes(cli)] == ["cancelled", "moved", "new", "gone", "over"]
    assert rows(cli, "Private") == []
    cli("collect", "guide", "--count", "usual", "--take-in", "title=Private hire*")
    assert len(changes(cli)) == 8
    told = [(line["source"], line["change"]) for line in cli("history", "guide", "Linden Duo", "--json").lines]
    assert told == [("mill", "added"), ("mill", "changed")]
    assert cli("history", "guide", "Tide Tables").out.split()[-1] == "gone"


def test_running_a_source_again_hides_none_of_the_mornings_changes(cli, store):
    mill, _ = guide(cli, store)
    for run in (1, 2):
        store.runs.redate(run, datetime(2020, 1, 1, 6, tzinfo=UTC))
    mill.run({"£14": "£16"})
    mill.run()
    assert changes(cli) == [("changed", "Salt and Signal")]


def test_event_keeps_its_uid_when_it_moves_changes_hands_or_is_away(cli, store):
    mill, _ = guide(cli, store)
    before = calendar(cli)
    assert len({event["uid"] for event in before.values()}) == 12
    assert before["Pine Choir", "Old Mill"].start == datetime(2127, 7, 10, 17, tzinfo=UTC)
    mill.run({"07-11,18:30": "07-12,18:30"}, without=("Pine", "Kestrel"))
    cli("edit", "guide", "Opne Stage", "title=Open Stage")
    calendar(cli)
    mill.run(more="Kestrel Brass,2127-07-14,19:00,£9,On sale")
    after = calendar(cli)
    assert {event["uid"] for event in after.values()} == {event["uid"] for event in before.values()}
    assert {title for (title, _), event in after.items() if event["sequence"]} == {
        "Linden Duo",
        "Pine Choir",
        "Open Stage",
    }


def test_fields_of_one_name_and_two_types_and_whole_days_are_kept(cli, store):
    guide(cli, store)
    days = "\n".join(f"{name} Fair,2127-05-0{day},2127-05-0{day + 2},By donation" for day, name in enumerate(["Print", "Book", "Seed", "Wool"], 1))  # fmt: skip
    Venue(store, "fairs", f"title,date,end_date,price\n{days}", types={"date": "date", "end_date": "date"})
    cli("collect", "guide", "mill", "fairs")
    [fair] = rows(cli, "Print")
    assert (fair["price"], fair["price_text"], fair["_all_day"]) == (None, "By donation", True)
    event = calendar(cli)["Print Fair", "None"]
    assert (event.start, event.end) == (date(2127, 5, 1), date(2127, 5, 4))
    assert cli("run", "--all", "-o", "day.csv", "--one-file").code == 0
    assert [path.name for path in Path().glob("day*")] == ["day.csv"]
    lines = list(csv.DictReader(Path("day.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (len(lines), lines[0]["_start"], lines[-1]["price_text"]) == (18, "2127-03-05T20:00:00+00:00", "By donation")


def test_bad_input_names_its_cause_and_changes_nothing(cli, store):
    guide(cli, store)
    before = cli("collect", "guide", "--json").out
    refused = {
        ("collect", "mill", "city"): "already a source called 'mill'",
        ("collect", "guide", "city", "nobody"): "no source called 'nobody'",
        ("collect", "guide", "city", "--count", "colour"): "no field 'colour'",
        ("collect", "guide", "--same", "00"): "no open question",
        ("collect", "other"): "no collection called 'other'",
        ("add", "guide", "mill.html"): "already a collection",
        ("records", "guide", "--run", "9"): "newest runs: 2, 1",
        ("records", "guide", "-o", "mill.html"): "mill.html",
        ("edit", "guide", "Moss Trio", "genre=Folk"): "fits 2 records",
        ("edit", "guide", "Linden Duo", "title=Duo", "genre=Folk"): "mill has no such field",
        ("edit", "guide", "Linden Duo", "title=Duo", "time=soon"): "'soon' cannot be its time",
    }
    for words, cause in refused.items():
        ran = cli(*words)
        assert (ran.code, cause in ran.err) == (2, True), ran.err
    assert (cli("collect", "guide", "--json").out, cli("edit", "guide").out) == (before, "")
    assert cli("check").code == 0
    assert (cli("collect", "guide", "--delete").code, cli("collect").out) == (0, "")


def test_edit_of_a_merged_event_reaches_each_listing(cli, store):
    guide(cli, store)
    assert cli("edit", "guide", "Pine Choir / 2127-07-10", "start=2127-07-10T18:15:00Z").code == 0
    [row] = rows(cli, "Pine")
    assert (row["start"], row["_sources"]) == ("2127-07-10T19:15:00+01:00", ["mill", "city"])
    assert "start" in row["_edited"]
    assert cli("edit", "guide", "Pine Choir", "start", "--undo").code == 0
    assert "_edited" not in rows(cli, "Pine")[0]


def test_lowest_price_stays_one_in_every_format(cli, store):
    Venue(store, "mill", MILL.replace("£14", "From £14").replace("£15", "From £15"))
    cli("collect", "guide", "mill")
    assert [row["price"].get("is_lowest") for row in cli("records", "guide").lines][:2] == [None, True]
    for name in ("guide.csv", "guide.xlsx"):
        cli("records", "guide", "-o", name)
    lines = list(csv.DictReader(Path("guide.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(line["price"], line["price_is_lowest"]) for line in lines[:2]] == [("12", ""), ("15", "True")]
    assert [row[-1] for row in openpyxl.load_workbook("guide.xlsx").active.values][:3] == [
        "price_is_lowest",
        None,
        "True",
    ]
    assert "price: from 15 GBP" in calendar(cli)["Heron Quartet", "None"]["description"]
    cli("deliver", "mill", "mill.sqlite")
    with closing(sqlite3.connect("mill.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM mill WHERE price_is_lowest").fetchone() == (2,)


def test_api_gives_what_the_commands_give(cli, store):
    mill, _ = guide(cli, store)
    mill.run({"£14": "£16"})
    with wb.Workbench() as bench:
        assert bench.settings(analyst="Bo") == {"time_zone": "Europe/London", "analyst": "Bo"}
        [question] = bench.collect("guide", ["mill", "city"])["questions"]
        assert bench.collect("guide", answers={question["id"]: True}, leave_out=[("genre", "Talk")])["records"] == 10
        bench.edit("guide", "Opne Stage", {"title": "Open Stage"})
        for name in ("guide", "mill"):
            assert (bench.records(name), bench.diff(name)) == (
                cli("records", name).lines,
                cli("diff", name, "--json").lines,
            )
        assert bench.records("mill")[2]["title"] == "Open Stage"
        bench.undo_edits("mill", "Open Stage")
        assert bench.records("mill")[2]["title"] == "Opne Stage"


def test_members_of_a_chain_are_venues_of_their_own(cli, store):
    cli("settings", "time_zone=Europe/London")
    for branch in ("leeds", "york"):
        rows = "".join(
            "<tr><td>" + "</td><td>".join(line.split(",")[:4]) + "</td></tr>" for line in MILL.splitlines()[1:]
        )
        page = f"<title>Regal {branch}</title><h1>Regal {branch}</h1><table><tr><th>title<th>date<th>time<th>price</tr>{rows}</table>"
        Path(f"{branch}.html").write_text(f'<html lang="en"><meta charset="utf-8">{page}</html>', encoding="utf-8")
    for words in (("add", "regal", "leeds.html", "york.html"), ("approve", "regal"), ("run", "regal")):
        assert cli(*words).code == 0
    cli("collect", "guide", "regal", "--venue", "regal=Regal")
    assert "fits 2 records" in cli("edit", "regal", "Moss Trio", "price=£1").err
    assert cli("edit", "regal", "Moss Trio / Regal york", "price=£1").code == 0
    shown = [(row["venue"], row["price"]["amount"]) for row in cli("records", "guide").lines[:2]]
    assert shown == [("Regal leeds", "12"), ("Regal york", "1")]


def test_uid_goes_with_the_earlier_source_when_only_that_one_moves_an_event(cli, store):
    mill, _ = guide(cli, store)
    uid = calendar(cli)["Moss Trio", "Old Mill"]["uid"]
    mill.run({"Moss Trio,2127-03-05": "Moss Trio,2127-03-07"})
    moved = calendar(cli)["Moss Trio", "Old Mill"]
    assert (moved.start.day, moved["uid"], moved["sequence"]) == (7, uid, 1)


def test_history_has_a_day_that_was_filed_later_in_its_place(cli, store):
    mill, _ = guide(cli, store)
    Path("old.html").write_text(mill.page.read_text(encoding="utf-8").replace("£14", "£13"), encoding="utf-8")
    assert cli("backfill", "mill", "old.html", "--captured", "2020-01-05").code == 0
    _, first, second = cli("history", "guide", "Salt and Signal").out.splitlines()
    assert ("2020-01-05 filed  mill  added" in first, "£13 → £14" in second) == (True, True)


def test_cancelled_event_that_its_venue_drops_has_not_moved_and_can_be_put_back_on(cli, store):
    mill, city = guide(cli, store)
    mill.run({"20:00,£12,On sale": "20:00,£12,Cancelled"})
    mill.run(without="Moss")
    assert changes(cli) == [("changed", "MOSS TRIO (live)")]
    assert rows(cli, "MOSS")[0]["status"] == "Cancelled"
    assert cli("edit", "guide", "MOSS TRIO (live)", "status=Available").code == 0
    city.run()
    assert rows(cli, "MOSS")[0]["status"] == "Available"
    cli("edit", "guide", "MOSS TRIO (live)", "--undo")
    assert rows(cli, "MOSS")[0]["status"] == "Cancelled"
