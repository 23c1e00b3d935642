"""A list is read to its real end, or the run says that it was not."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.programmes import GIGS, gigs
from tests.routes.venue import cards, page, titles

ROWS = gigs(11)
TITLES = [row["title"] for row in ROWS]


class Api(dict):
    """Routes that answer every address below /gigs with a function of its query."""

    def __init__(self, answer):
        super().__init__()
        self.answer = answer

    def get(self, path, default=None):
        if not path.startswith("/gigs"):
            return default
        reply = self.answer(dict(parse_qsl(urlsplit(path).query)))
        status, headers, data = reply if isinstance(reply, tuple) else (200, {}, reply)
        return status, {"Content-Type": "application/json"} | headers, "" if data is None else json.dumps(data)


def first_run(cli, site, answer, query=""):
    site.routes = Api(answer)
    Path("fields.json").write_text(GIGS.model_dump_json())
    cli("add", "hall", f"{site.url}/gigs{query}", "--schema", "fields.json")
    cli("approve", "hall")
    return cli("run", "hall")


def four(asked, name):
    return ROWS[int(asked.get(name, 0)) :][:4]


def by_token(asked):
    start = int(asked.get("offset", "after/no-0").rpartition("-")[2])
    return {"records": ROWS[start : start + 4]} | ({"offset": f"after/no-{start + 4}"} if start < 8 else {})


def by_number(asked):
    number = int(asked.get("page", 0))
    return {"content": ROWS[4 * number :][:4], "number": number, "totalPages": 3, "last": number == 2} | {
        "pageable": {"offset": 4 * number, "pageSize": 4}
    }


def from_a_day(day):
    return lambda asked: four(asked, "offset") if asked["start"] == day else (400, {}, {"error": "no such day"})


READ_ON = {
    "odata": ("", lambda asked: {"@odata.count": 11, "value": four(asked, "$skip")}),
    "solr": ("", lambda asked: {"numFound": 11, "start": int(asked.get("start", 0)), "docs": four(asked, "start")}),
    "arcgis": (
        "",
        lambda asked: {
            "features": four(asked, "resultOffset"),
            "exceededTransferLimit": asked.get("resultOffset") != "8",
        },
    ),
    "token": ("", by_token),
    "page number beside an offset": ("", by_number),
    "socrata": ("?$limit=4", lambda asked: (200, {"X-SODA2-Fields": "[]"}, four(asked, "$offset"))),
    "range": ("?offset=0", lambda asked: (200, {"Content-Range": "0-3/11"}, four(asked, "offset"))),
    "a start that is a day": ("?start=2027-03-01&limit=4&offset=0", from_a_day("2027-03-01")),
    "a start that is a day in digits": ("?start=20270301&offset=0", from_a_day("20270301")),
}


@pytest.mark.parametrize("case", READ_ON)
def test_json_that_says_how_to_go_on_is_read_to_its_end(cli, site, case):
    query, answer = READ_ON[case]
    ran = first_run(cli, site, answer, query)
    assert (ran.code, titles(ran)) == (0, TITLES), ran.err


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ({"gigs": ROWS[:4], "total": 11}, 1),
        ({"gigs": ROWS[:4], "meta": {"count": 11}}, 1),
        ((200, {"Content-Range": "items 0-3/11"}, ROWS[:4]), 1),
        ({"gigs": ROWS[:4], "count": 4}, 0),
        ({"gigs": [row | {"seats": 30} for row in ROWS[:4]], "total": 120}, 0),
        ({"gigs": ROWS[:4], "visitors": {"count": 900}}, 0),
    ],
)
def test_a_total_that_the_rows_do_not_reach_is_a_problem_if_it_counts_rows(cli, site, reply, code):
    ran = first_run(cli, site, lambda asked: reply)
    assert (ran.code, "has 11 rows" in ran.err) == (code, bool(code)), ran.err


@pytest.mark.parametrize("error", [(400, {}, {}), {"error": {"message": "too far"}}])
def test_an_error_is_not_taken_for_the_end(cli, site, error):
    ran = first_run(cli, site, lambda asked: error if asked["offset"] == "8" else four(asked, "offset"), "?offset=0")
    assert (ran.code, "rows may be missing" in ran.err) == (1, True), ran.err


def test_the_link_of_a_304_leads_on(cli, site):
    def answer(asked):
        if asked:
            return ROWS[4:]
        if site.requests[-1].headers.get("If-None-Match") and has_grown:
            return 304, {"Link": '</gigs?page=2>; rel="next"'}, None
        return 200, {"ETag": '"one"'}, ROWS[:4]

    has_grown = False
    assert titles(first_run(cli, site, answer)) == TITLES[:4]
    has_grown = True
    assert titles(cli("run", "hall")) == TITLES


LAST_PAGES = {
    "now leads to": lambda venue: (302, {"Location": "/"}, ""),
    "repeats": lambda venue: venue.listed(1),
    "has no rows": lambda venue: cards([], ""),
}


@pytest.mark.parametrize("how", LAST_PAGES)
def test_a_last_page_that_is_still_linked_must_have_rows_of_its_own(cli, venue, how):
    venue.approved(cli, follow=False)
    venue.site.routes["/"] = page("<h1>Welcome</h1>")
    venue.site.routes[venue.path(3)] = LAST_PAGES[how](venue)
    ran = cli("run", "pier")
    assert (ran.code, f"page=3, which {how}" in ran.err) == (1, True), ran.err

    cli("export", "pier", "--to", "rules", "-o", "rules.json")
    extracted = cli("extract", "rules.json", venue.url)
    assert (extracted.code != 0, f"page=3, which {how}" in extracted.err) == (True, True), extracted.err


def test_a_list_that_always_links_past_its_end_may_shrink(cli, venue):
    for number in range(1, 5):
        venue.site.routes[venue.path(number)] = lambda request, number=number: cards(
            shows := venue.shows[4 * number - 4 : 4 * number], venue.pager(number) if shows else ""
        )
    venue.approved(cli, follow=False)
    del venue.shows[:4]
    ran = cli("run", "pier")
    assert (ran.code, len(ran.lines)) == (0, 8), ran.err
