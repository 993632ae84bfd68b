"""Lets a line of mathematics break between its terms, and nowhere else."""

import re
from collections.abc import Callable
from itertools import pairwise

NBSP, JOINER = "\N{NO-BREAK SPACE}", "\N{WORD JOINER}"
_TIGHT = re.compile(r"[|/](?=\S)")  # where Qt would break with no space
_SHORT_TERM = re.compile(r"(?:[+−] )?(?:[αγλδΣ] )*(?:\[[^]]{,20}]|\w\([^()]{,12}\))")


def breakable(formula: str, fits: Callable[[str], bool]) -> str:
    """Only the spaces at which it may break stay ordinary. A bracket is opened only if it is too
    long for a line by itself."""
    return " ".join(map(_unbreakable, _terms(formula, fits)))


def with_whole_terms(sentence: str) -> str:
    """For prose with mathematics in it: a short bracket stays in one piece with its factor."""
    return _SHORT_TERM.sub(lambda found: _unbreakable(found[0]), sentence)


def _unbreakable(term: str) -> str:
    return _TIGHT.sub(lambda found: found[0] + JOINER, term).replace(" ", NBSP)


def outer_terms(text: str) -> list[str]:
    """The text, split at the best places to break it."""
    ranks = _gaps(text)
    best = min(ranks.values(), default=None)
    cuts = [-1, *(place for place, rank in ranks.items() if rank == best), len(text)]
    return [text[before + 1 : after] for before, after in pairwise(cuts)]


def _terms(text: str, fits: Callable[[str], bool]) -> list[str]:
    if fits(text) or len(outer := outer_terms(text)) == 1:
        return [text]
    return [term for part in outer for term in _terms(part, fits)]


def _gaps(text: str) -> dict[int, tuple[int, int]]:
    """The spaces between terms. The lower a space's rank, the better a place it is to break."""
    ranks, depth = {}, 0
    for place, sign in enumerate(text):
        depth += (sign in "([") - (sign in ")]")
        before, after = text[place - 1 : place], text[place + 1 : place + 3]
        if sign != " " or not before:
            continue
        if before == ";":
            ranks[place] = depth, 0
        elif before == "," or after in ("+ ", "− "):
            ranks[place] = depth, 1
        elif before in "←=":
            ranks[place] = depth, 2
        elif after == "× " or (after.startswith("[") and place > 4):
            ranks[place] = depth, 3
    return ranks
