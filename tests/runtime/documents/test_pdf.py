"""PDF files in many layouts. All are made up."""

import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Spacer, Table

import workbench as wb
from tests.printing import HEADER, Layout, holdings
from tests.runtime.documents.test_data_files import guessed, page_of
from workbench.app.sources.templates import template
from workbench.runtime.documents.folders import page_files
from workbench.runtime.documents.pdf import reading

MEETINGS = [
    (f"March {day}, 2037", "7:00 pm", f"{name} Board") for day, name in enumerate(["Parks", "Water", "Roads"] * 8, 1)
]


def table_in(pdf):
    document = page_of(pdf).parse()
    [table] = document.select("table")
    return [list(filter(None, map(document.text, document.children(row)))) for row in document.inside(table, "tr")]


def drawn(*pages, **options):
    """Each page is a function that draws it."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 8)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def put(canvas, rows, places, top=700):
    """A place that is less than zero is the right edge of its column."""
    for number, row in enumerate(rows):
        for text, x in zip(row, places, strict=False):
            (canvas.drawRightString if x < 0 else canvas.drawString)(abs(x), top - 10 * number, text)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (4, 4), 200)), 0, 0, 595, 842)


def scan_with_guessed_text(canvas):
    scan(canvas)
    text = canvas.beginText(72, 700)
    text.setTextRenderMode(3)
    text.textLines("March 1, 2037 Parks Board\n" * 20)
    canvas.drawText(text)


@pytest.mark.parametrize(
    "layout",
    [
        Layout("grid", "MIDDLE"),
        Layout("rows", "BOTTOM", font="Times-Roman", is_header_bold=False),
        Layout("none", "TOP", padding=0, repeats_header=False),
        Layout("header", "BOTTOM", padding=0, font="Courier", widths=(55, 150, 70, 95, 75)),
        Layout("stripes", "MIDDLE", padding=0, is_landscape=True),
        Layout("none", "MIDDLE", padding=5, has_margins=False, widths=(45, 150, 70, 75, 45)),
    ],
    ids=lambda layout: f"{layout.rules}-{layout.align}",
)
def test_table_over_several_pages_with_wrapped_cells_is_one_table(layout):
    rows = [["Shares"], *holdings(48)]
    rows.insert(30, ["Preferred Stock"])
    assert table_in(layout.fund(rows)) == [HEADER, *rows]


def test_turned_pages_with_shifted_margins_and_notes_at_their_feet():
    rows = holdings(8)

    def page(number):
        def draw(canvas):
            canvas.rotate(90)
            left = 40 + 30 * number
            put(canvas, [HEADER], [left, left + 50, left + 380, left + 480, left + 590], top=-70)
            put(canvas, rows[4 * number :][:4], [left, left + 50, -left - 460, -left - 570, -left - 670], top=-80)
            canvas.drawString(left, -500, ["Priced by the board. ", "On loan to a broker. "][number] * 8)

        return draw

    assert table_in(drawn(page(0), page(1))) == [HEADER, *rows]


def test_statement_in_two_halves_with_leaders_and_a_currency_sign_set_apart():
    def draw(canvas):
        for left, tree in (40, "Alder"), (310, "Birch"):
            rows = [
                ["Security", "Value"],
                [f"{tree} Bank........", "1,200"],
                [f"{tree} Rail and"],
                ["", "340"],
                [f"{tree} Foods . . . .", "56"],
            ]
            put(canvas, rows, [left, -left - 200])
            canvas.drawString(left + 8, 670, "Water Company")
        canvas.drawString(200, 690, "$")

    assert table_in(drawn(draw))[1:5] == [
        ["Alder Bank", "$ 1,200"],
        ["Alder Rail and Water Company", "340"],
        ["Alder Foods", "56"],
        ["Birch Bank", "1,200"],
    ]


def test_footnote_mark_does_not_become_a_digit_of_its_amount():
    layout = Layout(widths=(100, 60))
    amount = layout.text("1,200<super size=5 rise=3>3</super>")
    assert table_in(layout.printed(Table([["Name", "Value"], ["Alder", amount], ["Birch", "340"]], (100, 60))))[1] == [
        "Alder",
        "1,200³",
    ]


def test_justified_cell_is_one_text():
    def draw(canvas):
        put(canvas, [["Name", "Value"], ["", "1,200"], ["Water Company"], ["Birch Foods", "340"]], [40, -240])
        canvas.drawString(40, 690, "Alder Rail and", wordSpace=20)

    assert table_in(drawn(draw))[1:] == [["Alder Rail and Water Company", "1,200"], ["Birch Foods", "340"]]


def test_days_that_head_their_rows_give_them_their_dates():
    def draw(canvas):
        for number, day in enumerate(["1 March 2037", "2 March 2037", "3 March 2037"]):
            canvas.setFont("Helvetica-Bold", 8)
            canvas.drawString(40, 700 - 40 * number, day)
            canvas.setFont("Helvetica", 8)
            put(canvas, [["10:30", f"{name} Board"] for name in ("Parks", "Water")], [40, 80], top=690 - 40 * number)

    assert [record["date"].day for record in guessed(drawn(draw), template("programme"))] == [1, 1, 2, 2, 3, 3]


def test_merged_cell_belongs_to_each_of_its_rows():
    layout = Layout("grid", "MIDDLE", widths=(110, 60, 110))
    rows = [[MEETINGS[0][0] * (not number), *row[1:]] for number, row in enumerate(MEETINGS[:3])] + [list(MEETINGS[3])]
    table = layout.table(["Date", "Time", "Meeting"], rows, [("SPAN", (0, 1), (0, 3))])
    assert [row[0] for row in table_in(layout.printed(table))[1:]] == [MEETINGS[0][0]] * 3 + [MEETINGS[3][0]]


@pytest.mark.parametrize("form", ["lines", "blocks", "columns"])
def test_schedule_needs_nothing_typed(form):
    layout, parts = Layout(size=11, widths=(110, 60, 150)), []
    for day, time, name in MEETINGS:
        if form == "lines":
            parts.append(layout.text(f"{day} at {time}: <b>{name}</b>"))
        elif form == "blocks":
            parts += [layout.text(name, True), layout.text(f"{day}, {time}"), Spacer(0, 12)]
    pdf = layout.printed(
        layout.text("Meetings", True, scale=1.5), Spacer(0, 12), *(parts or [layout.table(None, MEETINGS)])
    )
    records = guessed(pdf, template("programme"))
    assert [(record["date"].day, record["time"].hour, record["title"]) for record in records] == [
        (day, 19, name) for day, (_, _, name) in enumerate(MEETINGS, 1)
    ]


def test_line_through_a_meeting_is_kept_and_an_underline_is_not():
    layout = Layout(has_margins=False)
    pdf = layout.printed(layout.text("<strike>March 1</strike> <u>March 8</u> &lt;b&gt;"))
    document = page_of(pdf).parse()
    assert [document.text(node) for node in document.select("s")] == ["March 1"]
    assert document.text(document.select("p")[0]) == "March 1 March 8 <b>"


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: drawn(scan, scan), "is a scan"),
        (lambda: drawn(scan_with_guessed_text), "is a scan"),
        (lambda: drawn(lambda canvas: None), "with no text"),
        (lambda: Layout().fund(holdings(3), encrypt="sesame"), "has a password"),
        (lambda: Layout().fund(holdings(3))[:-400], "was cut off"),
    ],
)
def test_file_that_cannot_be_read_is_refused_with_the_cause(make, said):
    with pytest.raises(wb.WorkbenchError, match=said):
        page_of(make())


@pytest.mark.parametrize(
    ("limit", "said"), [("MAX_PAGES", "0 pages"), ("MAX_SECONDS", "0 seconds"), ("MAX_CHARACTERS", "0 characters")]
)
def test_limits(monkeypatch, limit, said):
    monkeypatch.setattr(reading, limit, 0)
    with pytest.raises(wb.WorkbenchError, match=f"more than {said}"):
        page_of(Layout().fund(holdings(3)))


def test_scanned_page_among_the_others_stops_a_run_until_it_is_approved(cli, tmp_path):
    def text(canvas):
        put(canvas, [["Date", "Time", "Meeting"], *MEETINGS], [72, 200, 300])

    (tmp_path / "town.pdf").write_bytes(drawn(text))
    assert cli("add", "town", "town.pdf", "--template", "programme").code == cli("approve", "town").code == 0
    (tmp_path / "town.pdf").write_bytes(drawn(text, scan))
    ran = cli("run", "town")
    assert (ran.code, ran.out, "only pictures (2)" in ran.err) == (1, "", True)
    assert cli("approve", "town", "--run", 1).code == 0
    assert len(cli("run", "town").lines) == len(MEETINGS)


def test_folder_stands_for_its_pdf_files_only_if_it_has_no_pages(tmp_path):
    (tmp_path / "agenda.pdf").write_bytes(b"%PDF-1.7")
    assert [path.name for path in page_files(tmp_path)] == ["agenda.pdf"]
    (tmp_path / "meeting.html").write_text("<h1>Parks</h1>")
    assert [path.name for path in page_files(tmp_path)] == ["meeting.html"]
