"""The line that ends `gridlab train`, and what --why adds to it."""

from gridlab.analysis.unanswered import CellFinding
from gridlab.analysis.why.causes import cause_of
from gridlab.analysis.why.evidence import Evidence
from gridlab.analysis.why.outcome import outcome_of
from gridlab.analysis.why.remedies import advice, find_remedy
from gridlab.analysis.why.standard import Standard
from gridlab.analysis.why.trials import SEEDS
from gridlab.cli.findings import print_findings
from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot

JUDGED_UNASKED = 10_000  # states; solving a larger world can take longer than training in it


class Diagnosis:
    """Of a control method's run."""

    def __init__(self, run: Run) -> None:
        snapshot, stretches = run.snapshot(with_notes=False), run.stretches()
        self.world, standard = snapshot.world, Standard(snapshot.world, snapshot.setup)
        self.outcome = outcome_of(snapshot, standard)
        self.cause = self.remedy = None
        if not self.outcome.has_learned:
            evidence = Evidence(snapshot, run.steps, standard, stretches)
            self.cause = cause_of(evidence)
            self.remedy = find_remedy(evidence, self.cause, stretches[0].world)

    def as_json(self) -> dict[str, object]:
        cause, remedy = self.cause, self.remedy
        return {
            "learned": self.outcome.has_learned,
            "verdict": self.outcome.text,
            "cause_id": cause and cause.id,
            "cause": cause and cause.text,
            "cells": [self.world.state_names[state] for state in cause.cells] if cause else [],
            "remedy": remedy and remedy.changes,
            "remedy_score": remedy and {"learned": remedy.learned, "seeds": SEEDS},
        }

    def print(self) -> None:
        print(f"\n{self.outcome.text}")
        if (cause := self.cause) is None:
            return
        print(cause.text)
        if cause.cells:
            print_findings(self.world, [CellFinding(cause.label, cause.text, cause.cells)])
        if text := advice(cause, self.remedy):
            print(text)
        if (remedy := self.remedy) is not None:
            print(f"Try it: {remedy.setup.label}")


def print_closing_line(snapshot: Snapshot) -> None:
    if snapshot.world.size <= JUDGED_UNASKED:
        outcome = outcome_of(snapshot, Standard(snapshot.world, snapshot.setup))
        print(f"\n{outcome.text}" + " Add --why to see why." * (not outcome.has_learned))
