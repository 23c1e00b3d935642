"""New rows that a repair reads beside the survivors, and that are no records."""

import pytest

import workbench as wb
from tests.days import WORDS
from tests.sites import schema
from workbench.healing.listings.past import Confirmed, Past
from workbench.healing.listings.row_proof import RowProof
from workbench.healing.listings.today import Today
from workbench.learning.examples import Study

FIELDS = schema("listing", ward="text", beds="number")
WARDS = [(f"{word} Ward", str(20 + 7 * number)) for number, word in enumerate(WORDS[:8])]
READS = {name: {"reads": [{"place": {"kind": "elements", "css": f".{name}"}}]} for name in ("ward", "beds")}
RULES = wb.Ruleset.model_validate({"schema": FIELDS, "variants": [{"rows": {"css": "tr"}, "fields": READS}]})


def table(rows, more=""):
    cells = (f'<tr><td class="ward">{ward}</td><td class="beds">{beds}</td>{more}</tr>' for ward, beds in rows)
    return f"<table>{''.join(cells)}</table>"


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        (table(WARDS) + table([("Opal Ward", "12")]), None),
        (table(WARDS) + table([("Nurses absent", "12")], "<td>15</td>"), "a table with other columns"),
        (table([*WARDS, ("Opal Ward", "--")]), None),
        (table([*WARDS, ("Other wards", "")]), "has one value alone"),
    ],
)
def test_a_new_row_is_made_like_the_survivors(body, doubt):
    known = wb.Example(wb.Page(table(WARDS)), [{"ward": ward, "beds": beds} for ward, beds in WARDS])
    past = Past(RULES, [Confirmed(RULES, Study.of(known))])
    found = RowProof(Today.read(past, RULES, [Study.of(wb.Page(body))])).doubt()
    assert doubt in found if doubt else found is None
