"""A lesson, as a world file keeps it."""

import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

Text = Annotated[str, Field(strict=True, max_length=20_000)]

# The panels, modes and plots of the Learn view that a lesson can switch on.
Extra = Literal[
    "table",
    "pseudo_code",
    "backup",
    "route",
    "mistakes",
    "finer",
    "drive",
    "steps",
    "error",
    "greedy",
]

LANGUAGE_CODE = re.compile(r"[a-z]{2}(_[A-Za-z]{2,4})?")
_CJK = "[\u3000-\u9fff\uff00-\uffef]"


class Wording(BaseModel):
    """Plain text, with a blank line between paragraphs. The file's key for `try_` is `try`."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)

    title: Annotated[Text, Field(max_length=200)] = ""
    text: Text = ""
    predict: Text = ""
    answer: Text = ""  # shown after predicting
    try_: Annotated[Text, Field(validation_alias="try", serialization_alias="try")] = ""

    @field_validator("title", "text", "predict", "answer", "try_")
    @classmethod
    def _trim(cls, text: str) -> str:
        return "\n".join(text.strip().splitlines())


class Lesson(Wording):
    title: Annotated[Text, Field(max_length=200)]
    view: Literal["learn", "compare"] | None = None
    show: tuple[Extra, ...] = ()
    translations: dict[str, Wording] = Field(default_factory=dict)  # such as [lesson.zh_CN]

    def in_language(self, code: str) -> Self:
        """What has no translation stays as it was written."""
        wording = self.translations.get(code) or self.translations.get(code.partition("_")[0])
        if wording is None:
            return self
        return self.model_copy(update=wording.model_dump(exclude_defaults=True))


def paragraphs(text: str) -> list[str]:
    """Each on one line, ready to be wrapped. Chinese lines are joined without a space."""
    blocks = ("\n".join(map(str.strip, block.splitlines())) for block in re.split(r"\n\s*\n", text))
    joined = (re.sub(f"(?<={_CJK})\n(?={_CJK})", "", block.strip()) for block in blocks)
    return [block.replace("\n", " ") for block in joined if block]
