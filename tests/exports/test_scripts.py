import ast
import json
import subprocess
import sys

from tests.sites import EVENTS, classic, holdings, values
from workbench.app.sources.routes import set_route
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.route import Route


def run(*words):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, check=False)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_script_gives_the_texts_of_extract_and_needs_no_workbench(events, cli, tmp_path):
    cli("export", "shows", "--to", "python", "-o", "s.py")
    cli("export", "shows", "--to", "rules", "-o", "r.json")
    pages = [f"old/e{n}.html" for n in range(5)]
    assert run("s.py", *pages) == (0, cli("extract", "r.json", *pages, "--texts").lines, "")
    nodes = list(ast.walk(ast.parse((tmp_path / "s.py").read_text(encoding="utf-8"))))
    imported = {n.module for n in nodes if isinstance(n, ast.ImportFrom)} | {
        a.name for n in nodes if isinstance(n, ast.Import) for a in n.names
    }
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == {"bs4", "w3lib"}


def test_script_reads_a_listing_and_reports_a_missing_required_field(fund, cli, tmp_path):
    cli("export", "fund", "--to", "python", "-o", "s.py")
    assert run("s.py", "fund.html")[1] == [row | {"_page": "fund.html"} for row in holdings()]
    (tmp_path / "gap.html").write_text((tmp_path / "fund.html").read_text().replace("Brookwater", ""))
    code, _, errors = run("s.py", "gap.html")
    assert (code, errors) == (1, "gap.html: name, row 2: This required field is missing.\n")


def test_names_and_page_text_stay_data_and_a_witness_is_heard(cli, answer, tmp_path):
    name, html = '"""\\\'); raise SystemExit(9) #', '<meta property="og:title" content="{}"><h1>{}</h1>'
    (tmp_path / "s.json").write_text(json.dumps({"fields": [{"name": name}]}))
    (tmp_path / "a.html").write_text(html.format("Tides", "Tides"))
    (tmp_path / "b.html").write_text(html.format("Kilns", "Moss"))
    cli("add", name, "a.html", "--schema", "s.json")
    answer(name, {"a.html": {name: "Tides"}})
    cli("approve", name)
    cli("export", name, "--to", "python", "-o", "s.py")
    assert run("s.py", "a.html") == (0, [{name: "Tides", "_page": "a.html"}], "")
    assert "a witness reads" in run("s.py", "b.html")[2]


def test_export_is_refused_when_the_portable_engine_reads_otherwise(cli, tmp_path):
    rules = {
        "format": 1,
        "schema": {"fields": [{"name": "f"}]},
        "variants": [{"fields": {"f": {"reads": [{"css": "tbody td"}]}}}],
    }
    (tmp_path / "r.json").write_text(json.dumps(rules))
    (tmp_path / "p.html").write_text("<table><tr><td>Mill</table>")
    for words in (("import", "r.json"), ("add", "r", "p.html"), ("approve", "r")):
        assert cli(*words).code == 0
    ran = cli("export", "r", "--to", "python", "-o", "s.py")
    assert (ran.code, "f reads “” on p.html, not “Mill”" in ran.err, (tmp_path / "s.py").exists()) == (2, True, False)


def test_spider_crawls_a_real_site(events, cli, store, site, tmp_path):
    site.routes = {f"/e{n}": classic(*event) for n, event in enumerate(EVENTS[:3])} | {
        "/list": '<a class="item" href="/e0">a</a><a class="item" href="/gone">b</a><a rel="next" href="/list2">more</a>',
        "/list2": '<a class="item" href="/e1">c</a><a class="item" href="/e2">d</a>',
        "/gone": "<h2>Cancelled</h2>",
    }
    items, following = Read(css="a.item", attr="href"), Read(css='a[rel="next"]', attr="href")
    set_route(
        store, store.sources.named("shows").id, Route(urls=(f"{site.url}/list",), items=items, next_page=following)
    )
    cli("export", "shows", "--to", "scrapy", "-o", "spider.py")
    quick = ("-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DOWNLOAD_DELAY=0")
    code, records, log = run("-m", "scrapy", "runspider", "spider.py", "-o", "-:jsonlines", *quick)
    assert code == 0, log
    assert sorted(records, key=lambda r: r["_page"]) == [
        values(e) | {"_page": f"{site.url}/e{n}"} for n, e in enumerate(EVENTS[:3])
    ]
    assert "'workbench/held_pages': 1" in log
