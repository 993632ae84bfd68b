"""How often the check of a step log or a table is right about generated programs.

python -m tests.benchmarks.verdicts logs|tables [FIRST_SEED] [COUNT]
"""

import re
import sys
import tempfile
import warnings
from collections import Counter
from itertools import count, islice
from pathlib import Path

import gridlab
from tests.benchmarks.students import final_table, program, write_log


def verdicts(first_seed, mutated, folder, kind="logs"):
    """Each seed, its program and its verdict. A mutation that changes nothing is passed over."""
    path = Path(folder) / "steps.csv"
    for seed in count(first_seed):
        it = program(seed, mutated)
        with warnings.catch_warnings(action="ignore"):  # mutated values may overflow
            unchanged = mutated and rounded(write_log(it.unmutated, path))
            if (mutated or kind == "logs") and rounded(write_log(it.source, path)) == unchanged:
                continue
            work = path if kind == "logs" else final_table(it.source)
        yield seed, it, gridlab.check(it.world, it.algorithm, work, **it.given)


def rounded(log):
    """The same sum in another order differs in its last digits, which is no change."""
    return re.sub(r"\d+\.\d{9,}", lambda number: f"{float(number[0]):.7g}", log)


def grade(it, verdict):
    """For a wrong verdict: whether its cause is named, and whether alone or among several."""
    if verdict.result != "wrong":
        return verdict.result
    causes = verdict.explanations or ([[verdict.cause_id]] if verdict.cause_id else [])
    if not causes:
        return "wrong, no cause"
    if [it.cause_id] not in causes:
        return "wrong, misnamed"
    return "wrong, named" if len(causes) == 1 else "wrong, named among several"


def main(kind, first_seed=0, wanted=200):
    with tempfile.TemporaryDirectory() as folder:
        for mutated in (False, True):
            grades = Counter()
            for seed, it, verdict in islice(verdicts(first_seed, mutated, folder, kind), wanted):
                grades[result := grade(it, verdict)] += 1
                if not result.startswith("wrong, named" if mutated else "right"):
                    said = " ".join([verdict.headline, *verdict.story[:1]])
                    print(f"  seed {seed}, {it.cause_id}: {result}. {said}", flush=True)
            print("Mutated:" if mutated else "Correct:", dict(grades.most_common()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
