"""The answer to "is my work right?", for a log, a table or a script alike."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from gridlab.language import later, tr
from gridlab.methods.policies import Mask

Result = Literal["right", "wrong", "undecided"]

RESULT_TITLES: dict[Result, str] = {
    "right": later("Right"),
    "wrong": later("Wrong"),
    "undecided": later("Undecided"),
}
GRAVITY = ("right", "undecided", "wrong")
SIGNS = {"right": "✓", "wrong": "✗", "undecided": "?", "error": "!"}
EXIT_STATUSES = {"right": 0, "wrong": 1, "error": 2, "undecided": 3}


@dataclass(frozen=True, eq=False)
class Verdict:
    """Each key of `as_json` is also an attribute."""

    result: Result
    headline: str
    story: list[str] = field(default_factory=list)  # sentences
    sums: list[tuple[str, str]] = field(default_factory=list)  # a label, and a calculation
    conclusion: list[str] = field(default_factory=list)  # sentences
    cause_id: str | None = None
    cause: str | None = None
    details: dict[str, Any] = field(default_factory=dict)  # the keys for this kind of work
    greedy: Mask | None = None  # [state, action], for a table of Q

    @property
    def ok(self) -> bool:
        return self.result == "right"

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "result": self.result,
            "verdict": self.headline,
            "cause_id": self.cause_id,
            "cause": self.cause,
            **self.details,
        }

    def text(self) -> str:
        width = max((len(label) for label, _ in self.sums), default=0)
        sums = [f"  {label:{width}}  {text}" for label, text in self.sums]
        headline = f"{RESULT_TITLES[self.result]}. {self.headline}"
        parts = [headline], self.story, sums, self.conclusion
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def with_remarks(self, *remarks: str) -> Self:
        return replace(self, conclusion=[*self.conclusion, *remarks])

    def with_details(self, **details: Any) -> Self:
        return replace(self, details=self.details | details)

    def doubted(self, headline: str, *reasons: str) -> Self:
        """A right verdict as an undecided one, which still says what was right."""
        story = [*reasons, self.headline, *self.story]
        return replace(self, result="undecided", headline=headline, story=story)

    def __getattr__(self, key: str) -> Any:
        if "details" in vars(self) and key in (keys := self.as_json()):
            return keys[key]
        raise AttributeError(key)

    def __repr__(self) -> str:
        return self.text()


def in_another_world(verdict: Verdict, first_misfit: str) -> Verdict:
    """For work whose steps or rewards are not those of the world that was named."""
    if verdict.ok:
        headline = tr("The updates are right, but the steps or rewards are not this world's.")
        return verdict.doubted(headline, first_misfit)
    return verdict.with_remarks(
        tr("The steps or rewards are not this world's either."), first_misfit
    )
