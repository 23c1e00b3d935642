import pytest

from workbench import Page
from workbench.app.sources.naming import name_from


@pytest.mark.parametrize(
    ("head", "url", "name"),
    [
        ("<title>What's on | Pier Room</title>", None, "Pier Room"),
        ("<title>The Pier Room – Live music in Leeds</title>", "https://www.pier-room.example/", "The Pier Room"),
        (
            '<title>Quay Growth Fund - Holdings</title><meta property="og:site_name" content="Quay">',
            None,
            "Quay Growth Fund",
        ),
        ('<title>Spring</title><meta property="og:site_name" content="Dock Hall">', None, "Dock Hall"),
        ("<title>Upcoming Events</title>", "https://www.dock.example/events", "dock.example"),
        ("<p>No title", None, "monday"),
        (f"<title>{'word ' * 90}\x07</title>", None, " ".join(["word"] * 12)),
    ],
)
def test_a_source_is_named_after_its_site_or_its_fund(head, url, name):
    assert name_from(Page(head, url, name="monday.html")) == name
