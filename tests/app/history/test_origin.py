import hashlib
from pathlib import Path

from tests import fund_files
from tests.guides import guide
from tests.sites import cards


def origin(cli, *words):
    return cli("origin", *words, "--json").lines


def test_a_record_leads_to_its_run_its_rule_its_approver_and_its_files_bytes(cli):
    files = [fund_files.as_xlsx(fund_files.rows(drift)) for drift in (0, 1)]
    cli("settings", "analyst=Ann")
    Path("weir.xlsx").write_bytes(files[0])
    cli("add", "weir", "weir.xlsx", "--template", "holdings")
    cli("approve", "weir")
    cli("settings", "analyst=Bo")
    for content in files:
        Path("weir.xlsx").write_bytes(content)
        cli("run", "weir", "weir.xlsx")
    [newest], [first] = origin(cli, "weir", "ALDR"), origin(cli, "weir", "ALDR", "--run", 1, "-o", "first.xlsx")
    assert [(one["run"], one["approved_by"]) for one in (first, newest)] == [(1, "Ann"), (2, "Ann")]
    assert [one["sha256"] for one in (first, newest)] == [hashlib.sha256(content).hexdigest() for content in files]
    assert Path("first.xlsx").read_bytes() == files[0]
    assert "Weight" in next(value["rule"] for value in first["values"] if value["field"] == "weight")
    assert cli("origin", "weir", "ALDR", "-o", "weir.xlsx").code == cli("origin", "weir", "NONE").code == 2


def test_an_automatic_repair_has_no_approver_until_a_person_approves_it(cli, fund):
    cli("settings", "analyst=Bo")
    Path("cards.html").write_text(cards())
    cli("run", "fund", "cards.html")
    assert "An automatic repair, which nobody has approved yet" in cli("origin", "fund", "ALDR").out
    cli("approve", "fund", "--run", 1)
    assert "Approved by Bo" in cli("origin", "fund", "ALDR").out


def test_a_collections_record_leads_to_each_of_its_listings(cli, store):
    guide(cli, store)
    assert [(one["source"], one["page"]) for one in origin(cli, "guide", "Pine Choir")] == [
        ("mill", "mill.html"),
        ("city", "city.html"),
    ]
