import socket
from contextlib import closing, contextmanager

import pytest

from tests.network import Proxy, resolve_only
from workbench.fetching.addresses import FetchError
from workbench.fetching.client import Client, Manners
from workbench.fetching.relay import relay
from workbench.fetching.tunnels import open_way


def outside(**options):
    """127.0.0.1 and 127.0.0.3 count as public, and other loopback addresses as private."""
    return closing(Client(manners=Manners(delay=0, public=lambda a: a in ("127.0.0.1", "127.0.0.3"), **options)))


def get(url, **options):
    with outside(**options) as client:
        return client.get(url, client.reach(url))


@contextmanager
def to_the_relay():
    """A connection such as the browser makes, while a page of pier.test is open."""
    with outside() as client, relay() as server, socket.create_connection(("127.0.0.1", server.port), 5) as connection:
        server.reach = client.reach("http://pier.test")
        yield connection


@pytest.fixture
def names(monkeypatch):
    known = {}
    resolve_only(monkeypatch, known)
    return known


@pytest.fixture
def proxy(site, names):
    site.routes["/p"] = "Tides"
    server = Proxy(site)
    yield server
    server.stop()


def test_cookies_go_by_the_hosts_name(site, names):
    names |= dict.fromkeys(["www.pier.test", "shop.pier.test", "a.www.pier.test", "mill.test"], ("127.0.0.1",))
    port = site.server_port
    site.routes = {
        "/wide": (200, {"Set-Cookie": "wide=caf\xe9; Domain=pier.test"}, ""),
        "/own": (302, {"Set-Cookie": "own=1", "Location": "/wide"}, ""),
        "/p": lambda request: request.headers.get("Cookie", "none"),
    }
    with outside() as client:
        reach = client.reach(f"http://www.pier.test:{port}")
        client.get(f"http://www.pier.test:{port}/own", reach)
        sent = [set(client.get(f"http://{name}:{port}/p", reach).content.decode().split("; ")) for name in names]
    assert sent == [{"own=1", "wide=caf\xe9"}, {"wide=caf\xe9"}, {"wide=caf\xe9"}, {"none"}]


@pytest.mark.parametrize("first", ["refuses", "is full", "is silent"])
def test_second_address_is_tried(site, names, first):
    names["pier.test"] = ["127.0.0.3", "127.0.0.1"]
    site.routes["/p"] = "Tides"
    with socket.socket() as deaf, socket.socket() as queued:
        deaf.bind(("127.0.0.3", site.server_port))
        if first != "refuses":
            deaf.listen(0)
        if first == "is full":  # so that connecting times out
            queued.connect(deaf.getsockname())
        assert get(f"http://pier.test:{site.server_port}/p", silence=0.4).content == b"Tides"


def test_name_that_turns_private_is_not_connected_to(site, names):
    names["pier.test"] = ["127.0.0.1"]
    site.routes["/robots.txt"] = lambda request: names.update({"pier.test": ["127.0.0.2"]}) or ""
    with pytest.raises(FetchError, match="private address"):
        get(f"http://pier.test:{site.server_port}/p")


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [
        ("http_proxy", "http://"),
        ("HTTP_PROXY", ""),
        ("ALL_PROXY", "http://"),
        ("ALL_PROXY", "socks5://"),
        ("all_proxy", "socks://"),
    ],
)
def test_network_where_only_the_proxy_knows_names(proxy, monkeypatch, variable, scheme):
    monkeypatch.setenv(variable, scheme + proxy.address)
    assert get("http://pier.test/p").content == b"Tides"
    with to_the_relay() as connection:
        connection.sendall(b"GET http://pier.test/p HTTP/1.1\r\nHost: pier.test\r\n\r\n")
        assert connection.makefile("rb").read().endswith(b"Tides")
    assert proxy.hosts == ["pier.test"] * 3


