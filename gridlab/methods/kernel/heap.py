"""A priority queue in arrays: a binary max-heap in which an item's priority can be raised."""

import numpy as np

from gridlab.methods.kernel.compiling import int64, rule

# Row i says which item is held at place i, and also where item i is. Places count from 1, so that
# a place of 0 can mean "not queued", and row 0 holds the number of items in the queue.
QUEUE = np.dtype([("priority", "f8"), ("held", "i4"), ("place_of", "i4")])


def is_sound_queue(queue: np.ndarray) -> bool:
    """Whether items and places agree."""
    queued = np.flatnonzero(queue["place_of"][:-1])
    places = queue["place_of"][queued]
    return np.array_equal(np.sort(places), np.arange(1, len(queued) + 1)) and np.array_equal(
        queue["held"][[0, *places]], [len(queued), *queued]
    )


@rule
def is_empty(queue: np.ndarray) -> bool:
    return queue[0].held == 0


@rule
def push(queue: np.ndarray, item: int, priority: float) -> None:
    """An item that is already queued keeps the higher of its two priorities."""
    place = int64(queue[item].place_of)
    if place == 0:
        queue[0].held += 1
        place = int64(queue[0].held)
    elif queue[place].priority >= priority:
        return
    while place > 1 and queue[place // 2].priority < priority:
        put(queue, place, int64(queue[place // 2].held), queue[place // 2].priority)
        place //= 2
    put(queue, place, item, priority)


@rule
def pop(queue: np.ndarray) -> int:
    top, count = int64(queue[1].held), int64(queue[0].held) - 1
    item, priority = int64(queue[count + 1].held), queue[count + 1].priority
    place = int64(1)
    while 2 * place <= count:
        child = 2 * place
        if child < count and queue[child + 1].priority > queue[child].priority:
            child += 1
        if queue[child].priority <= priority:
            break
        put(queue, place, int64(queue[child].held), queue[child].priority)
        place = child
    put(queue, place, item, priority)
    queue[0].held, queue[top].place_of = count, 0
    return top


@rule
def put(queue: np.ndarray, place: int, item: int, priority: float) -> None:
    queue[place].held, queue[place].priority = item, priority
    queue[item].place_of = place
