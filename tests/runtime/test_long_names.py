"""A name on a page or in a file may be of any length."""

import json

import pytest

import workbench as wb
from tests.sites import holdings, table
from workbench.app.sources.templates import template
from workbench.runtime.documents.loading import readable

LONG = "a" * 3000


@pytest.mark.parametrize(
    "content",
    [
        f"<script>{json.dumps({LONG: holdings()})}</script>",
        json.dumps({LONG: holdings()}),
        table().replace("holdings", LONG),
    ],
    ids=["embedded", "file", "class"],
)
def test_long_name_makes_no_selector_that_is_too_long(content):
    page = readable(wb.Page(content.encode()), "page")
    assert len(wb.extract(wb.suggest(template("holdings"), [page]), page).records) == 5
