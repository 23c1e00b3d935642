"""What `extract` knows of a page as a whole, with no history."""

import pytest

import workbench as wb
from tests.days import FUND, Fund, fund_page, fund_texts
from tests.sites import EVENT_SCHEMA, EVENTS, cards, classic, read, teach, values
from workbench.runtime.checks.problems import Kind
from workbench.runtime.documents.engines import fastest_engine, portable_engine

RECORDS = Fund().records()
PAGE = fund_page(RECORDS)


def taught_on(html):
    return teach(FUND, (html, [fund_texts(record) for record in RECORDS[:2]]), complete=False)


@pytest.fixture(scope="module")
def rules():
    return wb.Ruleset.model_validate_json(taught_on(PAGE).model_dump_json())


def kinds(rules, html, engine=None):
    return [problem.kind for problem in wb.extract(rules, wb.Page(html), engine).problems]


def test_a_ruleset_carries_the_sum_that_its_page_showed(rules):
    assert kinds(rules, fund_page(Fund(seed=2).records())) == []
    assert kinds(rules, fund_page(RECORDS[:10])) == [Kind.NOT_WHOLE]


def test_a_relation_goes_with_its_field(rules):
    without = rules.with_schema(FUND.model_copy(update={"fields": FUND.fields[:2]}))
    assert without.relations == ()
    with pytest.raises(ValueError, match="no number of a listing"):
        wb.Ruleset.model_validate(without.model_dump() | {"relations": rules.model_dump()["relations"]})


@pytest.mark.parametrize("engine", [fastest_engine(), portable_engine()])
def test_a_listing_is_cut_off_wherever_it_ends_among_its_rows(rules, engine):
    last_row = PAGE.rindex("<tr>")
    for end in range(last_row, PAGE.index("</tbody>"), 3):
        assert kinds(rules, PAGE[:end], engine) == [Kind.CUT_OFF], PAGE[last_row:end]
    assert kinds(rules, PAGE.replace("</html>", "<footer><div>About u"), engine) == []


def test_a_site_that_never_closes_its_table_is_not_cut_off():
    sloppy = PAGE.removesuffix("</tbody></table></html>")
    assert kinds(taught_on(sloppy), sloppy) == []


def test_a_detail_page_that_ends_in_a_value_is_cut_off():
    rules = teach(EVENT_SCHEMA, *((classic(*event), values(event)) for event in EVENTS[:2]))
    html = classic(*EVENTS[4])
    assert [problem.kind for problem in read(rules, html[: html.index("Exchange") + 3]).problems] == [Kind.CUT_OFF]


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<h1>We'll be right back</h1>", Kind.MAINTENANCE),
        ("<title>Wartungsarbeiten</title><p>Bitte haben Sie Geduld.</p>", Kind.MAINTENANCE),
        ("<h1>Quay Fund</h1><p>Sitio en mantenimiento</p>", Kind.MAINTENANCE),
        ("<h1>Avant de continuer</h1><button>Tout accepter</button>", Kind.CONSENT),
        ("<div>We use cookies.</div><button>Agree</button>", Kind.CONSENT),
        ("<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>", Kind.BLOCKED),
        ("<h1>Accesso negato</h1>", Kind.BLOCKED),
        (cards() + "<h2>We use cookies</h2>", Kind.MIN_ROWS),
    ],
)
def test_a_notice_is_named_and_a_redesign_is_none(rules, html, kind):
    assert kinds(rules, html) == [kind]
