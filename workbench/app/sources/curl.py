"""A cURL command as a route's request, and a request as such a command. No message quotes more than an option."""

from __future__ import annotations

import re
import shlex
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from workbench.app.sources.curl_words import words_of
from workbench.fetching.addresses import host_of
from workbench.logins import login_of, without_login
from workbench.runtime.documents.addresses import as_web
from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.requests import HEADER_NAME, HEADER_VALUE, Request, tag_of

MOST_CHARACTERS = 1_000_000

_SHORT = {"H": "header", "X": "request", "d": "data", "b": "cookie", "e": "referer", "u": "user", "A": "user-agent"}
_SHORT |= {"o": "output", "m": "max-time", "G": "get", "L": "location", "g": "globoff", "s": "silent", "v": "verbose"}
_SHORT |= {"S": "show-error", "i": "include", "k": "insecure", "f": "fail", "O": "remote-name"}
_DATA = ("data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json")
_WITH_A_VALUE = (*_DATA, "url", "header", "request", "cookie", "referer", "user", "user-agent", "output", "max-time")
_WITHOUT = (*_SHORT.values(), "compressed", "path-as-is", "http1.1", "http2", "http3")
# The workbench says for itself who it is and how it takes a reply. These would also make that a part, or "unchanged".
_LEFT_OUT = re.compile(
    r"user-agent|host|connection|content-length|accept-encoding|te|range|priority|dnt|pragma|cache-control|alt-used"
    r"|upgrade-insecure-requests|transfer-encoding|expect|if-.*|sec-.*|proxy-.*"
)


@dataclass
class _Command:
    urls: list[str] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    data: list[str] = field(default_factory=list)
    method: str = ""
    has_data_in_address: bool = False

    def take(self, option: str, value: str) -> None:
        if option == "url":
            self.urls.append(value)
        elif option == "request":
            self.method = value.upper()
        elif option == "get":
            self.has_data_in_address = True
        elif option in _DATA:
            self._add_data(option, value)
        elif option == "header":
            name, colon, text = value.partition(":")
            self.add_header(name if colon else name.removesuffix(";"), text)
        elif option == "user":
            self.add_header("Authorization", f"Basic {b64encode(value.encode(errors='replace')).decode()}")
        elif option == "cookie" and "=" not in value:
            raise WorkbenchError("The cURL command takes its cookies from a file. Give them in the command itself.")
        elif option in ("cookie", "referer"):
            self.add_header(option.capitalize(), value)

    def _add_data(self, option: str, value: str) -> None:
        if value.startswith("@") and option != "data-raw":
            raise WorkbenchError("The cURL command takes its data from a file. Give it in the command itself.")
        if option == "json":
            for name in sorted({"Content-Type", "Accept"} - set(map(str.title, self.headers))):
                self.add_header(name, "application/json")
        if option == "data-urlencode":
            name, equals, text = value.partition("=")
            parts = re.split(r"(\{[^{}]*\})", text if equals else name)  # a day is filled in later
            value = (name + equals) * bool(name and equals)
            value += "".join(part if at % 2 else quote(part, "", errors="replace") for at, part in enumerate(parts))
        self.data.append(value)

    def add_header(self, name: str, value: str) -> None:
        name, value = name.strip(), value.strip()
        if not (re.fullmatch(HEADER_NAME, name) and re.fullmatch(HEADER_VALUE, value)):
            raise WorkbenchError("A header cannot be sent. Write each as “Name: value”, on one line.")
        if not _LEFT_OUT.fullmatch(name.lower()):
            self.headers = {other: text for other, text in self.headers.items() if other.lower() != name.lower()}
            self.headers[name] = value


def request_of(text: str) -> Request:
    """Return the request that a command makes, with its secrets still in it."""
    if len(text) > MOST_CHARACTERS:
        raise WorkbenchError(f"The cURL command has more than {MOST_CHARACTERS:,} characters, the limit.")
    command = _Command()
    for option, value in _options(words_of(text.encode("utf-8", "replace").decode())):
        command.take(option, value)
    if len(command.urls) != 1:
        raise WorkbenchError("The cURL command must have one address. Copy it again, whole.")
    if command.method not in ("", "GET", "POST"):
        raise WorkbenchError("The cURL command is neither a GET nor a POST. Copy the request that brings the list.")
    url = as_web(re.sub(r"\\([][{}])", r"\1", command.urls[0]))
    url = url if "://" in url else f"https://{url}"
    host_of(url)
    if login := login_of(url):
        command.take("user", unquote(login))
    body = "&".join(command.data) if command.data or command.method == "POST" else None
    if command.has_data_in_address and body:
        url, body = f"{url}{'&' if '?' in url else '?'}{body}", None
    return Request(url=without_login(url).partition("#")[0] + tag_of(url), headers=command.headers, body=body)


def _options(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each option by its long name, with its value. A word alone is an address."""
    left = list(reversed(words))
    while left:
        word = left.pop()
        if not word.startswith("-"):
            yield from [("url", word)] if word else []
            continue
        is_long = word.startswith("--")
        name, rest = word[2:].partition("=")[::2] if is_long else (_SHORT.get(word[1:2], ""), word[2:])
        if name in _WITH_A_VALUE:
            yield name, rest or (left.pop() if left else "")
        elif name in _WITHOUT:
            left += [f"-{rest}"] if rest and not is_long else []
            yield name, ""
        else:
            shown = re.sub(r"[^\w-].*", "", word[:20] if is_long else word[:2], flags=re.DOTALL)
            raise WorkbenchError(f"The cURL command has the option {shown}, which is not taken. Leave it out.")


def command_for(url: str, headers: Sequence[str], body: str | None) -> str:
    """Return the command that sends these to an address. A body that looks like JSON is sent as that."""
    words = ["curl", "--url", _quoted(url)]
    if body is not None:
        words += ["--json" if body.lstrip().startswith(('{"', "[")) else "--data-raw", _quoted(body)]
    for header in headers:
        words += ["-H", _quoted(header)]
    return " ".join(words)


def command_of(request: Request) -> str:
    """Return the command that gives the request. It names each secret, and holds none."""
    url, mark, tag = request.url.partition("#")
    for name, value in request.query.items():
        url += f"{'&' if '?' in url else '?'}{name}={value}"
    lines = [f"curl {_quoted(url + mark + tag)}"]
    lines += [f"-H {_quoted(f'{name}: {value}')}" for name, value in request.headers.items()]
    lines += [] if request.body is None else [f"--data-raw {_quoted(request.body)}"]
    return " \\\n  ".join(lines)


def _quoted(text: str) -> str:
    if "\r" in text or "\n" in text:
        escaped = re.sub(r"[\\']", r"\\\g<0>", text)
        return "$'" + escaped.replace("\r", "\\r").replace("\n", "\\n") + "'"
    return shlex.quote(text) if "'" in text else f"'{text}'"
