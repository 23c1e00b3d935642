"""An XML file as a sheet. Its elements and attributes become keys and lists, which are laid out as JSON's are."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import WorkbenchError
from .cell_grids import Room
from .json_sheets import data_sheet
from .sheets import Sheet

_ROOT = re.compile(
    r"(?P<declared>\s*<\?xml\s)?(?(declared)[^>]*>)"
    r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE\s+(?!html\b)[^\[>]*+(?:\[.*?\]\s*)?>)*+"
    r"(?P<start><)(?:[\w.-]+:)?(?P<name>[^\W\d][\w.-]*)",
    re.DOTALL | re.IGNORECASE,
)
_NO_DATA = ("html", "svg", "rss", "feed", "rdf")  # roots of what is read as a page or a feed
_LAYOUT_TAG = re.compile(r"<(?:body|div|span|p|br|td|li|h[1-6]|a|img|script)[\s/>]", re.IGNORECASE)
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_BARE_AMPERSAND = re.compile(rf"{_CDATA}|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL)
_ENTITY = re.compile(r"<!ENTITY\s+([^\s%]+)")
_FILED_PART = re.compile(r"^<XML>\s*$(.*?)(?:^</XML>|\Z)", re.DOTALL | re.MULTILINE)
_NO_VALUE = re.compile(r"xmlns(?::|$)|xsi:|xml:space")  # attributes that speak of the markup
_NAMING = ("name", "key")  # the attribute of <field name="Ticker">, which stands for its tag
_DAY_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d")
_FEW = 0.25  # of the records
_HEAD = 4096
_DEEPEST = 40

Path = tuple[str, ...]


def is_xml(text: str) -> bool:
    """Return whether the text is XML that holds data, and is neither a web page, a piece of one, nor a feed."""
    root = _ROOT.match(text)
    if root is None or (name := root["name"].lower()) in _NO_DATA:
        return False
    if _is_submission(text):
        return True
    head = re.sub(_CDATA, "", text[root.start("start") :][:_HEAD], flags=re.DOTALL)
    if not _LAYOUT_TAG.search(head):
        return bool(root["declared"]) or name == "data" or not _is_html_tag(name)
    return bool(root["declared"]) and not _is_html_tag(name)


def _is_html_tag(name: str) -> bool:
    from lxml.html.defs import tags

    return name in tags or name == "main"


def _is_submission(text: str) -> bool:
    """Return whether it is a whole filing as EDGAR gives it, with each XML file between two lines of its own."""
    return text.lstrip().startswith(("<SEC-DOCUMENT>", "<SUBMISSION>")) and bool(_FILED_PART.search(text))


def xml_sheet(text: str, room: Room) -> Sheet:
    """Return the file's repeated elements as tables, and its other values as lines."""
    if not _is_submission(text):
        return data_sheet(_Values(room).of_root(_tree(text, room.name)), room)
    roots = [_tree(part, room.name) for part in _FILED_PART.findall(text)]
    room.check_sheets(len(roots))
    parts: dict[str, Any] = {}
    for root in roots:
        name = _local(root.tag)
        parts[f"{name} {len(parts) + 1}" if name in parts else name] = _Values(room).of_root(root)
    return data_sheet(parts, room)


def with_ampersands_escaped(text: str) -> str:
    """Return XML that was put together as text, where an ampersand in a name was left as it is, as valid XML."""
    return _BARE_AMPERSAND.sub(lambda found: "&amp;" if found[0] == "&" else found[0], text)


def _tree(text: str, name: str) -> Element:
    """Return the root. The parser never sees what stands before it, so it has no entity to fetch or expand."""
    root = _ROOT.match(text)
    start = root.start("start") if root else 0
    prolog, body = text[:start], text[start:]
    if declared := set(_ENTITY.findall(prolog)):
        for entity in declared.intersection(re.findall(r"&([^\s&;]+);", body)):
            raise WorkbenchError(
                f"{name} uses an entity of its own, &{entity[:40]};, and those are never expanded. "
                "Save the file with its entities written out."
            )
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse("\n" * prolog.count("\n") + with_ampersands_escaped(body.rstrip("\0\x1a \r\n")), True)
    except expat.ExpatError as error:
        cause = f"{expat.ErrorString(error.code)} at line {error.lineno}"
        raise WorkbenchError(f"{name} is not valid XML: {cause}. It may have been cut off.") from None
    return builder.close()


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {name: text.strip() for name, text in element.items() if not _NO_VALUE.match(name)}


def _is_mixed(element: Element) -> bool:
    """Return whether it has a text of its own, in which any elements are only markup."""
    return bool((element.text or "").strip()) or any((child.tail or "").strip() for child in element)


