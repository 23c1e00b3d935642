"""Tell a key from an identifier, by the name that an address gives a value and by the value's form."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache

SHORTEST_RANDOM = 12  # characters. A shorter value may stand in a page's data by chance.
_SHORTEST_HINTED = 8
_RANDOM_SHARE = 0.6  # a slug that ends in a hash has less
_WORD_LENGTH = 4  # on average, in CamelCase. Random letters change case sooner.
_VOWEL_SHARE = 0.25  # words have more, and random letters mostly less

# Names are compared in lower case, without their separators.
_CURSOR = re.compile(r"(?:next|prev|page|paging|pagination|continuation|skip|nextpage)(?:token|key)")
_CREDENTIAL = r".*(?:(?:api|access|app|auth|subscription|licen[cs]e|consumer|private)key|(?:access|api|auth)token)"
_SERVER_SESSION = r"jsessionid|phpsessid|aspsessionid.*|cftoken|oscsid|zenid"
_SESSION = re.compile(r"sid|.*sess(?:ion)?(?:id|key|token)?")
_SECRET = re.compile(
    rf"{_CREDENTIAL}|{_SERVER_SESSION}|.*(?:token|secret|passw(?:or)?d|passcode|credentials?|signature)"
    r"|pass|pwd|pw|auth|authorization|sig|jwt|hmac"
)
_SECRET_IN_A_LINK = re.compile(rf"{_CREDENTIAL}|{_SERVER_SESSION}|clientsecret")
_HINT = re.compile(rf"{_SESSION.pattern}|.*(?:key|auth|licen[cs]e|access)(?:id|code)?|(?:app|api|client)id")
_THINGS = (
    "event|show|performance|production|film|movie|concert|meeting|venue|location|place|hall|calendar|category|tag|fund"
    "|portfolio|product|item|article|post|page|document|doc|file|asset|media|dam|image|dataset|list|view|org|organization"
    "|organisation|sort|order|filter|field|search|keyword|slug|name|title|isin|cursor|after|before|from|to|start|end|date"
)
_IDENTIFIER = re.compile(rf"(?:{_THINGS})s?(?:u?u?ids?|guid|key|code|ref|slug)?|ids?|eid|uuid|guid|q|query|utm.*")
_FEED = re.compile(r"feeds?|ical|ics|rss|export|share|private|api|v\d+")  # such a path often ends in its key

_TOKEN = re.compile(r"[A-Za-z0-9_.~+/=:*!$-]+")
_STANDARD_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24}", re.IGNORECASE)  # UUID, ObjectId
_CODE = re.compile(r"[A-Z]{2}[A-Z0-9]{9}\d|\d{1,19}|[\d-]{8,10}T[\d:.+-]+Z?")  # an ISIN, a number or a moment
_WORD_AND_NUMBERS = re.compile(r"\d{0,8}([A-Za-z]*)\d{0,8}")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CONSONANTS = re.compile(r"[^aeiouy]{6}")


class Sign(Enum):
    """Why a value is taken for a key."""

    NAME = "its name says so"
    HINT = "its name may mean a key, and it is long enough for one"
    FORM = "it looks random"


def sign_in_parameter(name: str, value: str) -> Sign | None:
    """Return why a parameter of an address that the user gave is a key, or None if it is not."""
    name = _folded(name)
    if _CURSOR.fullmatch(name):
        return None
    if _SECRET.fullmatch(name):
        return Sign.NAME
    if _IDENTIFIER.fullmatch(name) and not (name.endswith("key") and looks_random(value)):
        return None
    is_mixed = len(value) >= _SHORTEST_HINTED and not (value.isalpha() or value.isdigit())
    if _HINT.fullmatch(name) and (is_mixed or len(value) >= SHORTEST_RANDOM):
        return Sign.HINT
    if looks_random(value):
        return Sign.FORM
    return None


def sign_in_path(before: str, segment: str, is_last: bool) -> Sign | None:
    """Return why a segment of a path is a key. The segment before it serves as its name."""
    name = _folded(before)
    if _IDENTIFIER.fullmatch(name) or not looks_random(segment):
        return None
    if _SECRET.fullmatch(name) or _HINT.fullmatch(name):
        return Sign.HINT
    if is_standard_id(segment) or (is_last and not _FEED.fullmatch(name)):
        return None
    return Sign.FORM


def is_key_in_a_link(name: str, value: str) -> bool:
    """Return whether a site's own link holds a session or a credential. It may need its `token`, `sig` or `pwd`."""
    name = _folded(name)
    if _SECRET_IN_A_LINK.fullmatch(name):
        return True
    return bool(_SESSION.fullmatch(name)) and looks_random(value) and not is_standard_id(value)


def is_standard_id(value: str) -> bool:
    return bool(_STANDARD_ID.fullmatch(value))


def looks_random(value: str) -> bool:
    """Return whether most of a long value is made of neither words nor short numbers."""
    if len(value) < SHORTEST_RANDOM or not _TOKEN.fullmatch(value) or _CODE.fullmatch(value):
        return False
    if is_standard_id(value):
        return True
    parts = re.findall(r"[A-Za-z0-9]+", value)
    random = sum(len(part) for part in parts if not _is_readable(part))
    return random > _RANDOM_SHARE * sum(map(len, parts))


def _is_readable(part: str) -> bool:
    found = _WORD_AND_NUMBERS.fullmatch(part)
    if found is None:
        return False
    letters = found[1]
    if len(letters) <= 4:  # an abbreviation, or none at all
        return True
    vowels = sum(letter in "aeiouy" for letter in letters.lower())
    has_long_words = len(letters) >= _WORD_LENGTH * len(_WORD.findall(letters))
    return has_long_words and vowels >= _VOWEL_SHARE * len(letters) and not _CONSONANTS.search(letters.lower())


@lru_cache(maxsize=1024)
def _folded(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
