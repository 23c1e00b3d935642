import mimetypes
import random
from decimal import Decimal

import pytest

import workbench as wb
from workbench.app.sources.templates import template
from workbench.app.sources.walking import fetch_page
from workbench.runtime.documents.engines import fastest_engine, portable_engine

BODY = '<p><b class="now">£10</b><i class="was">£12</i></p>'


def shown(page):
    texts = {
        (document := page.parse(engine)).text(document.select("p")[0])
        for engine in (fastest_engine(), portable_engine())
    }
    assert len(texts) == 1
    return "£12" in texts.pop()


@pytest.mark.parametrize(
    ("css", "is_shown"),
    [
        ("@media (min-width:768px){.a{color:red}.was{display:none}}", False),
        ("@media only screen and (min-width: 48em) and (max-width: 1999.98px) { .was { display: none } }", False),
        ("@media (width >= 48rem){.was{display:none}}", False),
        ("@media (600px <= width < 900px){.was{display:none}}", True),
        ("@media not all and (max-width:600px){.was{display:none}}", False),
        ("@media print, (min-width:1px){.was{display:none}}", False),
        ("@media (max-width:767px){.was{display:none}}", True),
        ("@media (min-width:1800px){.was{display:none}}", True),
        ("@media print{.a{display:block}}.was{display:none}", False),
        ("@media (hover:none){.was{display:none}}", True),
        (".was{display:none}@media (hover:none){.was{display:inline}}", False),
        (".was{display:none}@container (width>9em){.was{display:inline}}", True),
        ("@container (width>9em){.was{display:none}}", True),
        (".was{display:var(--shown)}", True),
        ("i:not([x-cloak]){display:none}", True),
        (".was:not(.animated){visibility:hidden}", True),
        (".was{display:none}@media (max-width:30em){.was{display:inline}}", False),
        ("@layer a,b;@layer utilities{.was{display:none}}", False),
        ("@layer utilities{@media print{.a{display:none}}.was{display:none}}", False),
        ("@media print{@layer a{.was{display:none}}}", True),
        ("@font-face{font-display:swap}.was{display:none}", False),
        (".menu{color:red;.was{display:none}}", True),
        (".now + .was{display:none}", False),
        (".other ~ .was{display:none}", True),
        ("p > i:nth-of-type(odd){display:none}", False),
        ("p i:not(:first-child){display:none}", False),
        ("p:hover .was{display:none}", True),
    ],
)
def test_text_is_hidden_as_on_a_laptops_screen(css, is_shown):
    assert shown(wb.Page(f"<style>{css}</style>{BODY}")) is is_shown


@pytest.mark.parametrize(
    ("head", "is_shown"),
    [
        ('<link rel="stylesheet" href="show_files/site.css">', False),
        ('<link rel="stylesheet" href="show_files/site.css" media="screen and (min-width: 600px)">', False),
        ('<link rel="stylesheet" href="show_files/site.css" media="print">', True),
        ('<img src="show_files/a.png"><style>@import url(show_files/parts/prices.css) layer(a);</style>', False),
        ('<img src="show_files/a.png"><style>@import "show_files/parts/prices.css" print;</style>', True),
        (
            '<img src="show_files/a.png"><style>@import "show_files/parts/prices.css" layer;i{display:inline}</style>',
            True,
        ),
        ('<link rel="stylesheet" href="show_files/site.css" media="print" onload="this.media=\'all\'">', False),
        ('<link rel="alternate stylesheet" href="show_files/site.css">', True),
    ],
)
def test_imported_sheet_hides_in_a_saved_page_and_in_a_fetched_one(head, is_shown, tmp_path, site, job):
    sheets = {
        "show_files/site.css": "@import 'parts/prices.css';",
        "show_files/parts/prices.css": '@import "../site.css"; .was{display:none}',
    }
    (tmp_path / "show_files/parts").mkdir(parents=True)
    for name, css in sheets.items():
        (tmp_path / name).write_text(css, encoding="utf-8-sig")
        site.routes[f"/{name}"] = (200, {"Content-Type": "text/css"}, css)
    site.routes["/show"] = html = f'<meta charset="utf-8">{head}{BODY}'
    (tmp_path / "show.html").write_text(html, encoding="utf-8")
    assert shown(wb.load(tmp_path / "show.html")) is is_shown
    assert shown(fetch_page(f"{site.url}/show", job)) is is_shown


def test_saved_sheet_is_read_whatever_the_system_calls_its_type(tmp_path, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *name, **options: ("text/plain", None))
    (tmp_path / "show_files").mkdir()
    (tmp_path / "show_files/site.CSS").write_text(".was{display:none}")
    (tmp_path / "show.html").write_text(
        f'<link rel="stylesheet" href="show_files/site.CSS">{BODY}', encoding="utf-8-sig"
    )
    assert not shown(wb.load(tmp_path / "show.html"))


def test_rules_that_were_stored_with_a_page_by_0_2_0_still_hide():
    rules = '<style media="not all" data-saved-rules>.was{display:none}i{display:revert}</style>'
    assert not shown(wb.Page(f'<link rel="stylesheet" href="site.css">{BODY}{rules}'))


def test_hidden_attribute_holds_where_a_sheet_that_may_enforce_it_was_not_saved():
    page = "<style>i{display:inline}</style>" + BODY.replace("<i ", "<i hidden ")
    assert shown(wb.Page(page))
    assert not shown(wb.Page(f'<link rel="stylesheet" href="reset.css">{page}'))


def test_guess_passes_over_a_price_that_a_sheet_strikes_out():
    cards = "".join(
        f'<li><h3>{name} Band</h3><p>{day} May 2031</p><b class="price p1">£{day + 9}</b> <b class="price p2">£{day}</b>'
        for day, name in enumerate(["Ash", "Birch", "Cedar", "Elder", "Fir"], 10)
    )
    page = wb.Page(f"<style>.p1{{text-decoration:line-through}}</style><ul>{cards}</ul>")
    records = wb.extract(wb.suggest(template("programme"), [page]), page).records
    assert [record["price"].amount for record in records] == list(map(Decimal, range(10, 15)))


PIECES = [*"{}()[]&,;:>+~*|.#@!/\\'\" \n", "@media", "@supports", "@layer", "@import", "@saved-sheet", "not", "and", "of", "url(", ":is(", ":not(", ":has(", ":nth-child(", ":lang(", "2n", "n-", "1e999", "width", "<=", "=", "i", ".was", "display:none", "all:", "{display:none}"]  # fmt: skip


def test_damaged_or_deep_sheet_stops_nothing_and_leaves_the_next_one_whole():
    rng = random.Random(5)
    sheets = ["".join(rng.choices(PIECES, k=rng.randint(1, 12))) + "{visibility:hidden}" for _ in range(1500)]
    sheets += [opening * 3000 + "i{display:none}" for opening in ("a,b{", "@layer{", ":is(", "@media (", "&&{")]
    for css in sheets:
        document = wb.Page(f"<style>{css}</style><style>.was{{display:none!important}}</style>{BODY}").parse()
        assert "£12" not in document.text(document.root), css
