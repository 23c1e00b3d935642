"""Records that have no element of their own."""

from tests.learning.pages import assert_reads, each, from_details, from_two_rows, page

SHOWN = [("5 March 2027", "Low Tide", "12"), ("12 March 2027", "The Fen Choir", "8.50"), ("2 April 2027", "Copper Owl & Friends", "15"), ("9 April 2027", "Ivo Marsh", "10")]  # fmt: skip
ROWS = [("2027-03-05", "Low Tide", "12"), ("2027-03-12", "The Fen Choir", "8.5"), ("2027-04-02", "Copper Owl & Friends", "15"), ("2027-04-09", "Ivo Marsh", "10")]  # fmt: skip
FIELDS = {"date": "date", "act": "text", "price": "money"}


def test_lines_between_breaks():
    from_two_rows(FIELDS, page(f'<div class="entry"><p>{each("{} – {} – £{}<br>", SHOWN)}</p></div>'), ROWS)


def test_lines_with_a_heading_line_and_a_closing_note():
    lines = each("<strong>{}</strong>: {} (£{})<br />\n", SHOWN)
    html = f'<div class="entry"><p><u>Spring concerts</u><br />{lines}All welcome, bar open late.</p></div>'
    from_two_rows(FIELDS, page(html), ROWS)


def test_groups_of_lines_parted_by_blank_lines():
    html = f'<div class="entry">{each("{}<br><b>{}</b><br>Tickets £{}<br><br>", SHOWN)}</div>'
    from_two_rows(FIELDS, page(html), ROWS)


def test_runs_of_siblings_of_uneven_length():
    extras = ["", "<p>With songs from the marsh.</p>", '<figure><img src="/o.jpg"></figure><p>Standing only.</p><p>Over 18s.</p>', ""]  # fmt: skip
    runs = each("<h3>{1}</h3><p><em>{0}</em></p>{3}<p>Tickets: £{2}</p><hr>", [(*row, extra) for row, extra in zip(SHOWN, extras, strict=True)])  # fmt: skip
    from_two_rows(FIELDS, page(f'<div class="entry-content"><p>Our spring season.</p>{runs}</div>'), ROWS)


def test_line_is_found_by_its_label_or_form_before_its_position():
    def contact(*lines):
        return page(f'<h1>Find us</h1><p class="contact">{"<br>".join(lines)}</p>')

    from_details(
        {"phone": "text", "opens": "time"},
        (contact("Corn Hall", "4 Weir Lane", "01632 960 114", "Doors: 7pm"), ("01632 960 114", "19:00")),
        (contact("The Maltings", "9 Dock Road", "01632 960 872", "Doors: 6.30pm"), ("01632 960 872", "18:30")),
        (
            contact("Net Loft", "Unit 2", "East Quay", "01632 960 305", "Bar: 5pm", "Doors: 8pm"),
            ("01632 960 305", "20:00"),
        ),
    )


def test_rules_for_lines_hold_on_a_later_page():
    def listed(rows):
        return page(f'<div class="entry">{each("{} | <a href=/e>{}</a> | £{}<br>", rows)}</div>')

    rules = from_two_rows(FIELDS, listed(SHOWN[:3]), ROWS[:3])
    assert_reads(rules, listed(SHOWN[2:]), ROWS[2:])


def test_lines_of_plain_text():
    lines = each("{:<18}{:<26}£{}\n", SHOWN)
    from_two_rows(
        FIELDS, page(f"<pre>DATE              ACT                       PRICE\n{'-' * 50}\n{lines}</pre>"), ROWS
    )
