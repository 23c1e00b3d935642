import json
import random
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.routes.venue import Show, Venue, shipped
from tests.sites import table
from workbench.app.sources import handover, source_file
from workbench.cli.context import Context
from workbench.runtime.errors import WorkbenchError
from workbench.store.store import Store

KEY = "k7Qx/9fLm2Zr41ab"


@pytest.fixture
def colleague(tmp_path):
    opened = Store(tmp_path / "colleague.db")
    yield opened
    opened.close()


@pytest.fixture
def filed(cli, events):
    assert cli("export", "shows", "--to", "source", "-o", "shows.source").code == 0
    return Path("shows.source")


def entries(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, change):
    files = entries(path)
    index = json.loads(files["source.json"])
    change(index, files)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in (files | {"source.json": json.dumps(index)}).items():
            archive.writestr(name, content)
    return path


def all_of(store, name):
    source = store.sources.named(name)
    pages = [
        (store.pages.load(entry.id, True), entry.name, store.answers.of(entry.id))
        for entry in store.pages.saved(source.id)
    ]
    return source.approved, store.sources.versions(source.id), pages, store.answers.confirmed_at(source.id)


def test_colleague_gets_the_pages_answers_and_versions_and_the_same_records(cli, filed, store, colleague):
    assert cli("import", filed, "--store", colleague.path).err == "Imported shows: 5 pages and 2 versions.\n"
    assert all_of(colleague, "shows") == all_of(store, "shows")
    assert cli("run", "shows", "--store", colleague.path).records == cli("run", "shows").records != []


def test_import_never_replaces_a_source(filed, store, job):
    assert handover.import_source(store, filed, job).source.name == "shows 2"
    with pytest.raises(WorkbenchError, match="already a source called 'shows'"):
        handover.import_source(store, filed, job, "shows")


def test_file_has_no_secret_and_fetches_nothing_until_its_addresses_are_agreed_to(cli, site, colleague):
    path = "/holdings?fund=7&api_key=" + KEY.replace("/", "%2F")
    site.routes[path] = table() + f'<script>load("{KEY}")</script>'
    assert cli("add", "fund", site.url.replace("//", "//ann:hunter22@") + path, "--template", "holdings").code == 0
    assert cli("approve", "fund").code == 0
    assert cli("export", "fund", "--to", "source", "-o", "fund.source").code == 0
    content = b"".join(entries("fund.source").values())
    assert b"9fLm2Zr41ab" not in content
    assert b"hunter22" not in content
    site.requests.clear()
    there = ("--store", colleague.path)
    told = cli("import", "fund.source", *there).err
    assert f"  {site.url}/holdings?fund=7&api_key=LEFT-OUT\n" in told
    assert "Put your own in place of LEFT-OUT" in told
    ran = cli("run", "fund", *there)
    assert (len(ran.records), "Fetching is off for fund, so its saved pages were read" in ran.err) == (5, True)
    assert cli("fetch", "fund", *there).code == 2
    assert site.requests == []
    assert cli("route", "fund", "--agree", *there).code == 0
    site.routes["/holdings?fund=7&api_key=LEFT-OUT"] = table()
    assert cli("run", "fund", *there).records[0]["_page"].startswith(site.url)


@pytest.mark.parametrize(("name", "is_kept"), [("key", True), ("token", False)])
def test_linked_pages_that_differ_only_in_what_looks_like_a_key_stay_apart(
    cli, site, colleague, job, monkeypatch, name, is_kept
):
    monkeypatch.setattr(Context, "job", job)
    monkeypatch.setattr(Show, "path", property(lambda show: f"/show?{name}=concert-number-{show.number}"))
    venue = Venue(site, count=4)
    venue.approved(cli)
    cli("export", "pier", "--to", "source", "-o", "pier.source")
    cli("import", "pier.source", "--store", colleague.path)
    ran = cli("run", "pier", "--store", colleague.path)
    assert (shipped(ran), "concert-number-3" in ran.out) == (venue.expected(), is_kept)


def test_the_approved_version_fetches_only_the_addresses_that_are_shown(filed, colleague, job):
    def change(index, files):
        index["approved"] = 1
        for version, host in zip(index["versions"], ("unseen", "shown"), strict=True):
            version["rules"]["route"] = {"urls": [f"https://{host}.example/"]}

    imported = handover.import_source(colleague, rewritten(filed, change), job)
    assert (
        colleague.sources.rules(imported.source.id, 1).route.urls == imported.addresses == ("https://shown.example/",)
    )


def test_rules_that_miss_an_answer_arrive_unapproved(filed, colleague, job):
    def change(index, files):
        index["pages"][0]["answers"]["records"][0]["values"]["title"] = "Another show"

    imported = handover.import_source(colleague, rewritten(filed, change), job)
    assert imported.source.approved is None
    assert imported.sentences[1] == "It is in review. Its rules do not reproduce the answer for title on e0.html."


def last_page(index):
    return index["pages"][-1]["content"]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda index, files: files.pop(last_page(index)), "a page is missing"),
        (lambda index, files: files.update({last_page(index): b"<p>other"}), "a page has been altered"),
        (lambda index, files: files.update({last_page(index): bytes(51 << 20)}), "a page unpacks to more than 50 MB"),
        (lambda index, files: index.update(approved=9), "version 9 is approved, and there is none"),
        (lambda index, files: index.update(format=2), "from a newer Correction Workbench"),
        (lambda index, files: index.update(versions=[]), "damaged: versions"),
        (
            lambda index, files: index.update(pages=[index["pages"][-1] | {"answers": None}] * 10_001),
            "at most 10000 items",
        ),
    ],
)
def test_damaged_or_oversized_file_is_refused_with_nothing_changed(filed, colleague, job, change, told):
    with pytest.raises(WorkbenchError, match=told):
        handover.import_source(colleague, rewritten(filed, change), job)
    assert colleague.sources.all() == []


def test_one_entry_that_many_pages_name_counts_each_time(filed, colleague, job, monkeypatch):
    rewritten(filed, lambda index, files: index.update(pages=index["pages"][-1:] * 500))
    monkeypatch.setattr(source_file, "MOST_UNPACKED", sum(map(len, entries(filed).values())))
    with pytest.raises(WorkbenchError, match="is too large"):
        handover.import_source(colleague, filed, job)


def test_any_cut_or_changed_byte_gives_the_source_or_a_clear_error(filed, store, colleague, job):
    whole, chance, refused = filed.read_bytes(), random.Random(4), 0
    for trial in range(60):
        place = chance.randrange(2, len(whole))
        filed.write_bytes(
            whole[:place] if trial % 4 == 0 else whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]
        )
        try:
            source = handover.import_source(colleague, filed, job).source
        except WorkbenchError:
            refused += 1
        else:
            assert all_of(colleague, "shows") == all_of(store, "shows")
            colleague.sources.delete(source.id)
        assert colleague.sources.all() == []
    assert refused > 30