@pytest.mark.parametrize("host", ["inner.test", "127.0.0.2", "wiki", "wiki.internal", "a.localhost."])
def test_proxy_is_not_asked_for_a_private_host(site, proxy, names, monkeypatch, host):
    monkeypatch.setenv("http_proxy", proxy.address)
    names["inner.test"] = ["127.0.0.2"]
    site.routes["/go"] = (302, {"Location": f"http://{host}/p"}, "")
    with pytest.raises(FetchError, match="private address"):
        get("http://pier.test/go")
    with outside() as client, pytest.raises(FetchError, match="private address"):
        open_way(client.reach("http://pier.test"), "http", host, 80)
    assert set(proxy.hosts) == {"pier.test"}


def test_own_private_host_and_no_proxy_go_direct(site, proxy, names, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", proxy.address)
    with closing(Client(manners=Manners(delay=0))) as client:
        assert client.get(f"{site.url}/p", client.reach(site.url)).content == b"Tides"
    monkeypatch.setenv("NO_PROXY", ".pier.test")
    names["www.pier.test"] = ["127.0.0.1"]
    assert get(f"http://www.pier.test:{site.server_port}/p").content == b"Tides"
    assert proxy.heads == []


@pytest.mark.parametrize(
    ("setting", "url", "cause"),
    [
        ("socks4://me:secret@{}", "http://pier.test/p", "proxy setting socks4://127.* cannot be used"),
        ("http://me:secret/1@{}", "http://pier.test/p", "proxy setting http://127.* cannot be used"),
        ("http://me:secret@{}", "http://pier.test/p", "through the proxy .* wants a login"),
        ("http://me:secret@{}", "https://pier.test/p", "through the proxy .* 407"),
        ("socks5://me:secret@{}", "http://pier.test/p", "through the proxy socks5://127"),
        ("http://me:secret@gone.test:3128", "http://pier.test/p", "gone.test was not found"),
    ],
)
def test_proxy_that_fails_is_named_without_its_password(proxy, monkeypatch, setting, url, cause):
    monkeypatch.setenv("ALL_PROXY", setting.format(proxy.address))
    proxy.refusal = b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n"
    with pytest.raises(FetchError, match=cause) as raised:
        get(url)
    assert "secret" not in str(raised.value)


def test_browsers_plain_request_goes_to_a_proxy_whole_with_its_login_and_no_tunnel(site, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://me:secret@{proxy.address}")
    with to_the_relay() as connection:
        connection.sendall(b"POST http://pier.test/p HTTP/1.1\r\nHost: pier.test\r\nContent-Length: 6\r\n\r\nday")
        connection.sendall(b"=12")
        assert connection.makefile("rb").read().endswith(b"Tides")
    assert proxy.heads[0].startswith(b"POST http://pier.test/p HTTP/1.1\r\n")
    assert b"Proxy-Authorization: Basic bWU6c2VjcmV0\r\n" in proxy.heads[0]
    assert site.requests[0].body == b"day=12"


def test_browser_cannot_reuse_a_connection_to_the_proxy_for_a_private_host(names, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy, to_the_relay_by(proxy, monkeypatch) as connection:
        connection.sendall(b"GET http://pier.test/p HTTP/1.1\r\n\r\n")
        with proxy.accept()[0] as upstream:
            upstream.recv(4096)
            upstream.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
            connection.recv(4096)
            connection.sendall(b"GET http://wiki.internal/ HTTP/1.1\r\n\r\n")
            assert upstream.recv(4096) == b""


def to_the_relay_by(proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.getsockname()[1]}")
    return to_the_relay()


@pytest.mark.parametrize("password", ["se#cret", "se/cret", "se?cret", "123#cret", "#cret", "s@e/cret"])
def test_password_with_a_sign_that_ends_the_host_is_explained_and_not_shown(cli, site, names, password):
    ran = cli("add", "tides", site.url.replace("//", f"//ann:{password}@") + "/p")
    assert (ran.code, "write # as %23, / as %2F" in ran.err, "cret" in ran.err) == (2, True, False)
    assert site.requests == []


def test_escaped_password_is_sent_as_meant_and_an_at_sign_in_a_path_is_no_login(site):
    site.routes["/@pier"] = lambda request: request.headers["Authorization"] or "nobody"
    assert get(f"{site.url}/@pier").content == b"nobody"
    assert get(site.url.replace("//", "//a:%23%2F%3F@") + "/@pier").content == b"Basic YTojLz8="
