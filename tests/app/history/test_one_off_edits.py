from tests.guides import CITY, MILL, Venue, calendar


def stage(cli):
    [row] = [row for row in cli("records", "mill").lines if "Stage" in row["title"]]
    return row["title"], row.get("_edited")


def test_edit_follows_its_record_teaches_nothing_and_lapses_for_good(cli, store):
    cli("settings", "analyst=Ada")
    mill = Venue(store, "mill", MILL)
    uid = calendar(cli, "mill")["Opne Stage", "None"]["uid"]
    version = store.sources.get(mill.id).version
    assert cli("edit", "mill", "Opne Stage", "title=Open Stage").code == 0
    assert stage(cli) == ("Open Stage", ["title"])
    event = calendar(cli, "mill")["Open Stage", "None"]
    assert (event["uid"], event["sequence"]) == (uid, 1)
    mill.run({"03-08,19:00,£5": "03-08,19:30,£6"})
    assert stage(cli) == ("Open Stage", ["title"])
    assert [(line["key"][:10], list(line["fields"])) for line in cli("diff", "mill", "--json").lines] == [("Open Stage", ["time", "price"])]  # fmt: skip
    assert len(cli("history", "mill", "Open Stage", "--json").lines) == 2
    assert "Opne Stage" in cli("records", "mill", "--texts").out
    mill.run({"Opne Stage": "Open Stage"})
    assert (stage(cli), cli("diff", "mill").out) == (("Open Stage", None), "")
    mill.run({"Open Stage": "Opne Stage"})
    assert stage(cli) == ("Opne Stage", None)
    [listed] = cli("edit", "mill", "--json").lines
    assert (listed["was"], listed["analyst"], listed["lapsed_in"]) == ("Opne Stage", "Ada", 3)
    assert store.sources.get(mill.id).version == version


def test_edit_is_typed_and_can_be_changed_or_withdrawn(cli, store):
    Venue(store, "mill", MILL)

    def moss():
        row = cli("records", "mill").lines[0]
        return row["price"] and row["price"]["amount"], row["status"], row.get("_edited")

    cli("edit", "mill", "moss trio", "price=£13", "status=")
    cli("edit", "mill", "moss trio", "price=£13.50")
    assert moss() == ("13.50", None, ["price", "status"])
    cli("edit", "mill", "moss trio", "price=£12")
    assert moss() == ("12", None, ["status"])
    assert cli("edit", "mill", "--undo", "moss trio").code == 0
    assert moss() == ("12", "On sale", None)
    assert "no such edit" in cli("edit", "mill", "moss trio", "--undo").err


def test_edit_does_not_pass_to_the_next_event_of_a_series(cli, store):
    mill = Venue(store, "mill", MILL, day="2127-03-05")
    cli("edit", "mill", "Moss Trio", "status=Cancelled")
    mill.run({"2127-03-05": "2127-03-06"}, day="2127-03-06")
    assert cli("records", "mill").lines[0]["status"] == "On sale"


def test_records_that_share_a_key_are_told_apart_by_another_value(cli, store):
    Venue(store, "city", CITY.replace("MOSS TRIO (live)", "Moss Trio"))
    refused = cli("edit", "city", "Moss Trio", "genre=Folk")
    assert refused.code == 2
    assert cli("edit", "city", refused.err.splitlines()[-1].strip(), "genre=Folk").code == 0
    assert [row["venue"] for row in cli("records", "city").lines if row["genre"] == "Folk"] == ["Pier Room"]
