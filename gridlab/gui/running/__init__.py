"""Keeps a run going on a worker thread, and tells the window what to show."""
