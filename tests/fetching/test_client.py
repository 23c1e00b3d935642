import threading
import time
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest

import workbench as wb
from workbench.fetching.addresses import FetchError
from workbench.fetching.client import Client, Manners, Validators


def get(url, manners=None, cancel=None, **options):
    with closing(Client(cancel, manners or Manners(delay=0))) as client:
        return client.get(url, client.reach(url), **options)


def test_clients_of_one_job_share_robots_txt_and_the_delay(site):
    times = []
    site.routes["/p"] = lambda request: times.append(time.monotonic()) or "<p>"
    manners = Manners(delay=0.1)
    started = time.monotonic()
    threads = [threading.Thread(target=get, args=(f"{site.url}/p", manners)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert site.paths() == ["/robots.txt", "/p", "/p", "/p", "/p"]
    assert all(moment - started >= 0.1 * number for number, moment in enumerate(sorted(times)))


@pytest.mark.parametrize(("status", "fetched"), [(401, True), (404, True), (429, False), (501, False), (522, False)])
def test_robots_txt_that_cannot_be_had_closes_the_site(site, status, fetched):
    site.routes = {"/robots.txt": (status, {}, "Disallow: /"), "/p": "<p>"}
    if fetched:
        assert get(f"{site.url}/p").content == b"<p>"
        return
    with pytest.raises(FetchError, match=f"robots.txt answered with status {status}"):
        get(f"{site.url}/p")
    assert "/p" not in site.paths()


def test_large_robots_txt_is_read_to_its_last_whole_line_within_the_limit(site):
    start = "User-agent: *\nDisallow: /shut\n#"
    filler = "x" * (512 * 1024 - len(start) - len("\nAllow: /shut"))
    site.routes = {"/robots.txt": f"{start}{filler}\nAllow: /shut/but-this\n" + "#\n" * 100_000, "/p": "<p>"}
    with closing(Client(manners=Manners(delay=0))) as client:
        reach = client.reach(site.url)
        assert [client.allows(site.url + path, reach) for path in ("/p", "/shut")] == [True, False]


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_long_retry_after_stops_the_host_for_every_source(site, wait):
    site.routes = {"/p": (429, {"Retry-After": wait}, ""), "/q": "<p>"}
    manners = Manners(delay=0)
    with pytest.raises(FetchError, match="status 429"):
        get(f"{site.url}/p", manners)
    for asset in (False, True):
        with pytest.raises(FetchError, match="wants no request for"):
            get(f"{site.url}/q", manners, asset=asset)
    assert site.paths() == ["/robots.txt", "/p"]


def test_crawl_delay_of_a_day_gives_one_page_and_then_an_error(site):
    site.routes = {"/robots.txt": "User-agent: *\nCrawl-delay: 86400", "/p": "<p>"}
    manners = Manners(delay=0)
    get(f"{site.url}/p", manners)
    with pytest.raises(FetchError, match="wants no request for 86,"):
        get(f"{site.url}/p", manners)


def conditional(body, etag):
    return lambda request: (304, {}, "") if request.headers["If-None-Match"] == etag else (200, {"ETag": etag}, body)


@pytest.mark.parametrize("etag", ['"1"', '"caf\xe9"', '"caf\xc3\xa9"'])
def test_validators_go_back_as_they_came_and_only_to_their_own_address(site, etag):
    site.routes = {"/today": (302, {"Location": "/mon"}, ""), "/mon": conditional("mon", etag)}
    first = get(f"{site.url}/today")
    validators = Validators(first.url, first.headers["etag"])
    assert get(f"{site.url}/today", validators=validators).status == 304
    site.routes = {"/today": (302, {"Location": "/tue"}, ""), "/tue": conditional("tue", etag)}
    assert get(f"{site.url}/today", validators=validators).content == b"tue"


def test_not_modified_is_an_error_when_nothing_was_asked(site):
    site.routes["/p"] = (304, {}, "")
    with pytest.raises(FetchError, match="status 304"):
        get(f"{site.url}/p", validators=Validators(f"{site.url}/other", '"1"'))


def test_eight_redirects_are_followed_and_nine_are_not(site):
    site.routes = {f"/{here}": (302, {"Location": f"/{there}"}, "") for here, there in pairwise(range(10))}
    site.routes["/9"] = "end"
    assert get(f"{site.url}/1").content == b"end"
    with pytest.raises(FetchError, match="/0 redirects more than 8 times"):
        get(f"{site.url}/0")


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\n", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_deadline_holds_for_headers_and_body_that_trickle_in(site, start):
    def drip(request):
        request.wfile.write(start)
        for _ in range(1000):
            time.sleep(0.02)
            request.wfile.write(b"X-A: b\r\n")

    site.routes["/p"] = drip
    manners = Manners(delay=0)
    site.routes["/q"] = "<p>"
    get(f"{site.url}/q", manners)
    with pytest.raises(FetchError, match=r"took more than 0\.2 seconds"):
        get(f"{site.url}/p", replace(manners, deadline=0.2))


def test_cancel_ends_the_wait_for_a_silent_site(site):
    cancel = threading.Event()
    site.routes["/p"] = lambda request: cancel.set() or time.sleep(30)
    with pytest.raises(wb.Cancelled):
        get(f"{site.url}/p", Manners(delay=0, silence=3600, deadline=3600), cancel)


def test_page_that_is_cut_short_or_badly_packed_is_an_error(site):
    site.routes = {
        "/short": (200, {"Content-Length": 99}, "<p>"),
        "/packed": (200, {"Content-Encoding": "gzip"}, "<p>"),
    }
    for path in site.routes:
        with pytest.raises(FetchError, match="could not be fetched"):
            get(site.url + path)
