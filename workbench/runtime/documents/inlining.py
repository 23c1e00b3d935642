"""Put into a page's markup what a browser shows from elsewhere: shadow roots, frames and protected addresses.

Each becomes an ordinary element in the place of its stand-in, so both engines and the view see the same tree.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from html import escape, unescape

from .document import Document
from .engines import Engine
from .limits import check_depth

FrameSource = Callable[[str], str | None]  # from a frame's address to its HTML, if that was saved

_ATTRIBUTES = r"""(?:[^<>"']|"[^"]*+"|'[^']*+')*+"""
_INERT = r"<!--.*?(?:-->|\Z)|<(?P<raw>script|textarea)\b.*?(?:</(?P=raw)|\Z)"
_TEMPLATE = re.compile(
    rf"{_INERT}|(?P<style><style\b.*?(?:</style>|\Z))|<(?P<end>/?)template\b(?P<attributes>{_ATTRIBUTES})>",
    re.IGNORECASE | re.DOTALL,
)
_FRAME = re.compile(rf"{_INERT}|<iframe\b(?P<attributes>{_ATTRIBUTES})>[^<]*+</iframe>", re.IGNORECASE | re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_PROTECTED_TEXT = re.compile(r"""(data-cfemail=["']?((?:[0-9a-f]{2}){2,})["']?[^<>]*+>)[^<]*+""")
_PROTECTED_LINK = re.compile(r"""(?<=["'])[^"'<>]{0,200}/cdn-cgi/l/email-protection#((?:[0-9a-f]{2}){2,})""")
_KEPT = ("id", "class", "style", "srcdoc")  # of a frame's attributes
_SCRIPT_OR_STYLE = re.compile(r"<(script|style)\b.*?</\1>", re.DOTALL)


def has_stand_ins(document: Document, html: bytes) -> bool:
    """Few pages have any, and asking the tree is quicker than searching the markup."""
    names = {
        name for tag in ("template", "iframe") for node in document.select(tag) for name in document.attributes(node)
    }
    return not names.isdisjoint(("shadowroot", "shadowrootmode", "srcdoc")) or b"data-cfemail=" in html


def as_shown(html: str, engine: Engine) -> str:
    if "shadowroot" in html:
        html = _with_shadow_roots(html)
    if "srcdoc=" in html:
        html = with_frames(html, engine, lambda address: None)
    if "cfemail" in html:
        html = _PROTECTED_TEXT.sub(lambda found: found[1] + _address(found[2]), html)
        html = _PROTECTED_LINK.sub(lambda found: "mailto:" + _address(found[1]), html)
    return html


def _with_shadow_roots(html: str) -> str:
    """A shadow root's styles hold only inside it, so they are left out."""
    open_templates: list[bool] = []  # True for a shadow root

    def replaced(found: re.Match[str]) -> str:
        if found["style"]:
            return "" if any(open_templates) else found[0]
        if found["attributes"] is None:
            return found[0]
        if found["end"]:
            return "</shadow-root>" if open_templates and open_templates.pop() else found[0]
        open_templates.append("shadowroot" in found["attributes"])
        return "<shadow-root>" if open_templates[-1] else found[0]

    return _TEMPLATE.sub(replaced, html)


def with_frames(html: str, engine: Engine, saved: FrameSource) -> str:
    """A frame's body is parsed on its own first, so that its stray tags cannot close the page's."""

    def replaced(found: re.Match[str]) -> str:
        pairs = _ATTRIBUTE.findall(found["attributes"] or "")
        attributes = {name.lower(): unescape("".join(value)) for name, *value in pairs}
        inner = attributes.get("srcdoc") or saved(attributes.get("src", ""))
        if not inner:
            return found[0]
        check_depth(inner.encode("utf-8", "replace"), "A frame")
        frame = engine.of(inner)
        body = "".join(_SCRIPT_OR_STYLE.sub("", frame.markup(node)) for node in frame.select("body"))
        kept = [f' {name}="{escape(attributes[name])}"' for name in _KEPT if name in attributes]
        return f"<saved-frame{''.join(kept)}>{body}</saved-frame>"

    return _FRAME.sub(replaced, html)


def _address(digits: str) -> str:
    """Its first byte is the key with which each of the others is masked."""
    key, *masked = bytes.fromhex(digits)
    return escape(bytes(byte ^ key for byte in masked).decode("utf-8", "replace"))
