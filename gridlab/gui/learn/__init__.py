"""The Learn view: one run, seen closely."""
