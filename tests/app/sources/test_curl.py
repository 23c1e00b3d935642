"""One request, as each browser copies it."""

import pytest

from workbench import WorkbenchError
from workbench.app.sources.curl import request_of
from workbench.app.sources.pasted_requests import as_given, renewed, starting_at_given
from workbench.app.sources.starting import pasted_inputs
from workbench.runtime.rules.route import Route

URL = "https://weir.example/api?ids[]=1&q=a%20b"
BODY = '{"name":"O\'Neil & Co!","path":"a\\\\b"}'
COPIES = {
    "Chrome, bash": r"""curl 'https://weir.example/api?ids\[\]=1&q=a%20b' \
  -H 'Content-Type: application/json' \
  -b 'sid=k3J9x0Qm2ZpL' \
  -H 'sec-ch-ua: "Chromium";v="140"' \
  --data-raw $'{"name":"O\'Neil & Co\u0021","path":"a\\\\b"}' \
  --compressed ;""",
    "Chrome, cmd": r'''curl ^"https://weir.example/api?ids^\[^\]=1^&q=a^%^20b^" ^
  -H ^"Content-Type: application/json^" ^
  -b ^"sid=k3J9x0Qm2ZpL^" ^
  -H ^"sec-ch-ua: ^\^"Chromium^\^";v=^\^"140^\^"^" ^
  --data-raw ^"^{^\^"name^\^":^\^"O'Neil ^& Co^!^\^",^\^"path^\^":^\^"a^\^\^\^\b^\^"^}^"'''.replace("\n", "\r\n"),
    "Firefox, bash": r"""curl 'https://weir.example/api?ids[]=1&q=a%20b' --globoff -X POST -H 'User-Agent: Mozilla/5.0' -H 'Content-Type: application/json' -H 'Cookie: sid=k3J9x0Qm2ZpL' -H 'If-None-Match: "1"' --data-raw $'{"name":"O\'Neil & Co\041","path":"a\\\\b"}'""",
    "Firefox, Windows": r'''curl "https://weir.example/api?ids[]=1&q=a"%"20b" -X POST -H "Content-Type: application/json" -H "Cookie: sid=k3J9x0Qm2ZpL" --data-raw "{""name"":""O'Neil & Co!"",""path"":""a\\\\b""}"''',
    "Safari": r"""curl 'https://weir.example/api?ids[]=1&q=a%20b' \
-XPOST \
-H 'Content-Type: application/json' \
-H 'Host: weir.example' \
-H 'Content-Length: 37' \
-H 'Cookie: sid=k3J9x0Qm2ZpL' \
--data-binary '{"name":"O'\''Neil & Co!","path":"a\\b"}'""",
}


def route_of(text):
    return starting_at_given(Route(), pasted_inputs(text))


@pytest.mark.parametrize("browser", COPIES)
def test_each_browsers_copy_gives_the_same_request(browser):
    route = route_of(COPIES[browser])
    [request] = route.requests
    assert (route.urls, request.body, request.secrets) == ((URL,), BODY, {"cookie": "sid=k3J9x0Qm2ZpL"})
    assert request.headers == {"Content-Type": "application/json", "Cookie": "{secret:cookie}"}


@pytest.mark.parametrize(
    "words",
    [
        "-u me:hunter2",
        "-H 'Authorization: Bearer hunter2'",
        "-H 'X-Anything: hunter2hunter2'",
        "-e 'https://weir.example/?token=hunter2'",
        "-G -d api_key=hunter2",
        "-d 'user%5Bpassword%5D=hunter2&page=1'",
        """--json '{"auth": {"token": "hunter2"}}'""",
        """--data-urlencode 'q={"token":"hunter2"}' --data-urlencode 'apiKey=hunter2'""",
        r"""--data-raw $'--x\r\nContent-Disposition: form-data; name="csrf_token"\r\n\r\nhunter2\r\n--x--'""",
        "-d '<a><n:Password>hunter2</n:Password></a>'",
    ],
)
def test_secret_is_in_no_form_of_the_route_and_the_shown_command_gives_it_again(words):
    route = route_of(f"curl https://weir.example/api {words}")
    shown = "\n".join(as_given(route))
    assert route.requests[0].secrets
    assert not any(
        secret in route.model_dump_json() + repr(route) + shown
        for secret in ("hunter2", "aHVudGVyMg", "bWU6aHVudGVyMg")
    )
    assert route_of(shown).model_dump() == route.model_dump()


def test_commands_and_addresses_may_be_pasted_together():
    text = "https://a.example/\ncurl https://b.example/ -d f=1 ;\ncurl https://b.example/ -d f=2\nhttps://c.example/"
    assert route_of(text).urls == (
        "https://a.example/",
        "https://b.example/",
        "https://b.example/#request-2",
        "https://c.example/",
    )


def test_value_that_only_looks_like_a_key_may_name_a_list_and_is_not_renewed_away():
    def command(fund, session="sid=1"):
        return f"curl https://a.example/ -H 'X-Fund: {fund}' -b {session}"

    route = route_of("\n".join([command("k3J9x0Qm2ZpL"), command("Zq7Rt2Wx9Kp4"), command("Zq7Rt2Wx9Kp4", "sid=2")]))
    assert [request.secrets["x_fund"] for request in route.requests] == ["k3J9x0Qm2ZpL", "Zq7Rt2Wx9Kp4"]
    requests = renewed(route, [command("Zq7Rt2Wx9Kp4", "sid=3")]).requests
    assert [request.secrets for request in requests] == [{"cookie": "sid=3"}] * 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("curl https://a.example/ -b 'sid=hunter2", "ends inside a quotation"),
        ("curl https://a.example/ -X DELETE -b sid=hunter2", "neither a GET nor a POST"),
        ("curl https://a.example/ -d @hunter2.txt", "from a file"),
        ("curl https://a.example/ --proxy-user=me:hunter2", "option --proxy-user"),
        ("curl https://a.example/ -H $'Cookie: hunter2\\r\\nHost: b'", "header cannot be sent"),
        ("curl https://a.example/ hunter2", "one address"),
        ('$session = New-Object "hunter2"\nInvoke-WebRequest -Uri "https://a.example/"', "PowerShell"),
    ],
)
def test_command_that_cannot_be_sent_is_refused_without_its_secrets(text, said):
    with pytest.raises(WorkbenchError, match=said) as refusal:
        request_of(text)
    assert "hunter2" not in str(refusal.value)
