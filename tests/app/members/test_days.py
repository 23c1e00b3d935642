import os
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest

from tests.app.members.conftest import FUNDS, day, days_of, health, save
from tests.issuers import cinema_page, fund_file
from workbench.app.history.days import shipped_snapshots
from workbench.app.members.lateness import late_members
from workbench.app.members.present import present_members
from workbench.store.members import Signs
from workbench.store.models import Summary


def old_files(*numbers, funds=FUNDS):
    names = []
    for number in numbers:
        for fund in funds:
            names.append(f"old-{len(names)}.csv")
            Path(names[-1]).write_text(fund_file(fund, day(number), rows=8))
    return names


def test_backfill_files_days_in_any_order_and_the_newest_stays_the_newest(weir, cli, store):
    ran = cli("backfill", "weir", *old_files(-3, -7, -5))
    assert (ran.code, "Filed 3 days, from 2025-02-24 to 2025-02-28" in ran.err) == (0, True)
    assert set(health(cli).values()) == {("healthy", "2025-03-04")}
    assert days_of(cli("records", "weir", "--as-of", day(-4))) == dict.fromkeys(FUNDS, "2025-02-26")
    assert cli("records", "weir", "--as-of", day(-8)).code == 2
    assert len(shipped_snapshots(store, weir)) == 12
    assert cli("run", "weir", *save(2)).code == 0
    assert {change["change"] for change in cli("diff", "weir", "--json").lines} == {"changed"}
    history = cli("history", "weir", "ALD", "--member", "GROW", "--json").lines
    assert [entry["as_of"] for entry in history] == [str(day(number)) for number in (-7, -5, -3, 1, 2)]


def test_old_day_that_a_run_held_goes_behind_the_newest_when_it_is_approved(weir, cli):
    assert cli("run", "weir", *old_files(-3, funds=["GROW"])).code == 1
    cli("approve", "weir", "--run", 2)
    assert health(cli)["GROW"] == ("healthy", "2025-03-04")
    assert days_of(cli("records", "weir", "--as-of", day(0))) == {"GROW": "2025-02-28"}


def test_backfill_refuses_a_fund_that_is_no_member(weir, cli):
    ran = cli("backfill", "weir", *old_files(-3, funds=["GROW", "BOND"]))
    assert (ran.code, "old-1.csv was not filed" in ran.err, len(health(cli))) == (2, True, 3)


def test_second_file_for_a_day_restates_it_and_both_are_kept(weir, cli):
    restated = fund_file("GROW", day(1)).replace("Alder Works", "Alder Workshops")
    ran = cli("run", "weir", *save(1, GROW=restated))
    assert (ran.code, ran.err.count("restated"), "GROW has restated 2025-03-04" in ran.err) == (0, 1, True)
    for options, name in [(("--run", 1), "Alder Works"), (("--as-of", day(1)), "Alder Workshops")]:
        assert cli("records", "weir", *options).lines[0]["name"] == name


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("funds", [FUNDS, FUNDS[:1]])
def test_second_download_beside_the_first_is_no_new_member(cli, funds, named):
    folder = Path("in")
    folder.mkdir()
    make = partial(fund_file, named=named)
    save(0, funds, make, folder)
    cli("add", "weir", folder)
    cli("approve", "weir")
    usual = len(cli("run", "weir").lines)
    save(1, funds, make, folder)
    os.utime(folder / "GROW.csv", (0, 1e9))
    for name, inputs in [("Alder Works", [folder]), ("Alder Workshops", [folder]), ("Alder Yards", [])]:
        (folder / "GROW (1).csv").write_text(make("GROW", day(1)).replace("Alder Works", name))
        ran = cli("run", "weir", *inputs)
        assert (ran.code, len(ran.lines), len(health(cli))) == (0, usual, len(funds))
        assert name in [record["name"] for record in ran.lines]


def test_unlike_file_under_a_members_name_ships_as_no_new_member(weir, cli):
    Path("GROW (1).csv").write_text(fund_file("GROW", day(2), rows=5))
    ran = cli("run", "weir", "GROW (1).csv", *save(2))
    assert (ran.code, "has the name of GROW" in ran.err) == (1, True)
    assert set(days_of(cli("records", "weir"))) == set(FUNDS)


