import os

import pytest

from tests.fund_files import as_csv, as_json, as_xlsx, rows
from tests.sites import EVENT_SCHEMA
from workbench.app.sources.starting import pasted_inputs
from workbench.scraping.inputs import sort_inputs


def found_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return {path.relative_to(folder).as_posix() for path in sort_inputs([str(folder)], [])[0]}


def test_folders_pages_are_found_whatever_their_names(tmp_path):
    pages = dict.fromkeys(
        [
            "event.php",
            "index.html?id=3" if os.name == "posix" else "index.html@id=3",
            "jazz-night",
            "show.aspx",
            "v1.2",
        ],
        "<!doctype html><h1>A</h1>",
    )
    pages |= {"fund.csv": as_csv(rows()), "fund.txt": as_csv(rows()), "get": as_xlsx(rows()), "api": as_json(rows())}
    others = {
        "a.css": "h1{}",
        "a.js": "write('<html>')",
        "logo": b"\x89PNG\0\0",
        "icon": "<svg></svg>",
        "~$fund.xlsx": "x",
    }
    others |= {
        "notes.txt": "Saved on Friday, by hand.\nAsk Sam, if in doubt.\n",
        "schema.json": EVENT_SCHEMA.model_dump_json(),
    }
    others |= {"answers.jsonl": '{"page": "a", "values": {}}\n', "out.csv": "title,_page\nA,a\n"}
    assert found_in(tmp_path, pages | others) == set(pages)


@pytest.mark.parametrize("folder", ["What's on-Dateien", "What's on_fichiers", "What's on.files", "What's on_pliki"])
def test_companion_folder_is_known_in_any_language(tmp_path, folder):
    link = folder.replace(" ", "%20").replace("'", "&#39;")
    files = {"What's on.html": f'<iframe src="./{link}/ad.html">', f"{folder}/ad.html": "<p>Advert"}
    assert found_in(tmp_path, files) == {"What's on.html"}


def test_folder_of_pages_that_a_page_links_to_is_no_companion(tmp_path):
    files = {"events.html": '<img src="events-past/a.png"><a href="events-past/a.html">', "events-past/a.html": "<p>"}
    assert found_in(tmp_path, files) == set(files)


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("Jazz Night\thttps://a.example/1\nFolk Club\nhttps://a.example/2.", ["https://a.example/1", "https://a.example/2"]),
        ("[Jazz](https://a.example/1), (https://a.example/Jazz_(band))", ["https://a.example/1", "https://a.example/Jazz_(band)"]),
        ('"Jazz","https://a.example/?a=1,2"\na.example/2', ["https://a.example/?a=1,2", "https://a.example/2"]),
        ("http://[::1]:80/x | Home", ["http://[::1]:80/x"]),
        (" my page.html \n\na.example", ["my page.html", "a.example"]),
    ],
)  # fmt: skip
def test_pasted_text_gives_its_urls(text, inputs):
    assert pasted_inputs(text) == inputs
