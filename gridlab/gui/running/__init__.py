"""Keeps the runs going on a worker thread, and tells the window what to show."""
