"""Tells the notice that an event is off, moved or sold out from the same words in running text."""

from __future__ import annotations

import re

_CLAUSE_END = re.compile(r"[\n!?:;|/()\[\]*•·–—<>]|\.(?!\S)| - ")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?|\d+|,")
_FEW = 2  # words in lower case; a longer run is a sentence
_NEAR = 3  # words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Anywhere before the word, these make the clause a possibility.
_CONDITIONS = _words("if unless whenever may might should falls sofern wenn si indien mocht")
# On either side of the word, these tell of another time.
_OTHER_TIMES = _words("last previous previously every letzten letztes letzte dernier dernière pasado scorso vorig")
# Just before the word, these deny it, or say it of something else.
_HEDGES = _words(
    """not never isn't wasn't can could often usually always almost nearly once their his her its that which who
    nicht nie fast oft seine ihre pas jamais peut peuvent presque leur casi puede su quasi può non niet bijna kan
    não quase inte nästan ikke næsten prawie"""
)
# After one of these, the word describes a noun: "a sold out tour".
_ARTICLES = _words("a an the ein eine das die der un une le la el il een het")
# One of these says that a sentence is about this event, as it now is.
_SUBJECTS = _words(
    """event show concert gig performance screening meeting hearing session game match class talk tickets is are been
    now veranstaltung konzert vorstellung termin sitzung ist sind wird wurde leider événement spectacle séance est été
    evento concierto función está sido concerto spettacolo è stato evenement voorstelling wordt foi är er jest"""
)
# These may follow a notice, and give its reason or the new day or place.
_SEQUELS = _words(
    """due because owing after until till to from for and by as werden worden wegen aufgrund auf vom von ins nach und
    au en pour suite por al para per naar wegens vanwege til på na z"""
)


def is_notice(text: str, start: int, end: int) -> bool:
    """Return whether the words at this place of a text announce something, judged by the rest of their clause."""
    word = text[start:end]
    before = _WORD.findall(_CLAUSE_END.split(text[:start])[-1].replace("’", "'"))
    after = _WORD.findall(_CLAUSE_END.split(text[end:])[0])
    if _is_hedged(before, after):
        return False
    if word.isupper() or (before and word[0].isupper()):
        return True
    return _is_about_the_event(before) and _ends_its_statement(before, after)


def _is_hedged(before: list[str], after: list[str]) -> bool:
    """Return whether a clause denies its notice or tells a story. A word with a capital is mostly part of a name."""
    if not _OTHER_TIMES.isdisjoint(after[:1]):
        return True
    if not before:
        return False
    nearest = before[-1] if len(before[-1]) == 1 else before[-1].lower()  # the A of "Room A" is no article
    if nearest in _HEDGES | _ARTICLES:
        return True
    if len(before) > 1 and before[1].islower():
        before = [before[0].lower(), *before[1:]]  # its capital only starts the sentence
    return not (_HEDGES.isdisjoint(before[-_NEAR:]) and (_CONDITIONS | _OTHER_TIMES).isdisjoint(before))


def _is_about_the_event(before: list[str]) -> bool:
    if sum(word.islower() for word in before) <= _FEW:
        return True
    return not _SUBJECTS.isdisjoint(word.lower() for word in before)


def _ends_its_statement(before: list[str], after: list[str]) -> bool:
    if not after or not after[0].islower() or after[0] in _SEQUELS:
        return True
    if not before:
        return len(after) == 1  # "Sold out online"
    return before[-1].lower() in _SUBJECTS  # "The show is cancelled this week"
