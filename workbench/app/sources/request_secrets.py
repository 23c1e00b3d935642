"""Take the secrets out of a request, and keep them in a private file of the user's. The store holds only its name."""

from __future__ import annotations

import json
import re
import secrets
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote_plus, urlsplit

from workbench.files import write_private
from workbench.runtime.address_keys import keys_in
from workbench.runtime.key_signs import Sign, sign_in_parameter
from workbench.runtime.rules.requests import SECRET, Request, site_and_port
from workbench.store.store import Store

_PUBLIC = ("accept", "accept-language", "content-type", "origin", "referer", "x-requested-with")
_CREDENTIAL = re.compile(
    r"cookie|referer|auth|key|token|secret|pass|pwd|sess|sid$|^sig|jwt|[cx]srf|nonce|licen|access|appid", re.IGNORECASE
)
_SHORTEST = 8  # characters; a shorter value of any other header is a secret only if the name says so
# A field's name and value in a form, JSON, JSON within a form or a string, a form in parts, and XML.
_FIELDS = (
    re.compile(r"(?:^|&)([\w.%$\[\]-]{1,100})=([^&]+)"),
    re.compile(r'"([^"\\]{1,100})"\s*:\s*"((?:[^"\\]|\\.)+)"'),
    re.compile(r'"([^"\\]{1,100})"\s*:\s*(\d+)'),
    re.compile(r"%22([\w.-]{1,100})%22%3A(?:\+|%20)?%22(.+?)%22", re.IGNORECASE),
    re.compile(r'\\"([\w.-]{1,100})\\"\s*:\s*\\"(.+?)\\"'),
    re.compile(r'name="([^"]{1,100})"\r?\n\r?\n([^\r\n]+)'),
    re.compile(r"<(?:\w{1,30}:)?(\w{1,100})(?: [^<>]*)?>([^<]+)</"),
)


def with_secrets_apart(request: Request) -> Request:
    """Return the request with a name in place of each cookie, key and password, and those in its `secrets`."""
    found: dict[str, str] = {}
    taken = set(SECRET.findall(request.url)).union(request.secret_names)

    def stand_in(name: str, value: str) -> str:
        if SECRET.search(value):
            return value
        name = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:60] or "key"
        while name in taken and found.get(name) != value:
            name += "_2"
        taken.add(name)
        found[name] = value
        return f"{{secret:{name}}}"

    def in_field(field: re.Match[str]) -> str:
        if not sign_in_parameter(_last_name(field[1]), unquote_plus(field[2])):
            return field[0]
        start, end = (at - field.start() for at in field.span(2))
        return field[0][:start] + stand_in(_last_name(field[1]), field[2]) + field[0][end:]

    headers = {name: stand_in(name, text) if _is_secret(name, text) else text for name, text in request.headers.items()}
    url, keys = _without_its_keys(request.url)
    query = {name: stand_in(name, key) for name, key in keys.items()}
    body = request.body
    for pattern in _FIELDS:
        body = body and pattern.sub(in_field, body)
    return Request(url=url, headers=headers, query=query, body=body, secrets=found)


def _last_name(name: str) -> str:
    """Return "password" of "user[password]"."""
    return re.split(r"[\[.$]", unquote_plus(name).rstrip("]"))[-1]


def _is_secret(name: str, value: str) -> bool:
    if name.lower() in _PUBLIC:
        return "://" in value and any(keys_in(value))
    if re.search(r"\{(?:today|business_day|month_)", value):
        return False
    return len(value) >= _SHORTEST or is_credential(name)


def is_credential(name: str) -> bool:
    """Return whether a secret says who asks. One that only looks like a key may say which list is asked for."""
    return bool(_CREDENTIAL.search(name))


def list_asked_for(request: Request) -> tuple[object, ...]:
    """Return what tells two requests to one address apart, other than who sends them."""
    parts = {name: text for name, text in request.headers.items() if name.lower() not in _PUBLIC} | request.secrets
    return request.body, {name.lower(): text for name, text in parts.items() if not is_credential(name)}


def _without_its_keys(url: str) -> tuple[str, dict[str, str]]:
    """What only looks like a key may say which list is meant, so it stays in the address."""
    parts = urlsplit(url)
    kept, keys = [], {}
    for pair in parts.query.split("&"):
        name, _, value = pair.partition("=")
        if value and (SECRET.search(value) or sign_in_parameter(name, unquote_plus(value)) in (Sign.NAME, Sign.HINT)):
            keys[name] = value
        else:
            kept.append(pair)
    return parts._replace(query="&".join(kept)).geturl() if keys else url, keys


def with_kept_secrets(store: Store, source_id: int, requests: Sequence[Request]) -> tuple[Request, ...]:
    """Return the requests, each with the secrets that it lacks: its own, or else those of its site."""
    kept = _kept(store, source_id) if requests else {}
    filled = []
    for request in requests:
        known: dict[str, str] = {}
        for url, own in kept.items():
            known |= own if site_and_port(url) == site_and_port(request.url) else {}
        filled.append(request.with_secrets(known | kept.get(request.url, {}) | request.secrets))
    return tuple(filled)


def keep_secrets(store: Store, source_id: int, requests: Sequence[Request]) -> None:
    """Keep the secrets of just these requests. With none, the file goes."""
    wanted = {one.url: one.secrets for one in with_kept_secrets(store, source_id, requests) if one.secrets}
    file = _file(store, source_id)
    if not wanted:
        if file:
            store.set_setting(_setting(source_id), "")
            file.unlink(missing_ok=True)
        return
    if file is None:
        file = _folder() / f"{secrets.token_hex(16)}.json"
        store.set_setting(_setting(source_id), file.stem)
    write_private(file, json.dumps(wanted))


def _kept(store: Store, source_id: int) -> dict[str, dict[str, str]]:
    """A file that is gone, as on another machine, has none. The fetch then says which secret to paste again."""
    file = _file(store, source_id)
    try:
        return dict(json.loads(file.read_bytes())) if file else {}
    except (OSError, ValueError):
        return {}


def _file(store: Store, source_id: int) -> Path | None:
    name = store.setting(_setting(source_id))
    return _folder() / f"{name}.json" if name and name.isalnum() else None


def _setting(source_id: int) -> str:
    return f"request secrets {source_id}"


def _folder() -> Path:
    from workbench.fetching.sign_ins import private_folder  # slow to import, and few sources have secrets

    return private_folder("requests")
