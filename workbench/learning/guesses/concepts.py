"""What a field stands for: what pages call it, what it looks like, and where sites publish it for machines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from workbench.learning.guesses import weights
from workbench.learning.guesses.words import Phrases, listed, stems
from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.schema import Field
from workbench.runtime.values.types import TYPES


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
    _labels: dict[str, float] = field(default_factory=dict)
    _marks: dict[str, float] = field(default_factory=dict)

    @cached_property
    def properties(self) -> frozenset[str]:
        """What microdata calls it."""
        return frozenset(path.split(".")[1] for path in self.linked_data if "offers" not in path) | {*self.metadata}

    def label_score(self, label: str) -> float:
        if label not in self._labels:
            self._labels[label] = self._label_score(label)
        return self._labels[label]

    def _label_score(self, label: str) -> float:
        if self.surest.are(label):
            return weights.LABEL + weights.SUREST
        if self.words.are(label) or self.labels.are(label):
            return weights.LABEL
        if self.last_resort.within(label) and not self.words.within(label.rpartition(" ")[2]):
            return -weights.LAST_RESORT
        if self.against.within(label) and not self.weak.are(label):
            return -weights.AGAINST
        return weights.LABEL * max(self.words.in_label(label), weights.WEAK_WORD * self.weak.in_label(label))

    def mark_score(self, marks: str) -> float:
        if marks not in self._marks:
            self._marks[marks] = self._mark_score(marks)
        return self._marks[marks]

    def _mark_score(self, marks: str) -> float:
        strength = max(self.words.in_marks(marks), weights.WEAK_WORD * self.weak.in_marks(marks))
        if self.last_resort.within(marks):
            return -weights.LAST_RESORT
        return weights.MARK * strength - weights.AGAINST * self.against.within(marks)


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
        entry = {part: entry[part] for part in ("kind", "varies") if part in entry}
    entry.pop("names", None)
    entry.pop("types", None)
    entry |= {part: Phrases(entry[part]) for part in ("labels", "surest", "last_resort", "holds") if part in entry}
    if key == "title" and is_exact:  # as a class name, "event" is on everything
        entry["labels"] = Phrases([*entry["labels"].all, name])
    else:
        words = [*words, name, " ".join(own)]
    concept = Concept(key, Phrases(words), Phrases(weak), Phrases(against), **entry)
    if not is_exact:
        first, *others = stems(name).split() or [""]
        concept.linked_data = ["*." + first + "".join(word.title() for word in others)]
        concept.unlabelled = type_name != "text" and type_name != "number"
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
