import json
import os
import subprocess
import sys

import pytest

from workbench.shell_words import shell_word


def said(*words):
    """What a program writes to standard error where the system's code page is not UTF-8."""
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run([sys.executable, *words], env=environment, capture_output=True).stderr.decode("utf-8")


def test_messages_are_utf8_whatever_the_code_page(fund, cli):
    log = said("-m", "workbench", "run", "fund", "Łódź é.html", "--log-json")
    assert "Łódź é.html" in json.loads(log)["message"]
    assert "Łódź é" in said("-m", "workbench", "status", "Łódź é")
    cli("export", "fund", "--to", "python", "-o", "scraper.py")
    assert "Łódź é.html" in said("scraper.py", "Łódź é.html")


@pytest.mark.parametrize(
    ("platform", "text", "word"),
    [
        ("linux", "Old Mill", "'Old Mill'"),
        ("win32", "Old Mill", '"Old Mill"'),
        ("win32", "Théâtre", "Théâtre"),
        ("win32", r"C:\data\store.db", r"C:\data\store.db"),
        ("win32", "S&P", '"S&P"'),
        ("win32", "Joe's 5% US$ fund", '"Joe\'s 5% US$ fund"'),
        ("win32", "Club $(name)", "NAME"),
        ("win32", "%USERNAME%", "NAME"),
        ("win32", 'The "Mill" & more', "NAME"),
    ],
)
def test_a_shown_command_has_the_systems_quotes(monkeypatch, platform, text, word):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = shell_word(text)
    assert found == word