def test_page_that_states_no_day_is_filed_under_its_capture(cli, store):
    stamp = "<!-- FILE ARCHIVED ON 12:00:00 Mar 2, 2025 -->"
    for number, name in enumerate(["now.html", "stamped.html", "2025-03-09.html", "saved.html", "bare.html"]):
        page = cinema_page(
            "York", [f"The {word} Quay" for word in ["Long", "Old", "Far", "Last", "New"][: 5 - number % 2]]
        )
        Path(name).write_text(page + f"<!-- {number} -->" + stamp * (name == "stamped.html"))
    os.utime("saved.html", (0, datetime(2025, 3, 16, 12).timestamp()))
    cli("add", "york", "now.html")
    cli("approve", "york")
    ran = cli("backfill", "york", "stamped.html", "2025-03-09.html", "saved.html", "bare.html")
    assert (ran.code, "bare.html was not filed: it states no day" in ran.err) == (2, True)
    assert cli("backfill", "york", "bare.html", "--captured", "2025-03-23").code == 0
    days = [snapshot.day.day for snapshot in shipped_snapshots(store, store.sources.named("york"))]
    assert days == [2, 9, 16, 23]


def test_fund_behind_its_fellows_is_late_and_is_alone_in_the_next_late_run(weir, cli):
    assert "VALU is late" in cli("run", "weir", *save(2, VALU=fund_file("VALU", day(1)))).err
    assert [one for one, _ in health(cli).values()] == ["healthy", "late", "healthy"]
    assert cli("status", "--json").lines[0][0]["health"] == "late"
    save(2)
    cli("run", "weir", "--late", "-o", "all.csv")
    assert days_of(cli("records", "weir", "--run", 3)) == {"VALU": "2025-03-05"}
    assert Path("all.csv").read_text().count("2025-03-05") == 36
    assert "No member of weir is behind" in cli("run", "weir", "--late").err


def weekdays(last, count, step=1):
    days = (date.fromisoformat(last) - timedelta(days=back) for back in range(0, 400, step))
    return [one for one in days if one.weekday() < 5][:count][::-1]


MONTH_ENDS = [date(2025, 8, 31), date(2025, 9, 30), date(2025, 10, 31)]


@pytest.mark.parametrize(
    ("pasts", "now", "late"),
    [
        ([("USD", weekdays("2025-11-18", 6))], "2025-11-20T04:00", []),  # its run is yet to come
        ([("USD", weekdays("2025-11-18", 6))], "2025-11-20T08:00", [0]),
        ([("USD", weekdays("2025-11-21", 6))], "2025-11-24T08:00", []),  # a weekend
        ([("USD", weekdays("2025-11-26", 6))], "2025-11-28T08:00", []),  # Thanksgiving
        ([("GBP", weekdays("2025-11-26", 6))], "2025-11-28T08:00", [0]),
        ([("USD", weekdays("2025-11-26", 6)), ("GBP", weekdays("2025-11-27", 6))], "2025-11-28T08:00", []),
        ([("USD", weekdays("2025-11-14", 4, 7))], "2025-11-21T08:00", []),
        ([("USD", weekdays("2025-11-14", 4, 7))], "2025-11-25T08:00", [0]),
        ([("USD", MONTH_ENDS), ("USD", weekdays("2025-11-19", 6))], "2025-11-20T08:00", []),
    ],
)
def test_day_is_due_by_a_members_rhythm_and_its_markets_holidays(weir, store, pasts, now, late):
    """Each day came at six the next morning."""
    store.set_setting("time_zone", "UTC")
    source = store.sources.create("other", store.sources.rules(weir.id, 1), "", "")
    members = [store.members.add(source.id, str(n), Signs(currency=past[0])) for n, past in enumerate(pasts)]
    for member, (_, days) in zip(members, pasts, strict=True):
        for one in days:
            run = store.runs.stage(source.id)
            store.runs.redate(run, datetime(one.year, one.month, one.day, 6, tzinfo=UTC) + timedelta(days=1))
            own = store.at(store.members.file(run, member, one, []))
            own.runs.finish(run, Summary(status="healthy", version=1, page_date=one))
    found = late_members(store, present_members(store, source), datetime.fromisoformat(f"{now}Z"))
    assert [n for n, member in enumerate(members) if member.id in found and found[member.id].is_certain] == late
