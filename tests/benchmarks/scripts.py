"""Runs generated students' programs as scripts, and counts how their verdicts come out.

    python -m tests.benchmarks.scripts [COUNT] [FIRST_SEED]

COUNT are correct and COUNT mutated. Three in ten are n-step Sarsa or Monte Carlo. Then come a
quarter as many that have no grid, half of them planners.
"""

import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

import numpy as np

from gridlab.checking.scripts.check import ScriptCheck
from gridlab.errors import InputError
from gridlab.methods.setup import Setup
from gridlab.watching.reading import read_record
from gridlab.watching.running import run_script
from gridlab.watching.trainings import find_trainings
from tests.benchmarks import other_students, return_students, students


def program(seed, mutated):
    if seed % 10 < 3:
        return return_students.program(seed, mutated)
    return students.program(seed, mutated, logs=False)


def run(source, folder):
    path = Path(folder, "student.py")
    path.write_text(source, encoding="utf-8")
    return run_script(path)


def behaves_alike(one, other, world):
    """In its steps, and but for rounding in the values that it writes."""
    records = [read_record(find_trainings(run.events)[0], world) for run in (one, other)]
    moves, values = ([it.steps[key] for it in records] for key in (["state", "action"], "value"))
    return np.array_equal(*moves) and np.allclose(*values, rtol=1e-6, equal_nan=True)


def outcome(seed, mutated, folder):
    """None for a mutation that changes nothing."""
    student = program(seed, mutated)
    recorded = run(student.source, folder)
    try:
        setup = Setup.of(student.algorithm, **student.given)
        verdict = ScriptCheck(recorded, student.world, is_marked=True).judge(setup)[0]
    except InputError as error:
        return "error", str(error)
    if not mutated:
        return verdict.result, verdict.text()
    if verdict.result != "wrong":
        is_harmless = behaves_alike(recorded, run(student.unmutated, folder), student.world)
        return None if is_harmless else (verdict.result, f"{student.cause_id}: {verdict.text()}")
    causes = [cause for each in verdict.details.get("explanations", ()) for cause in each]
    causes = causes or [verdict.cause_id]
    if student.cause_id in causes:
        if len(causes) > 1:
            return "wrong, named among several", ""
        return "wrong, named" if student.cause_id else "wrong, in no catalogue", ""
    kind = "wrong, misnamed" if any(causes) else "wrong, not named"
    return kind, f"{student.cause_id}: {verdict.text()}"


def result_without_a_grid(seed, mutated, folder):
    algorithm, gamma, source = other_students.program(seed, mutated)
    try:
        check = ScriptCheck(run(source, folder))
        return check.judge(Setup.of(algorithm, gamma=gamma))[0].result
    except InputError:
        return "error"


def main(wanted=200, first_seed=0):
    with tempfile.TemporaryDirectory() as folder:
        for mutated in (False, True):
            tally = Counter()
            for seed in count(first_seed):
                if found := outcome(seed, mutated, folder):
                    kind, text = found
                    tally[kind] += 1
                    if text and (mutated or kind != "right"):
                        print(f"Seed {seed}, {kind}. {' '.join(text.split())}", flush=True)
                if tally.total() == wanted:
                    break
            print("Mutated:" if mutated else "Correct:", dict(tally), flush=True)
            seeds = range(first_seed, first_seed + wanted // 4)
            tally = Counter(result_without_a_grid(seed, mutated, folder) for seed in seeds)
            print("  With no grid:", dict(tally), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
