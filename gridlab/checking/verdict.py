"""The answer to "is my work right?", for a log, a table or a script alike."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from gridlab.checking.causes import cause_of
from gridlab.language import later, tr
from gridlab.methods.policies import Mask

Result = Literal["right", "wrong", "undecided"]

RESULT_TITLES: dict[Result, str] = {
    "right": later("Right"),
    "wrong": later("Wrong"),
    "undecided": later("Undecided"),
}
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

    @classmethod
    def for_cause(cls, cause_id: str, headline: str, *story: str, reach: str = "step") -> Self:
        cause = cause_of(cause_id, reach)
        verdict = cls("wrong", headline, [*story], [], [tr(cause.advice)], cause_id, cause.name)
        return verdict.with_details(explanations=[[cause_id]])

    @classmethod
    def undecided(cls, headline: str, *reasons: str) -> Self:
        return cls("undecided", headline, [*reasons])

    @property
    def ok(self) -> bool:
        return self.result == "right"

    @property
    def gravity(self) -> int:
        return ("right", "undecided", "wrong").index(self.result)

    def as_json(self) -> dict[str, Any]:
        keys = {"ok": self.ok, "result": self.result, "verdict": self.headline}
        return keys | {"cause_id": self.cause_id, "cause": self.cause} | self.details

    def text(self) -> str:
        width = max((len(label) for label, _ in self.sums), default=0)
        sums = [f"  {label:{width}}  {text}" for label, text in self.sums]
        headline = f"{RESULT_TITLES[self.result]}. {self.headline}"
        parts = [headline], self.story, sums, self.conclusion
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def with_remarks(self, *remarks: str) -> Self:
        return replace(self, conclusion=[*self.conclusion, *filter(None, remarks)])

    def with_details(self, **details: Any) -> Self:
        return replace(self, details=self.details | details)

    def doubted(self, headline: str, *reasons: str) -> Self:
        """A right verdict as an undecided one, which still says what was right."""
        story = [*reasons, self.headline, *self.story]
        return replace(self, result="undecided", headline=headline, story=story)

    def in_another_world(self, misfit: str) -> Self:
        """`misfit` tells of the first step or reward that is not the named world's, if one is."""
        if misfit and self.ok:
            headline = tr("The updates are right, but the steps or rewards are not this world's.")
            return self.doubted(headline, misfit)
        remark = misfit and tr("The steps or rewards are not this world's either.")
        return self.with_remarks(remark, misfit)

    def __getattr__(self, key: str) -> Any:
        if "details" in vars(self) and key in (keys := self.as_json()):
            return keys[key]
        raise AttributeError(key)

    def __repr__(self) -> str:
        return self.text()
