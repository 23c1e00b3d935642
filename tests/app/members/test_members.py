import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from tests.app.members.conftest import FUNDS, day, days_of, health, save
from tests.issuers import bond_file, cinema_page, fund_file, redesigned_file
from workbench import Workbench
from workbench.app.members.dividing import divide_all

FILMS = ["The Long Quay", "Salt Road", "A Winter Ferry", "Night Orchard", "Paper Kites", "Low Tide"]


def test_each_fund_is_a_member_with_its_own_records_and_health(weir, cli):
    ran = cli("run", "weir", *save(2))
    assert (ran.code, days_of(ran)) == (0, dict.fromkeys(FUNDS, "2025-03-05"))
    assert {record["_run"] for record in ran.lines} == {2}
    assert health(cli) == dict.fromkeys(FUNDS, ("healthy", "2025-03-05"))
    assert {(one["change"], one["member"]) for one in cli("diff", "weir", "--json").lines} == {
        ("changed", fund) for fund in FUNDS
    }
    assert "ALD / Alder Works / TECH" in cli("history", "weir", "ALD").err
    assert len(cli("history", "weir", "ALD / TECH", "--json").lines) == 2


def test_wrong_file_holds_only_its_member_and_is_approved_only_by_name(weir, cli):
    short = fund_file("TECH", day(2), rows=5)
    ran = cli("run", "weir", *save(2, VALU=fund_file("GROW", day(2)), TECH=short))
    assert (ran.code, list(days_of(ran)), "has the name of GROW" in ran.err) == (1, ["GROW"], True)
    assert [one for one, _ in health(cli).values()] == ["healthy", "quarantined", "quarantined"]
    assert cli("status", "--json").lines[0][0]["health"] == "held"
    assert days_of(cli("records", "weir")) == {"GROW": "2025-03-05", "VALU": "2025-03-04", "TECH": "2025-03-04"}
    assert {item["member"] for item in cli("queue", "--json").lines[0]} == {"VALU", "TECH"}
    assert "1 member stayed held" in cli("approve", "weir", "--run", 2).err
    assert list(days_of(cli("records", "weir", "--run", 2))) == ["GROW", "TECH"]
    cli("approve", "weir", "--run", 2, "--member", "valu")
    assert set(health(cli).values()) == {("healthy", "2025-03-05")}


@pytest.mark.parametrize(
    "served", [{"VALU": ("GROW", 2)}, {"VALU": ("GROW", 1)}, {"VALU": ("GROW", 2), "GROW": ("VALU", 2)}]
)
def test_file_without_a_name_is_known_for_another_funds_by_its_figures(cli, served):
    nameless = partial(fund_file, named=False)
    cli("add", "weir", *save(0, make=nameless))
    cli("approve", "weir")
    assert cli("run", "weir", *save(1, make=nameless)).code == 0
    wrong = {name: nameless(fund, day(number)) for name, (fund, number) in served.items()}
    assert set(days_of(cli("run", "weir", *save(2, make=nameless, **wrong)))) == set(FUNDS) - set(served)


def test_files_with_new_names_find_their_members_and_a_new_fund_is_told(weir, cli):
    for number, fund in enumerate(["TECH", "BOND", "GROW"]):
        Path(f"download ({number}).csv").write_text(fund_file(fund, day(2)))
    ran = cli("run", "weir", *sorted(Path().glob("download*")))
    assert (ran.code, list(days_of(ran)), "BOND is a new member" in ran.err) == (0, ["TECH", "BOND", "GROW"], True)
    assert (health(cli)["VALU"], "No page was given for VALU" in ran.err) == (("late", "2025-03-04"), True)
    cli("members", "weir", "--drop", "VALU", "--rename", "BOND", "Bonds")
    assert list(days_of(cli("records", "weir"))) == ["GROW", "TECH", "Bonds"]
    assert "VALU" in days_of(cli("records", "weir", "--as-of", day(1)))


def test_file_that_cannot_be_read_holds_no_other_member(weir, cli):
    names = save(2, GROW="<html><title>Not found</title><p>Sorry, nothing is here.</p></html>")
    Path("VALU.csv").unlink()
    assert list(days_of(cli("run", "weir", *names))) == ["TECH"]
    assert [one for one, _ in health(cli).values()] == ["quarantined", "quarantined", "healthy"]
    assert cli("run", "weir", *save(2), "--member", "VALU").code == 0
    assert [one for one, _ in health(cli).values()] == ["quarantined", "healthy", "healthy"]


def test_one_redesign_is_one_repair_and_one_approval(weir, cli, store):
    ran = cli("run", "weir", *save(2, make=redesigned_file, VALU=redesigned_file("TECH", day(2))))
    assert (list(days_of(ran)), store.sources.named("weir").version) == (["GROW", "TECH"], weir.version + 1)
    assert [one for one, _ in health(cli).values()] == ["repaired", "quarantined", "repaired"]
    cli("approve", "weir", "--run", 2)
    assert cli("run", "weir", *save(3, make=redesigned_file)).code == 0
    assert set(health(cli).values()) == {("healthy", "2025-03-06")}


