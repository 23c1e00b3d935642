"""Files as issuers save them. All are made up."""

import gzip
import json
import re
import struct
from datetime import datetime, time

import pytest

import workbench as wb
from tests import fund_files
from tests.fund_files import as_csv, as_xlsx, rows, unzipped, workbook, zipped
from tests.sites import schema, table
from workbench.app.sources.templates import template
from workbench.runtime.documents.data_files import is_data_file, json_facts
from workbench.runtime.documents.loading import readable
from workbench.runtime.documents.number_formats import cell_text


def page_of(content, name="download"):
    if isinstance(content, str):
        content = content.encode()
    return readable(wb.Page(content, name=name), name)


def shown(content, name="download"):
    """Each line and row. A header is in brackets, and cells are parted by bars."""
    document = page_of(content, name).parse()
    lines = []
    for node in document.select("h1, p, dl, tr"):
        text = "|".join(map(document.text, document.children(node))) or document.text(node)
        lines.append(f"[{text}]" if document.inside(node, "th") else text)
    return lines


def guessed(content, fields=None):
    page = page_of(content)
    result = wb.extract(wb.suggest(fields or template("holdings"), [page]), page)
    assert result.problems == []
    return result.records


@pytest.fixture(scope="module")
def fund():
    return guessed(as_csv(rows()))


SAVES = {
    "semicolons and decimal commas": lambda: as_csv(rows(), separator=";", mark=","),
    "tabs in UTF-16": lambda: as_csv(rows(), separator="\t").decode("utf-8-sig").encode("utf-16"),
    "Windows-1252": lambda: as_csv(rows(), separator="|").decode("utf-8-sig").encode("cp1252"),
    "weights as fractions": lambda: as_csv([row | {"weight": row["weight"] / 100} for row in rows()]),
    "zipped": lambda: zipped({"fund.xlsx": as_xlsx(rows())}),
    "gzipped": lambda: gzip.compress(fund_files.as_json(rows())),
    "xls": fund_files.XLS.read_bytes,
    "XML as xls": lambda: fund_files.as_xml_workbook(rows()),
}


@pytest.mark.parametrize("save", SAVES)
def test_any_save_gives_the_same_records(fund, save):
    assert [list(record.items())[:6] for record in guessed(SAVES[save]())] == [list(one.items())[:6] for one in fund]
    assert (fund[1]["ticker"], fund[5]["ticker"], fund[-1]["ticker"]) == ("005930", "NA", None)


def test_html_that_is_called_xls_stays_a_web_page():
    assert not is_data_file(page_of(table(), "fund.xls"))


def test_date_column_and_thousands_need_no_typed_value():
    lines = [f"03/25/2027,{row['name'][:5]},{row['weight']},{int(row['value'] / 1000)}" for row in rows()]
    first = guessed("\n".join(["date,company,weight (%),market value ($000)", *lines]))[0]
    assert (str(first["as_of"]), first["market_value"].amount) == ("2027-03-25", 2_140_000)


def test_another_date_above_the_header_is_not_taken_for_the_holdings():
    rules = wb.suggest(template("holdings"), [page_of(as_csv(rows()))])
    later = as_csv(rows()).replace(b"Holdings as of", b"NAV as of,2027-03-04\r\nHoldings as of")
    assert wb.extract(rules, page_of(later)).records[0]["as_of"] == fund_files.DAY


def test_fractions_stay_scaled_when_a_correction_guesses_again():
    page = page_of(SAVES["weights as fractions"]())
    example = wb.Example(page, [{"ticker": "CNDL", "name": "Candlewick"}], complete=False)
    rules = wb.correct(template("holdings"), [example]).rules
    assert str(wb.extract(rules, page).records[2]["weight"]) == "14.1"


def test_file_with_no_tickers_or_market_values_leaves_them_empty():
    lines = [f"{row['name'][:2]},{row['name'][:5]},EQUITY,{row['weight'] + 1},{row['weight']}" for row in rows()]
    first = guessed("\n".join(["shortName,longName,Kind,% of market value,% of net assets", *lines]))[0]
    assert [str(first[name]) for name in ("ticker", "name", "weight", "market_value")] == [
        "None",
        "Alder",
        "21.405",
        "None",
    ]


def test_sheet_that_is_named_after_its_day_gives_the_date():
    def fill(book):
        sheet = book.add_worksheet("2027-03-05")
        for number, row in enumerate([fund_files.HEADERS, *rows()]):
            sheet.write_row(number, 0, [row["name"], row["weight"]])

    assert guessed(workbook(fill))[0]["as_of"] == fund_files.DAY


def test_blank_market_value_among_given_ones_is_a_problem():
    rules = wb.suggest(template("holdings"), [page_of(as_csv(rows()[:6]))])
    problems = wb.extract(rules, page_of(as_csv(rows()[:6]).replace(b"1410000", b""))).problems
    assert [(problem.field, problem.row, problem.kind) for problem in problems] == [("market_value", 2, "empty")]


def test_small_weights_under_a_percent_header_are_no_fractions():
    lines = [f"{row['name'][:5]},0.0{number},{row['value']}" for number, row in enumerate(rows())]
    assert str(guessed("\n".join(["Name,Weight (%),Value", *lines]))[1]["weight"]) == "0.01"


