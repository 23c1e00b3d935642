"""A style rule's selectors, rewritten so that both engines can run them on a page that nobody has touched yet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tinycss2 import parse_component_value_list
from tinycss2.nth import parse_nth
from tinycss2.serializer import serialize_identifier

from .css_tokens import DEEPEST, Token, sign_of, significant, split_at, word_of

Specificity = tuple[int, int, int]  # how many ids, how many classes and their like, and how many tags

_ID, _CLASS, _TAG, _NOTHING = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)
_NEVER = "[data-wb-never]"  # it matches nothing, and weighs as much as the pseudo-class that it stands for
_LONGEST = 1000  # characters; each level of nesting repeats the selectors around it
_COMBINATORS = (">", "+", "~")
_OPERATORS = ("=", "~=", "|=", "^=", "$=", "*=")
_COUNTING = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")
# The pseudo-classes that the markup settles, those that wait for a visitor, and valid ones that are not worked out.
_OF_MARKUP = {"root", "empty", "link", "any-link", "checked", "disabled", "enabled", "required", "optional"}
_OF_MARKUP |= {f"{place}-{kind}" for place in ("first", "last", "only") for kind in ("child", "of-type")}
_OF_VISITOR = {"hover", "active", "focus", "focus-visible", "focus-within", "target", "visited", "autofill"}
_OF_VISITOR |= {"popover-open", "modal", "fullscreen", "user-valid", "user-invalid"}
_LEFT_OUT = {"before", "after", "first-line", "first-letter", "host", "host-context", "scope", "dir", "state"}
_LEFT_OUT |= {"valid", "invalid", "in-range", "out-of-range", "default", "indeterminate", "placeholder-shown"}
_LEFT_OUT |= {"read-only", "read-write"}
_SPELLED_OUT = {"defined": f":not({_NEVER})", "open": "[open]"}


@dataclass(frozen=True)
class Selector:
    css: str
    specificity: Specificity = _NOTHING
    subject: str = ""  # something that the element itself must have: a .class, an #id, an [attribute or its tag
    names: frozenset[str] = frozenset()  # the classes and ids that it and its ancestors must have


class _InvalidError(Exception):
    """A browser drops the whole rule for such a selector."""


class _LeftOutError(Exception):
    """The selector is valid, but names no element, or is beyond one of the engines."""


def selectors_of(prelude: Sequence[Token], around: Sequence[Selector] | None = None) -> list[Selector]:
    """Return a rule's selectors. `around` are those of the rule that it is nested in."""
    reader = _Reader(around)
    selectors = []
    for tokens in split_at(prelude, ","):
        if around is not None and not _names_outer_rule(tokens):
            tokens = [*parse_component_value_list("& "), *tokens]
        try:
            selectors.append(reader.selector(tokens, 0))
        except _LeftOutError:
            continue
        except _InvalidError:
            return []
    return selectors


def _names_outer_rule(tokens: list[Token]) -> bool:
    pending = significant(tokens)
    if pending and sign_of(pending[0]) in _COMBINATORS:
        return False
    for token in pending:  # the list grows as it is walked
        if sign_of(token) == "&":
            return True
        if token.type == "function":
            pending += token.arguments
    return False


