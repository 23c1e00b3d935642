import json

import pytest

import workbench as wb


@pytest.mark.parametrize(
    ("hrefs", "stated", "base"),
    [
        (["./e?1", "e?2"], ["https://pier.example/on/e?1", "https://pier.example/on/e?2"], "https://pier.example/on/"),
        (["/e/1", "/e/2"], ["https://pier.example/e/1", "https://pier.example/e/2"], "https://pier.example/"),
        (["/e/1", "/e/2", "map"], ["https://pier.example/e/1", "https://pier.example/e/2"], ""),
        (["/e/1", "/e/2"], ["https://pier.example/e/1", "https://till.example/e/2"], ""),
        (["/pier", "/e/2"], ["https://social.example/pier"], ""),
    ],
)
def test_a_file_with_no_address_takes_the_base_that_its_scripts_show(hrefs, stated, base):
    links = "".join(f'<a href="{href}">More</a>' for href in hrefs)
    html = f"{links}<script>add({json.dumps([{'url': url} for url in stated])})</script>"
    assert wb.Page(html).parse().base_url == base
    assert wb.Page(html, url="https://own.example/").parse().base_url == "https://own.example/"
