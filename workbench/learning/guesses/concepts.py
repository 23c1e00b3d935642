"""What common fields are called, and where sites publish them for machines. The words are the vocabulary's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.learning.vocabulary import vocabulary
from workbench.runtime.rules.places import Elements, LinkedData
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.schema import Field
from workbench.runtime.rules.steps import Between, Like
from workbench.runtime.rules.takes import TEXT, Attribute

MAIN_HEADING = Read(Elements("h1"))


@dataclass(frozen=True)
class Concept:
    names: Sequence[str] = ()
    labels: Sequence[str] = ()
    linked_data: Sequence[str] = ()
    itemprops: Sequence[str] = ()
    metas: Sequence[str] = ()
    link_texts: Sequence[str] = ()
    heading: bool = False
    part: str | None = None  # the type to cut out of a date and time
    looks: str | None = None
    varies: bool = True

    def reads(self) -> Iterator[Read]:
        steps = {"date": (Like("9-9-9"),), "time": (Between("T"), Like("9:9"))}.get(self.part or "", ())
        for text in self.link_texts:
            yield Read(Elements("a", with_text=text), Attribute("href"))
        for kind in vocabulary()["things"]:
            for path in self.linked_data:
                if path.startswith(("*", kind)):
                    yield Read(LinkedData(path.replace("*", kind)), steps=steps)
        for name in self.itemprops:
            for take in (Attribute("content"), Attribute("datetime"), TEXT):
                yield Read(Elements(f'[itemprop="{name}"]'), take, steps)
        for name in self.metas:
            yield Read(Elements(f'meta[property="{name}"], meta[name="{name}"]'), Attribute("content"))
        if self.heading:
            yield MAIN_HEADING
        if self.part == "date":
            yield Read(Elements("time"), Attribute("datetime"), steps)


def concept_of(field: Field) -> Concept:
    """A field's own name is always a label to look for."""
    name = " ".join(re.findall(r"[^\W_]+", field.name.casefold()))
    for words in vocabulary()["concepts"].values():
        if name in words["names"]:
            concept = Concept(**words)
            return replace(concept, labels=(name, *concept.labels))
    return Concept(labels=(name,), varies=False)
