"""Pagers as sites and APIs build them. Each is followed, or said to be out of reach."""

import json

import pytest

import workbench as wb
from tests.routes.venue import last_run, titles
from workbench.runtime.documents.engines import fastest_engine, portable_engine
from workbench.runtime.documents.loading import readable
from workbench.runtime.routes.json_paging import with_paging_headers
from workbench.runtime.routes.next_links import plain_next, scripted_next

SITE = "https://hall.example"
ENGINES = (fastest_engine(), portable_engine())
MONTHS = '<a href="/m/2027-11">« November</a> <a href="/m/2028-01">January »</a>'
SIDEBAR = '<aside><table><caption>May</caption></table><a rel="next" href="/posts/2027-06">Jun »</a></aside>'


@pytest.mark.parametrize(
    ("at", "html", "leads_to"),
    [
        ("/list/", '<div class="nav-previous"><a href="/list/page/2/">Äldre inlägg</a></div>', "/list/page/2/"),
        ("/list", '<a href="?page=0">Page 1</a><a href="?page=1">Page 2</a><a href="?page=2">3</a>', "/list?page=1"),
        ("/list", '<a href="?page=1">01</a><a href="?page=2">02</a><a href="?page=3">03</a>', "/list?page=2"),
        ("/list?page=2", '<a href="?page=1"><svg></svg></a><a href="?page=3"><svg></svg></a>', "/list?page=3"),
        ("/list", '<b>1-5</b> <a href="?start=5">6-10</a> <a href="?start=10">11-14</a>', "/list?start=5"),
        ("/list", '<select><option value="?page=2">Page 2</option></select>', "/list?page=2"),
        ("/list", '<form action="/list"><button name="page" value="2">Next</button></form>', "/list?page=2"),
        ("/list", """<button onclick="location.href='/later'">Next</button>""", "/later"),
        ("/list", '<button hx-get="/rows?after=7">Load more</button>', "/rows?after=7"),
        ("/list", f'{SIDEBAR}<a href="?page=2">Next</a>', "/list?page=2"),
        ("/m", f"<h1>December 2027</h1>{MONTHS}", "/m/2028-01"),
        ("/m", '<a class="active" href="/m/jan">Jan</a><a href="/m/feb">Feb</a><a href="/m/mar">Mar</a>', "/m/feb"),
        ("/d", '<a class="active" href="?on=2027-03-05">Today</a><a href="?on=2027-03-06">Sat</a>', "/d?on=2027-03-06"),
        ("/d/2027-03-05", '<a href="/d/2027-03-04">Thu</a><a href="/d/2027-03-07">Sun</a>', "/d/2027-03-07"),
        ("/list?page=3", SIDEBAR, None),
        ("/list", '<a href="?page=2&amp;genre=jazz">Jazz</a><a href="?per_page=2">2</a>', None),
        ("/?page=1", '<header><a href="?page=2">Contact</a></header>', None),
        ("/m", f"<h2>December 2027</h2><h2>January 2028</h2>{MONTHS}", None),
        ("/m", '<h1>December 2027</h1><a href="/m/2027-01">Jan</a>', None),
        ("/d", '<a class="active" href="/d">All</a><a href="?on=2027-03-06">Sat</a>', None),
    ],
)
def test_where_a_page_leads(at, html, leads_to):
    page = wb.Page(f"<!doctype html><html><body>{html}</body></html>", SITE + at)
    assert {plain_next(page, page.parse(engine), SITE + at) for engine in ENGINES} == {leads_to and SITE + leads_to}


@pytest.mark.parametrize(
    ("html", "label"),
    [
        ("""<a href="javascript:__doPostBack('grid','Next')">Next</a>""", "Next"),
        ('<ul><li><b>1</b></li><li><a href="javascript:go(2)">2</a></li></ul>', "2"),
        ('<form method="post"><input type="submit" value="Next page"></form>', "Next page"),
        ('<a href="#">Load more</a>', "Load more"),
        ('<a href="#">Next</a>', None),
        ("<button disabled>Next</button><button hidden>Load more</button>", None),
        ('<div class="swiper"><button>Next</button></div>', None),
        ("<section><h2>Reviews</h2><button>Load more</button></section>", None),
        ('<div id="cookie-bar"><button>Show more</button></div>', None),
    ],
)
def test_a_control_with_no_address_is_noticed(html, label):
    page = wb.Page(f"<div><article>Moss Trio <button>Show more</button></article></div>{html}", SITE)
    for document in map(page.parse, ENGINES):
        assert scripted_next(document, document.select("article"), is_loaded=False) == label


@pytest.mark.parametrize("pager", ["<button>Next</button>", "Showing 1–4 of 12"])
def test_a_list_that_goes_on_out_of_reach_is_a_problem_until_it_is_confirmed(cli, venue, pager):
    venue.pager = lambda number: pager
    assert "rows may be missing" in venue.add(cli, follow=False).err
    cli("approve", "pier")
    ran = cli("run", "pier")
    assert (ran.code, "rows may be missing" in ran.err) == (1, True)
    assert cli("approve", "pier", "--run", last_run(cli)["id"]).code == 0
    assert cli("run", "pier").code == 0


@pytest.mark.parametrize(
    ("reply", "headers", "leads_to"),
    [
        ({}, {"link": '</api?c=9>; rel="last", </api?c=a,b&n=2>; title="x"; rel="next"'}, "/api?c=a,b&n=2"),
        ({}, {"link": "<https://other.example/api>; rel=next"}, None),
        ({}, {"x-wp-totalpages": "3"}, "/api?page=2"),
        ({"number": 2, "totalPages": 3, "last": True}, {}, None),
        ({"pageInfo": {"hasNextPage": True, "endCursor": "c2"}}, {}, "/api?after=c2"),
        ({"meta": {"pagination": {"page": 1, "pageCount": 3}}}, {}, "/api?pagination%5Bpage%5D=2"),
    ],
)
def test_where_a_json_reply_leads(reply, headers, leads_to):
    content = json.dumps(reply | {"rows": [{"title": "Moss Trio"}, {"title": "Open Stage"}]}).encode()
    page = with_paging_headers(readable(wb.Page(content, f"{SITE}/api"), "reply"), headers)
    assert plain_next(page, page.parse(), f"{SITE}/api") == (leads_to and SITE + leads_to)


@pytest.mark.parametrize(
    ("beside", "past_the_end", "count", "code"),
    [({}, "[]", 3, 0), ({}, (404, {}, ""), 1, 0), ({"totalCount": 12}, None, 1, 1), ({"next": "x7f"}, None, 1, 1)],
)
def test_json_that_names_no_next_page_is_counted_on_or_is_a_problem(cli, venue, beside, past_the_end, count, code):
    start = "/api" if beside else "/api?page=1"
    venue.url = venue.site.url + start
    for number, path in enumerate([start, "/api?page=2", "/api?page=3"][:count]):
        rows = [{"title": show.title, "date": f"2027-03-{show.day:02}"} for show in venue.shows[4 * number :][:4]]
        venue.site.routes[path] = json.dumps({"rows": rows} | beside)
    venue.site.routes[f"/api?page={count + 1}"] = past_the_end
    venue.add(cli, follow=False)
    cli("approve", "pier")
    for _ in range(2):
        ran = cli("run", "pier")
        assert (ran.code, titles(ran)) == (code, [show.title for show in venue.shows[: 4 * count]]), ran.err
