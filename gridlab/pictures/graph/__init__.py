"""The book's graph: a circle for each state, a dot for each action, an arrow for each outcome."""
