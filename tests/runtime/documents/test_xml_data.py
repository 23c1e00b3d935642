"""XML as regulators, issuers and databases write it. All of it is made up."""

import pytest

import workbench as wb
from tests.printing import holdings
from tests.runtime.documents.test_data_files import page_of, shown
from workbench.app.sources.templates import template
from workbench.learning.examples import Study
from workbench.learning.search.lists import ListSearch
from workbench.learning.search.narrowing import records_only
from workbench.learning.search.options import Search
from workbench.runtime.documents.data_files import is_data_file, json_facts

ROWS = holdings(20)
TWO = ["[ticker|weight]", "ALD|60", "BIR|40"]
SHAPES = {
    "elements": "<fund><row><ticker>ALD</ticker><weight>60</weight></row><row><ticker>BIR</ticker><weight>40</weight></row></fund>",
    "attributes": '<data><h ticker="ALD" weight="60"/><h ticker="BIR" weight="40"/></data>',
    "prefixes": '<a:f xmlns:a="urn:f"><a:h><b:ticker>ALD</b:ticker><weight>60</weight></a:h><a:h a:weight="40" ticker="BIR"/></a:f>',
    "a value attribute": '<f><h><ticker value="ALD"/><weight value="60"/></h><h><ticker value="BIR"/><weight value="40"/></h></f>',
    "named fields": '<dump><row><field name="ticker">ALD</field><field name="weight">60</field></row><row><field name="ticker">BIR</field><field name="weight">40</field></row></dump>',
    "rows of cells": '<?xml version="1.0"?><table><r><c>ticker</c><c>weight</c></r><r><c>ALD</c><c>60</c></r><r><c>BIR</c><c>40</c></r></table>',
    "a data set": "<NewDataSet><Table><ticker><![CDATA[ALD]]></ticker><weight> 60 </weight></Table><Table><ticker>BIR</ticker><weight>40</weight></Table></NewDataSet>",
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_shape_gives_the_same_table(shape, encoding):
    assert shown(f"\r\n{SHAPES[shape]}\r\n".encode(encoding)) == TWO


def test_inner_values_join_their_record_and_the_rest_are_lines():
    holding = '<holding><name>{} & Co</name><ids><isin value="X{}"/></ids><price currency="EUR">1.5</price></holding>'
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?><filing><info day="2027-03-05"/><holdings>{holding.format("Élan", 1)}</holdings></filing>'
    page = page_of(text.encode("latin-1"))
    assert json_facts(page) == {"info.day": "2027-03-05"}
    assert shown(text.encode("latin-1"))[1:] == ["[name|ids.isin|price|price.currency]", "Élan & Co|X1|1.5|EUR"]


@pytest.mark.parametrize(("part", "tables"), [("Basket", 1), ("2037-03-05", 2)])
def test_list_that_few_records_have_stays_in_their_cells_unless_it_is_of_days(part, tables):
    parts = "".join(f'<part what="{part}" size="{size}"/>' for size in (1, 2))
    text = "".join(f"<row><name>N{at}</name><weight>20</weight>{parts * (at == 2)}</row>" for at in range(5))
    assert f"N2|20|{part} {part}|1 2" in shown(f"<fund>{text}</fund>")
    assert len(page_of(f"<fund>{text}</fund>").parse().select("table")) == tables


def test_holdings_are_read_without_the_other_lists_of_a_filing():
    risks = "".join(f'<dv{number} short="{number}.5" long="{number}1.25"/>' for number in range(6))
    metrics = "".join(f"<metric><currency>{code}</currency>{risks}</metric>" for code in ("USD", "EUR"))
    lenders = "".join(f'<borrower name="Broker {letter}" value="1234.5"/>' for letter in "ABCDEF")
    more = "<currency>USD</currency>" + "".join(f"<flag{letter}>N</flag{letter}>" for letter in "abcdefgh")
    items = "".join(
        f"<holding><name>{row[1]}</name><value>{row[3]}</value><weight>{row[4]}</weight>{more}</holding>"
        for row in ROWS
    )
    page = page_of(f"<filing><risk>{metrics}</risk><loans>{lenders}</loans><holdings>{items}</holdings></filing>")
    fits = ListSearch(wb.Ruleset(schema=template("holdings")), [Study.of(page)], Search()).ranked(every=True)
    [of_all_tables] = [fit for fit in fits if fit.row_set.rows.css == "tr"]
    assert records_only(of_all_tables).css == "table.holdings-holding tr"


def test_prefix_stays_where_it_tells_two_names_apart():
    event = "<event><title>{}</title><dc:title>Series</dc:title></event>"
    assert shown(f"<events>{event.format('Trio')}{event.format('Duo')}</events>")[:2] == [
        "[title|dc:title]",
        "Trio|Series",
    ]


def test_whole_submission_gives_each_of_its_files():
    parts = ["<cover><period>2027-03-31</period></cover>", SHAPES["elements"]]
    files = "".join(
        f'<DOCUMENT>\n<TEXT>\n<XML>\n<?xml version="1.0"?>\n{part}\n</XML>\n</TEXT>\n</DOCUMENT>\n' for part in parts
    )
    assert shown(f"<SEC-DOCUMENT>0001.txt\n{files}</SEC-DOCUMENT>") == ["cover.period|2027-03-31", *TWO]


@pytest.mark.parametrize("definition", ['"ALD"', 'SYSTEM "{url}/entity"', 'SYSTEM "{file}"'])
def test_no_entity_is_fetched_or_expanded(site, tmp_path, definition):
    (tmp_path / "note.txt").write_text("ALD")
    definition = definition.format(url=site.url, file=(tmp_path / "note.txt").as_uri())
    doctype = f'<!DOCTYPE fund SYSTEM "{site.url}/fund.dtd" [<!ENTITY own {definition}>]>'
    assert shown(doctype + SHAPES["elements"]) == TWO
    with pytest.raises(wb.WorkbenchError, match="&own;, and those are never expanded"):
        page_of(doctype + SHAPES["attributes"].replace("ALD", "&own;"))
    assert site.requests == []


@pytest.mark.parametrize(
    ("text", "said"),
    [(SHAPES["elements"][:-20], "is not valid XML: .* cut off"), ("<n>" * 2000 + "</n>" * 2000, "more than 40 levels")],
    ids=["cut", "deep"],
)
def test_bad_file_is_refused(text, said):
    with pytest.raises(wb.WorkbenchError, match=said):
        page_of(text)


@pytest.mark.parametrize(
    "text",
    [
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><title>A</title></html>',
        '<?xml version="1.0"?><div><p>A</p></div>',
        "<event-list><div>A<br></div></event-list>",
        "<article><time>1</time></article>",
    ],
)
def test_a_page_or_a_piece_of_one_stays_a_page(text):
    assert not is_data_file(page_of(text))
