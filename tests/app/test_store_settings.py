import json
from pathlib import Path

import pytest

from tests.guides import CITY, MILL, Venue
from tests.sites import schema


def test_settings_are_set_shown_and_cleared(cli):
    assert cli("settings", "time_zone=Europe/London", "analyst= Ada ").out == "time_zone=Europe/London\nanalyst=Ada\n"
    assert cli("settings", "analyst=").code == 0
    assert cli("settings").out == "time_zone=Europe/London\nanalyst=\n"


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("time_zone=Mars/Olympus", "is not a time zone"),
        ("time_zone=Europe", "is not a time zone"),
        ("colour=red", "no setting called 'colour'"),
        ("time_zone", "an equals sign"),
        ("analyst=a\nb", "printable"),
    ],
)
def test_one_bad_setting_changes_none(cli, store, word, cause):
    ran = cli("settings", "analyst=Ada", word)
    assert ran.code == 2
    assert cause in ran.err
    assert cli("settings").out == "time_zone=\nanalyst=\n"


def test_sources_follow_the_stores_zone_until_they_have_their_own(cli, store):
    def starts():
        assert [venue.run().summary.status for venue in venues.values()] == ["healthy"] * 2
        return [cli("records", name).lines[0]["_start"][16:] for name in venues]

    venues = {"mill": Venue(store, "mill", MILL), "city": Venue(store, "city", CITY)}
    cli("settings", "time_zone=Europe/Paris")
    assert starts() == [":00+01:00"] * 2
    cli("formats", "mill", "time_zone=Europe/Paris")
    cli("settings", "time_zone=America/New_York")
    assert starts() == [":00+01:00", ":00-05:00"]


def add_stamps(cli, clock):
    shows = [{"title": title, "date": f"2027-03-0{day}T{clock}Z"} for day, title in enumerate(["Moss", "Pine", "Tide", "Salt"], 1)]  # fmt: skip
    Path("shows.json").write_text(json.dumps(shows))
    Path("fields.json").write_text(schema("listing", title="text", date="date").model_dump_json())
    cli("add", "shows", "shows.json", "--schema", "fields.json")
    cli("approve", "shows")


def test_stamp_in_utc_is_held_until_the_store_has_a_zone(cli):
    add_stamps(cli, "13:00:00")
    ran = cli("run", "shows")
    assert (ran.code, ran.out, "workbench settings time_zone" in ran.err) == (1, "", True)
    cli("settings", "time_zone=Australia/Sydney")
    assert cli("run", "shows").lines[0]["date"] == "2027-03-02"


def test_stores_zone_moves_no_day_that_is_stamped_at_midnight(cli):
    cli("settings", "time_zone=America/New_York")
    add_stamps(cli, "00:00:00")
    cli("settings", "time_zone=America/Chicago")
    first = cli("run", "shows").lines[0]
    assert (first["date"], first["_start"]) == ("2027-03-01", "2027-03-01T00:00:00-06:00")
