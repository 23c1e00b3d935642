from datetime import timedelta

from tests.gui.analyst import texts
from tests.gui.shell.driving import inbox, paste, press_step, to_overview
from tests.issuers import MONDAY, Issuer, fund_file


def test_list_of_funds_is_read_fund_by_fund_and_each_is_looked_after_by_itself(analyst, site):
    issuer = Issuer(site, ["GROW", "VALU", "TECH"])
    issuer.publish(MONDAY)
    paste(analyst, issuer.url)
    analyst.press("Read each")
    assert "It has 3 members" in analyst.space.guide.text.text()
    analyst.press("Save")
    analyst.keys("F5")
    tuesday = MONDAY + timedelta(days=1)
    issuer.publish(
        tuesday, lambda fund, day: fund_file(fund, MONDAY if fund == "TECH" else day, rows=5 if fund == "VALU" else 12)
    )
    members = analyst.space.members
    analyst.press("Run now", members)
    assert [texts(members.table, row)[:3] for row in range(3)] == [
        ["Weir VALU Fund", "quarantined", "2025-03-03"],
        ["Weir TECH Fund", "late", "2025-03-03"],
        ["Weir GROW Fund", "healthy", "2025-03-04"],
    ]
    to_overview(analyst)
    [(name, *line)] = inbox(analyst)
    assert line == ["held", "See the members"]
    press_step(analyst, name)
    members.table.selectRow(0)
    analyst.press("See why", members)
    assert analyst.window.quarantine.case.title == "Weir VALU Fund is quarantined"
    analyst.press("This is right", analyst.window.quarantine)
    issuer.publish(tuesday)
    site.requests.clear()
    analyst.press("Fetch the late ones", members)
    assert members.tally.text() == "3 members: 3 healthy"
    assert [path for path in site.paths() if path.endswith(".csv")] == ["/files/TECH.csv"]
