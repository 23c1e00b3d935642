import json
import os
import subprocess
import sys

import pytest

from tests.sites import EVENTS, FUND, classic, holdings, table, values, write_start_and_doors


def shown(cli, name="shows"):
    return cli("show", name, "--json").lines[0]


def test_rules_from_two_pages_are_right_on_the_rest_and_travel(events, cli):
    assert [page["texts"] for page in shown(cli)["pages"]] == [[values(event)] for event in EVENTS]
    assert cli("export", "shows", "--to", "rules", "-o", "rules.json").code == 0
    [record] = cli("extract", "rules.json", "old/e2.html").lines
    price = {"amount": "9.50", "upper": None, "currency": "$", "is_lowest": True}  # the page says "From"
    assert record == {
        "title": "Organ Hour",
        "price": price,
        "venue": "St Anne",
        "_page": os.path.normpath("old/e2.html"),
    }
    assert cli("extract", "rules.json", "--texts", "old/e2.html").lines[0]["price"] == "$9.50"
    assert cli("import", "rules.json").code == 0
    assert {s["name"]: s["state"] for s in cli("status", "--json").lines[0]} == {
        "shows": "approved",
        "shows 2": "in review",
    }
    assert "no approved rules" in cli("export", "shows 2", "--to", "rules", "-o", "x.json").err


def test_typo_fails_and_takes_nothing_away(events, cli, answer):
    before = shown(cli)
    ran = answer("shows", {"e2.html": {"title": "Organ Huor"}})
    assert ran.code == 1
    assert "The closest text is “Organ Hour”" in ran.err
    assert "1 field on 1 page still differs" in ran.err
    assert shown(cli) == before | {"state": "failed"}
    assert len(cli("run", "shows", "old").lines) == 5


def test_old_answers_test_each_new_correction(events, answer):
    ran = answer("shows", {"e2.html": {"venue": "All"}})
    assert (ran.code, "e2.html, venue" in ran.err) == (1, True)


def test_one_bad_file_does_not_stop_the_rest(cli, tmp_path):
    (tmp_path / "good.html").write_text(classic(*EVENTS[0]))
    (tmp_path / "empty.html").touch()
    ran = cli("add", "s", "empty.html", "gone.html", "good.html")
    assert ran.code == 2
    assert ran.err.splitlines()[:3] == [
        "empty.html is empty. Save the page again.",
        "gone.html does not exist.",
        "Added 1 page to s.",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not one line of JSON"),
        ('{"page": "nope.html", "values": {}}', "not one of the source's saved pages"),
        ('{"page": "e0.html", "values": {"titel": "x"}}', "'titel' is no field"),
        ('{"page": "e0.html", "values": {"title": true}}', "must be text"),
        ('{"page": "e0.html", "values": [{}, {}]}', "one object"),
        ('{"page": "e0.html", "values": {"title": " "}}', "is blank"),
        ("[]", 'needs "page"'),
    ],
)
def test_bad_answers_file(events, cli, tmp_path, line, cause):
    (tmp_path / "a.jsonl").write_text(f"\n{line}\n")
    ran = cli("correct", "shows", "a.jsonl")
    assert (ran.code, ran.err.startswith("a.jsonl, line 2: "), cause in ran.err) == (2, True, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_answers_file_as_windows_saves_it(events, cli, tmp_path, encoding):
    (tmp_path / "a.jsonl").write_bytes(
        '{"page": "C:\\\\x\\\\e2.html", "values": {"price": 9.50}}\r\n\r\n'.encode(encoding)
    )
    assert cli("correct", "shows", "a.jsonl").code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"format": 4}', "newer Correction Workbench"),
        ('{"schema": {}}', "no format version"),
        (
            '{"format": 1, "schema": {"fields": [{"name": "f"}]}, "variants": [{"fields": {"f": {"reads": [{"css": "a["}]}}}]}',
            "'a[' is not valid CSS",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_bad_rules_file(cli, tmp_path, content, cause):
    (tmp_path / "r.json").write_text(content)
    ran = cli("import", "r.json")
    assert (ran.code, ran.err.startswith("r.json"), cause in ran.err) == (2, True, True)


def test_page_text_cannot_drive_the_terminal(events, cli, tmp_path):
    (tmp_path / "x.html").write_text(classic("\x1b[2JGone \x9b", "$1", "[bold]Hall"), encoding="utf-8")
    cli("add", "shows", "x.html")
    for ran in (cli("show", "shows"), cli("show", "shows", "--json")):
        assert not {"\x1b", "\x9b"} & set(ran.out)
        assert "[bold]Hall" in ran.out


def test_constraint_that_a_confirmed_value_breaks_can_be_relaxed(cli, answer, tmp_path):
    rows = [("BILL", "Treasury Bills", "1200.0%", "$100,000"), *FUND]
    (tmp_path / "f.html").write_text(table(rows))
    cli("add", "f", "f.html", "--template", "holdings")
    assert "--relax" in answer("f", {"f.html": holdings(rows)[:2]}).err
    assert answer("f", {"f.html": holdings(rows)[:2]}, "--relax").code == 0
    assert shown(cli, "f")["pages"][0]["problems"] == []


def test_ambiguous_date_is_asked_once(cli, answer, tmp_path):
    (tmp_path / "p.html").write_text("<time>03/04/2027</time>")
    (tmp_path / "s.json").write_text(json.dumps({"fields": [{"name": "day", "type": "date"}]}))
    cli("add", "s", "p.html", "--schema", "s.json")
    assert "date_order=day_first|month_first" in answer("s", {"p.html": {"day": "03/04/2027"}}).err
    assert cli("formats", "s", "date_order=day_first").code == 0
    assert (shown(cli, "s")["questions"], shown(cli, "s")["pages"][0]["records"]) == ([], [{"day": "2027-04-03"}])


def test_library_and_commands_load_neither_qt_nor_openai():
    code = "import sys, workbench, workbench.cli.main; print({'PySide6', 'openai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_answers_that_conflict_are_kept_only_on_purpose(cli, answer, tmp_path):
    cli("add", "gigs", *write_start_and_doors(tmp_path), "--schema", "schema.json")
    answers = {"a.html": {"time": "20:00"}, "b.html": {"time": "18:30"}}
    refused = answer("gigs", answers)
    assert (refused.code, "“Doors”" in refused.err, "--keep-both" in refused.err) == (1, True, True)
    assert answer("gigs", answers, "--keep-both").code == 0