def test_point_in_a_files_number_is_a_decimal_point():
    data = json.dumps([{"name": name, "price": 1.125 + at} for at, name in enumerate(["Ash", "Birch", "Cedar"])])
    assert str(guessed(data, schema("listing", name="text", price="number"))[0]["price"]) == "1.125"


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.084, "0.0%", "8.4%"),
        (0.08423, "0%", "8.423%"),
        (0.07, "0.00%", "7.00%"),
        (8.4, '0.0"%"', "8.4%"),
        (8.4, "0.0\\%", "8.4%"),
        (-0.084, "0.0%;[Red]0.0%", "-8.4%"),
        (0.084, "[<0.001]0.000%;0.0%", "8.4%"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "", "0.0000001"),
        (5930, "000000", "005930"),
        (12345, "000-0000", "001-2345"),
        (-1200.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$1,200.50"),
        (1200, "#,##0.00\\ [$€-407]", "1,200.00 €"),
        (3_050_000, '#,##0,"K"', "3,050,000"),
        (123456789012345.0, "0.00E+00", "123456789012345"),
        (datetime(2027, 3, 5), "", "2027-03-05"),
        (datetime(2027, 3, 5, 19, 30), "", "2027-03-05 19:30"),
        (time(20, 0), "", "20:00"),
    ],
)
def test_format_gives_a_number_its_meaning_and_takes_no_digit(value, code, text):
    assert cell_text(value, code) == text


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("Fund,,\nAs of:,5 March 2027,\n,,\nA,B,C\nx,1,2\ny,3,4\n\nSee notes.", ["Fund", "As of:|5 March 2027", "[A|B|C]", "x|1|2", "y|3|4", "See notes."]),
        ("sep=:\nA:B\nx,y:1", ["[A|B]", "x,y|1"]),
        ("A;B\nx;1,5\ny;2,5", ["[A|B]", "x|1,5", "y|2,5"]),
        ('A, B\r"x, ""y""", 1E-05\r="007", 12E10', ["[A|B]", 'x, "y"|1E-05', "007|12E10"]),
        ("x,1\ny,2", ["x|1", "y|2"]),
        ("A,B,C\n,%,USD\nx,1,2\nA,B,C\ny,3,4\nz", ["[A|B|C]", "[%|USD]", "x|1|2", "y|3|4", "z||"]),
        ("Name,Position,\n,Weight,Value\nx,1,2\ny,3,4", ["[Name|Position]", "[Weight|Value]", "x|1|2", "y|3|4"]),
        ("A,B,C\nx,1,2\ny,3,4\n\nz,TBC,Free\nw,5,6", ["[A|B|C]", "x|1|2", "y|3|4", "z|TBC|Free", "w|5|6"]),
        ("Fund,NAV,Size\nWeir,1,2\n\nA,B,C\nx,y,3\nz,w,4", ["[Fund|NAV|Size]", "Weir|1|2", "[A|B|C]", "x|y|3", "z|w|4"]),
        ("A,B,C,D\nx,p,1,2\ny,q,3,4\n\nCash\nA,D,C\nz,6,5", ["[A|B|C|D]", "x|p|1|2", "y|q|3|4", "Cash|", "z||5|6"]),
        ("A,B,C\nx,1,2\n\nAll\nA,C,B\nx,2,1\ny,4,3", ["[A|B|C]", "x|1|2", "All", "[A|C|B]", "x|2|1", "y|4|3"]),
        ("A,B\n<script>x</script>,a&amp;b\ny,1", ["[A|B]", "<script>x</script>|a&amp;b", "y|1"]),
        ('[{"id": 12345678901234567890, "w": 12.50, "e": 1e-3, "ok": true}]', ["[id|w|e|ok]", "12345678901234567890|12.50|0.001|true"]),
        ('{"a": 1, "b": {"c": "x"}}\n{"a": 2, "d": null}', ["[a|b.c|d]", "1|x|", "2||"]),
        ('{"columns": ["A", "B"], "data": [["x", 1]]}', ["[A|B]", "x|1"]),
        ('[["A", "B"], ["x", 1]]', ["[A|B]", "x|1"]),
        ('{"A": ["x", "y"], "B": [1, 2]}', ["[A|B]", "x|1", "y|2"]),
        ('{"ALDR": {"w": 1, "v": 2}, "BRKW": {"w": 3, "v": 4}}', ["[key|w|v]", "ALDR|1|2", "BRKW|3|4"]),
        ('{"days": [{"on": "Fri", "shows": [{"t": "x"}, {"t": "y"}]}]}', ["[on|shows.t]", "Fri|x y", "[t|days.on]", "x|Fri", "y|Fri"]),
        ('[{"startDate": 1804275000000, "starts_at": 1804275000, "dividend": 1804275000}]', ["[startDate|starts_at|dividend]", "2027-03-05T19:30:00Z|2027-03-05T19:30:00Z|1804275000"]),
        ('{"asOf": 1804204800000, "x": "/Date(1804275000000)/", "updateId": 1804275000}', ["asOf|2027-03-05T00:00:00Z|x|2027-03-05T19:30:00Z|updateId|1804275000"]),
        ('{"items": []}', []),
        ("[]", []),
    ],
)  # fmt: skip
def test_lines_and_tables(content, lines):
    assert shown(content, "file.csv") == lines


