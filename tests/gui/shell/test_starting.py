from pathlib import Path
from threading import Event

from PySide6.QtWidgets import QApplication

from tests import sites
from tests.gui.shell.driving import click_source, paste, side_names


def test_dropped_files_make_a_source_and_then_add_to_it(analyst, tmp_path):
    Path("monday.html").write_text(sites.table().replace("<h1>", "<title>Holdings | Quay Fund</title><h1>"))
    Path("tuesday.html").write_text(sites.table(sites.FUND[::-1]))
    analyst.drop(tmp_path / "monday.html")
    assert (side_names(analyst), analyst.window.view) == (["Quay Fund"], analyst.space)
    analyst.window.source_actions.add_pages([str(tmp_path / "tuesday.html")])
    analyst.settle()
    assert len(analyst.context.review.entries) == 2
    analyst.menu("Delete…")
    analyst.press("Delete", analyst.dialog)
    assert analyst.window.view is analyst.window.start_page and not analyst.window.side_bar.isVisible()


def test_an_address_that_fails_or_is_cancelled_makes_nothing_and_stays_in_the_box(analyst, site):
    start = analyst.window.start_page
    paste(analyst, f"{site.url}/gone")
    assert "404" in start.error.text() and start.address.text() == f"{site.url}/gone"
    asked, released = Event(), Event()
    site.routes["/gone"] = lambda request: asked.set() or (released.wait(10) and sites.table())
    analyst.press("Read it", settle=False)
    analyst.wait(asked.is_set)
    analyst.press("Cancel", start, settle=False)
    released.set()
    analyst.settle()
    assert analyst.context.app.source_ids() == []
    assert start.address.isEnabled() and not start.error.isVisible()


def test_a_paste_fetches_nothing_while_a_source_is_worked_on(fund, analyst, site):
    analyst.context.reload()
    analyst.settle()
    click_source(analyst, "fund")
    analyst.space.tabs.setFocus()
    paste(analyst, site.url)
    QApplication.clipboard().clear()
    assert site.requests == []


def test_a_typed_path_is_read_as_a_file(analyst, tmp_path):
    start = analyst.window.start_page
    analyst.type(start.address, str(tmp_path / "fund.html"))
    analyst.press("Read it")
    assert "fund.html" in start.error.text() and "http" not in start.error.text()
    Path("fund.html").write_text(sites.table())
    analyst.press("Read it")
    assert side_names(analyst) == ["Fund"]
