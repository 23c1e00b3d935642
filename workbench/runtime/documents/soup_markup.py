"""Respell markup so that every lxml reads it as a browser does.

lxml's wheels for Windows have libxml2 2.11, and HTML5's tokens came with 2.14. The older one drops all that follows
</html>, knows few character references, and ends a tag in the middle of an attribute such as @click="a > b".
"""

from __future__ import annotations

import re
from html import unescape
from html.entities import html5

_REST_OF_TAG = r"""(?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+(?:>|\Z)"""
_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|nbsp);)(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z0-9]{2,32});?")
_TOKEN = re.compile(
    rf"""
    (?P<verbatim> <!--(?:-?>|.*?(?:--!?>|\Z))
        | <(?P<raw>script|style|iframe|noembed|noframes|xmp)(?=[\s/>]).*?(?:</(?P=raw)(?=[\s/>])|\Z) )
    | (?P<opening> <(?P<box>textarea|title)(?=[\s>]){_REST_OF_TAG} ) (?P<text>.*?) (?=</(?P=box)[\s/>]|\Z)
    | (?P<end> </(?:body|html)(?=[\s/>]){_REST_OF_TAG} )
    | (?P<tag> <[a-z]{_REST_OF_TAG} )
    | &[\#\w]+;?
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)
_ATTRIBUTE = re.compile(r"""(?<=[\s"'])(?P<name>[^\s"'<>/=]++)\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+')""")
_OLD_NAME = re.compile(r"[A-Za-z_:.][A-Za-z0-9_:.-]*")
_ODD_NAME_SIGN = re.compile(r"[@#*\[(]")


def respelled(html: str) -> str:
    return _TOKEN.sub(_token, html.replace("\r\n", "\n").replace("\r", "\n"))


def _token(found: re.Match[str]) -> str:
    if found["verbatim"]:
        return found[0]
    if found["end"]:  # a browser closes nothing there
        return ""
    if found["tag"]:
        return _tag(found[0])
    if found["opening"]:
        return _tag(found["opening"]) + _REFERENCE.sub(_in_text, found["text"]).replace("<", "&lt;")
    return _REFERENCE.sub(_in_text, found[0])


def _tag(tag: str) -> str:
    if "&" in tag:
        tag = _REFERENCE.sub(_in_attribute, tag)
    if _ODD_NAME_SIGN.search(tag):
        tag = _ATTRIBUTE.sub(_attribute, tag)
    return tag


def _attribute(found: re.Match[str]) -> str:
    """The older libxml2 skips an attribute with an odd name only as far as the next space or >."""
    if _OLD_NAME.fullmatch(found["name"]):
        return found[0]
    value = re.sub(r"[ \t\n>]", lambda sign: _by_number(sign[0]), found["value"])
    return f"{found['name']}={value}"


def _in_text(reference: re.Match[str]) -> str:
    meant = unescape(reference[0])
    if meant in (reference[0], ""):
        return reference[0]
    return _by_number(meant)


def _in_attribute(reference: re.Match[str]) -> str:
    """A name with no semicolon stays as it is before a letter or =, as in the address ?a=1&copy=2."""
    name = reference[0][1:]
    is_whole = name in html5 and (name.endswith(";") or not reference.string.startswith("=", reference.end()))
    if is_whole or name.startswith("#"):
        return _in_text(reference)
    return reference[0]


def _by_number(text: str) -> str:
    return "".join(f"&#{ord(character)};" for character in text)
