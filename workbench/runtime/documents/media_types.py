"""What a file's name says that it holds. The system's own table is not asked: on Windows any program may change it."""

from __future__ import annotations

from pathlib import PurePath

_BY_SUFFIX = {
    ".css": "text/css",
    ".html": "text/html",
    ".htm": "text/html",
    ".jpg": "image/jpeg",
    ".jfif": "image/jpeg",
    ".tif": "image/tiff",
    ".svg": "image/svg+xml",
    ".ico": "image/vnd.microsoft.icon",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".mov": "video/quicktime",
}
_BY_SUFFIX |= {f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif", "bmp", "tiff", "heic")}
_BY_SUFFIX |= {f".{kind}": f"font/{kind}" for kind in ("woff", "woff2", "ttf", "otf")}
_BY_SUFFIX |= {f".{kind}": f"audio/{kind}" for kind in ("wav", "ogg", "flac")}
_BY_SUFFIX |= {f".{kind}": f"video/{kind}" for kind in ("mp4", "webm", "mpeg")}


def media_type_of(name: str) -> str:
    """Return the media type of a file that is saved with web pages, or "" for any other."""
    return _BY_SUFFIX.get(PurePath(name).suffix.lower(), "")
