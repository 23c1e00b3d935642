import re
import runpy
import sys
import tomllib
from datetime import UTC, datetime
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import workbench as wb
from tests import fund_files
from tests.exports.scrapers import AS_SCRIPT, elsewhere, lines
from tests.sites import EVENT_SCHEMA, EVENTS, classic, schema, table, teach, values
from workbench.app.sources.routes import set_route
from workbench.exports.scripts import python_script
from workbench.runtime.documents.readers import READERS
from workbench.runtime.rules.route import Route


@pytest.fixture(scope="module")
def rules():
    return teach(EVENT_SCHEMA, *((classic(*event), values(event)) for event in EVENTS[:2]))


@pytest.fixture
def imported(monkeypatch):
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))

    def load(rules):
        Path("s.py").write_text(python_script(rules), encoding="utf-8")
        return runpy.run_path("s.py")

    return load


def test_names_and_page_text_stay_data_and_a_witness_is_heard():
    name, html = "\"\"\"'''\\'); raise SystemExit(9) # $package", '<meta property="og:title" content="{}"><h1>{}</h1>'
    rules = teach(schema(**{name: "text"}), (html.format("Tides", "Tides"), {name: "Tides"}))
    Path("s.py").write_text(python_script(rules), encoding="utf-8")
    Path("a").write_text(html.format("Tides", "Tides"))
    Path("b").write_text(html.format("Kilns", "Moss"))
    done = elsewhere(AS_SCRIPT, "s.py", "a", "b")
    assert (done.returncode, lines(done.stdout)) == (1, [{name: "Tides", "_page": "a"}])
    assert "a witness reads" in done.stderr


def test_script_carries_the_runtime_unchanged_less_what_it_has_no_use_for(rules, imported):
    carried = {path: text for path, text in imported(rules)["SOURCES"].items() if path.startswith("runtime/")}
    assert carried == {path: (Path(wb.__file__).parent / path).read_text("utf-8") for path in carried}
    assert {f"runtime/documents/{name}.py" for name in ("lexbor", "xlsx", "xls", "feed_entries")}.isdisjoint(carried)


def test_script_has_the_reader_of_its_source_and_names_one_that_it_lacks(cli, imported):
    Path("fund.xlsx").write_bytes(fund_files.as_xlsx(fund_files.rows()))
    cli("add", "fund", "fund.xlsx", "--template", "holdings")
    cli("approve", "fund")
    assert cli("export", "fund", "--to", "python", "-o", "fund.py").code == 0
    needs = Path("fund.py").read_text("utf-8").partition("# ///\n")[0]
    assert ("calamine" in needs, "xlrd" in needs, "feedparser" in needs) == (True, False, False)
    script = runpy.run_path("fund.py")
    assert script["scrape"]("fund.xlsx")[0]
    Path("news.xml").write_text("<rss><channel></channel></rss>")
    assert "This scraper has no reader for feeds." in script["scrape"]("news.xml")[1][0]


def changed(rules, *changes):
    script = python_script(rules)
    for old, new in changes:
        assert old in script[: script.index("RULES = ")]
        script = script.replace(old, new, 1)
    Path("s.py").write_text(script, encoding="utf-8")


def test_the_first_page_gives_the_addresses_fields_and_settings(rules, imported):
    Path("show.html").write_text(classic(*EVENTS[3]).replace("$12", "$1.200"))
    changed(
        rules,
        ("ADDRESSES = []", 'ADDRESSES = ["show.html"]'),
        ('{"name": "title"', '{"name": "show"'),
        ('{"name": "venue"', '# {"name": "venue"'),
        ('"decimal_mark": ', '"decimal_mark": ",",  # '),
    )
    price = {"amount": "1200", "upper": None, "currency": "$", "is_lowest": True}
    assert runpy.run_path("s.py")["scrape"]() == ([{"show": EVENTS[3][0], "price": price, "_page": "show.html"}], [])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (('"type": "money"', '"type": "date"'), "no rule reads price"),
        (('"delay": 1.0', '"dealy": 1.0'), "SETTINGS cannot be used: dealy"),
        (("ADDRESSES = []", 'ADDRESSES = "show.html"'), "ADDRESSES must be a list"),
    ],
)
def test_a_slip_on_the_first_page_is_named(rules, imported, change, said):
    changed(rules, change)
    with pytest.raises(Exception, match=said):
        runpy.run_path("s.py")


