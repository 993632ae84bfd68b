"""What the names in a script say about their variables."""

from __future__ import annotations

import re
from functools import lru_cache

# How likely a name is to be the table's, best first.
ASKED_FOR, NAMED_Q, NAMED_V, OTHER, UNLIKELY = range(5)


def _any_word(words: str) -> re.Pattern:
    return re.compile(rf"\b({words})\b")


def _only(core: str, others: str = "") -> re.Pattern:
    """One of the `core` words, and nothing but `others` beside it."""
    other = rf"(?:{others or 'the'}|t|tp|\d)"
    return re.compile(rf"(?:{other} )*(?:{core})(?: {other})*$")


_Q = _any_word(r"q(?!u)\w*|(state )?action val\w*|state action")
_V = _any_word(r"v|vs|vfn?|vk|vpi|v?new ?v|v(new|old|star|func\w*)|u|val|values?|util|utilit\w+")
_COPY = _any_word(r"old|prev\w*|last|best|copy|before|history|true")
_TALLY = _any_word(
    r"^n(?= state)|counts?|counter|visit\w*|sums?|rewards?|steps|errors?|lengths?|stats|results?"
    r"|list|track"
)
_NO_TABLE = _any_word(
    r"n|c|e|z|p|r|t|returns?|policy|pi|probs?|traces?|eligibility|model|grid|maze|map|in|out"
)
_NEXT = r"next|new|nxt|prime|p|n|dash|after"

REWARD = _only(
    r"r|re|rw|rew|rwd|reward|nextreward|recompensa|recompense",
    _NEXT + r"|shaped|modified|custom|adjusted|step|immediate|instant|my|own|scaled|clipped|env"
    r"|cur|curr|current|observed|action|move",
)
REWARDS = _only(r"r|rewards?", r"matrix|table|map|grid|array|fn|func|function|sa|sas")
DONE = _only(r"d|done|term|terminal|terminated?|end|ended|finished|over", r"is|game|episode|flag")
ACTION = _only(r"a|act|action|move|direction", r"cur|curr|current|chosen|next|idx|index|id|best")
STATE = _only(
    r"s|st|state|pos|position|obs|observation",
    r"cur|curr|current|discrete|discretized|disc|d|binned|adj|idx|index|old|agent",
)
NEXT_STATE = re.compile(
    rf"((?:{_NEXT}) ?(\w+ )?(s|state|pos|position|obs)|(s|state) ?(?:{_NEXT}|[12]|tp 1)"
    r"|(s|state) _)$"
)
THIS_STATE = re.compile(rf"(?!{NEXT_STATE.pattern}){STATE.pattern}")
STEP = _any_word(r"step|move|transition|take action|act|feedback|interact|execute|perform")
CHANCE = _only(r"p|pr|prob|proba|probability|chance", r"env|trans|transition|next|state")
COORDINATE = _only(r"[ijrcxy]|row|col|column")
POLICY = _only(r"policy|pi", r"cur|curr|current|random|matrix|table")
CHANCES = _only(r"p|t|transitions?|trans", r"matrix|probs?|probabilit\w+|model|tensor|sas|sa")
PARAMETERS = {
    "gamma": _only(r"gamm?a|γ|discount\w*", r"factor|rate|reward|q|sarsa|mc|td|vi|pi"),
    "alpha": _only(r"alpha|alfa|α|lr|learn(ing)? ?rate|step ?size", r"q|sarsa|mc|td"),
    "epsilon": _only(r"eps|epsilon|ε|explor\w+ (rate|prob\w*)"),
}


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """`nextState2` is "next state 2". A trailing underscore, which stands for a prime, stays."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|_+", " ", name.rpartition(".")[2])
    is_primed = name.endswith("_") and spaced.lower().strip() in ("s", "state")
    return spaced.lower().strip() + " _" * is_primed


def is_a(kind: re.Pattern, name: str) -> bool:
    return kind.match(words(name)) is not None


def parameter(name: str) -> str | None:
    return next((key for key, kind in PARAMETERS.items() if is_a(kind, name)), None)


def says_q(name: str) -> bool:
    return bool(_Q.search(words(name)))


def says_v(name: str) -> bool:
    """Also of a copy, such as `old_values`."""
    return bool(_V.search(words(name)) and not says_q(name))


def rank(name: str, wanted: str = "") -> int:
    """`name` may have dots."""
    said = words(name)
    if wanted and wanted in (name, name.rpartition(".")[2]):
        return ASKED_FOR
    if _COPY.search(said) or _TALLY.search(said):
        return UNLIKELY
    if _Q.search(said):
        return NAMED_Q
    if _V.search(said):
        return NAMED_V
    return UNLIKELY if _NO_TABLE.search(said) or "env" in name.split(".")[:-1] else OTHER
