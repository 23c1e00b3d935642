import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.sites import schema
from workbench.app.sources import catalog

PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'


def open_file(analyst, job, path, **fields):
    added = catalog.new_source(analyst.store, "<b>s</b>", schema(title="text", **fields), [str(path)], job)
    analyst.window.go_to(added.source.id, None)
    analyst.settle()
    analyst.wait(lambda: analyst.script("document.readyState") == "complete")


def test_page_runs_no_script_and_reaches_nothing_but_its_saved_files(analyst, site, job, tmp_path):
    (tmp_path / "p_files").mkdir()
    for name in ("secret.svg", "p_files/own.svg"):
        (tmp_path / name).write_text(PIXEL)
    (tmp_path / "p_files/s.css").write_text(
        f'@import "{site.url}/i.css"; h1 {{ color: rgb(1, 2, 3); background: url({site.url}/b) }}'
    )
    (tmp_path / "p.html").write_text(
        f'<meta http-equiv="refresh" content="0;url={site.url}"><meta http-equiv="Content-Security-Policy" content="style-src \'none\'">'
        f'<link rel="stylesheet preconnect" href="{site.url}"><link rel="stylesheet" href="p_files/s.css">'
        f'<a href="{site.url}" style="position:fixed;inset:0"></a><h1>Tides</h1><script>document.title = "ran"</script>'
        f'<img src="p_files/own.svg" onload="document.title = \'ran\'"><img src="secret.svg"><img src="{(tmp_path / "secret.svg").as_uri()}">'
        f'<iframe src="{site.url}"></iframe><video poster="{site.url}/v"></video><svg><image href="{site.url}/s"/></svg>'
    )
    open_file(analyst, job, tmp_path / "p.html")
    QTest.mouseClick(analyst.space.page.view.focusProxy(), Qt.MouseButton.LeftButton)
    analyst.qtbot.wait(300)
    analyst.space.offers.hide()
    assert analyst.script("[...document.images].map(image => image.naturalWidth)") == [7, 48, 48]  # placeholders
    assert analyst.script("[document.title, getComputedStyle(document.querySelector('h1')).color]") == [
        "",
        "rgb(1, 2, 3)",
    ]
    assert site.connections == 0


def test_unstyled_page_is_readable_overlays_hide_and_page_text_stays_plain(analyst, job, tmp_path):
    (tmp_path / "p.html").write_text(
        '<link rel="stylesheet" href="gone.css"><svg viewBox="0 0 1 1"></svg><h1>&lt;img src=x&gt;</h1>'
        '<div id="veil" style="position:fixed;inset:0">Cookies</div>'
    )
    open_file(analyst, job, tmp_path / "p.html")
    assert analyst.script("document.querySelector('svg').getBoundingClientRect().width") <= 24
    assert analyst.script("getComputedStyle(document.querySelector('#veil')).position") == "static"
    analyst.keys("Ctrl+Shift+R")
    analyst.keys("Ctrl+Shift+H")
    assert analyst.script("getComputedStyle(document.querySelector('#veil')).display") == "none"
    assert {label.textFormat() for label in analyst.shown(QLabel)} == {Qt.TextFormat.PlainText}
    assert "&lt;img src=x&gt;" in analyst.cell(0, "title").toolTip()


def test_missing_image_has_a_placeholder_that_can_be_clicked(analyst, job, tmp_path):
    (tmp_path / "p.html").write_text('<h1>Tides</h1><p><img src="https://pier.example/tides.png" alt=""></p>')
    open_file(analyst, job, tmp_path / "p.html", image="image")
    assert analyst.offers("img")[0] == "Use as image"
    analyst.choose("image")
    assert analyst.field("image").text() == "https://pier.example/tides.png"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_missing_system_library_gets_the_install_command(tmp_path):
    (tmp_path / "libnss3.so").write_text("not a library")
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "workbench"], env=environment, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, "libnss3.so" in done.stderr, "apt-get install" in done.stderr) == (2, True, True)
