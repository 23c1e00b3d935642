import workbench as wb
from workbench.learning.search.thinning import Thinning, has_more_children_than


def test_a_thinned_page_is_the_page_without_the_middle_of_its_long_lists():
    def page(numbers):
        items = "".join(f"<li id=n{number}><b>No. {number:03}</b></li> &lt;{number}" for number in numbers)
        body = f"<h1>A &amp; B</h1>1 &lt; 2<div title='\"x\"' hidden><ul>first{items}</ul></div><p>End"
        return wb.Page(f"<!doctype html><html lang=de><script>a < b</script><body class=b>{body}").parse()

    whole, expected = page(range(100)), page([*range(15), 40, 60, *range(80, 100)])
    [needed] = whole.select("#n40 b")
    thinning = Thinning(whole, 30, [needed], [["No.", "060"]])
    thinned = wb.Page(thinning.markup()).parse()
    assert thinned.parser.html == expected.parser.html
    assert thinned.text(thinned.along(thinning.places_of(needed))[-1]) == "No. 040"
    assert [has_more_children_than(whole, count) for count in (99, 100)] == [True, False]
