"""The layouts' labels agree with their pages."""

from html import unescape

from tests.layouts import LAYOUTS


def test_names_are_unique():
    assert len({layout.name for layout in LAYOUTS}) == len(LAYOUTS)


def test_each_text_value_stands_in_its_page():
    for layout in LAYOUTS:
        assert 6 <= len(layout.rows) <= 25, layout.name
        page = unescape(layout.html)
        texts = [row[field] for row in layout.rows for field, kind in layout.fields.items() if kind == "text"]
        assert [text for text in texts if text is not None and text not in page] == [], layout.name
