"""The scale that a heading or a caption announces for the figures under it."""

from __future__ import annotations

import re
from functools import lru_cache

from .amount_grammar import currency_of
from .context import Context
from .tokens import Tokens, past_word, tokenised
from .value_type import Setting
from .words import Kind, folded

_ZEROS = re.compile(
    r"(?<![\d.,])(?<!\d )(?:['(]|[$€£] ?|\bin |\b[A-Z]{3} ?|[x×] ?[$€£]?1[,. ]?|^)000((?:[,.']000)*)s?(?![\d.,]\d|\d)"
)
_RUPEES = re.compile(r"\bRs\.")
_COUNTED = re.compile(r"(?<=[千万萬亿億천만])[股株口份주좌]")  # the word for shares after their unit, as in 万股
_LONGEST_NOTE = 300


def scale_note(context: Context, setting: Setting) -> int:
    """The power of ten of the nearest note such as "in thousands" or "US$ m", or 0."""
    for heading in context.headings():
        power = announced(heading[:_LONGEST_NOTE], setting.language)
        if power:
            return power
    return 0


@lru_cache(maxsize=1024)
def announced(heading: str, language: str | None) -> int:
    if zeros := _ZEROS.search(folded(heading)):
        return 3 + 3 * zeros[1].count("000")
    tokens = tokenised(_COUNTED.sub("", _RUPEES.sub("Rs ", heading)), language)
    for at, token in enumerate(tokens):
        power = _power(tokens, at)
        if power and not _is_of_an_amount(tokens, at) and _is_note(tokens, at):
            if not token.key.isascii() and _power(tokens, at + 1):  # 百万円
                return power + _power(tokens, at + 1)
            return power
    return 0


def _power(tokens: Tokens, at: int) -> int:
    means = tokens[at].means
    if Kind.DOUBTFUL_SCALE in means and "BRL" in (currency_of(tokens[at - 1]), currency_of(tokens[at + 1])):
        return 3
    if currency_of(tokens[at - 1]) in ("INR", "Rs") and Kind.RUPEE_SCALE in means:
        return int(means[Kind.RUPEE_SCALE])
    return int(means.get(Kind.SCALE, 0))


def _is_of_an_amount(tokens: Tokens, at: int) -> bool:
    """As in the headline "Sales pass $5 million"."""
    return bool(tokens[at - 1].digits) and tokens[at - 1].digits != 4


def _is_note(tokens: Tokens, at: int) -> bool:
    word, before = tokens[at], tokens[at - 1]
    end = at + 1
    if not word.key.isascii() and _power(tokens, end):
        end += 1
    after = tokens[past_word(tokens, end - 1)]
    if currency_of(word) or currency_of(before) or currency_of(after):
        return not after.touches("-")
    if len(word.key) <= 2 and word.key.isascii() and word.key not in ("mn", "bn"):
        return False  # "(m)" is as likely metres
    if after.key == "of" and currency_of(tokens[end + 1]):
        return True
    is_announced = Kind.IN_UNITS in before.means or (before.key == ":" and Kind.IN_UNITS in tokens[at - 2].means)
    return is_announced or (before.key in ("(", ",", "[") and not after.is_unknown_word)
