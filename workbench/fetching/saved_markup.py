"""A live page as one piece of HTML: its frames in their places, and the JSON replies that it fetched at its end."""

from __future__ import annotations

import json
import re
from html import escape

from pydantic import BaseModel

from workbench.fetching.live_page import LivePage, PageFailed

_REPLY_CHARACTERS = 20_000_000
_FRAME = re.compile(r"<!--frame ([\d-]+)-->(<i?frame\b([^<>]*)>.*?)<!--/frame-->", re.DOTALL)
_KEPT = re.compile(r' (?:id|class|name|title)="[^"]*"')


class _Reply(BaseModel):
    path: str  # with no query, which may hold a key
    text: str


class _Frame(BaseModel):
    name: str
    is_main: bool
    markup: str
    replies: list[_Reply]


def saved_markup(page: LivePage) -> str:
    if any(page.call("nameFrames")):
        page.browser.pause(0.1)
    frames = [_Frame.model_validate(frame) for frame in page.call("save")]
    if not frames or not frames[0].is_main:
        raise PageFailed("its scripts never let it be read")
    markup = _with_frames(frames[0].markup, {frame.name: frame.markup for frame in frames[1:]})
    replies = []
    for frame in frames:
        replies += frame.replies
    start, end, rest = markup.rpartition("</body>")
    scripts = "".join(_script(reply) for reply in _within_limit(replies) if _is_json(reply.text))
    if not end:
        return markup + scripts
    return start + scripts + end + rest


def _with_frames(markup: str, inner: dict[str, str]) -> str:
    def filled(found: re.Match[str]) -> str:
        name, empty, attributes = found.groups()
        content = inner.pop(name, "")
        if not content.strip():
            return empty
        return f"<saved-frame{''.join(_KEPT.findall(attributes))}>{_with_frames(content, inner)}</saved-frame>"

    return _FRAME.sub(filled, markup)


def _within_limit(replies: list[_Reply]) -> list[_Reply]:
    """An address's replies are kept or dropped together, so that no rule reads half a list."""
    sizes: dict[str, int] = {}
    for reply in replies:
        sizes[reply.path] = sizes.get(reply.path, 0) + len(reply.text)
    while sum(sizes.values()) > _REPLY_CHARACTERS:
        del sizes[max(sizes, key=sizes.__getitem__)]
    return [reply for reply in replies if reply.path in sizes]


def _is_json(text: str) -> bool:
    try:
        return bool(json.loads(text))
    except (ValueError, RecursionError):
        return False


def _script(reply: _Reply) -> str:
    text = reply.text.replace("<", "\\u003c")  # in JSON, it can only stand in a string
    return f'<script type="application/json" data-reply="{escape(reply.path)}">{text}</script>'
