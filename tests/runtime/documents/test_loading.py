import gzip
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

import workbench as wb
from workbench.runtime.documents.folders import page_files
from workbench.runtime.documents.limits import MAX_BYTES


def heading(page):
    document = page.parse()
    return document.text(document.select("h1")[0])


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("Café Müller", "utf-8", ""),
        ("Café Müller", "utf-8-sig", "windows-1252"),
        ("Café Müller €", "cp1252", "iso-8859-1"),
        ("Café Müller €", "utf-8", "iso-8859-1"),
        ("東京の夜", "utf-8", "windows-1252"),
        ("NESCAFÉ®", "cp1252", "iso-8859-1"),
        ("Café Müller", "utf-16", ""),
        ("東京の夜", "shift_jis", "shift_jis"),
        ("北京之夜", "gbk", "gb2312"),
    ],
)
def test_any_encoding(tmp_path, text, encoding, declared):
    declaration = declared and f"<meta charset={declared}>"
    path = tmp_path / "a page (1) & co.HTM"
    path.write_bytes(f"{declaration}<h1>{text}</h1>".encode(encoding))
    assert heading(wb.load(path)) == text


@pytest.mark.parametrize(
    "head",
    [
        "<!-- saved from url=(0022)https://a.example/show -->",
        "<html><!--\n Page saved with SingleFile \n url: https://a.example/show \n saved date: x\n-->",
        '<link rel="canonical" href="https://a.example/show">',
        '<meta property="og:url" content="https://a.example/show">',
    ],
)
def test_url_is_recovered(tmp_path, head):
    (tmp_path / "p.html.gz").write_bytes(gzip.compress(f"{head}<h1>A</h1>".encode()))
    assert wb.load(tmp_path / "p.html.gz").url == "https://a.example/show"


def test_mhtml_keeps_its_text_url_date_and_styles(tmp_path):
    message = EmailMessage()
    message["Date"] = "Fri, 05 Mar 2027 10:00:00 -0000"
    message.set_content(
        "<h1>Grüße</h1>", "html", cte="quoted-printable", headers=["Content-Location: https://a.example/x"]
    )
    message.add_related("h1{}", "css", headers=["Content-Location: https://a.example/s.css"])
    (tmp_path / "saved.mht").write_bytes(message.as_bytes())
    page = wb.load(tmp_path / "saved.mht")
    assert (heading(page), page.url) == ("Grüße", "https://a.example/x")
    assert page.captured_at == datetime(2027, 3, 5, 10, tzinfo=UTC)
    assert list(page.resources) == ["https://a.example/s.css"]


def test_complete_save_takes_only_its_own_folder(tmp_path):
    for name in ("My page-Dateien/s.css", "My page-Dateien/notes.txt", "private/photo.png", "My page_files/frame.html"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "My page-Dateien/link.png").symlink_to(tmp_path / "private/photo.png")
    path = tmp_path / "My page.html"
    path.write_text('<link href="./My%20page-Dateien/s.css"><img src="private/photo.png"><img src="../x/y.png">')
    assert list(wb.load(path).resources) == ["My page-Dateien/s.css"]
    assert list(page_files(tmp_path)) == [path]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (b" \n", "is empty"),
        (b"%PDF-1.7\n<<", "is a damaged PDF"),
        (bytes(range(256)) * 8, "binary"),
        (b"just words", "no HTML"),
        (b"\x1f\x8b\x08 broken", "damaged gzip"),
        (b"<div>" * 5001, "5,000 levels"),
        (b"<div>" * 6000 + b"</div>" * 6000, "5,000 levels"),
        (b"<div></x>" * 200_000, "5,000 levels"),
        (gzip.compress(b" " * (MAX_BYTES + 1), 1), "over 50 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.html").write_bytes(content)
    with pytest.raises(wb.WorkbenchError, match=f"bad.html.*{cause}"):
        wb.load(tmp_path / "bad.html")


def test_long_page_with_unclosed_tags_is_not_taken_for_a_deep_one():
    document = wb.Page("<table>" + "<tr><td><font>a<td><br>b" * 20_000).parse()
    assert len(document.select("tr")) == 20_000


def test_page_is_identified_by_url_and_content():
    assert wb.Page(b"<p>", "https://a.example/") == wb.Page(b"<p>", "https://a.example/", name="other")
    assert wb.Page(b"<p>", "https://a.example/") != wb.Page(b"<p>", "https://b.example/")


def test_files_modified_time_is_no_capture_time(tmp_path):
    (tmp_path / "plain.html").write_text("<h1>A</h1>")
    (tmp_path / "single.html").write_text("<!--\n saved date: Fri Mar 05 2027 11:00:00 GMT+0100 (CET)\n--><h1>A</h1>")
    assert wb.load(tmp_path / "plain.html").captured_at is None
    assert wb.load(tmp_path / "single.html").captured_at == datetime(2027, 3, 5, 10, tzinfo=UTC)


def test_password_in_a_saved_address_is_dropped(tmp_path):
    (tmp_path / "p.html").write_text("<!-- saved from url=(0030)https://ann:pw@a.example/show --><h1>A</h1>")
    assert wb.load(tmp_path / "p.html").url == "https://a.example/show"
