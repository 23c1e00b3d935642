import time
from contextlib import closing

import pytest

import workbench as wb
from tests.servers import Site, slow
from tests.sites import EVENTS, classic
from workbench.app.runs.running import run_source
from workbench.app.sources import catalog
from workbench.fetching.addresses import is_public
from workbench.fetching.client import Client, Manners
from workbench.fetching.fetcher import Fetcher
from workbench.learning.links import item_links, next_link
from workbench.runtime.rules.route import Route

QUICK = Manners(delay=0, silence=0.3)


def fetch(url, manners=QUICK, **options):
    with closing(Client(manners=manners)) as client:
        return Fetcher(client, **options).fetch(url).page


@pytest.fixture
def inside():
    """A second loopback server. With FROM_OUTSIDE, `site` counts as public and this one as private."""
    server = Site("127.0.0.2")
    yield server
    server.stop()


FROM_OUTSIDE = Manners(delay=0, public=lambda address: address == "127.0.0.1")


def test_page_comes_with_its_styles_images_and_declared_encoding(site):
    site.routes = {
        "/p": (302, {"Location": "/d/p"}, ""),
        "/d/p": (
            200,
            {"Content-Type": "text/html; charset=koi8-r"},
            "<link rel=stylesheet href=s.css><img src=/gone.png><h1>Ночь".encode("koi8-r"),
        ),
        "/d/s.css": (200, {"Content-Type": "text/css"}, "h1{background:url(../b.png)}"),
        "/b.png": (200, {"Content-Type": "image/png"}, b"png"),
    }
    page = fetch(f"{site.url}/p", assets=True)
    assert (page.url, "Ночь" in page.text()) == (f"{site.url}/d/p", True)
    assert list(page.resources) == [f"{site.url}/d/s.css", f"{site.url}/b.png"]


def test_robots_txt_is_obeyed(site):
    site.routes = {
        "/robots.txt": "User-agent: *\nDisallow: /shut",
        "/shut": "<p>",
        "/open": (302, {"Location": "/shut"}, ""),
    }
    for path in ("/shut", "/open"):
        with pytest.raises(wb.WorkbenchError, match=r"robots\.txt"):
            fetch(site.url + path)
    assert "/shut" not in site.paths()


def test_retry_after_and_the_delay_for_a_host_are_waited_out(site):
    times = []
    site.routes["/p"] = lambda request: (
        times.append(time.monotonic()) or ("<p>" if times[1:] else (429, {"Retry-After": 1}, ""))
    )
    with closing(Client(manners=Manners(delay=0.2))) as client:
        Fetcher(client).fetch(f"{site.url}/p")
        site.routes["/q"] = site.routes["/r"] = site.routes["/p"]
        Fetcher(client).fetch(f"{site.url}/q")
        Fetcher(client).fetch(f"{site.url}/r")
    assert times[1] - times[0] >= 1
    assert times[3] - times[2] >= 0.1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, {}, ""), "status 404"),
        ((503, {"Retry-After": 9999}, ""), "status 503"),
        ((302, {"Location": "/p"}, ""), "redirects more than"),
        ((302, {"Location": "file:///nowhere"}, ""), "not an http or https address"),
        (lambda request: b" " * (51 << 20), "over the limit"),
        (b"%PDF-1.4", "is a damaged PDF"),
        (slow, "did not answer in time"),
    ],
)
def test_failed_fetch_says_why(site, reply, cause):
    site.routes["/p"] = reply
    with pytest.raises(wb.WorkbenchError, match=cause):
        fetch(f"{site.url}/p", QUICK if reply is slow else Manners(delay=0))


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "10.1.2.3", "169.254.0.9", "::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "fd00::1"]
)
def test_private_addresses_are_known_by_their_numbers(address):
    assert not is_public(address)


def test_public_page_never_leads_to_a_private_address(site, inside):
    site.routes = {"/go": (302, {"Location": inside.url}, ""), "/p": f'<img src="{inside.url}/i.png">'}
    with pytest.raises(wb.WorkbenchError, match="private address"):
        fetch(f"{site.url}/go", FROM_OUTSIDE)
    assert fetch(f"{site.url}/p", FROM_OUTSIDE, assets=True).resources == {}
    assert inside.connections == 0


@pytest.mark.qt
def test_rendering_runs_scripts_keeps_json_ld_and_keeps_to_its_reach(site, inside):
    site.routes["/data"] = "Tides"
    site.routes["/p"] = (
        f'<link rel="preconnect" href="{inside.url}"><script type="application/ld+json">{{"@type":"Event"}}</script><h1></h1>'
        f'<script>fetch("{inside.url}").catch(() => 0); fetch("/data").then(r => r.text()).then(t => document.querySelector("h1").append(t))</script>'
    )
    html = fetch(f"{site.url}/p", FROM_OUTSIDE, rendered=True).text()
    assert ("<h1>Tides</h1>" in html, '{"@type":"Event"}' in html, inside.connections) == (True, True, 0)


def listing(numbers, following=""):
    items = "".join(f'<li><a href="/e/{n}">Show</a> <a class="map" href="/map/x/{n}">Map</a></li>' for n in numbers)
    return f'<nav><a href="/">Home</a></nav><ul class="shows">{items}</ul><p><a href="/list">First</a> {following}</p>'


def test_each_run_follows_the_picked_links_again_with_conditional_requests(events, store, job, site):
    def event_page(number):
        return lambda r: (
            (304, {}, "") if r.headers["If-None-Match"] else (200, {"ETag": '"1"'}, classic(*EVENTS[number]))
        )

    site.routes = {f"/e/{n}": event_page(n) for n in range(5)}
    site.routes |= {"/list": listing([0, 1], '<a href="/list2">Next</a>'), "/list2": listing([2])}
    document = wb.Page(site.routes["/list"], f"{site.url}/list").parse()
    links = {
        "items": item_links(document, document.select("li a")[2]),
        "next_page": next_link(document, document.select("p a")[1]),
    }
    source = store.sources.named("shows")
    assert catalog.collect_pages(store, source, Route(urls=(f"{site.url}/list",), limit=4, **links), job).new == 3
    assert run_source(store, store.sources.named("shows"), job).summary.records == 3
    site.routes["/list2"] = listing([2, 3, 4])
    summary = run_source(store, store.sources.named("shows"), job).summary
    assert (summary.records, summary.added, summary.unchanged) == (4, 1, 3)
    assert sum(bool(request.headers["If-None-Match"]) for request in site.requests) == 3


def test_only_what_the_user_added_is_fetched(cli, site, store, job, tmp_path):
    site.routes["/p"] = f'<link rel="canonical" href="{site.url}/p">{classic(*EVENTS[0])}'
    (tmp_path / "p.html").write_text(site.routes["/p"])
    for words in (("add", "saved", "p.html"), ("approve", "saved"), ("run", "saved")):
        assert cli(*words).code == 0
    assert site.connections == 0
    assert cli("add", "live", f"{site.url}/p").code == cli("approve", "live").code == 0
    cli("export", "live", "--to", "rules", "-o", "r.json")
    assert (site.url in (tmp_path / "r.json").read_text(), cli("import", "r.json").code) == (False, 0)
    imported = store.sources.named("live 2")
    assert (store.sources.named("live").fetches, imported.fetches) == (True, False)
    assert store.sources.rules(imported.id, 1).route == Route()
    del site.routes["/p"]
    assert run_source(store, store.sources.named("live"), job).summary.status == "quarantined"
