import pytest

from workbench.runtime.documents.page import Page
from workbench.runtime.documents.text import spans_of, stands_alone, text_key


@pytest.mark.parametrize(
    ("ours", "theirs", "equal"),
    [
        ("$10 - $25", "$10-$25", True),
        ("$10\xa0–\xa0$25", "$10-$25", True),
        ("9pm", "9 pm", True),
        ("Ro\u200bck", "Rock", True),
        ("ﬁve", "five", True),
        ("Cafe\u0301", "Café", True),
        ("1 2", "12", False),
        ("Jazz", "jazz", False),
    ],
)
def test_comparing(ours, theirs, equal):
    assert (text_key(ours) == text_key(theirs)) is equal


def test_span_is_in_the_text_as_written():
    text = "From ﬁve\xa0– six"
    assert [text[a:b] for a, b in spans_of(text, "five-six")] == ["ﬁve\xa0– six"]


@pytest.mark.parametrize(("text", "alone"), [("$25 net", True), ("$125", False), ("$25.50", False), ("is 25.", True)])
def test_part_of_a_number_does_not_stand_alone(text, alone):
    assert stands_alone(text, *spans_of(text, "25")[0]) is alone


def test_the_text_of_a_deep_page_is_the_same_in_whichever_order_its_levels_are_asked():
    page = Page("".join(f"<div>a{level} <b>b</b><p hidden>no</p>" for level in range(120)) + "<pre>c\nd</pre>")
    for order in (1, -1):
        document = page.parse()
        texts = [document.lines(node) for node in document.select("div")[::order]][::order]
        assert texts == ["\n".join([*(f"a{level} b" for level in range(top, 120)), "c d"]) for top in range(120)]
