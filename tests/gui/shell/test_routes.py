from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox, QPlainTextEdit

from tests.calendar_files import BOARDS, meetings
from tests.fund_files import as_csv, rows
from tests.gui.shell.driving import choose, click_source, notice_commands
from tests.sites import EVENTS, classic
from tests.watching import WEEK, Hall, shows_page


def test_next_pages_are_taught_by_a_click_or_a_pattern_and_fetching_is_turned_off(cli, site, analyst):
    Hall(cli, rows=WEEK[:5])
    site.routes["/hall"] = shows_page(WEEK[:5]) + '<p><a class="on" href="/hall?from=2">Onward, friends</a></p>'
    site.routes["/hall?from=2"] = shows_page(WEEK[5:])
    notice_commands(analyst)
    click_source(analyst, "hall")
    analyst.menu("Route…")
    analyst.dialog.urls.setPlainText(f"{site.url}/hall")
    analyst.press("Save and fetch")
    analyst.menu("Route…")
    analyst.press("Pick the next page…")
    analyst.click("a.on", analyst.dialog.view)
    assert analyst.context.review.entries[-1].url == f"{site.url}/hall?from=2"
    analyst.menu("Route…")
    dialog = analyst.dialog
    assert dialog.next_page.currentText().startswith("The picked link")
    choose(analyst, dialog.next_page, "Numbered addresses")
    analyst.press("Save", dialog)
    assert "second page" in dialog.error.text()
    dialog.pattern.setText(f"{site.url}/hall?from=2")
    dialog.limit.setValue(7)
    dialog.fetches.click()
    analyst.press("Save", dialog)
    assert cli("route", "hall").out.splitlines()[1:] == [
        "Fetching is off",
        "Next page: ?from={page}",
        "Page limit: 7",
    ]


def test_pages_are_collected_by_clicking_one_link_of_a_list(events, analyst, site):
    site.routes = {f"/e/{n}": classic(*EVENTS[n]) for n in range(2)}
    site.routes["/"] = '<a href="/about">About</a><ul><li><a href="/e/0">One</a><li><a href="/e/1">Two</a></ul>'
    analyst.menu("Add pages by URL…")
    analyst.dialog.findChild(QPlainTextEdit).setPlainText(f"{site.url}/")
    analyst.dialog.findChildren(QCheckBox)[1].click()
    analyst.press("Fetch")
    analyst.click("li a", analyst.dialog.view)
    assert analyst.dialog.found.text() == "2 items"
    analyst.press("Collect")
    assert [entry.name for entry in analyst.context.review.entries[-2:]] == [f"{site.url}/e/0", f"{site.url}/e/1"]


def test_pasted_request_makes_a_source_and_its_route_shows_it_without_the_cookie(site, analyst):
    site.routes["/api"] = lambda request: as_csv(rows()) if request.headers["Cookie"] == "sid=sesame" else (403, {}, "")
    QApplication.clipboard().setText(f"curl '{site.url}/api' \\\n  -b 'sid=sesame' \\\n  --data-raw 'fund=WGF'")
    analyst.keys("Ctrl+V")
    analyst.menu("Route…")
    shown = analyst.dialog.urls.toPlainText()
    assert ("{secret:cookie}" in shown, "sesame" in shown) == (True, False)
    analyst.dialog.urls.setPlainText(shown.replace("WGF", "WIF"))
    analyst.press("Save and fetch")
    assert (site.requests[-1].body, site.requests[-1].headers["Cookie"]) == (b"fund=WIF", "sid=sesame")


def test_offered_feed_is_read_and_its_moved_link_is_picked_again(cli, site, analyst):
    site.routes = {"/hall": shows_page(WEEK) + '<p><a href="/all.ics">Subscribe</a></p>', "/all.ics": meetings()}
    QApplication.clipboard().setText(f"{site.url}/hall")
    analyst.keys("Ctrl+V")
    analyst.wait(lambda: any(one.text() == "Read the feed" for one in analyst.shown(QAbstractButton)))
    analyst.press("Read the feed")
    assert analyst.column("title") == BOARDS
    site.routes = {"/hall": '<p><a class="new" href="/diary">Our diary</a></p>', "/diary": meetings("LOCATION:Room 4")}
    analyst.menu("Route…")
    analyst.press("Pick the download…")
    analyst.click("a.new", analyst.dialog.view)
    assert site.paths()[-1] == "/diary"
