"""What a field stands for: what pages call it, what it looks like, and where sites publish it for machines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from workbench.learning.search.words import PARTLY, Phrases, listed, stems
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.types import TYPES

LAST_RESORT = -0.25  # the time at which the doors open will do where no other is given
_SUREST = 1.3  # a post has a date too, but only an event has a start date
_WEAK = 0.5  # for a word that only may mean the field
_NEARLY = 0.95  # for a label that names the field but for its unit
_UNIT = re.compile(r"[(\[（][^()\[\]（）]*[)\]）]\W*$|\b(?:in )?[A-Z]{3}$(?<=[a-z] ...)|(?<=[a-z]) in %$")
_KEYS = re.compile(r"(?:\w{2,}\.)+(\w{3,})")
_STEM = 4  # letters


@dataclass(eq=False)
class Concept:
    """The vocabulary explains each part."""

    name: str
    words: Phrases
    weak: Phrases
    against: Phrases
    labels: Phrases = field(default_factory=Phrases)
    surest: Phrases = field(default_factory=Phrases)
    last_resort: Phrases = field(default_factory=Phrases)
    holds: Phrases = field(default_factory=Phrases)
    kind: str = "text"
    looks: str = ""
    unlabelled: bool = False
    varies: bool = False
    sparse: bool = False
    of_page: bool = False
    linked_data: Sequence[str] = ()
    metadata: Sequence[str] = ()
    own: Sequence[str] = ()  # the words of the field's own name
    is_known: bool = True  # the vocabulary has that very name
    _labels: dict[str, float] = field(default_factory=dict)
    _marks: dict[str, float] = field(default_factory=dict)

    @cached_property
    def properties(self) -> frozenset[str]:
        """What microdata calls it."""
        return frozenset(path.split(".")[1] for path in self.linked_data if "offers" not in path) | {*self.metadata}

    def label_score(self, label: str) -> float:
        """Return 1 for a label that names the field, less for one that may, and -1 for one that names a look-alike."""
        if label not in self._labels:
            self._labels[label] = self._label_score(label)
        return self._labels[label]

    def _label_score(self, label: str) -> float:
        if self.surest.are(label):
            return _SUREST
        if self.words.are(label) or self.labels.are(label):
            return 1.0
        core = _core_of(label)
        if core != label and self._label_score(core) >= 1 and not self.against.within(label.replace(core, " ")):
            return _NEARLY * self._label_score(core)
        if self.last_resort.within(label) and not self.words.within(label.rpartition(" ")[2]):
            return LAST_RESORT
        if self.looks == "count" and sum(bool(self.words.in_label(part)) for part in label.split("/")) > 1:
            return PARTLY  # as in "Notional/Par Value/Units"
        if self.against.within(label) and not self.weak.are(label):
            return -1.0
        return max(self.words.in_label(label), _WEAK * self.weak.in_label(label), _WEAK * self._shared_stems(label))

    def _shared_stems(self, label: str) -> float:
        """Return the share of the field's own words that the label has in some form, as "Pts" has "points"."""
        words = stems(label).split() if not self.is_known else []
        return sum(any(_is_form_of(own, word) for word in words) for own in self.own) / (len(self.own) or 1)

    def mark_score(self, marks: str) -> float:
        """Return the same for an element's class names."""
        if marks not in self._marks:
            self._marks[marks] = self._mark_score(marks)
        return self._marks[marks]

    def _mark_score(self, marks: str) -> float:
        if self.last_resort.within(marks):
            return LAST_RESORT
        return max(self.words.in_marks(marks), _WEAK * self.weak.in_marks(marks)) - self.against.within(marks)


def _core_of(label: str) -> str:
    """Return a header without its unit in brackets, or the last of the keys that lead to a value in JSON."""
    if keys := _KEYS.fullmatch(label):
        return keys[1]
    return _UNIT.sub("", label).strip() or label


def _is_form_of(own: str, word: str) -> bool:
    """Tell whether a word has the same stem as another, or is an abbreviation of it."""
    if len(word) >= _STEM:
        return word[:_STEM] == own[:_STEM]
    letters = iter(own)
    return word[0] == own[0] and all(letter in letters for letter in word) and not set(word[1:]) & set("aeiou")


def concept_of(field: Field) -> Concept:
    """A new one each time, since it remembers the texts that it has scored."""
    return concept_named(field.name, field.type)


def concept_named(name: str, type_name: str = "text") -> Concept:
    key, is_exact = _nearest(name, type_name)
    entry = dict(vocabulary()["concepts"].get(key, {}))
    words, weak, against = (entry.pop(part, "").split(",") for part in ("words", "weak", "against"))
    own = [word for word in stems(name).split() if not listed("fillers").are(word)]
    if not is_exact:  # a "member price" is a price, but not every price is that one
        weak, words = [*words, *own], []
        against = [phrase for phrase in against if stems(phrase) not in own]
        kept = ("kind", "varies", "looks") if key == "reference" else ("kind", "varies")
        entry = {part: entry[part] for part in kept if part in entry}
    entry.pop("names", None)
    entry.pop("types", None)
    entry |= {part: Phrases(entry[part]) for part in ("labels", "surest", "last_resort", "holds") if part in entry}
    if key == "title" and is_exact:  # as a class name, "event" is on everything
        entry["surest"] = Phrases([*entry["surest"].all, name])
    else:
        words = [*words, name, " ".join(own)]
    concept = Concept(key, Phrases(words), Phrases(weak), Phrases(against), own=own, is_known=is_exact, **entry)
    if not is_exact:
        first, *others = stems(name).split() or [""]
        concept.linked_data = ["*." + first + "".join(word.title() for word in others)]
        concept.unlabelled = type_name not in ("text", "number") or key == "reference"
    if not TYPES[type_name].is_text and not (concept.kind == "image" and type_name == "url"):
        concept.kind = type_name
    return concept


@lru_cache(maxsize=1024)
def _nearest(name: str, type_name: str) -> tuple[str, bool]:
    """The concept that has this name, or else the one that has its last word. The flag says that it is that concept."""
    words = stems(name).split()
    suited = {}
    for key, entry in vocabulary()["concepts"].items():
        if type_name in entry.get("types", [type_name]):
            suited[key] = Phrases(entry["names"])
    bare = [word for word in words if not listed("fillers").are(word)]
    record_words = Phrases(vocabulary()["concepts"]["title"]["names"])
    spellings = [words, bare]
    if len(words) > 1 and record_words.are(words[0]):  # "event date", "product price"
        spellings.append(words[1:])
    if len(words) > 1 and words[-1] == "name":  # "venue name"
        spellings.append(words[:-1])
    for spelling in spellings:
        for key, names in suited.items():
            if " ".join(spelling) in names.all:
                return key, True
    for key, names in suited.items():
        if bare and bare[-1] in names.all:
            return key, False
    return "", False
