"""A PDF file in the window."""

from pathlib import Path

from tests.printing import HEADER, Layout, holdings
from workbench.app.sources import catalog
from workbench.app.sources.templates import template


def test_printed_page_is_shown_and_a_click_on_it_teaches_a_column(analyst, job):
    rows = [[*row, f"{number + 3:,}00"] for number, row in enumerate(holdings(50))]
    layout = Layout("stripes", size=8, widths=(45, 150, 60, 85, 65, 60))
    Path("fund.pdf").write_bytes(layout.fund(rows, [*HEADER, "Lent"]))
    analyst.window.go_to(
        catalog.new_source(analyst.store, "fund", template("holdings"), ["fund.pdf"], job).source.id, None
    )
    analyst.settle()
    view = analyst.space.page.view

    def has_stripes():
        picture = view.grab().toImage()
        return any(picture.pixelColor(picture.width() // 2, y).name() == "#e6e6fa" for y in range(picture.height()))

    analyst.wait(has_stripes)  # only the page's own picture has that colour
    analyst.use("tbody tr td:nth-child(6)", "shares")
    assert analyst.cell(1, "shares").text().strip() == "400"