def test_pound_in_an_undeclared_file_is_no_polish_letter():
    assert shown("Title,Price\nJazz,£10.50\nFolk,£8".encode("cp1252"))[1] == "Jazz|£10.50"


def test_values_beside_the_rows_are_given_by_their_keys():
    page = page_of('{"rows": [{"a": 1}], "paging": {"next": "/x?p=2&n=1", "last": null}}')
    assert json_facts(page) == {"paging.next": "/x?p=2&n=1", "paging.last": ""}


def test_merged_cells_errors_and_hidden_sheets():
    def fill(book):
        sheet = book.add_worksheet("Shown")
        sheet.merge_range("B2:B3", "Day")
        sheet.merge_range("C2:D2", "Tickets")
        sheet.write_row("C3", ["Sold", "Left"])
        sheet.merge_range("B4:B5", "Friday")
        sheet.write_row("C4", [1, 2])
        sheet.write("C5", 3)
        sheet.write_formula("D5", "=1/0", None, "#DIV/0!")
        hidden = book.add_worksheet("Old")
        hidden.write("A1", "yesterday")
        hidden.hide()

    assert shown(workbook(fill)) == ["[Day|Tickets]", "[Sold|Left]", "Friday|1|2", "Friday|3|#DIV/0!"]


def with_part(name, change):
    parts = unzipped(as_xlsx(rows()))
    return zipped(parts | {name: change(parts[name])})


def understated():
    """A sheet that unpacks to far more than the archive says."""
    content = bytearray(with_part("xl/sharedStrings.xml", lambda part: part + b" " * 2_000_000))
    struct.pack_into("<I", content, content.rindex(b"xl/sharedStrings.xml") - 22, 100)
    return bytes(content)


def overstated():
    content = bytearray(as_xlsx(rows()))
    struct.pack_into("<I", content, content.rindex(b"xl/sharedStrings.xml") - 22, 2**31)
    return bytes(content)


def one_text_everywhere():
    parts = unzipped(workbook(lambda book: book.add_worksheet().write_column(0, 0, ["word"] * 300)))
    return zipped(parts | {"xl/sharedStrings.xml": parts["xl/sharedStrings.xml"].replace(b"word", b"a" * 1_000_000)})


REFUSED = {
    "200 MB when unpacked": overstated,
    "Bad CRC": understated,
    "when unpacked, the limit": one_text_everywhere,
    "50 MB as a table": lambda: json.dumps([{"note": "a" * 100_000, "rows": [{"b": 1}] * 600}]),
    "200,000 rows": lambda: with_part("xl/worksheets/sheet1.xml", lambda part: part.replace(b'"F5"', b'"XFD1048576"')),
    "3,000,000 cells": lambda: "a,b\n" * 500 + "," * 10_000,
    "100 sheets": lambda: with_part("xl/workbook.xml", lambda part: re.sub(rb"<sheet [^>]*>", many_sheets, part)),
    "damaged workbook": lambda: as_xlsx(rows())[:-300],
    "damaged xls": lambda: fund_files.XLS.read_bytes()[:3000],
    "damaged XML": lambda: fund_files.as_xml_workbook(rows())[:-300],
    "has a password": lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
    "line 3: a cell has no end": lambda: 'a,b\n1,2\n3,"4\n5,6\n',
    "4 cells under 3 headers": lambda: "Show,Hall,Price\nJazz,Mill,1\nFolk, Blues,Dock,2\nPop,Pier,3",
    "not valid JSON.*cut off": lambda: fund_files.as_json(rows())[:-30],
    "not valid JSON.*other text": lambda: '// made today\n{"a": 1, "b": 2}\n{"a": 3, "b": 4}',
    "40 levels": lambda: '{"a":' * 50 + "1" + "}" * 50,
    "OpenDocument": lambda: zipped({"mimetype": "", "content.xml": ""}),
    "iCalendar file that was cut off": lambda: (
        b"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;TZID=UTC:20270309T190000\r\n"
    ),
    "Unpack it": lambda: zipped({"a.csv": "a,b", "b.csv": "a,b"}),
}


def many_sheets(found):
    return b"".join(found[0].replace(b"Holdings", b"%d" % number) for number in range(101))


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_file_is_named_with_its_cause(cause):
    with pytest.raises(wb.WorkbenchError, match=f"download.*{cause}"):
        page_of(REFUSED[cause]())


def test_long_list_within_a_record_has_its_cell_as_the_short_ones_do():
    shows = [{"title": "Solo", "cast": [{"name": "Ada"}]}, {"title": "Choir", "cast": [{"name": "Bo"}] * 11}]
    document = page_of(json.dumps(shows)).parse()
    cells = document.select("table:first-of-type td:nth-child(2)")
    assert [document.text(cell).split() for cell in cells] == [["Ada"], ["Bo"] * 11]