class _Reader:
    def __init__(self, around: Sequence[Selector] | None) -> None:
        self._around = around

    def selector(self, tokens: list[Token], depth: int, is_relative: bool = False) -> Selector:
        """A relative one stands in :has(), and may start with a combinator."""
        if depth > DEEPEST:
            raise _LeftOutError
        css, specificity, subject = "", _NOTHING, ""
        names: set[str] = set()
        for combinator, compound in _compounds(tokens):
            if not css and combinator.strip() and not is_relative:
                raise _InvalidError
            if css and is_relative:  # soupsieve takes no more than one step there
                raise _LeftOutError
            if combinator.strip() in ("+", "~"):  # a sibling's names are not an ancestor's
                names.clear()
            parts = list(self._parts(compound, depth))
            star = "*" if parts[0].css.startswith(":") else ""  # without it, lexbor tries only the nearest ancestor
            css += combinator + star + "".join(part.css for part in parts)
            subject = min((part.subject for part in parts), key=_commonness)
            for part in parts:
                specificity = _sum(specificity, part.specificity)
                names |= part.names
        if len(css) > _LONGEST:
            raise _LeftOutError
        return Selector(css.strip(), specificity, subject, frozenset(names))

    def _parts(self, compound: list[Token], depth: int) -> Iterator[Selector]:
        """Yield the simple selectors that one element must all match."""
        tokens = iter(compound)
        for token in tokens:
            sign = sign_of(token)
            if token.type == "ident" and token is compound[0]:
                yield Selector(serialize_identifier(token.lower_value), _TAG, token.lower_value)
            elif sign == "*" and token is compound[0]:
                yield Selector("*")
            elif token.type == "hash" and token.is_identifier:
                yield _named("#", token.value, _ID)
            elif token.type == "[] block":
                yield _attribute(significant(token.content))
            elif sign == "&" and self._around is not None:
                yield _any_of("is", self._around)
            elif sign in ("|", "&"):
                raise _LeftOutError
            elif (following := next(tokens, None)) is None:
                raise _InvalidError
            elif sign == "." and following.type == "ident":
                yield _named(".", following.value, _CLASS)
            elif sign == ":":
                yield self._pseudo_class(following, next(tokens, None) if following == ":" else None, depth)
            else:
                raise _InvalidError

    def _pseudo_class(self, token: Token, pseudo_element: Token | None, depth: int) -> Selector:
        if pseudo_element is not None:
            raise _InvalidError if word_of(pseudo_element).startswith(("-moz-", "-ms-")) else _LeftOutError
        if token.type == "function":
            return self._function(token.lower_name, token.arguments, depth + 1)
        name = word_of(token)
        if name in _OF_MARKUP:
            return Selector(f":{name}", _CLASS, "html" if name == "root" else "")
        if name in _SPELLED_OUT:
            return Selector(_SPELLED_OUT[name], _CLASS)
        if name in _OF_VISITOR and depth:
            return Selector(_NEVER, _CLASS, _NEVER.rstrip("]"))
        raise (
            _LeftOutError if name in _OF_VISITOR or name in _LEFT_OUT or name.startswith("-webkit-") else _InvalidError
        )

    def _function(self, name: str, arguments: list[Token], depth: int) -> Selector:
        if name in ("is", "where"):
            return _any_of(name, self._forgiving(arguments, depth))
        if name in ("not", "has"):
            inner = _any_of(name, [self.selector(part, depth, name == "has") for part in split_at(arguments, ",")])
            return Selector(inner.css, inner.specificity)
        if name in _COUNTING:
            return self._counting(name, arguments, depth)
        if name == "lang" and len(words := significant(arguments)) == 1 and word_of(words[0]):
            stated = f"[lang|={words[0].serialize()} i]"
            return Selector(f":is({stated},:where({stated}) :where(:not([lang])))", _CLASS)
        raise _LeftOutError if name in _LEFT_OUT or name.startswith("-webkit-") else _InvalidError

    def _forgiving(self, arguments: list[Token], depth: int) -> list[Selector]:
        selectors = []
        for part in split_at(arguments, ","):
            try:
                selectors.append(self.selector(part, depth))
            except (_InvalidError, _LeftOutError):
                continue
        return selectors

    def _counting(self, name: str, arguments: list[Token], depth: int) -> Selector:
        end = next((at for at, token in enumerate(arguments) if word_of(token) == "of"), len(arguments))
        count = _count(arguments[:end])
        if end == len(arguments):
            return Selector(f":{name}({count})", _CLASS)
        among = _any_of("is", [self.selector(part, depth) for part in split_at(arguments[end + 1 :], ",")])
        return Selector(f":{name}({count} of {among.css})", _sum(_CLASS, among.specificity))


def _compounds(tokens: list[Token]) -> Iterator[tuple[str, list[Token]]]:
    """Yield the tokens that describe each element, after the combinator that leads to it."""
    combinator = ""
    compound: list[Token] = []
    is_whole = False
    for token in tokens:
        sign = sign_of(token)
        if token.type != "whitespace" and sign not in _COMBINATORS:
            compound.append(token)
            is_whole = True
            continue
        if compound:
            yield combinator, compound
            combinator, compound = " ", []
        if sign:
            if combinator.strip():
                raise _InvalidError
            combinator, is_whole = f" {sign} ", False
    if not is_whole:
        raise _InvalidError
    if compound:
        yield combinator, compound


def _count(tokens: list[Token]) -> str:
    try:
        step, first = parse_nth(tokens)
    except (TypeError, StopIteration, AttributeError):  # it gives None for most faults, and raises for a cut-off count
        raise _InvalidError from None
    return f"{step}n{first:+}"


def _named(sign: str, name: str, specificity: Specificity) -> Selector:
    return Selector(sign + serialize_identifier(name), specificity, sign + name, frozenset([sign + name]))


def _attribute(tokens: list[Token]) -> Selector:
    if not tokens or not word_of(tokens[0]):
        raise _InvalidError
    name, test = tokens[0].lower_value, ""
    if len(tokens) > 1:
        flags = list(map(word_of, tokens[3:]))
        has_value = len(tokens) > 2 and tokens[2].type in ("ident", "string")
        if sign_of(tokens[1]) not in _OPERATORS or not has_value or flags not in ([], ["i"]):
            raise _InvalidError
        test = " ".join([tokens[1].value + tokens[2].serialize(), *flags])
    return Selector(f"[{serialize_identifier(name)}{test}]", _CLASS, f"[{name}")


def _any_of(function: str, selectors: Sequence[Selector]) -> Selector:
    if not selectors:
        raise _LeftOutError
    css = f":{function}({','.join(selector.css for selector in selectors)})"
    specificity = _NOTHING if function == "where" else max(selector.specificity for selector in selectors)
    subjects = {selector.subject for selector in selectors}
    names = frozenset.intersection(*(selector.names for selector in selectors))
    return Selector(css, specificity, subjects.pop() if len(subjects) == 1 else "", names)


def _commonness(subject: str) -> int:
    """The rarest subject leaves the fewest elements to try."""
    if not subject:
        return 4
    return {"#": 0, ".": 1, "[": 2}.get(subject[0], 3)


def _sum(ours: Specificity, theirs: Specificity) -> Specificity:
    return ours[0] + theirs[0], ours[1] + theirs[1], ours[2] + theirs[2]