def test_compiled_code_is_kept_until_its_text_changes(rules, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(sys, "pycache_prefix", None)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    changed(rules)
    script = runpy.run_path("s.py")

    def loaded(source):
        script["SOURCES"]["extra.py"] = source
        scope = {}
        exec(script["CarriedFile"]("extra", "extra.py").get_code("extra"), scope)
        return scope["x"]

    assert [loaded("x = 1"), loaded("x = 2")] == [1, 2]
    assert list(Path("__pycache__").rglob("extra.*.pyc"))


def test_script_is_a_module_that_gives_only_what_passes(rules, imported):
    script = imported(rules)
    html = classic(*EVENTS[3])
    typed = values(EVENTS[3]) | {"price": {"amount": "12", "upper": None, "currency": "$", "is_lowest": True}}
    assert script["extract"](html, "https://site.example/") == ([typed], [])
    assert script["extract"](html.encode(), texts=True) == ([values(EVENTS[3])], [])
    records, [problem] = script["extract"](html.replace("$12", "Save $5"))
    assert (records, problem[:7]) == ([], "price: ")
    Path("show.html").write_text(html)
    assert script["scrape"](Path("show.html"), "gone.html") == (
        [typed | {"_page": "show.html"}],
        ["gone.html does not exist."],
    )


def test_open_year_holds_a_date_back_but_is_no_doubt_about_its_text(imported):
    extract = imported(teach(schema(day="date"), ("<time>5 March 2027</time>", {"day": "5 March 2027"})))["extract"]
    html = "<time>9 April</time>"
    assert extract(html)[0] == []
    assert extract(html, texts=True) == ([{"day": "9 April"}], [])
    assert extract(html, captured_at=datetime(2027, 4, 1, tzinfo=UTC)) == ([{"day": "2027-04-09"}], [])


@pytest.mark.parametrize("readers", [(), READERS])
def test_script_names_every_library_that_it_imports(rules, readers):
    script = python_script(rules, readers)
    block = script.partition("# /// script\n")[2].partition("# ///")[0]
    named = {re.split(r"[^\w-]", line)[0] for line in tomllib.loads(block.replace("# ", ""))["dependencies"]}
    pairs = re.findall(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?:$|  #))", script, re.MULTILINE)
    modules = {"".join(pair) for pair in pairs} - sys.stdlib_module_names - {"selectolax"}
    homes = packages_distributions() | {"backports": ["backports.zstd"]}  # several libraries share that package
    libraries = {homes[name][0].lower().replace("_", "-") for name in modules if not name.startswith("carried_")}
    assert "httpx2[brotli,zstd]" in block
    assert named | {"backports.zstd"} == libraries | {"backports.zstd", "lxml", "socksio", "tzdata"}


def test_exports_say_that_they_have_no_browser(cli, fund, store, site, imported):
    set_route(store, store.sources.named("fund").id, Route(urls=(site.url,), render=True))
    spider = cli("export", "fund", "--to", "scrapy", "-o", "spider.py")
    assert (spider.code, Path("spider.py").exists()) == (2, False)
    assert "a spider has no browser" in spider.err
    assert "The script reads saved pages only" in cli("export", "fund", "--to", "python", "-o", "fund.py").err
    site.routes["/"] = table()
    scrape = runpy.run_path("fund.py")["scrape"]
    records, [problem] = scrape(site.url)
    assert (records, site.requests, len(scrape("fund.html")[0])) == ([], [], 5)
    assert "this source needs a browser" in problem


@pytest.mark.parametrize("name", ["calendar.py", "scrapy.py"])
def test_file_name_that_would_hide_a_library_is_refused(cli, fund, name):
    ran = cli("export", "fund", "--to", "python", "-o", name)
    assert (ran.code, Path(name).exists()) == (2, False)
    assert f"Python would take {name} for a library" in ran.err