def _keys(names: list[str]) -> dict[str, str]:
    """Return each name's key. A prefix is the writer's whim, so it stays only where it tells two names apart."""
    distinct = set(names)
    counts = Counter(map(_local, distinct))
    return {name: _local(name) if counts[_local(name)] == 1 else name for name in distinct}


def _children(element: Element) -> dict[str, list[Element]]:
    """Return the child elements under their keys."""
    keys = _keys([child.tag for child in element])
    children = defaultdict(list)
    for child in element:
        children[keys[child.tag]].append(child)
    return children


def _named_values(elements: list[Element]) -> dict[str, str]:
    """Return the values of elements such as <field name="Ticker">ALD</field> by their names, if all are such."""
    values = {}
    for element in elements:
        attributes = _attributes(element)
        text = attributes.pop("value", element.text or "").strip()
        if len(element) or len(attributes) != 1 or next(iter(attributes)).lower() not in _NAMING:
            return {}
        values[attributes.popitem()[1]] = text
    return values if len(values) == len(elements) and any(values.values()) else {}


class _Values:
    """Turns elements into dictionaries, lists and texts."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._listed: set[Path] = set()
        self._counts: Counter[Path] = Counter()  # of the elements at each path
        self._repeats: Counter[Path] = Counter()  # of the parents that have several of them
        self._dated: set[Path] = set()

    def of_root(self, root: Element) -> Any:
        self._find_lists(root, ())
        return self._value(root, ())

    def _find_lists(self, element: Element, path: Path) -> None:
        """Note what is repeated anywhere, so that all records have it as a list. So is one <event> in <events>."""
        if len(path) > _DEEPEST:
            raise WorkbenchError(f"{self._room.name} is nested more than {_DEEPEST} levels deep, the limit for XML.")
        children = _children(element)
        for key, alike in children.items():
            is_in_plural = _local(element.tag).lower() in (f"{key}{end}".lower() for end in ("s", "es", "list"))
            is_all_of_file = not path and len(children) == 1 and sum(not len(part) for part in alike[0]) > 2
            if len(alike) > 1 or is_in_plural or is_all_of_file:
                self._listed.add((*path, key))
            self._counts[(*path, key)] += len(alike)
            if len(alike) > 1:
                self._repeats[(*path, key)] += 1
                if any(map(_DAY_OR_TIME.match, (*alike[0].attrib.values(), *alike[0].itertext()))):
                    self._dated.add((*path, key))
            for child in alike:
                if len(child):
                    self._find_lists(child, (*path, key))

    def _value(self, element: Element, path: Path) -> Any:
        """Return an element's text, or else its attributes and children by their keys."""
        attributes = _attributes(element) if element.attrib else {}
        text = "".join(element.itertext()).strip() if _is_mixed(element) else ""
        if not text and not len(element) and attributes.keys() == {"value"}:
            return attributes["value"]
        if not attributes and (text or not len(element)):
            return text
        keys = _keys(list(attributes))
        values: dict[str, Any] = {keys[name]: value for name, value in attributes.items()}
        if text:
            return {_local(element.tag): text} | values
        for key, alike in _children(element).items():
            for name, value in self._entries(key, alike, (*path, key)).items():
                if name in values:
                    values[f"@{name}"] = values[name]
                values[name] = value
        if path in self._listed and len(values) == 1 and _is_row_of_cells(element):
            return values.popitem()[1]
        return values

    def _is_detail(self, path: Path) -> bool:
        """Return whether few records have several of these, as of a swap's parts. Showings are records even so."""
        record = next((path[:end] for end in range(1, len(path)) if self._repeats[path[:end]]), None)
        return record is not None and path not in self._dated and self._repeats[path] < _FEW * self._counts[record]

    def _entries(self, key: str, alike: list[Element], path: Path) -> dict[str, Any]:
        """Return what the children with one key add to their parent."""
        if path in self._listed:
            if named := _named_values(alike):
                return named
            values = [self._value(element, path) for element in alike]
            return _in_lines(key, values) if self._is_detail(path) else {key: values}
        value = self._value(alike[0], path)
        if isinstance(value, dict) and _is_mixed(alike[0]):  # price and price.currency, and not price.price
            return {key if name == key else f"{key}.{name}": text for name, text in value.items()}
        return {key: value}


def _in_lines(key: str, values: list[Any]) -> dict[str, list[str]]:
    """Return all the texts in some values by their keys, which gives their record a cell for each, a text a line."""
    lines = defaultdict(list)
    pending = [(key, value) for value in reversed(values)]
    while pending:
        path, value = pending.pop()
        if isinstance(value, dict):
            pending += [(f"{path}.{name}", inner) for name, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(path, inner) for inner in reversed(value)]
        else:
            lines[path].append(value)
    return dict(lines)


def _is_row_of_cells(element: Element) -> bool:
    return len(element) > 1 and not any(len(child) or child.attrib for child in element)
