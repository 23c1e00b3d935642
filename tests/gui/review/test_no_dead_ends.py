"""A click answers the open question, nothing is decided blind, and each screen has a way on."""

from tests import sites
from tests.gui.review.test_doubts import ACTS, FIELDS, gigs
from tests.gui.shell.driving import choose, notice_commands
from tests.watching import WEEK, Hall, edited
from workbench.app.review.notices import _about_lost
from workbench.app.review.value_changes import value_changes
from workbench.app.sources import catalog
from workbench.gui.review.records_table import _end_of


def test_a_click_on_a_value_whose_meaning_is_asked_settles_it(analyst, show):
    show(FIELDS, gigs().replace("Fri 12 March", "Mon 12 March"))
    assert analyst.offers("li:nth-child(3) h3")[0] == "Use as title"  # another row has no such question
    analyst.space.offers.hide()
    analyst.keys("F8")
    assert analyst.offers("li:nth-child(2) .day")[0] == "It means 2027-03-12"
    analyst.choose("It means 2027-03-12")
    assert analyst.context.records.doubts == []


def test_a_click_outside_the_rows_answers_for_the_row_that_is_asked_about(analyst, show):
    show(FIELDS, gigs(odd={"Fri": "Mon"}) + "<p id='note'>Moved to 9 April 2027</p>")
    analyst.click("#note")
    analyst.space.offers.actions()[0].trigger()
    review = analyst.context.review
    assert (review.row, review.cell(4, review.field).text, len(review.lines)) == (4, "9 April 2027", len(ACTS))


def test_removing_a_field_first_shows_the_rows_that_it_holds_back_and_keeps_the_colours(analyst, show):
    show(FIELDS, gigs(odd={"Fri": "Mon"}).replace("Fri 12 March", "Mon 12 March"))
    _, day, time, _ = analyst.context.review.rules.schema.fields
    analyst.space.field_actions.remove(day)
    assert "holds back 2 rows" in analyst.dialog.text() and "Reed Choir, Mon 12 March 2027" in analyst.dialog.text()
    assert day in analyst.context.review.rules.schema.fields
    analyst.press("Remove the field", analyst.dialog)
    assert (analyst.context.review.rules.schema.fields[1], analyst.context.colour_of(time)) == (time, 2)


def test_values_that_would_be_lost_are_shown_with_their_records():
    row = {"title": "Moss Trio", "date": "5 March", "time": "20:00", "price": "£12"}
    lost = list(value_changes(FIELDS, 1, [row], [row | {"price": None}], set()))
    assert _about_lost(lost) == "1 value would be lost: price “£12” of Moss Trio, 5 March, 20:00."


def test_a_link_is_shown_from_its_last_words():
    links = ["https://a.example/event/moss-trio/2027/03/05", "https://a.example/show.php?to=/a/b", "#top"]
    assert list(map(_end_of, links)) == ["…/moss-trio/2027/03/05", "…/show.php?to=/a/b", "#top"]


def test_the_newest_page_is_reached_from_records_and_from_a_shipped_record(cli, analyst):
    hall = Hall(cli)
    hall.run(edited(WEEK, 2, price="£6"))
    analyst.window.go_to(1)
    notice_commands(analyst)
    analyst.press("Show the newest page")
    assert analyst.context.review.cell(2, analyst.context.review.rules.schema.field("price")).text == "£6"
    assert not analyst.space.list_tools.newest.isVisible()
    hall.run(edited(WEEK, 3, price="£9"))
    analyst.window.show_runs(1)
    notice_commands(analyst)
    runs = analyst.space.runs
    runs.changes.table.selectRow(next(n for n in (0, 1) if "Late Club" in runs.changes.table.item(n, 1).text()))
    analyst.press("Correct on the page", runs)
    review = analyst.context.review
    assert (review.row, review.cell(3, review.rules.schema.field("price")).text) == (3, "£9")


def test_a_zone_that_is_saved_in_its_dialog_is_the_one_that_runs(cli, analyst):
    Hall(cli)
    analyst.window.go_to(1)
    analyst.menu("Numbers and dates…")
    box = next(box for box in analyst.shown(type(analyst.space.page.pages)) if box.findText("Europe/Oslo") >= 0)
    choose(analyst, box, "Europe/Oslo")
    analyst.press("Save", analyst.dialog)
    source = analyst.store.sources.get(1)
    assert source.approved == source.version
    assert analyst.store.sources.rules(1, source.approved).formats.time_zone == "Europe/Oslo"


def test_linked_pages_are_fetched_by_the_links_as_they_were_just_corrected(analyst, site, job):
    row = '<li class="gig"><a href="/e/{0}">{1}</a> <i>{2} March 2027</i> <a class="more" href="/m/{0}">Notes</a></li>'
    site.routes = {f"/{kind}/{n}": f"<h1>{act}</h1>" for n, act in enumerate(ACTS[:4]) for kind in "em"}
    site.routes["/"] = (
        f'<html lang="en"><ul>{"".join(row.format(n, act, n + 1) for n, act in enumerate(ACTS[:4]))}</ul>'
    )
    fields = sites.schema("listing", title="text", date="date", link="url")
    analyst.window.go_to(catalog.new_source(analyst.store, "pier", fields, [f"{site.url}/"], job).source.id)
    analyst.settle()
    analyst.enter("link", f"{site.url}/m/0")
    analyst.press("Also read each linked page")
    assert {path[:3] for path in site.paths() if path[2:3] == "/"} == {"/m/"}


def test_a_table_keeps_its_header_in_sight(analyst, show):
    rows = "".join(f"<tr><td>Act {n}</td><td>{n % 28 + 1} March 2027</td></tr>" for n in range(60))
    show(
        sites.schema("listing", title="text", date="date"), f"<table><tr><th>Title</th><th>Date</th></tr>{rows}</table>"
    )
    analyst.context.focus(55, 0)
    analyst.wait(lambda: analyst.script("scrollY") > 100)
    assert analyst.script("document.querySelector('th').getBoundingClientRect().top") >= 0


def test_a_lost_download_is_picked_again_from_the_quarantine(cli, site, analyst):
    site.routes = {
        "/fund": '<a href="/f.csv">Download holdings</a>',
        "/f.csv": "Ticker,Name,Weight\nA,Alder,60%\nB,Birch,40%",
    }
    cli("add", "fund", f"{site.url}/fund", "--template", "holdings")
    assert [cli("route", "fund", "--file", "Download holdings").code, cli("approve", "fund").code] == [0, 0]
    site.routes["/fund"] = "<h1>Our fund</h1>"
    cli("run", "fund")
    analyst.window.go_to(1)
    analyst.settle()
    view = analyst.window.quarantine
    assert view.go.text() == "Pick the download…" and "no correction" not in view.advice.text()
