"""The places and steps that format 1 lacked. test_format_1.py has the others."""

import pytest

from workbench.runtime.documents.lexbor import LexborDocument
from workbench.runtime.documents.soup import SoupDocument
from workbench.runtime.rules.places import Elements, QuotedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.scopes import page_scope
from workbench.runtime.rules.steps import Find, FindAll

P = Elements("p")
TWO_LEVELS = (
    "<table><tr><th colspan=2>2026<th colspan=2>2027<tr><th>Low<th>High<th>Low<th>High<tr><td>1<td>2<td>3<td>4</table>"
)
CASES = [
    ("<p hidden>a</p><p>b</p>", Read(P), ["b"]),
    ("<p hidden>a</p><p>b</p>", Read(Elements("p", hidden=True)), ["b", "a"]),
    ("<h2>Adults</h2><p>a</p><h2>Children</h2><p>b</p>", Read(Elements("p", section="Children")), ["b"]),
    (TWO_LEVELS, Read(Elements("td", column=("2027", "Low"))), ["3"]),
    ("<p>$5 - $9</p>", Read(P, steps=(Find("money", part="end"),)), ["$9"]),
    ("<p>$5</p>", Read(P, steps=(Find("money", part="end"),)), []),
    ("<p>At 14:00 and 20:30</p>", Read(P, steps=(FindAll("time"),)), ["14:00", "20:30"]),
    (
        r'<script>x = JSON.parse("{\"a\":[{\"hall\":{\"name\":\"Mill\"}}]}")</script>',
        Read(QuotedData("hall.name")),
        ["Mill"],
    ),
]


@pytest.mark.parametrize("engine", [LexborDocument, SoupDocument])
@pytest.mark.parametrize(("html", "read", "texts"), CASES)
def test_read_means_the_same_on_both_engines(engine, html, read, texts):
    assert [hit.text for hit in read.run(page_scope(engine(html)))] == texts
