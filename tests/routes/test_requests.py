"""Addresses with a date, headers or a body, through the commands."""

import json
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.exports.scrapers import AS_MODULE, elsewhere, lines
from tests.fund_files import as_csv, rows
from tests.servers import Site
from workbench import WorkbenchError
from workbench.runtime.routes.dated import each_day, with_days

MONDAY = date(2027, 3, 8)
SESSION, KEY, TOKEN = "k3J9x0Qm2ZpL8wVb", "Zq7Rt2Wx9Kp4Lm6N", "Hn5Bv8Cx2Zl0Qw3E"
SHOWS = [
    {"title": f"{name} Trio", "date": f"2037-03-{day:02}"}
    for day, name in enumerate(["Ash", "Elm", "Fir", "Oak", "Yew", "Bay"] * 2, 1)
]


@pytest.fixture
def today(monkeypatch):
    def set_to(day):
        monkeypatch.setattr("workbench.fetching.walker.today_in", lambda zone: day)

    set_to(MONDAY)
    return set_to


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("{today}/{today-8:%d.%-m.%y}", "2027-03-08/28.2.27"),
        ("{business_day:%a%%2F%b}/{business_day-5:%Y%m%d}", "Fri%%2FMar/20270226"),
        ("{month_start+10}/{month_end-1}/{today:%s}", "2028-01-01/2027-02-28/1804464000"),
        ('?d=%7Btoday%3A%25Y%25m%25d%7D&f={"a":1}', '?d=20270308&f={"a":1}'),
    ],
)
def test_days_are_written_out(written, meant):
    assert with_days(written, MONDAY) == meant


def test_range_gives_an_address_for_each_day_and_a_mistyped_day_is_refused():
    assert [with_days(one, MONDAY) for one in each_day("/{today-1..today+1:%d}")] == ["/07", "/08", "/09"]
    for mistyped in ("{today:%q}", "{todays}", "{today..today-1}"):
        with pytest.raises(WorkbenchError):
            each_day(mistyped)


def test_dated_file_is_one_list_from_day_to_day_and_a_holiday_gives_the_day_before(cli, site, today):
    def publish(day, drift):
        site.routes[f"/h_202703{day:02}.csv"] = as_csv(rows(drift), day=date(2027, 3, day))

    publish(5, 0)
    address = site.url + "/h_{business_day:%Y%m%d}.csv"
    assert cli("add", "fund", address).code == cli("approve", "fund").code == cli("run", "fund").code == 0
    publish(8, 2)
    today(date(2027, 3, 10))
    ran = cli("run", "fund")
    assert (ran.code, ran.lines[0]["as_of"], ran.lines[0]["_page"]) == (0, "2027-03-08", address), ran.err
    assert site.paths()[-2:] == ["/h_20270309.csv", "/h_20270308.csv"]


@pytest.fixture
def api(site):
    """It pages through a POST, wants all three secrets, and repeats one of them."""

    def reply(request):
        asked = json.loads(request.body or "{}")
        if (request.headers["Cookie"], asked.get("token")) != (f"sid={site.session}", TOKEN):
            return 403, {}, ""
        shows = SHOWS[6 * asked["hall"] :][:6][3 * asked["page"] - 3 :][:3]
        return json.dumps({"session": site.session, "page": asked["page"], "total_pages": 2, "shows": shows})

    def command(hall=0):
        body = json.dumps({"hall": hall, "page": 1, "token": TOKEN})
        return f"curl '{site.url}/api?api_key={KEY}' -b 'sid={site.session}' -H 'Content-Type: application/json' --data-raw '{body}'"

    site.session, site.routes[f"/api?api_key={KEY}"] = SESSION, reply
    return command


def test_pasted_requests_are_sent_page_by_page_and_their_secrets_are_kept_apart(cli, site, api, tmp_path, monkeypatch):
    Path("copied.txt").write_text(f"{api(0)} ;\n{api(1)}")
    said = [
        cli("add", "hall", "--curl", "copied.txt", "--template", "programme"),
        cli("approve", "hall"),
        cli("run", "hall"),
    ]
    assert [record["date"] for record in said[-1].lines] == [show["date"] for show in SHOWS], said
    said += [
        cli("export", "hall", "--to", kind, "-o", f"out.{kind}.py") for kind in ("rules", "python", "scrapy", "source")
    ]
    said += [cli("route", "hall"), cli("show", "hall"), cli("run", "hall", api())]
    written = [path.read_bytes() for path in tmp_path.glob("[so]*") if path.is_file()]
    with ZipFile("out.source.py") as source:
        written += map(source.read, source.namelist())
    for secret in (SESSION, KEY, TOKEN):
        assert secret not in str(said)
        assert not any(secret.encode() in content for content in written)
    [kept] = (tmp_path / "user-data/requests").iterdir()
    assert kept.stat().st_mode & 0o077 == 0

    for name, secret in (("COOKIE", f"sid={SESSION}"), ("API_KEY", KEY), ("TOKEN", TOKEN)):
        assert f"WORKBENCH_SECRET_127_0_0_1_{name}" in said[5].err
        monkeypatch.setenv(f"WORKBENCH_SECRET_127_0_0_1_{name}", secret)
    Path("out.scrapy.py").rename("spider.py")
    done = elsewhere(AS_MODULE, "scrapy", "runspider", "spider.py", "-s", "DOWNLOAD_DELAY=0", "-o", "-:jsonl")
    assert (len(lines(done.stdout)), KEY in done.stderr) == (len(SHOWS), False), done.stderr


def test_expired_cookie_is_named_and_renewed_for_all_requests_to_its_site(cli, site, api):
    cli("add", "hall", api(0), api(1), "--template", "programme")
    cli("approve", "hall")
    site.session = SESSION[::-1]
    assert "Copy as cURL” again" in cli("run", "hall").err
    Path("copied.txt").write_text(api(1))
    assert cli("route", "hall", "--curl", "copied.txt").code == 0
    assert len(cli("run", "hall").lines) == len(SHOWS)


def test_headers_and_body_do_not_follow_a_redirect_to_another_site(cli, site, today):
    other = Site()
    other.routes["/file"] = as_csv(rows())
    site.routes["/api"] = 307, {"Location": f"{other.url}/file"}, ""
    ran = cli("add", "fund", f"{site.url}/api", "--header", f"X-Key: {KEY}", "--post", "day={today:%Y%m%d}")
    other.stop()
    sent, passed_on = site.requests[-1], other.requests[-1]
    assert (ran.code, sent.command, sent.body, sent.headers["X-Key"]) == (0, "POST", b"day=20270308", KEY)
    assert (passed_on.command, passed_on.body, passed_on.headers["X-Key"]) == ("GET", b"", None)


def test_members_of_an_index_get_its_cookie(cli, site):
    pages = {
        f"/funds/{name}.csv": as_csv(rows(drift)).replace(b"Weir", name.encode())
        for drift, name in enumerate(["Ash", "Elm", "Fir"])
    }
    pages["/"] = "<ul>" + "".join(f'<li><a href="{path}">{path[7:10]} Fund</a></li>' for path in pages) + "</ul>"
    site.routes = dict.fromkeys(
        pages, lambda request: pages[request.path] if request.headers["Cookie"] == "a=1" else (403, {}, "")
    )
    assert cli("add", "weir", f"curl {site.url}/ -b a=1", "--members").code == cli("approve", "weir").code == 0
    assert len({record["_member"] for record in cli("run", "weir").lines}) == 3
