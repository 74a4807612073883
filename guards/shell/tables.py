"""bashlex's LALR tables, flattened. The bytecode cache holds their values."""

from __future__ import annotations

from array import array

from .bashlex_import import load

__all__ = ["COLUMNS", "MOVES", "PRODUCTIONS"]

_stored = load("parsetab", {})
_rows = [
    {**_stored._lr_action[state], **_stored._lr_goto.get(state, {})}
    for state in range(len(_stored._lr_action))
]

COLUMNS: dict[str, int] = {
    symbol: column for column, symbol in enumerate(sorted({key for row in _rows for key in row}))
}
# One row per state: above zero a state to go to, below zero a production, and zero an error.
MOVES: bytes = array("h", [row.get(symbol, 0) for row in _rows for symbol in COLUMNS]).tobytes()
PRODUCTIONS: list[tuple[str, int]] = [(rule[1], rule[2]) for rule in _stored._lr_productions]
