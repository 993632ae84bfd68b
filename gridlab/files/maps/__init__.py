"""Maps that come without rules: `layout` or `python_lists` finds the cells, and `reading` gives
them their meanings."""
