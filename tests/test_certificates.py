"""Each part that speaks TLS trusts the authority in SSL_CERT_FILE, and sends nothing to a site that nobody vouches for."""

from pathlib import Path

import pytest

from tests.exports.scrapers import AS_MODULE, elsewhere
from tests.secure import Firm, MailServer, SecureSite
from tests.servers import completion
from tests.sites import table
from workbench.llm.client import Model, Reply
from workbench.llm.settings import Endpoint


class Empty(Reply):
    pass


@pytest.fixture
def firm(tmp_path):
    return Firm(tmp_path)


@pytest.fixture
def secure(firm):
    site = SecureSite(firm)
    site.routes = {"/p": table(), "/v1/chat/completions": completion({})}
    yield site
    site.stop()


def fetch(cli, url):
    ran = cli("add", "other", f"{url}/p")
    return ran.code == 0, ran.err


def render(cli, url):
    ran = cli("add", "other", f"{url}/p", "--render")
    return ran.code == 0, ran.err


def alert(cli, url):
    ran = cli("alerts", "--add", url.replace("https", "jsons") + "/p", "--test")
    return ran.code == 0, ran.err


def crawl(cli, url):
    cli("export", "fund", "--to", "scrapy", "-o", "spider.py")
    done = elsewhere(AS_MODULE, "scrapy", "runspider", "spider.py", "-s", "DOWNLOAD_DELAY=0", "-a", f"urls={url}/p")
    return done.returncode == 0, done.stderr


def ask_the_model(cli, url):
    answer = Model(Endpoint(f"{url}/v1", "any", "key")).ask("test", "Hello", Empty)
    return answer.error is None, answer.error


@pytest.mark.parametrize("part", [fetch, pytest.param(render, marks=pytest.mark.qt), alert, crawl, ask_the_model])
def test_named_authority_is_trusted(fund, cli, firm, secure, monkeypatch, part):
    monkeypatch.setenv("SSL_CERT_FILE", str(firm.authority))
    worked, said = part(cli, secure.url)
    assert worked, said
    assert secure.requests


@pytest.mark.parametrize("part", [fetch, alert, crawl])
def test_site_of_an_unknown_authority_gets_no_login(fund, cli, secure, monkeypatch, part):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    worked, _ = part(cli, secure.url.replace("//", "//ann:secret@"))
    assert (worked, secure.requests) == (False, [])


@pytest.mark.qt
def test_rendered_page_runs_no_script_from_a_site_of_an_unknown_authority(cli, site, secure, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    site.routes["/p"] = f'<script src="{secure.url}/p"></script>{table()}'
    assert render(cli, site.url)[0]
    assert (secure.connections > 0, secure.requests) == (True, [])


@pytest.mark.parametrize(
    ("part", "content"), [(fetch, None), (fetch, "Hello"), (render, None), (alert, None), (ask_the_model, None)]
)
def test_file_that_cannot_be_used_is_named(fund, cli, secure, monkeypatch, part, content):
    if content:
        Path("firm.pem").write_text(content)
    monkeypatch.setenv("SSL_CERT_FILE", "firm.pem")
    worked, said = part(cli, secure.url)
    assert (worked, "SSL_CERT_FILE names firm.pem" in said) == (False, True)


@pytest.mark.parametrize(
    ("login", "option", "has_tls", "logins", "mails"),
    [
        ("ann:secret@", "", True, ["encrypted"], 1),
        ("", "&user=ann&pass=secret", True, ["encrypted"], 1),
        ("ann:secret@", "", False, [], 0),
        ("ann:secret@", "&mode=insecure", False, ["clear"], 1),
        ("", "", False, [], 1),
    ],
)
def test_mail_password_is_encrypted(fund, cli, firm, monkeypatch, login, option, has_tls, logins, mails):
    monkeypatch.setenv("SSL_CERT_FILE", str(firm.authority))
    with MailServer(firm.context if has_tls else None) as server:
        port = server.server_address[1]
        address = f"mailto://{login}127.0.0.1:{port}?from=ann@fund.test&to=desk@fund.test{option}"
        ran = cli("alerts", "--add", address, "--test")
    assert (server.logins, server.mails) == (logins, mails)
    assert ("only to a mail server that offers TLS" in ran.err) == (mails == 0)
