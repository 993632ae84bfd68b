"""A lesson, as a world file keeps it."""

from pydantic import BaseModel, ConfigDict


class Lesson(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