def test_accepted_repair_serves_the_members_that_changed_in_the_same_way(weir, cli):
    renamed = partial(redesigned_file, renamed=True)
    short = "".join(renamed("TECH", day(2)).splitlines(keepends=True)[:-5])
    assert "A repair is proposed" in cli("run", "weir", *save(2, make=renamed, TECH=short)).err
    cli("approve", "weir", "--run", 2)
    assert [one for one, _ in health(cli).values()] == ["healthy", "healthy", "quarantined"]


def test_bond_funds_have_a_layout_of_their_own_and_the_api_does_as_the_commands():
    def files(number):
        return save(
            number, ["GROW", "BOND", "VALU", "BILL"], lambda f, d: (bond_file if f[0] == "B" else fund_file)(f, d)
        )

    with Workbench("own.db", create=True) as workbench:
        workbench.add("weir", *files(1))
        workbench.approve("weir")
        assert workbench.run("weir", *files(2))["status"] == "healthy"
        assert workbench.backfill("weir", *files(0))["records"] == 48
        assert workbench.run("weir", late=True) is None
        assert [(one["health"], one["as_of"]) for one in workbench.members("weir")] == [("healthy", "2025-03-05")] * 4
        firsts = workbench.records("weir", day(1))[::12]
    assert [(record["ticker"], record["cusip"]) for record in firsts] == [("ALD", None), (None, "912800AB0")] * 2


def test_older_store_whose_runs_had_several_funds_gets_each_funds_past(weir, cli, store):
    """An upgrade leaves one member, with each run as one snapshot."""
    with closing(sqlite3.connect(store.path)) as db, db:
        db.executescript(
            """DELETE FROM members WHERE id > 1; DELETE FROM snapshots WHERE id > 1; UPDATE pages SET member = NULL;
            UPDATE members SET name = '', signs = '{}'; UPDATE run_pages SET snapshot = 1;
            UPDATE snapshots SET summary = (SELECT summary FROM runs)"""
        )
    divide_all(store)
    assert health(cli) == dict.fromkeys(FUNDS, ("healthy", "2025-03-04"))
    ran = cli("run", "weir", *save(2, TECH=fund_file("TECH", day(2), rows=5)))
    assert (list(days_of(ran)), len(cli("records", "weir", "--run", 1).lines)) == (["GROW", "VALU"], 36)


def test_fund_that_gains_a_fellow_keeps_its_past(cli):
    cli("add", "weir", *save(0, ["GROW"]))
    cli("approve", "weir")
    assert days_of(cli("run", "weir", *save(1, ["GROW"]))) == {"weir": "2025-03-04"}
    assert list(days_of(cli("run", "weir", *save(2, ["VALU", "GROW"])))) == ["VALU", "GROW"]
    assert days_of(cli("records", "weir", "--as-of", day(1))) == {"GROW": "2025-03-04"}


def test_cinemas_are_members_and_pages_of_one_cinema_are_not(cli):
    pages = {"a.html": ("Leeds", FILMS), "b.html": ("York", FILMS), "c.html": ("York", [f"{f} II" for f in FILMS])}
    for name, page in pages.items():
        Path(name).write_text(cinema_page(*page))
    cli("add", "lumen", *pages)
    cli("approve", "lumen")
    assert list(health(cli)) == ["Lumen Leeds", "Lumen York"]
    for _ in range(2):
        ran = cli("run", "lumen", *pages)
        assert (ran.code, [record["_member"] for record in ran.lines]) == (0, ["Lumen Leeds"] * 6 + ["Lumen York"] * 12)


@pytest.mark.parametrize(("first", "then"), [("files", "in"), ("folder", "in"), ("folder", "late")])
def test_run_on_one_members_file_leaves_the_others_theirs(weir, cli, first, then):
    for folder in ("in", "late"):
        Path(folder).mkdir()
    names = save(2, folder=Path("in"))
    cli("run", "weir", *(["in"] if first == "folder" else [f"in/{name}" for name in names]))
    save(3, ["GROW"], folder=Path(then))
    assert list(days_of(cli("run", "weir", f"{then}/GROW.csv"))) == ["GROW"]
    save(3, ["VALU", "TECH"], folder=Path("in"))
    ran = cli("run", "weir")
    assert (ran.code, days_of(ran)) == (0, dict.fromkeys(FUNDS, "2025-03-06"))


@pytest.mark.parametrize("is_deleted", [False, True])
def test_dropped_members_file_is_read_only_when_it_is_given_again(weir, cli, is_deleted):
    cli("run", "weir", *save(2))
    if is_deleted:
        Path("VALU.csv").unlink()
    cli("members", "weir", "--drop", "VALU")
    ran = cli("run", "weir")
    assert (ran.code, list(days_of(ran))) == (0, ["GROW", "TECH"])
    assert "VALU is back" in cli("run", "weir", *save(3, ["VALU"])).err
    assert set(days_of(cli("run", "weir"))) == set(FUNDS)
