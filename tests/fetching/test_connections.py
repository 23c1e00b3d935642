import socket
from contextlib import closing

import pytest

from tests.network import Proxy, resolve_only
from workbench.fetching.addresses import FetchError
from workbench.fetching.client import Client, Manners
from workbench.fetching.tunnels import open_socket


def outside(**options):
    """127.0.0.1 and 127.0.0.3 count as public, and other loopback addresses as private."""
    return closing(Client(manners=Manners(delay=0, public=lambda a: a in ("127.0.0.1", "127.0.0.3"), **options)))


def get(url, **options):
    with outside(**options) as client:
        return client.get(url, client.reach(url))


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
    with outside() as client, open_socket(client.reach("http://pier.test"), "http", "pier.test", 80) as tunnel:
        tunnel.sendall(b"GET /p HTTP/1.0\r\n\r\n")
        assert tunnel.makefile("rb").read().endswith(b"Tides")
    assert proxy.hosts == ["pier.test"] * 3


@pytest.mark.parametrize("host", ["inner.test", "127.0.0.2", "wiki", "wiki.internal", "a.localhost."])
def test_proxy_is_not_asked_for_a_private_host(site, proxy, names, monkeypatch, host):
    monkeypatch.setenv("http_proxy", proxy.address)
    names["inner.test"] = ["127.0.0.2"]
    site.routes["/go"] = (302, {"Location": f"http://{host}/p"}, "")
    with pytest.raises(FetchError, match="private address"):
        get("http://pier.test/go")
    with outside() as client, pytest.raises(FetchError, match="private address"):
        open_socket(client.reach("http://pier.test"), "http", host, 80)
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
