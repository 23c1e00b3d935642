import pytest

import workbench as wb
from workbench.app.sources.templates import feed_rules, template

MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"'


def entries(tmp_path, content):
    (tmp_path / "feed.xml").write_bytes(content)
    page = wb.load(tmp_path / "feed.xml")
    result = wb.extract(feed_rules(template("feed")), page)
    assert result.problems == []
    return result.texts


def rss(item, encoding="utf-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0" {MEDIA}><channel><title>Quay</title>'
        f"<item><link>https://quay.example/1</link><pubDate>Fri, 05 Mar 2027 10:00:00 +0900</pubDate>{item}</item></channel></rss>"
    )


@pytest.mark.parametrize(
    ("title", "declared", "written"),
    [
        ("第②回 港まつり", "Shift_JIS", "cp932"),
        ("Tom’s café – €5", "ISO-8859-1", "cp1252"),
        ("Причал", "utf-16", "utf-16"),
    ],
)
def test_feed_is_decoded_as_a_browser_would(tmp_path, title, declared, written):
    [entry] = entries(tmp_path, rss(f"<title>{title}</title>", declared).encode(written))
    assert entry["title"] == title


def test_core_elements_outrank_extensions(tmp_path):
    item = (
        "<media:title>IMG_204</media:title><title>Ferry returns</title><description>From &lt;b&gt;Monday&lt;/b&gt;.</description>"
        '<media:content url="https://quay.example/i.jpg"><media:description>A boat</media:description></media:content>'
    )
    [entry] = entries(tmp_path, rss(item).encode())
    assert (entry["title"], entry["summary"]) == ("Ferry returns", "From Monday.")


def test_entrys_own_link_outranks_its_translations_and_its_comments(tmp_path):
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Quay</title><entry><title>Ferry</title><id>tag:quay.example,2027:1</id>
    <updated>2027-03-05T10:00:00Z</updated><link rel="replies" href="https://quay.example/1/talk"/><link href="https://quay.example/1"/>
    <link rel="alternate" hreflang="cy" href="https://quay.example/cy/1"/></entry></feed>"""
    assert [entry["link"] for entry in entries(tmp_path, atom.encode())] == ["https://quay.example/1"]
