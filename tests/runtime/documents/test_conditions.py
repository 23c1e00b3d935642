import pytest

import workbench as wb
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
        (".was{display:none}@media (hover:none){.was{display:inline}}", True),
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
    ],
)
def test_imported_sheet_hides_in_a_saved_page_and_in_a_fetched_one(head, is_shown, tmp_path, site, job):
    sheets = {
        "show_files/site.css": "@import 'parts/prices.css';",
        "show_files/parts/prices.css": '@import "../site.css"; .was{display:none}',
    }
    (tmp_path / "show_files/parts").mkdir(parents=True)
    for name, css in sheets.items():
        (tmp_path / name).write_text(css)
        site.routes[f"/{name}"] = (200, {"Content-Type": "text/css"}, css)
    site.routes["/show"] = html = f'<meta charset="utf-8">{head}{BODY}'
    (tmp_path / "show.html").write_text(html, encoding="utf-8")
    assert shown(wb.load(tmp_path / "show.html")) is is_shown
    assert shown(fetch_page(f"{site.url}/show", job)) is is_shown
