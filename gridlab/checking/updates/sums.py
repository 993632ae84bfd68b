"""An update written out with its numbers."""

import math

from gridlab.checking.updates.replay import Rule, Worked
from gridlab.language import format_number, tr

# How the grammar's parts are written out.
_TARGETS = {
    "times": "{R} + {gamma} × {Q}",
    "left-out": "{R} + {Q}",
    "minus": "{R} + {gamma} − {Q}",
    "plus": "{R} + {gamma} + {Q}",
    "subtracted": "{R} − {gamma} × {Q}",
    "both": "{gamma} × ({R} + {Q})",
    "reward": "{gamma} × {r} + {Q}",
    "difference": "{R} + {gamma} × ({Q} − {old}) + {old}",
}
_UPDATES = {
    "toward": "{Old} + {alpha} × [{target} − {old}]",
    "target": "{target}",
    "old-kept": "{Old} + {alpha} × [{target}]",
    "assigned": "{alpha} × [{target} − {old}]",
    "added": "{Old} + {old} + {alpha} × [{target} − {old}]",
    "away": "{Old} − {alpha} × [{target} − {old}]",
    "old-added": "{Old} + {alpha} × [{target} + {old}]",
    "old-outside": "{Old} + {alpha} × [{target}] − {old}",
    "no-bracket": "{Old} + {alpha} × {target} − {old}",
    "rest-outside": "(1 − {alpha}) × {old} + {alpha} × {target}",
    "reward-outside": "{Old} + {reward} + {alpha} × [{rest} − {old}]",
    "target-outside": "(1 − {alpha}) × {old} + {target}",
    "swapped": "{alpha} × {old} + (1 − {alpha}) × [{target}]",
}


def written_out(it: Worked, rule: Rule, is_one_step: bool) -> str:
    """A target with several rewards is given as one number."""
    form = rule.form
    if it.is_skipped:
        return unchanged(it.new)
    combine, target = form.combine, format_number(it.target)
    if it.is_ending and form.ending != "estimate":
        combine = {"update": "toward", "assign": "target"}.get(form.ending, combine)
    elif is_one_step:
        target = _TARGETS[form.discount].format(
            R=format_number(it.reward),
            r=term(it.reward),
            gamma=term(rule.gamma),
            Q=term(it.estimate),
            old=term(it.old),
        )
    rest = f"{format_number(rule.gamma)} × {term(it.estimate)}"
    return _update(it, combine, target, rest, "→" if form.table == "whole" else "=")


def worked_back(correct: Worked, value: float) -> str:
    """With the target that would have given this value."""
    if not math.isfinite(target := correct.old + (value - correct.old) / (correct.alpha or 1e-300)):
        return format_number(value)
    return _update(correct._replace(new=value), "toward", format_number(target))


def unchanged(value: float) -> str:
    return tr("{value}, unchanged", value=format_number(value))


def term(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)


def _update(it: Worked, combine: str, target: str, rest: str = "", sign: str = "=") -> str:
    numbers = {"Old": format_number(it.old), "old": term(it.old), "alpha": term(it.alpha)}
    text = _UPDATES[combine].format(target=target, reward=term(it.reward), rest=rest, **numbers)
    return f"{text} {sign} {format_number(it.new)}"
