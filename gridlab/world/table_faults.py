"""What is wrong with a table of transitions. Each fault names its row, state and action."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from gridlab.errors import InputError, quoted
from gridlab.language import later, sentences, tr
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.mdp import written
from gridlab.world.names import as_name, loosely
from gridlab.world.table import NO_NAME, Row, Table

LEEWAY = 0.005 + 1e-12  # chances that add up to 1 this nearly, as 0.333 three times, are scaled

COLUMNS = (
    later("State"),
    later("Action"),
    later("Next state"),
    later("Probability"),
    later("Reward"),
    later("Deviation"),
)
_NO_NAME = later("A name is short text, a whole number or a list of whole numbers, not {value}")
_COMPLAINTS = (
    *[_NO_NAME] * 3,
    later("The probability must be a number from 0 to 1, such as 0.25 or 1/4, not {value}"),
    later("The reward must be a number, at most a billion either way, not {value}"),
    later("The reward's standard deviation must be a number from 0 to a billion, not {value}"),
)


class RowFault(InputError):
    rows: Sequence[int] = ()  # from 0. The message names the first
    column = 0


class Inspection:
    """`rows` are those that the table was read from, if it was read from rows."""

    def __init__(self, table: Table, rows: Sequence[Row] = ()) -> None:
        self._table, self._rows = table, rows
        self._bad_cells = [
            *(column == NO_NAME for column in (table.state, table.action, table.next_state)),
            ~((table.chance >= 0) & np.isfinite(table.chance)),
            ~(np.abs(table.reward) <= MAX_REWARD),
            ~((table.deviation >= 0) & (table.deviation <= MAX_REWARD)),
        ]
        self.is_sound = ~np.logical_or.reduce(self._bad_cells)  # for each row

    def of_cells(self) -> Iterator[RowFault]:
        for row in np.flatnonzero(~self.is_sound).tolist():
            column = next(place for place, bad in enumerate(self._bad_cells) if bad[row])
            cell = (
                self._rows[row][column]
                if self._rows
                else np.take(self._table[2 + column], row).item()
            )
            if isinstance(cell, str) and not cell.strip():
                cause = tr("{column} is blank", column=tr(COLUMNS[column]))
            elif column < 3 and self._rows and as_name(cell) is not None:
                key = "actions" if column == 1 else "states"
                cause = tr("{value} is not among the {key} listed", value=quoted(cell), key=key)
            else:
                cause = tr(_COMPLAINTS[column], value=quoted(cell))
            yield self._fault([int(row)], column, cause)

    def of_sums(self) -> Iterator[RowFault]:
        table, sound = self._table, np.flatnonzero(self.is_sound)
        pairs = table.pair[sound]
        sums = np.bincount(pairs, table.chance[sound])
        for pair in dict.fromkeys(pairs[(np.abs(sums - 1) > LEEWAY)[pairs]].tolist()):
            rows = sound[pairs == pair].tolist()
            cause = tr("The probabilities add up to {sum:.6g}, not 1.", sum=sums[pair])
            if self._columns_add_up(table.action[rows[0]]):
                hint = tr(
                    "The columns add up to 1, and the rows do not: state and next state seem to "
                    "be swapped, so transpose the matrix."
                )
                cause = sentences([cause, hint])
            yield self._fault(rows, 3, cause)

    def of_names(self, are_states_listed: bool) -> Iterator[RowFault]:
        """Whoever lists the states has shown that two similar names are meant."""
        table = self._table
        has_rows = np.isin(np.arange(len(table.states)), table.state)
        for names, column in ((table.states, 2), (table.actions, 1)):
            alike = defaultdict(list)
            for number, name in enumerate(names if str in map(type, names) else ()):
                alike[loosely(name)].append(number)
            for numbers in (it for it in alike.values() if len(it) > 1):
                if column == 2:
                    numbers.sort(key=lambda number: not has_rows[number])
                if len({written(names[it]) for it in numbers}) < len(numbers):
                    cause = later("{name} and {other} could not be told apart in a table.")
                elif column == 2 and not (are_states_listed or has_rows[numbers[-1]]):
                    cause = later(
                        "{name} has no rows, so it would end the episode. Is it a typo for "
                        "{other}? If not, give it a name that differs by more than case or spaces."
                    )
                else:
                    continue
                cause = tr(cause, name=quoted(names[numbers[-1]]), other=quoted(names[numbers[0]]))
                rows = np.flatnonzero(table[2 + column] == numbers[-1]).tolist()
                yield self._fault(rows, column, cause) if rows else RowFault(cause)

    def _columns_add_up(self, action: int) -> bool:
        rows = self.is_sound & (self._table.action == action)
        sums = np.bincount(self._table.next_state[rows], self._table.chance[rows])
        return bool(np.count_nonzero(sums) > 1 and (np.abs(sums[sums > 0] - 1) <= LEEWAY).all())

    def _fault(self, rows: list[int], column: int, cause: str) -> RowFault:
        table, row = self._table, rows[0]
        if self._rows:
            place = later("Row {row} (state {state}, action {action}): {cause}")
            cells = [cell if as_name(cell) is None else as_name(cell) for cell in self._rows[row]]
        else:
            place = later("State {state}, action {action}: {cause}")
            cells = [table.states[table.state[row]], table.actions[table.action[row]]]
        state, action = map(quoted, cells[:2])
        fault = RowFault(tr(place, row=row + 1, state=state, action=action, cause=cause))
        fault.rows, fault.column = rows, column
        return fault
