"""Load a page from a file, as people save them: HTML, a complete save, MHTML or SingleFile, also gzipped."""

from __future__ import annotations

import email
import gzip
import mimetypes
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from urllib.parse import unquote

from workbench.runtime.documents.feeds import readable_feed
from workbench.runtime.documents.limits import MAX_BYTES, check_size
from workbench.runtime.documents.page import Page, Resource
from workbench.runtime.errors import WorkbenchError

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".xml", ".rss", ".atom")
_HEAD = 4096
_MHTML = re.compile(rb"\A(?:\xef\xbb\xbf)?(?:[^<\n][^\n]*\n)*?content-type:\s*multipart/related", re.IGNORECASE)
_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(https?://\S+?)\s*-->|SingleFile\s+url: (https?://\S+)")
_SAVED_DATE = re.compile(r"saved date: \w+ (\w+ \d+ \d+ [\d:]+) GMT([+-]\d{4})")
_OWN_URL = [('link[rel="canonical"]', "href"), ('meta[property="og:url"]', "content"), ("base", "href")]
_SHOWN_TYPES = ("text/css", "image/", "font/", "application/font", "application/x-font")


def load(path: str | os.PathLike[str]) -> Page:
    """Read a saved page, with its styles and images and with the URL that the file names."""
    path = Path(path)
    page = load_bare(path)
    tree = page.parse()
    links = [tree.attributes(node) for node in tree.select("link[href], img[src], script[src]")]
    return replace(page, resources=page.resources or _beside(path, [a.get("href") or a.get("src", "") for a in links]))


def load_bare(path: Path) -> Page:
    """Read a saved page for extraction alone, without the files beside it."""
    content = read_bytes(path)
    name = os.fsencode(path.name).decode("utf-8", "replace")
    modified = datetime.fromtimestamp(int(path.stat().st_mtime), UTC)
    if _MHTML.match(content[:_HEAD]):
        page = _from_archive(content, name, modified)
    else:
        page = readable_feed(Page(content, captured_at=modified, name=name))
    return _with_origin(page, check_html(page, str(path)))


def read_bytes(path: Path) -> bytes:
    """A file's content, unzipped if need be."""
    try:
        check_size(path.stat().st_size, str(path))
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            with gzip.open(path) as unzipped:
                content = unzipped.read(MAX_BYTES + 1)
            check_size(len(content), str(path))
    except FileNotFoundError:
        raise WorkbenchError(f"{path} does not exist.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise WorkbenchError(f"{path} is a damaged gzip file. Save or copy it again.") from None
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be read: {error.strerror}.") from None
    return content


def check_html(page: Page, name: str) -> str:
    """Return the page's text, or say what it is instead of a web page."""
    text = page.text()
    head = text[:_HEAD]
    if not text or text.isspace():
        raise WorkbenchError(f"{name} is empty. Save the page again.")
    if head.lstrip().startswith("%PDF-"):
        raise WorkbenchError(f"{name} is a PDF, not a web page. Save the page as HTML or MHTML.")
    if head.startswith("bplist"):
        raise WorkbenchError(f"{name} is a Safari web archive. Save the page in the format Page Source.")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", head)) * 50 > len(head):
        raise WorkbenchError(f"{name} is a binary file, not a web page. Save the page as HTML or MHTML.")
    if not re.search(r"<[A-Za-z!]", text):
        raise WorkbenchError(f"{name} holds no HTML. Save the page as HTML or MHTML.")
    return text


def page_files(path: Path) -> Iterator[Path]:
    """The path itself, or the saved pages in a folder. A complete save's own folder holds frames, not pages."""
    if not path.is_dir():
        yield path
        return
    entries = sorted(path.iterdir())
    companions = {f"{entry.stem}_files" for entry in entries}
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            if entry.name.lower().removesuffix(".gz").endswith(PAGE_SUFFIXES):
                yield entry
        elif entry.name not in companions and not entry.is_symlink():
            yield from page_files(entry)


def _with_origin(page: Page, text: str) -> Page:
    head = text[:_HEAD]
    if saved := _SAVED_DATE.search(head):
        with suppress(ValueError):
            page = replace(page, captured_at=parsedate_to_datetime(f"{saved[1]} {saved[2]}"))
    if page.url:
        return page
    if origin := _SAVED_FROM.search(head):
        return replace(page, url=origin[1] or origin[2])
    end = text.find("</head>")
    tree = Page(text[:end] if end > 0 else text, name=page.name).parse()
    urls = (tree.attributes(node).get(name, "").strip() for css, name in _OWN_URL for node in tree.select(css))
    return replace(page, url=next(filter(_is_web, urls), None))


def _is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _from_archive(content: bytes, name: str, captured_at: datetime) -> Page:
    message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"))
    with suppress(ValueError):
        captured_at = parsedate_to_datetime(str(message.get("Date", "")))
        captured_at = captured_at if captured_at.tzinfo else captured_at.replace(tzinfo=UTC)
    page, resources = None, {}
    for part in message.walk():
        body, location = part.get_payload(decode=True), "".join(str(part.get("Content-Location", "")).split())
        if not isinstance(body, bytes):
            continue
        if page is None and part.get_content_type() in ("text/html", "application/xhtml+xml"):
            page = Page(body, location if _is_web(location) else None, captured_at, name, str(part["Content-Type"]))
        elif part.get_content_type().startswith(_SHOWN_TYPES):
            address = location or "cid:" + str(part.get("Content-ID", "")).strip("<>")
            resources[address] = Resource(part.get_content_type(), body)
    if page is None:
        raise WorkbenchError(f"{name} is an MHTML archive with no web page in it. Save the page again.")
    return replace(page, resources=resources)


def _beside(path: Path, links: list[str]) -> dict[str, Resource]:
    """The styles and images in a complete save's folder, by their path from the page.

    Browsers name that folder in the user's language, so it is found through the page's own links. Only a folder
    that is named like one is read, and only files that really lie in it.
    """
    resources: dict[str, Resource] = {}
    room = MAX_BYTES
    for name in sorted({unquote(link).removeprefix("./").split("/")[0] for link in links if "/" in link}):
        folder = path.parent / name
        own = name.endswith("_files") or (name.startswith(path.stem) and name != path.stem)
        if not own or "\\" in name or ":" in name or not os.path.isdir(folder) or folder.is_symlink():  # noqa: PTH112
            continue
        for file in sorted(folder.rglob("*")):
            media_type = mimetypes.guess_type(file.name)[0] or ""
            if not media_type.startswith(_SHOWN_TYPES) or not file.resolve().is_relative_to(folder.resolve()):
                continue
            with suppress(OSError):  # a page reads the same without one of its images
                if file.is_file() and (size := file.stat().st_size) <= room:
                    room -= size
                    resources[file.relative_to(path.parent).as_posix()] = Resource(media_type, file.read_bytes())
    return resources
