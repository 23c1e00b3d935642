from pathlib import Path

import pytest

from tests.app.members.conftest import day, days_of, health
from tests.exports.scrapers import AS_MODULE, elsewhere, lines
from tests.issuers import Issuer, cinema_page, fund_file, index_page
from tests.servers import Site
from workbench.cli.context import Context

NAMES = ["Weir GROW Fund", "Weir VALU Fund", "Weir TECH Fund"]


@pytest.fixture(autouse=True)
def _no_delay(monkeypatch, job):
    monkeypatch.setattr(Context, "job", job)


@pytest.fixture
def issuer(site, cli):
    made = Issuer(site, ["GROW", "VALU", "TECH"])
    made.publish(day(0))
    assert "It has 3 members" in cli("add", "weir", made.url, "--members").err
    cli("approve", "weir")
    made.publish(day(1))
    assert list(days_of(cli("run", "weir"))) == NAMES
    return made


def test_members_that_come_and_go_are_told_and_one_that_fails_holds_no_other(issuer, cli, site):
    issuer.funds = ["GROW", "TECH", "BOND"]
    issuer.publish(day(2))
    site.routes["/files/TECH.csv"] = (404, {}, "")
    ran = cli("run", "weir")
    assert (ran.code, list(days_of(ran))) == (1, ["Weir GROW Fund", "Weir BOND Fund"])
    assert ("Weir BOND Fund is a new member" in ran.err, "Weir VALU Fund is gone" in ran.err) == (True, True)
    assert list(days_of(cli("records", "weir"))) == ["Weir GROW Fund", "Weir TECH Fund", "Weir BOND Fund"]
    issuer.publish(day(2))
    site.requests.clear()
    assert list(days_of(cli("run", "weir", "--late"))) == ["Weir TECH Fund"]
    assert [path for path in site.paths() if path != "/robots.txt"] == ["/funds", "/funds/TECH", "/files/TECH.csv"]
    assert set(health(cli).values()) == {("healthy", "2025-03-05")}


def test_members_outlast_an_index_that_breaks_and_it_leads_to_no_other_private_host(issuer, cli, site):
    sound = site.routes["/funds"]
    cards = "".join(f'<div class="card"><h2><a href="/funds/{fund}">{fund}</a></h2></div>' for fund in issuer.funds)
    for index, code in [((404, {}, ""), 1), (index_page([]), 1), (f"<a href=/help>Help</a><main>{cards}</main>", 0)]:
        site.routes["/funds"] = index
        ran = cli("run", "weir")
        assert (ran.code, list(days_of(ran)), "is gone" in ran.err) == (code, NAMES, False)
    other = Site("127.0.0.2")
    site.routes["/funds"] = sound.replace('"/funds/TECH"', f'"{other.url}/funds/TECH"')
    try:
        errors = [cli("run", "weir").err]
        site.routes["/funds"] = (404, {}, "")
        errors.append(cli("run", "weir", "--late").err)
    finally:
        other.stop()
    assert (["private address" in error for error in errors], other.connections) == ([True, True], 0)


def test_links_to_dated_files_lead_to_the_same_members_every_day(cli, site):
    def publish(number, **behind):
        links = ""
        for fund in ("GROW", "VALU", "TECH"):
            own = day(behind.get(fund, number))
            site.routes[f"/{fund}-{own}.csv"] = (200, {"Content-Type": "text/csv"}, fund_file(fund, own, named=False))
            links += f'<li>{fund} <a href="/{fund}-{own}.csv">Holdings</a></li>'
        site.routes["/"] = f"<h1>Funds</h1><ul>{links}</ul>"

    publish(0)
    cli("add", "weir", site.url, "--members")
    cli("approve", "weir")
    cli("run", "weir")
    publish(1, VALU=0)
    assert "new member" not in cli("run", "weir").err
    publish(1)
    assert days_of(cli("run", "weir", "--late")) == {"VALU": "2025-03-04"}
    assert health(cli) == dict.fromkeys(("GROW", "VALU", "TECH"), ("healthy", "2025-03-04"))


def test_source_file_and_spider_carry_the_members(issuer, cli, site):
    cli("members", "weir", "--rename", "GROW", "Growth")
    cli("export", "weir", "--to", "source", "-o", "weir.source")
    cli("import", "weir.source", "--store", "theirs.db")
    cli("route", "weir", "--agree", "--store", "theirs.db")
    assert list(days_of(cli("run", "weir", "--store", "theirs.db"))) == ["Growth", *NAMES[1:]]
    cli("export", "weir", "--to", "scrapy", "-o", "spider.py")
    issuer.funds.append("BOND")
    issuer.publish(day(2))
    site.routes["/files/VALU.csv"] = site.routes["/files/TECH.csv"]
    elsewhere(AS_MODULE, "scrapy", "runspider", "spider.py", "-s", "DOWNLOAD_DELAY=0", "-O", "out.jsonl")
    members = dict.fromkeys(record["_member"] for record in lines(Path("out.jsonl").read_text()))
    assert list(members) == ["Growth", "Weir TECH Fund", "Weir BOND Fund"]


def test_list_of_cinemas_is_offered_and_read_cinema_by_cinema(cli, site):
    towns = ["Leeds", "York", "Hull"]
    links = "".join(f'<li><a href="/{town.lower()}/">{town}</a><p>{town} Road</p></li>' for town in towns)
    site.routes = {
        f"/{town.lower()}/": cinema_page(town, ["Salt Road", "Low Tide", "Paper Kites", town]) for town in towns
    }
    site.routes["/"] = f"<title>Lumen</title><h1>Our cinemas</h1><ul>{links}</ul>"
    assert "This page lists 3 cinemas" in cli("add", "lumen", site.url).err
    cli("add", "lumen", site.url, "--members")
    cli("approve", "lumen")
    ran = cli("run", "lumen")
    assert (ran.code, [record["_member"] for record in ran.lines]) == (0, [town for town in towns for _ in range(4)])
