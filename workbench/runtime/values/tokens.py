"""A text as numbers, known phrases, other words and signs, each with its place."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock

from . import lexicon
from .cldr import locale_name
from .lexicon import Lexicon, Meanings
from .words import ATOM, Kind, atom_key, folded

LONGEST_VALUE = 400  # characters; a longer text is prose, in which values are found but which is not parsed
_LETTER = re.compile(r"[^\W\d_]")
_PUNCTUATION = frozenset(".,:;|/\\-~@·•・()[]!'\"“”«»。【】–>›»")
_NO_MEANINGS: Meanings = {}


@dataclass(slots=True)
class Token:
    key: str
    raw: str
    start: int
    end: int
    is_spaced: bool  # a space, or the start of the text, stands before it
    means: Meanings
    digits: int = 0  # how many it has, if it is a number
    is_word: bool = False

    @property
    def number(self) -> int:
        return int(self.key)

    @property
    def is_unknown_word(self) -> bool:
        return self.is_word and not self.means

    def touches(self, *keys: str) -> bool:
        """It is one of these, with no space before it."""
        return self.key in keys and not self.is_spaced


Tokens = Sequence[Token]
END = Token("", "", 0, 0, True, _NO_MEANINGS)
_LOADING = Lock()  # two threads that need the same words would each load them
_PADDING = [END] * 12  # a grammar may look ahead, or one back, with no check of the index


@lru_cache(maxsize=2048)
def tokenised(text: str, language: str | None) -> Tokens:
    """Other languages are loaded only for a word that the page's own and English lack."""
    plain = folded(text)
    atoms = _atoms(plain)
    if not _LETTER.search(plain):
        return _phrases(atoms, plain, lexicon.signs((language or "").partition("-")[0].lower()))
    name = locale_name(language)
    circles = [lexicon.near, lexicon.wide]
    if any(atom.digits for atom in atoms):
        circles.append(lexicon.widest)
    for circle in circles:
        with _LOADING:
            words = circle(name)
        tokens = _phrases(atoms, plain, words)
        if not any(token.is_unknown_word for token in tokens):
            break
    return tokens


def _atoms(text: str) -> list[Token]:
    atoms = []
    for match in ATOM.finditer(text):
        raw = match[0]
        start = match.start()
        is_spaced = start == 0 or text[start - 1].isspace()
        if text[start - 1] == "\0":
            is_spaced = not text[max(0, start - 4) : start].rstrip("\0")[-1:].strip()
        digits = len(raw) if "0" <= raw[0] <= "9" else 0
        is_word = raw[0].isalpha() or "\u0e00" <= raw[0] <= "\u0e7f"
        atoms.append(Token(atom_key(raw), raw, start, match.end(), is_spaced, _NO_MEANINGS, digits, is_word))
    return atoms


def _phrases(atoms: list[Token], text: str, words: Lexicon) -> list[Token]:
    tokens = []
    at = 0
    while at < len(atoms):
        first = atoms[at]
        key, last = first.key, at
        if key in words.openings:
            key, last = _longest_phrase(atoms, at, words)
        means = words.meanings.get(key)
        if means is None:
            tokens.append(first)
        else:
            end = atoms[last].end
            is_word = first.is_word or atoms[last].is_word
            tokens.append(Token(key, text[first.start : end], first.start, end, first.is_spaced, means, 0, is_word))
        at = last + 1
    return tokens + _PADDING


def _longest_phrase(atoms: list[Token], start: int, words: Lexicon) -> tuple[str, int]:
    key = atoms[start].key
    best = key, start
    for at in range(start + 1, len(atoms)):
        atom, before = atoms[at], atoms[at - 1]
        if atom.touches(".") and before.is_word:
            continue
        if atom.is_spaced and not _may_stand_apart(before, atom):
            break
        key = f"{key} {atom.key}"
        if key in words.meanings:
            best = key, at
        if key not in words.openings:
            break
    return best


def _may_stand_apart(before: Token, atom: Token) -> bool:
    """Words may, and "US $". But "a $25 fee" is not in Australian dollars."""
    if (before.is_word or before.digits or before.key == ".") and (atom.is_word or atom.digits):
        return True
    letters = (before.raw + atom.raw).strip("$")
    return len(letters) > 1 and letters.isupper()


def skip(tokens: Tokens, at: int, *keys: str) -> int:
    """Past one of these, if it stands here."""
    if tokens[at].key in keys:
        return at + 1
    return at


def past_word(tokens: Tokens, at: int) -> int:
    """Past a word and the full stop that shortens it."""
    if tokens[at].is_word and tokens[at + 1].touches("."):
        return at + 2
    return at + 1


def outside(tokens: Tokens, spans: Iterable[tuple[int, int]]) -> list[Token]:
    """The tokens in none of these spans of the text, without punctuation."""
    covered: set[int] = set()
    for start, end in spans:
        covered.update(range(start, end))
    rest = [token for token in tokens if token.key and token.start not in covered]
    return [token for token in rest if token.key not in _PUNCTUATION]


def unaccounted(tokens: Iterable[Token], known: Collection[Kind]) -> str:
    """The tokens of no known kind, in a form that is the same whatever their digits."""
    strange = [token for token in tokens if token.means.keys().isdisjoint(known)]
    return " ".join("9" if token.digits else token.raw.casefold() for token in strange)


def in_line(text: str, before: str, after: str, reach: int) -> tuple[str, int, int]:
    """A text with the nearest words beside it, and its span there."""
    if len(before) > reach:
        before = before[-reach:].lstrip("0123456789")
    if len(after) > reach:
        after = after[:reach].rstrip("0123456789")
    if _run_together(before[-1:], text[:1]):
        before += " "
    if _run_together(text[-1:], after[:1]):
        after = f" {after}"
    return before + text + after, len(before), len(before) + len(text)


def _run_together(left: str, right: str) -> bool:
    return (left + right).isdecimal() or (left + right).isalpha()
