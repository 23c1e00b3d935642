import re

from workbench import Page
from workbench.gui.viewer.served import Served


def test_a_long_table_is_served_whole_and_in_order(qapp):
    rows = "".join(f"<tr><td>{number} &lt;b&gt;</td><td>x</td></tr>\n" for number in range(11_000))
    page = Page(f"<h1>Fund</h1><table>{rows}</table><p>End</p>")
    served = Served(page)
    html = served.resource(served.root).content.decode()
    assert re.sub(r' data-wb="\d+"', "", html).startswith(page.parse().parser.html)
