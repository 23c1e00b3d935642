"""The steps of a recording, as the analyst takes them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.runtime.errors import WorkbenchError
from workbench.runtime.rules.browser_steps import MOST_STEPS, BrowserStep, Choose, Click, Scroll, Type


@dataclass
class StepList:
    steps: list[BrowserStep]
    taken: int = 0  # the page stands after this many, so a new step goes in there

    def add(self, step: BrowserStep) -> None:
        if self.taken and _supersedes(step, self.steps[self.taken - 1]):
            self.steps[self.taken - 1] = step
            return
        if len(self.steps) >= MOST_STEPS:
            raise WorkbenchError(f"A route has at most {MOST_STEPS} steps. Remove one first.")
        self.steps.insert(self.taken, step)
        self.taken += 1

    def remove(self, position: int) -> None:
        del self.steps[position]
        if position < self.taken:
            self.taken -= 1

    def answer(self, question: str, agreed: bool) -> None:
        """The page asked this on the last click. One that was called off is no step."""
        last = self.taken - 1
        if last < 0 or not isinstance(click := self.steps[last], Click):
            return
        if agreed:
            self.steps[last] = replace(click, confirms=question[:300], repeat=False)
        else:
            self.remove(last)

    def note_download(self) -> None:
        last = self.taken - 1
        if last >= 0 and isinstance(click := self.steps[last], Click):
            self.steps[last] = replace(click, downloads=True, repeat=False)


def _supersedes(step: BrowserStep, last: BrowserStep) -> bool:
    """Typing on, choosing again and loading yet more are still one step."""
    if isinstance(step, Type) and isinstance(last, Type):
        return step.target == last.target and not last.enter
    if isinstance(step, Choose) and isinstance(last, Choose):
        return step.target == last.target
    if isinstance(step, Click) and isinstance(last, Click):
        is_same_list = step.repeat and last.repeat and step.target.under == last.target.under
        return is_same_list or (step.ticked is not None and step.target == last.target)
    return isinstance(step, Scroll) and isinstance(last, Scroll)
