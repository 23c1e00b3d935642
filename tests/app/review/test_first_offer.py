"""The first line of a click's menu is never a new column named for a day, nor a poster as the next page."""

from pathlib import Path

from tests.sites import schema
from workbench.app.review.offers import offer_for
from workbench.app.review.sides import Sides
from workbench.app.sources import catalog

ACTS = ("Moss Trio", "Reed Choir", "Low Tide", "Fen Owl")
FIELDS = schema("listing", title="text", date="date")


def offer(store, job, given, css):
    review = Sides(store, catalog.new_source(store, "site", FIELDS, [given], job).source.id).own
    return offer_for(review, review.document.select(css)[0])


def test_a_header_that_is_a_day_names_no_new_column(store, job):
    rows = "".join(
        f"<tr><td>{act}</td><td>{n + 1} March 2027</td><td><i>free</i></td></tr>" for n, act in enumerate(ACTS)
    )
    Path("p.html").write_text(f"<table><tr><th>Title</th><th>Date</th><th>7 March 18:30</th></tr>{rows}</table>")
    found = offer(store, job, "p.html", "i")
    assert (found.in_row, found.new_column) == (True, "")


def test_a_poster_above_the_rows_does_not_lead_on(store, job, site):
    rows = "".join(f"<li><h3>{act}</h3><p>{n + 1} March 2027</p></li>" for n, act in enumerate(ACTS))
    site.routes["/"] = f'<html lang="en"><div><a href="/moss"><img src="data:,"></a></div><ul>{rows}</ul>'
    found = offer(store, job, f"{site.url}/", "img")
    assert (found.is_link, found.leads_on) == (True, "")
