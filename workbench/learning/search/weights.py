"""The weights of the search's named features. `resources/search/` has their table and the fitted values."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

Features = dict[str, float]
Table = dict[str, dict[str, float]]  # by group and feature


class Weights:
    """The sum of some groups' weights, such as those for any column, for dates, and for dates in rows."""

    def __init__(self, groups: tuple[str, ...]) -> None:
        self.groups = groups
        self._weights: dict[str, float] = {}
        for group in groups:
            for name, weight in fitted().get(group, {}).items():
                self._weights[name] = self._weights.get(name, 0.0) + weight

    def score(self, features: Mapping[str, float]) -> float:
        """Return the log-odds that the features give, up to a constant."""
        weights = self._weights
        return sum([weights[name] * value for name, value in features.items() if name in weights])


@cache
def weights_of(*groups: str) -> Weights:
    return Weights(groups)


@cache
def fitted() -> Table:
    table: Table = json.loads(files("workbench.resources").joinpath("search", "weights.json").read_bytes())
    return table
