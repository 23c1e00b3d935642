"""A fetched page's linked style sheets say what it hides, at review and in runs."""

from pathlib import Path

import pytest

import workbench as wb
from tests.sites import schema
from workbench.app.sources.templates import template
from workbench.app.sources.walking import fetch_page
from workbench.fetching.client import Client

CSS = {"Content-Type": "text/css"}
PAGES = {"/a": ("Café Night", "£9.00"), "/b": ("Folk Club", "£7.00"), "/c": ("Organ Hour", "£5.00")}


def route(title, price):
    html = (
        f'<link rel="stylesheet" href="/site.css"><h1>{title} <span class="old">moved</span></h1>'
        f'<p class="price"><span class="old">£13.50</span> <span class="new">{price}</span></p>'
    )
    headers = {"Content-Type": "text/html; charset=windows-1252", "ETag": '"1"'}
    return lambda request: (304, {}, "") if request.headers["If-None-Match"] else (200, headers, html.encode("cp1252"))


@pytest.fixture
def shop(site, cli, answer, monkeypatch):
    monkeypatch.setattr(Client, "_wait", lambda client, seconds: None)
    site.routes |= {path: route(*values) for path, values in PAGES.items()}
    site.routes["/site.css"] = (200, CSS, ".old { display: none }")
    Path("schema.json").write_text(schema(title="text", price="money").model_dump_json())
    assert cli("add", "shop", *(site.url + path for path in PAGES), "--schema", "schema.json").code == 0
    assert answer("shop", {f"{site.url}/a": {"title": "Café Night", "price": "£9.00"}}).code == 0
    cli("approve", "shop")
    assert site.paths().count("/site.css") == 1
    site.requests.clear()


def shipped(cli):
    return [(line["title"], line["price"]) for line in cli("run", "shop", "--texts").lines]


def test_run_reads_the_text_that_was_reviewed_and_fetches_a_sheet_once(shop, site, cli):
    for _ in ("in full", "not modified"):
        assert shipped(cli) == list(PAGES.values())
        assert site.paths().count("/site.css") == 1
        site.requests.clear()
    assert cli("status", "--json").lines[0][0]["last_run"]["unchanged"] == 3


def test_saved_sheet_stands_in_for_one_that_cannot_be_had(shop, site, cli):
    site.routes["/site.css"] = (503, {}, "")
    assert shipped(cli) == list(PAGES.values())


def test_changed_sheet_reaches_a_page_that_is_not_modified(shop, site, cli):
    shipped(cli)
    site.routes["/site.css"] = (200, CSS, ".price .old { display: none }")
    assert [line["title"] for line in cli("run", "shop").lines] != [title for title, _ in PAGES.values()]


def programme(extra):
    cards = "".join(
        f'<li><h3>{name} Band</h3><p class="date">{10 + n} May 2031</p><p class="venue">Corn Hall</p>{extra(n)}</li>'
        for n, name in enumerate(["Ash", "Birch", "Cedar", "Elder", "Fir", "Hazel"])
    )
    return f'<meta charset="utf-8"><link rel="stylesheet" href="/site.css"><h1>Hall</h1><ul class="shows">{cards}</ul>'


@pytest.mark.parametrize(
    ("extra", "doubted"),
    [
        (lambda n: '<p class="status">Sold out</p>', {("status", n) for n in range(6)}),
        (lambda n: '<p class="status">Sold out</p>' * (n == 1), set()),
        (lambda n: f'<p class="price {"d-none" * (n == 2)}">£1{n}</p>', {("price", 2)}),
        (lambda n: f'<p class="price d-none d-md-block overflow-hidden">£1{n}</p>', set()),
        (lambda n: f'<p class="price {"q7" * (n > 0)}">£0</p>', {("price", n) for n in range(6)}),
    ],
)
def test_only_what_a_missing_sheet_may_hide_is_in_doubt(site, job, extra, doubted):
    site.routes |= {"/on": programme(extra), "/site.css": (503, {}, "")}
    saved_alone = wb.Page(programme(extra))
    rules = wb.suggest(template("programme"), [saved_alone])
    assert wb.extract(rules, saved_alone).problems == []
    problems = wb.extract(rules, fetch_page(f"{site.url}/on", job)).problems
    assert {(problem.field, problem.row) for problem in problems} == doubted
    assert all("/site.css" in problem.reason for problem in problems)
    site.routes["/site.css"] = (200, CSS, "p{color:red}")
    assert wb.extract(rules, fetch_page(f"{site.url}/on", job)).problems == []


def test_page_that_is_cut_off_is_held_though_its_sheets_are_added_after_its_end(shop, site, cli):
    site.routes["/b"] = (
        '<meta charset="utf-8"><link rel="stylesheet" href="/site.css"><h1>Folk Club</h1>'
        '<p class="price"><span class="old">£13.50</span> <span class="new">£7.5'
    )
    ran = cli("run", "shop")
    assert "Folk Club" not in ran.out
    assert "cut off" in ran.err
