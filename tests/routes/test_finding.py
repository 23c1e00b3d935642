import pytest

import workbench as wb
from workbench.runtime.documents.engines import fastest_engine, portable_engine
from workbench.runtime.routes.addresses import relative_to
from workbench.runtime.routes.next_links import plain_next
from workbench.runtime.routes.patterns import numbered

URL = "https://hall.example/list?page=2"
NEXT = "https://hall.example/list?page=3"
BACK = '<a href="?page=1">‹ Previous</a>'
SAID = """Next, Next page ›, next month, Next 20, Nächste Seite, weiter », Page suivante, Mois suivant, Siguiente,
    Próxima página, Pagina successiva, Volgende, Nästa, Następna strona, Další, Следующая, 次へ, 下一页, 다음, Older posts"""


def found(html):
    page = wb.Page(f"<!doctype html><html><body>{html}</body></html>", URL)
    [address] = {plain_next(page, page.parse(engine), URL) for engine in (fastest_engine(), portable_engine())}
    return address


@pytest.mark.parametrize(
    "html",
    [
        *(f'<p>{BACK} <a href="?page=3">{words.strip()}</a></p>' for words in SAID.split(",")),
        '<link rel="next" href="?page=3">',
        f'{BACK}<a href="?page=3" aria-label="Go to next page"><svg></svg></a>',
        f'{BACK}<a href="?page=3"><img src="r.png" alt="Next"></a>',
        f'<ul><li class="prev">{BACK}</li><li class="pager-next"><a href="?page=3"><i></i></a></li></ul>',
        '<p><a href="?page=1">‹</a> <a href="?page=3">›</a> <a href="?page=9">»</a></p>',
        '<p>Pages: <a href="?page=1">1</a> | 2 | <a href="?page=3">3</a> <a href="?page=4">4</a></p>',
        '<ul><li><a href="?page=1">1</a></li><li class="active"><a href="#">Current page 2</a></li>'
        '<li><a href="?page=3">Page 3</a></li></ul>',
        '<a href="?page=3#top">Next</a><p>rows</p><a href="?page=3#end">Next</a>',
    ],
)
def test_a_plain_next_link_is_found(html):
    assert found(html) == NEXT


@pytest.mark.parametrize(
    "html",
    [
        BACK,
        '<a href="/shows/7">The Next Movement</a>',
        '<a href="#">Next</a><a href="javascript:go(3)">Next</a><a href="?page=2">Next</a>',
        '<ul><li class="disabled"><a href="?page=3">Next</a></li></ul>',
        '<div class="carousel"><a href="/slides/2">Next</a></div>',
        '<a href="https://other.example/list?page=3">Next</a>',
        "".join(f'<p>Konzert <a href="/konzert/{number}">weiter</a></p>' for number in range(3)),
        '<div class="calendar"><b>4</b> <a href="/day?start=5">5</a></div>',
        '<p><a href="?page=1">1</a> <b>2</b></p>',
        '<p>Moss Trio <a href="/shows/7">→</a></p>',
    ],
)
def test_other_links_are_not_taken_for_it(html):
    assert found(html) is None


@pytest.mark.parametrize(
    ("first", "given", "third"),
    [
        ("/list?hall=7", "?page={page}", "/list?hall=7&page=3"),
        ("/list", "/list/page/2/", "/list/page/3/"),
        ("/2027/list?size=20", "https://hall.example/2027/list?size=20&from=20", "/2027/list?size=20&from=40"),
        ("/list?page=0", "https://hall.example/list?page=1", "/list?page=2"),
        ("/list", "?start={26,51}", "/list?start=51"),
    ],
)
def test_a_pattern_is_typed_or_taken_from_the_second_page(first, given, third):
    first = f"https://hall.example{first}"
    assert relative_to(first, numbered(given, first).address(3)) == f"https://hall.example{third}"


@pytest.mark.parametrize(
    "given", ["/list", "?a=2&b=3", "?p={page}&q={page}", "?p={2,2}", "https://a:b@hall.example/{page}"]
)
def test_what_is_no_pattern_is_refused(given):
    with pytest.raises(wb.WorkbenchError, match="page"):
        numbered(given, "https://hall.example/list")
