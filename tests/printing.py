"""Made-up holdings and schedules, printed as PDF files by a library that knows nothing of our reader."""

import io
import random
from dataclasses import dataclass
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

TREES = ["Alder", "Birch", "Cedar", "Hawthorn", "Elm", "Juniper", "Larch", "Mulberry", "Rowan", "Sycamore", "Yew"]
TRADES = ["Mining", "Pharmaceuticals", "Bank", "Rail", "Semiconductor", "Foods", "International", "Water", "Holdings"]
HEADER = ["Ticker", "Name", "Shares", "Market Value", "Weight (%)"]
BOLD = {"Helvetica": "Helvetica-Bold", "Times-Roman": "Times-Bold", "Courier": "Courier-Bold"}
RULES = {
    "none": [],
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "grey")],
    "rows": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey")],
    "header": [("LINEBELOW", (0, 0), (-1, 0), 1, "black")],
    "stripes": [("ROWBACKGROUNDS", (0, 1), (-1, -1), ["white", "lavender"])],
}


def holdings(count=70, seed=0):
    """Rows of texts under HEADER. About one name in four is long."""
    chance = random.Random(seed)
    values = sorted((chance.randrange(10_000, 9_000_000) for _ in range(count)), reverse=True)
    rows = []
    for number, value in enumerate(values):
        name = [TREES[number % 11], TRADES[number % 9], *chance.sample(TRADES, chance.choice([0, 0, 0, 4])), "Inc"]
        ticker = "".join(chr(65 + number // 26**place % 26) for place in range(3))
        rows.append([ticker, " ".join(name), f"{value // 37:,}", f"{value:,}.50", f"{100 * value / sum(values):.2f}"])
    return rows


@dataclass
class Layout:
    rules: str = "none"
    align: str = "TOP"
    padding: float = 2
    font: str = "Helvetica"
    size: float = 9
    repeats_header: bool = True
    is_header_bold: bool = True
    has_margins: bool = True  # a running title, and a page number
    is_landscape: bool = False
    widths: tuple = (45, 150, 70, 90, 70)

    def text(self, words, is_bold=False, alignment=0, scale=1):
        font, size = BOLD[self.font] if is_bold else self.font, self.size * scale
        return Paragraph(
            words, ParagraphStyle("", fontName=font, fontSize=size, leading=1.2 * size, alignment=alignment)
        )

    def table(self, header, rows, extra=()):
        """A row with one text is a heading. Texts that end in a digit are set flush right."""
        sides = [2 * text[-1:].isdigit() for text in max(rows, key=len)]
        cells = (
            [[self.text(text, self.is_header_bold, side) for text, side in zip(header, sides, strict=True)]]
            if header
            else []
        )
        for row in rows:
            cells.append(
                [
                    self.text(escape(text), len(row) == 1, side * (len(row) > 1))
                    for text, side in zip(row, sides, strict=False)
                ]
            )
        style = [("VALIGN", (0, 0), (-1, -1), self.align), *RULES[self.rules], *extra]
        style += [(side, (0, 0), (-1, -1), self.padding) for side in ("TOPPADDING", "BOTTOMPADDING")]
        style += [("SPAN", (0, at), (-1, at)) for at, row in enumerate(cells) if len(row) == 1]
        widths = [width * self.size / 9 for width in self.widths]
        return Table(cells, widths, style=style, repeatRows=int(self.repeats_header and bool(header)))

    def printed(self, *parts, **options):
        def margins(canvas, document):
            if self.has_margins:
                canvas.setFont(self.font, 8)
                canvas.drawString(72, document.pagesize[1] - 40, "Weir Asset Management")
                canvas.drawString(72, 40, "For professional investors")
                canvas.drawRightString(document.pagesize[0] - 72, 40, f"Page {document.page}")

        file = io.BytesIO()
        size = landscape(A4) if self.is_landscape else A4
        SimpleDocTemplate(file, pagesize=size, invariant=True, **options).build(list(parts), margins, margins)
        return file.getvalue()

    def fund(self, rows, header=HEADER, day="5 March 2027", **options):
        title = [self.text("Weir Growth Fund", True, scale=1.6), self.text(f"Holdings as of {day}"), Spacer(0, 14)]
        note = self.text("Holdings may change at any time, and are no advice to buy or to sell any security.")
        return self.printed(*title, self.table(header, rows), Spacer(0, 14), note, **options)
