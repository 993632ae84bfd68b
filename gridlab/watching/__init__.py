"""Runs somebody's own script, and records its steps and every change to its table."""
